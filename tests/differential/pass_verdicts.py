"""Holds `changed` against what opt and mlir-opt say of each pass.

    python -m tests.differential.pass_verdicts [--before] PIPELINE FILE...

PIPELINE is `-O2` or the like for C, C++ and LLVM IR, and a pass pipeline for MLIR.
"""

import re
import subprocess
import sys
from collections import Counter, defaultdict, deque
from pathlib import Path

from irls.syntax.language import Language
from irls.workspace.snapshot import Snapshot
from irls.workspace.timeline.timeline import timeline_of
from irls.workspace.timeline.verdicts import verdicts
from tests.support.requirements import program

LLVM_HEADER = re.compile(
    r"^\*\*\* IR (?:Dump After|Pass) (.*?)(?: on .*?)?( no change| ignored| invalidated)? \*\*\*$",
    re.M,
)
MLIR_HEADER = re.compile(r"^// -----// IR Dump (Before|After) (\w+)", re.M)


def printed(tool, source, *flags):
    done = subprocess.run([program(tool), *flags], input=source, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-2000:]
    return done


def unoptimized(path, *flags):
    """C or C++ as IR that no pass has run on."""
    flags = ["-S", "-emit-llvm", "-w", "-Xclang", "-disable-llvm-passes", "-o", "-", *flags]
    return printed("clang-22", "", str(path), *flags).stdout


def llvm_dump(source, pipeline, *flags):
    return printed("opt-22", source, pipeline, "-disable-output", *flags).stderr


def llvm_truth(source, pipeline):
    """Each run's pass, and whether it changed anything."""
    headers = LLVM_HEADER.findall(llvm_dump(source, pipeline, "-print-changed"))
    return [
        (name, remark != " no change")
        for name, remark in headers
        if remark != " ignored" and "PassManager" not in name
    ]


def mlir_dump(source, pipeline, *flags):
    flags = [f"--pass-pipeline={pipeline}", "--allow-unregistered-dialect", *flags]
    return printed("mlir-opt-22", source, "--mlir-disable-threading", *flags).stderr


def mlir_truth(source, pipeline):
    """Every run has a dump before it, and one that changed anything has one after it too."""
    flags = ["--mlir-print-ir-before-all", "--mlir-print-ir-after-all"]
    text = mlir_dump(source, pipeline, *flags, "--mlir-print-ir-after-change")
    runs, latest = [], {}
    for when, name in MLIR_HEADER.findall(text):
        if when == "Before":
            latest[name] = len(runs)
            runs.append((name, False))
        else:
            runs[latest[name]] = name, True
    return runs


def compare(text, language, truth):
    """The number of passes, those without a verdict, and those with a wrong one."""
    timeline = timeline_of(Snapshot.of(text, language))
    expected = defaultdict(deque)
    for name, changed in truth:
        expected[name].append(changed)
    unknown, wrong = [], []
    for run, changed in verdicts(timeline).changed.items():
        is_right = expected[run.name].popleft() == changed
        if changed is None:
            unknown.append(run.name)
        elif not is_right:
            wrong.append(f"line {run.line + 1}: {run.name} on {run.dump.subject}: {changed}")
    return len(timeline.passes), unknown, wrong


def _cases(path, pipeline, when):
    if path.suffix == ".mlir":
        source = path.read_text()
        truth = mlir_truth(source, pipeline)
        for flags in ([], ["--mlir-print-debuginfo"], ["--mlir-print-op-generic"]):
            text = mlir_dump(source, pipeline, f"--mlir-print-ir-{when}-all", *flags)
            yield " ".join(flags), text, Language.MLIR, truth
        return
    for flags in [[]] if path.suffix == ".ll" else [[], ["-g"], ["-fno-discard-value-names"]]:
        source = path.read_text() if path.suffix == ".ll" else unoptimized(path, pipeline, *flags)
        text = llvm_dump(source, pipeline, f"-print-{when}-all")
        yield " ".join(flags), text, Language.LLVM, llvm_truth(source, pipeline)


def main(words):
    when = "before" if words[0] == "--before" else "after"
    pipeline, *paths = words[when == "before" :]
    total, unknowns, wrongs = 0, Counter(), 0
    for path in map(Path, paths):
        for flags, *case in _cases(path, pipeline, when):
            count, unknown, wrong = compare(*case)
            print(
                f"{path.name} {flags}: {count} passes, {len(unknown) / count:.1%} null",
                *wrong,
                sep="\n  ",
            )
            total, wrongs = total + count, wrongs + len(wrong)
            unknowns.update(unknown)
    print(
        f"{total} passes, {wrongs} wrong, {unknowns.total() / total:.2%} null:",
        unknowns.most_common(8),
    )


if __name__ == "__main__":
    main(sys.argv[1:])
