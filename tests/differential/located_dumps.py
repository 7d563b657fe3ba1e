"""Judges the matching of operations by locations: `python -m tests.differential.located_dumps`.

Each operation gets a location of its own, a real pipeline runs, and the matcher is given the dump
without locations or value names. An operation *survives* a pass if no other has its location and
name before the pass, and one has both after it. A match is *wrong* if the two have different
locations, whether or not the operation survived.
"""

import argparse
import random
import re
import tempfile
from collections import Counter, defaultdict
from itertools import pairwise
from pathlib import Path

from irls.features.dumps.matching.matcher import match
from irls.features.dumps.matching.nodes import Kind, nodes_of
from irls.features.dumps.matching.replacements import Replacements
from irls.syntax.language import Language
from irls.workspace.snapshot import Snapshot
from tests.differential import linalg_programs
from tests.differential.c_programs import generator
from tests.differential.c_programs.writer import PRELUDE
from tests.differential.lowered_programs import Pipeline
from tests.differential.verdicts import tool

_HEADER = re.compile(r"(?m)^(?:; )?(?:\*\*\*|// -----//) IR Dump (?:After )?(\S+).*\n")
_ATTACHED = re.compile(r", !dbg (!\d+)")
_DEFINED = re.compile(r"(?m)^(!\d+) = (?:distinct )?!DILocation\(line: (\d+)(?:.*At: (!\d+))?")
_MLIR_LOCATION = re.compile(r" loc\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)")
_MLIR_PLACE = re.compile(r' loc\("[^"]*":(\d+:\d+)\)$')
_CLANG = ("clang-22", "-w", "-O2", "-Xclang", "-disable-llvm-passes", "-S", "-emit-llvm", "-o-")


class State:
    """The stripped functions of one dump, and the true location on each of their lines."""

    def __init__(self, text, language):
        read = _llvm_locations if language is Language.LLVM else _mlir_locations
        stripped, self._locations = read(text)
        snapshot = Snapshot.of(stripped, language)
        self.functions = {}
        seen = Counter()
        for view in snapshot.views():
            if view.unit.name and view.unit.has_body:
                seen[view.unit.name] += 1
                self.functions[view.unit.name, seen[view.unit.name]] = view

    def read(self, key):
        """The function's nodes, and each one's location or None."""
        view = self.functions[key]
        nodes = nodes_of(view)
        return nodes, [
            self._locations.get(view.line(node.statement.end_line))
            if index and node.kind in (Kind.OPERATION, Kind.PHI)
            else None
            for index, node in enumerate(nodes)
        ]


def _llvm_locations(text):
    defined = {name: (line, call) for name, line, call in _DEFINED.findall(text)}
    locations = {}
    for number, line in enumerate(text.split("\n")):
        name, frames = (found := _ATTACHED.search(line)) and found[1], []
        while name in defined:
            frame, name = defined[name]
            frames.append(frame)
        # Line 0 is what merging two locations leaves.
        if frames and frames[0] != "0":
            locations[number] = tuple(frames)
    return _ATTACHED.sub("", text), locations


def _mlir_locations(text):
    places = enumerate(map(_MLIR_PLACE.search, text.split("\n")))
    return _MLIR_LOCATION.sub("", text), {number: one[1] for number, one in places if one}


def llvm_steps(module, level="O2"):
    """Yields each pass that changed the module, with the module before and after it."""
    bare = tool("opt-22", "-S", "-passes=strip", text=module).stdout
    flags = ("-print-changed=quiet", "-print-module-scope", "-discard-value-names")
    # Only bitcode can be read with that last flag.
    with tempfile.NamedTemporaryFile(suffix=".bc") as located:
        tool(
            "opt-22", "-passes=debugify", "-debugify-level=locations", "-o", located.name, text=bare
        )
        done = tool("opt-22", f"-{level}", "-disable-output", *flags, located.name)
    _, *parts = _HEADER.split(done.stderr)
    states = ((name, State(text, Language.LLVM)) for name, text in _pairs(parts))
    for (_, before), (name, after) in pairwise(states):
        yield name, before, after


def _pairs(parts):
    return zip(parts[::2], parts[1::2], strict=True)


def mlir_steps(text, passes, schedule=""):
    """The locations are given out anew before each pass."""
    with tempfile.TemporaryDirectory() as folder:
        (library := Path(folder, "library.mlir")).write_text(schedule)
        steps = [f"transform-preload-library{{transform-library-paths={library}}}"] * bool(schedule)
        for one in passes:
            steps += [f"snapshot-op-locations{{filename={folder}/s}}", "print-ir", one, "print-ir"]
        flags = ("--mlir-disable-threading", "--mlir-print-debuginfo", "--mlir-print-local-scope")
        pipeline = f"--pass-pipeline=builtin.module({','.join(steps)})"
        printed = tool("mlir-opt-22", *flags, pipeline, text=text).stderr
    dumps = [_numbered(dump) for dump in _HEADER.split(printed)[2::2]]
    for name, (before, after) in zip(passes, _pairs(dumps), strict=True):
        yield name.partition("{")[0], State(before, Language.MLIR), State(after, Language.MLIR)


def _numbered(dump):
    """Without the remarks after the module, and with numbers for names such as `%alloc`."""
    numbers = defaultdict(lambda: len(numbers))
    module = dump[: dump.index("\n", dump.index("\n}") + 1) + 1]
    return re.sub(r"%[\w$.-]+", lambda name: f"%{numbers[name[0]]}", module)


def judge(steps, show=False):
    """For each pass, how many operations survived, were matched, and were matched wrongly."""
    counts = defaultdict(Counter)
    for name, before, after in steps:
        for key in before.functions.keys() & after.functions.keys():
            if before.functions[key].unit != after.functions[key].unit:
                counts[name] += _judge_function(before.read(key), after.read(key), show and name)
    return counts


def _judge_function(before, after, shown):
    (old, old_places), (new, new_places) = before, after
    pairing, count = match(old, new), Counter()
    had = Counter(zip(old_places, (node.name for node in old), strict=True))
    has = set(zip(new_places, (node.name for node in new), strict=True))
    replacements, places = Replacements(pairing), set(new_places)
    for index, (node, place) in enumerate(zip(old, old_places, strict=True)):
        if place is None or had[place, node.name] > 1:
            continue
        partner, survives = pairing.old.partners[index], (place, node.name) in has
        found = new_places[partner] if partner >= 0 else None
        is_wrong = found not in (None, place)
        count.update(survived=survives, matched=survives and found == place, wrong=is_wrong)
        count.update(guessed=is_wrong and index in pairing.guesses)
        count.update(doubted=survives and found == place and index in pairing.guesses)
        if place in places and not survives:
            link = replacements.of(index) if partner < 0 else None
            heir = link.target if link and isinstance(link.target, int) else partner
            is_right = heir >= 0 and new_places[heir] == place
            count.update(rewritten=1, followed=is_right, lost=heir < 0)
            is_guess = link.is_guess if link else index in pairing.guesses
            count.update(misled=heir >= 0 and not is_right and not is_guess)
            if shown and not is_right:
                print(f"{shown}: {node.name} became {new[heir].name if heir >= 0 else 'nothing'}")
        if shown and (is_wrong or (survives and found != place)):
            taken = new[partner].statement.text if partner >= 0 else "nothing"
            print(f"{shown}: {node.statement.text[:90]} -> {taken[:90]} {survives=}")
    return count


def generated_c(seed):
    made = generator.program(seed)
    module = tool(*_CLANG, "-x", made.language, "-", text=PRELUDE + made.source).stdout
    return llvm_steps(module, ("O1", "O2", "O3")[seed % 3])


def generated_mlir(seed):
    made = linalg_programs.program(seed)
    pipeline = Pipeline(seed, made)
    return mlir_steps(made.text, [one for _, one in pipeline.passes], pipeline.schedule.text())


def compiled_function(path, seed):
    """One of the functions of an unoptimized module, with those that it calls."""
    module = re.sub(r"\b(?:optnone|noinline) (?!})", "", Path(path).read_text())
    names = re.findall(r'(?m)^define [^@]*@"?([^("]+)', module)
    name = random.Random(0).sample(names, len(names))[seed % len(names)]
    part = tool("llvm-extract-22", "-S", "--recursive", f"--func={name}", "-", text=module).stdout
    return llvm_steps(part)


def summary(count):
    survived = count["survived"] or 1
    return (
        f"{count['survived']} survived, {count['matched'] / survived:.2%} matched, "
        f"{count['wrong'] / survived:.2%} wrongly ({count['guessed']} of {count['wrong']} guesses)"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", help="`c`, `mlir`, or the path of an unoptimized .ll file")
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--count", type=int, default=10)
    parser.add_argument("--show", action="store_true", help="print each miss")
    options = parser.parse_args()
    make = {"c": generated_c, "mlir": generated_mlir}.get(options.source)
    counts = defaultdict(Counter)
    for seed in range(options.first_seed, options.first_seed + options.count):
        steps = make(seed) if make else compiled_function(options.source, seed)
        for name, count in judge(steps, options.show).items():
            counts[name] += count
    for name, count in sorted(counts.items()):
        if count["wrong"] or count["matched"] < count["survived"]:
            print(f"{name}: {summary(count)}")
    total = sum(counts.values(), Counter())
    print(f"All: {summary(total)}")
    print(f"{total['doubted'] / (total['matched'] or 1):.2%} of the right matches are guesses")
    rewritten = total["rewritten"] or 1
    print(
        f"{total['rewritten']} became other operations: {total['followed'] / rewritten:.1%} were "
        f"followed to one, {total['lost'] / rewritten:.1%} taken for deleted, and "
        f"{total['misled'] / rewritten:.1%} followed to another without being marked a guess"
    )


if __name__ == "__main__":
    main()
