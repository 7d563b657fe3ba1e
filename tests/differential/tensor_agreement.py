"""Scores irls against the oracle on generated tensor programs.

python -m tests.differential.tensor_agreement [--programs 1000] [--seed 0] [--show 3]
"""

import argparse
import json
import subprocess
from collections import Counter
from dataclasses import dataclass, field

from irls.features.facts.records import facts
from irls.syntax.language import Language
from irls.workspace.snapshot import Snapshot
from tests.differential.tensor_programs import program
from tests.support.requirements import oracle

SEPARATOR = "// -----\n"


@dataclass
class Score:
    right: Counter = field(default_factory=Counter)
    total: Counter = field(default_factory=Counter)
    misses: list[tuple[int, str]] = field(default_factory=list)
    """The line of each, and what differs."""
    invalid: list[str] = field(default_factory=list)
    refused: int = 0
    """Valid modules that upstream declines to analyse."""


def score(text):
    asked = subprocess.run([oracle("mlir-oracle")], input=text.encode(), capture_output=True)
    asked.check_returncode()
    records = facts(Snapshot.of(text, Language.MLIR), ("definitions", "inplace"))
    ours = {(record["kind"], record["use"]): record[record["kind"]] for record in records}
    result = Score()
    for answer in map(json.loads, asked.stdout.splitlines()):
        if answer["kind"] == "chunk" and not answer["ok"]:
            result.invalid.append(answer["error"])
        result.refused += answer["kind"] == "error" and answer["analysis"] == "inplace"
        # The oracle cannot name an operand or a definition that is not in the text.
        if answer["kind"] != "inplace" or not answer["use"] or "/" in str(answer["definitions"]):
            continue
        place, stays = answer["use"], answer["inplace"]
        definitions = sorted(ours.get(("definitions", place), ["missing"]))
        for row, expected, got in (
            ("definitions", sorted(answer["definitions"]), definitions),
            ("inplace" if stays else "copied", stays, ours.get(("inplace", place))),
        ):
            result.total[row] += 1
            result.right[row] += expected == got
            if expected != got:
                miss = f"{place} {answer['name']} {row}: expected {expected}, got {got}"
                result.misses.append((int(place.partition(":")[0]), miss))
    return result


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--programs", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0, help="that of the first program")
    parser.add_argument("--show", type=int, default=0, help="programs to print that differ")
    options = parser.parse_args()
    texts = [program(options.seed + number) for number in range(options.programs)]
    result = score(SEPARATOR.join(texts))
    for row, total in sorted(result.total.items()):
        print(f"{row:12}{result.right[row]:8} /{total:8}{result.right[row] / total:10.3%}")
    print(
        f"{len(result.invalid)} invalid, {result.refused} refused by upstream", *result.invalid[:3]
    )
    owners = [text for text in texts for _ in range(text.count("\n") + 1)]
    for text in sorted({owners[line - 1] for line, _ in result.misses}, key=len)[: options.show]:
        print(*(f"{n:3} {line}" for n, line in enumerate(text.splitlines(), 1)), sep="\n")
        print(*(miss for _, miss in score(text).misses), sep="\n")


if __name__ == "__main__":
    main()
