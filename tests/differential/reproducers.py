"""Extracts seeded reproducers from the corpus, and has LLVM and MLIR 22 verify each.

python -m tests.differential.reproducers [--count 1000] [--seed 0] [--keep FOLDER] [--strip-debug]
"""

import argparse
import random
import subprocess
from collections import Counter
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from irls.features.slices.reproducer.excerpt import NoReproducerError
from irls.features.slices.reproducer.extract import reproducer
from irls.features.slices.subject import Subject
from irls.syntax.language import Language, language_of_name
from irls.text.source import decode
from irls.workspace.snapshot import Snapshot
from tests.support.requirements import corpus, program


@dataclass
class Trial:
    place: str
    language: Language
    outcome: str
    """`returns` or `in place` if it verifies, else `refused` or `broken`."""
    reason: str = ""
    text: str = ""


def complaint(text, language):
    """What LLVM's or MLIR's verifier says against the text; empty if it accepts it."""
    if language is Language.LLVM:
        command = [program("llvm-as-22"), "--disable-output"]
    else:
        flags = ["--allow-unregistered-dialect", "--split-input-file", "-o", "/dev/null"]
        command = [program("mlir-opt-22"), *flags]
    content = text.encode(errors="surrogateescape")
    done = subprocess.run(command, input=content, capture_output=True, timeout=600)
    said = done.stderr.decode(errors="replace")
    return (said or "crashed") if done.returncode or "invalid debug info" in said else ""


@cache
def _values_if_accepted(path):
    text, language = decode(path.read_bytes()), language_of_name(path.name)
    if complaint(text, language):
        return []
    views = Snapshot.of(text, language).views()
    return [
        (view, index)
        for view in views
        for index, value in enumerate(view.graph.values)
        if value.block is not None
    ]


def trials(count, seed, strip_debug=False):
    """Each takes a file that is accepted, a value in it, and whether to follow calls, at random."""
    chance = random.Random(seed)
    paths = sorted(path for path in corpus().rglob("*") if path.suffix in (".ll", ".mlir"))
    found = []
    while len(found) < count:
        path = chance.choice(paths)
        if values := _values_if_accepted(path):
            found.append(_trial(path, *chance.choice(values), chance.random() < 0.5, strip_debug))
    for language in Language:
        _verify([one for one in found if one.text and one.language is language], language)
    return found


def _trial(path, view, index, calls, strip_debug):
    body, language = view.body, view.snapshot.language
    value = body.graph.values[index]
    span = view.absolute(value.span)
    place = f"{path}:{span.line + 1}:{span.column + 1}" + (" --calls" if calls else "")
    try:
        text = reproducer(Subject(view, body, value), calls, strip_debug)
    except NoReproducerError as refusal:
        return Trial(place, language, "refused", str(refusal))
    note = text.split("\n")[1].lstrip(";/ ")
    if note.startswith("It returns") and note != "It returns nothing.":
        return Trial(place, language, "returns", text=text)
    return Trial(place, language, "in place", note, text)


def _verify(batch, language):
    """mlir-opt is slow to start, so it gets them all at once, and halves if it complains."""
    if len(batch) == 1:
        if said := complaint(batch[0].text, language):
            batch[0].outcome, batch[0].reason = "broken", said
    elif batch and (
        language is Language.LLVM
        or complaint("// -----\n".join(one.text for one in batch), language)
    ):
        _verify(batch[::2], language)
        _verify(batch[1::2], language)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, help="a folder for those that are broken")
    parser.add_argument("--strip-debug", action="store_true")
    arguments = parser.parse_args()
    outcomes = Counter()
    for number, trial in enumerate(trials(arguments.count, arguments.seed, arguments.strip_debug)):
        outcomes[trial.outcome] += 1
        if trial.outcome != "returns":
            print(number, trial.outcome, trial.place, trial.reason.partition("\n")[0])
        if trial.outcome == "broken" and arguments.keep:
            (arguments.keep / f"{number}.txt").write_text(trial.text, errors="surrogateescape")
    print(dict(outcomes))


if __name__ == "__main__":
    main()
