"""Runs each integer value's reproducer, and compares it with the value in the whole program.

python -m tests.differential.reproduced_values
"""

import re
import subprocess
from collections import Counter
from pathlib import Path

from irls.features.slices.reproducer.excerpt import NoReproducerError
from irls.features.slices.reproducer.extract import reproducer
from irls.features.slices.subject import Subject
from irls.syntax.language import Language
from irls.workspace.snapshot import Snapshot
from tests.support.requirements import program

PROGRAMS = Path(__file__).with_name("slice_programs")
ARGUMENT = 7

_LOWERING = (
    "--one-shot-bufferize=bufferize-function-boundaries --convert-bufferization-to-memref "
    "--convert-linalg-to-loops --expand-strided-metadata --lower-affine --convert-scf-to-cf "
    "--convert-vector-to-llvm --convert-to-llvm --reconcile-unrealized-casts"
)
_LLVM_REPORT = """
@irls.format = constant [7 x i8] c"%d %d\\0A\\00"
declare i32 @printf(ptr, ...)
"""


def _run(command, text=""):
    done = subprocess.run(command, input=text, capture_output=True, text=True, timeout=60)
    assert done.returncode == 0, f"{command[0]}: {done.stderr}\n{text}"
    return done.stdout


def _report(language, number, name):
    if language is Language.LLVM:
        return f"call i32 (ptr, ...) @printf(ptr @irls.format, i32 {number}, i32 {name})"
    return (
        f"%irls{number} = arith.constant {number} : i32 "
        f"vector.print %irls{number} : i32 vector.print {name} : i32"
    )


def _execute(text, language):
    """The last value that the program reports under each number. Its result has the number -1."""
    if language is Language.LLVM:
        call = f"%r = call i32 @subject(i32 {ARGUMENT})\n{_report(language, -1, '%r')}"
        main = f"define i32 @main() {{\n{call}\nret i32 0\n}}"
        output = _run([program("lli-22"), "-O0"], text + _LLVM_REPORT + main)
    else:
        call = f"%n = arith.constant {ARGUMENT} : i32\n%r = call @subject(%n) : (i32) -> i32"
        main = f"func.func @main() {{\n{call}\n{_report(language, -1, '%r')}\nreturn\n}}"
        lowered = _run([program("mlir-opt-22"), *_LOWERING.split()], text + main)
        folder = _run([program("llvm-config-22"), "--libdir"]).strip()
        libraries = f"--shared-libs={next(Path(folder).glob('libmlir_c_runner_utils.*'))}"
        output = _run([program("mlir-runner-22"), "--entry-point-result=void", libraries], lowered)
    numbers = list(map(int, output.split()))
    return dict(zip(numbers[::2], numbers[1::2], strict=True))


def _instrumented(view, values):
    """Reports each value right before the last operation of its block."""
    lines, language = list(view.snapshot.text), view.snapshot.language
    for number, value in enumerate(values):
        last, report = value.block.operations[-1], _report(language, number, value.name)
        report = f"%irls{number} = {report}" if language is Language.LLVM else report
        line = view.line(last.statement.line if value.block.terminator else last.statement.end_line)
        lines[line] = (
            f"{report}\n{lines[line]}" if value.block.terminator else f"{lines[line]}\n{report}"
        )
    return "\n".join(lines)


def source(name, level="-O0"):
    path = PROGRAMS / name
    if path.suffix == ".mlir":
        return path.read_text(), Language.MLIR
    flags = ["-S", "-emit-llvm", "-fno-vectorize", "-fno-slp-vectorize", "-o", "-"]
    return _run([program("clang-22"), *flags, *level.split(), path]), Language.LLVM


def comparisons(text, language, step=1):
    """For every `step`-th `i32` that the run computes: its name, its value, its reproducer's."""
    view = next(v for v in Snapshot.of(text, language).views() if v.unit.name == "@subject")
    body = view.body
    values = [
        v for v in body.graph.values if v.spelling == "i32" and not (v.op and v.op.successors)
    ]
    expected = _execute(_instrumented(view, values), language)
    for number in sorted(set(expected) - {-1})[::step]:
        try:
            extracted = reproducer(Subject(view, body, values[number]), calls=True)
        except NoReproducerError as refusal:
            yield values[number].name, expected[number], str(refusal)
        else:
            yield values[number].name, expected[number], _execute(extracted, language)[-1]


def main():
    outcomes = Counter()
    for path in sorted(PROGRAMS.iterdir()):
        for level in [""] if path.suffix == ".mlir" else ["-O0", "-O1", "-O2 -g"]:
            for name, expected, found in comparisons(*source(path.name, level)):
                outcomes[re.sub(r"\.c.*", ".ll", path.suffix), expected == found] += 1
                if expected != found:
                    print(path.name, level, name, "is", expected, "but gives", found, flush=True)
    print(dict(outcomes))


if __name__ == "__main__":
    main()
