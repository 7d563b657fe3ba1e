"""Measures how much of some MLIR irls understands, and holds it against IREE's own parser.

    python -m tests.differential.dialect_coverage FOLDER... [--judge PYTHON] [--list N]

For each folder it prints the share of operations that are unknown, which includes those that their
model's format does not fit, and the share of values that have no type. `--judge` names a Python
that has iree-base-compiler. Each value's type and count of uses is then compared with IREE's, in
the files that IREE can parse, and the run fails if one differs. Types are compared as they are
spelt, so a file that IREE did not print may differ in no more than that.
"""

import argparse
import json
import subprocess
import sys
from collections import Counter, defaultdict
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

from irls.ir.mlir.terms import read
from irls.ir.types import as_type
from irls.syntax.language import Language
from irls.workspace.configuration import DEFAULT
from irls.workspace.snapshot import Snapshot

SUFFIXES = (".mlir", ".ttir", ".ttgir", ".fir")
JUDGE = Path(__file__).with_name("iree_judge.py")
NOWHERE = -1
"""The line of the operations whose parsers drop their locations."""


@dataclass
class Tally:
    files: int = 0
    operations: int = 0
    values: int = 0
    judged_files: int = 0
    judged_values: int = 0
    faults: dict = field(default_factory=lambda: defaultdict(Counter))
    """For each kind of fault, how often each operation has it."""
    examples: dict = field(default_factory=dict)

    def add(self, kind, name, example):
        self.faults[kind][name] += 1
        self.examples.setdefault((kind, name), example)

    def count(self, kind):
        return self.faults[kind].total()

    @property
    def wrong(self):
        return self.count("wrong type") + self.count("wrong uses") + self.count("misread")


def views_of(text):
    return Snapshot.of(text, Language.MLIR, DEFAULT).views()


def owner_name(value):
    owner = value.op or (value.block.region.op if value.block else None)
    return owner.name if owner else "a declaration"


def measure(path, tally):
    tally.files += 1
    for view in views_of(path.read_text(encoding="utf-8")):
        graph = view.graph
        tally.operations += len(graph.operations)
        tally.values += len(graph.values)
        for op in graph.operations:
            if not op.model.known:
                tally.add("unknown", op.name, f"{path}:{view.line(op.span.line) + 1}")
        for value in graph.values:
            if value.spelling is None:
                tally.add("untyped", owner_name(value), f"{path}:{view.line(value.span.line) + 1}")


def paired(op, results, arguments):
    """Each value that the text names, with IREE's type and count. None if they do not line up."""
    if op.results and len(op.results) != len(results):
        return None
    pairs = list(zip(op.results, results, strict=False))
    # The text may leave out a region that is empty, and the label of a block that is.
    ours = [region.blocks for region in op.regions if any(b.arguments for b in region.blocks)]
    theirs = [blocks for blocks in arguments if any(blocks)]
    if not ours:
        return pairs if not theirs or not op.regions else None
    if len(ours) == 1 < len(theirs) == len(op.regions):
        # The regions share the names in the header, as those of `stablehlo.while` do.
        shared = zip(*(blocks[0] for blocks in theirs), strict=False)
        theirs = [[[(same[0][0], sum(uses for _, uses in same)) for same in shared]]]
    if "reducer" in op.form.words:
        # `stablehlo.reduce` writes each argument of the first half beside one of the second.
        ((block,),) = theirs
        half = len(block) // 2
        theirs = [[[one for pair in zip(block[:half], block[half:], strict=True) for one in pair]]]
    counts = [[len(block.arguments) for block in blocks] for blocks in ours]
    if counts != [[len(block) for block in blocks] for blocks in theirs]:
        return None
    values = (value for blocks in ours for block in blocks for value in block.arguments)
    described = (one for blocks in theirs for block in blocks for one in block)
    return pairs + list(zip(values, described, strict=True))


def compare(path, verdict, tally):
    tally.judged_files += 1
    judged, on_line = defaultdict(dict), {}
    for line, column, name, *values in verdict["operations"]:
        judged[line - 1, column - 1][name] = on_line[line - 1, name] = values
    for view in views_of(verdict["text"]):
        for op in view.graph.operations:
            span = view.absolute(op.name_span)
            place = f"{path}:{span.line + 1}"
            # A parser may add operations of its own at this place, such as a terminator.
            found = judged[span.line, span.column].get(op.name) or on_line.get((span.line, op.name))
            if found is None and (NOWHERE, op.name) in on_line:
                continue
            if (pairs := paired(op, *found) if found else None) is None:
                tally.add("misread", op.name, place)
            for value, (type_, uses) in pairs or ():
                tally.judged_values += 1
                if value.spelling is not None and value.type is not as_type(read(type_)):
                    tally.add("wrong type", op.name, f"{place} {value.spelling}, not {type_}")
                if len(value.uses) != uses:
                    example = f"{place} {value.name} has {uses}, not {len(value.uses)}"
                    tally.add("wrong uses", op.name, example)


def tally_of(folder, judge=None):
    tally = Tally()
    files = [folder] if folder.is_file() else sorted(folder.rglob("*"))
    with ExitStack() as stack:
        if judge:
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
            process = stack.enter_context(subprocess.Popen([judge, "-P", JUDGE], **pipes))
        for path in (file for file in files if file.suffix in SUFFIXES):
            measure(path, tally)
            if judge:
                print(path, file=process.stdin, flush=True)
                if verdict := json.loads(process.stdout.readline()):
                    compare(path, verdict, tally)
    return tally


def report(folder, tally, listed):
    unknown = tally.count("unknown") / max(tally.operations, 1)
    untyped = tally.count("untyped") / max(tally.values, 1)
    print(
        f"{folder}: {tally.files} files; {unknown:.2%} of {tally.operations:,} operations unknown; "
        f"{untyped:.2%} of {tally.values:,} values without a type"
    )
    if tally.judged_files:
        print(
            f"  judged {tally.judged_values:,} values in {tally.judged_files} files: "
            f"{tally.count('wrong type')} wrong types, {tally.count('wrong uses')} wrong counts "
            f"of uses, {tally.count('misread')} operations misread"
        )
    for kind, counts in tally.faults.items():
        for name, count in counts.most_common(listed):
            print(f"    {kind} {count} {name}: {tally.examples[kind, name]}")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folders", nargs="+", type=Path, metavar="FOLDER")
    parser.add_argument("--judge", metavar="PYTHON")
    parser.add_argument("--list", type=int, default=0, metavar="N", help="the commonest faults")
    options = parser.parse_args()
    wrong = 0
    for folder in options.folders:
        tally = tally_of(folder, options.judge)
        report(folder, tally, options.list)
        wrong += tally.wrong
    sys.exit(1 if wrong else 0)


if __name__ == "__main__":
    main()
