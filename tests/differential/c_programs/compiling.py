"""A program's LLVM IR: at the end of a pipeline, or after each pass of one."""

import re

from tests.differential.c_programs.writer import PRELUDE
from tests.differential.verdicts import tool

LEVELS = ("O0", "O1", "O2", "O3")
# The first steps of every optimizing pipeline.
_OPENINGS = {
    "sroa": "function(sroa)",
    "inlined": "function(lower-expect,sroa),cgscc(inline,function(sroa,early-cse,simplifycfg))",
}
PHASES = (LEVELS[0], *_OPENINGS, *LEVELS[1:])
END = "at its end"


def _clang(source, language, *options):
    command = ("clang-22", "-w", "-x", language, "-", "-S", "-emit-llvm", "-o", "-")
    return tool(*command, *options, text=PRELUDE + source)


def compiled(source, language, phase):
    if phase in LEVELS:
        return _clang(source, language, f"-{phase}").stdout
    text = _clang(source, language, "-O2", "-Xclang", "-disable-llvm-passes").stdout
    return tool("opt-22", "-S", f"-passes={_OPENINGS[phase]}", text=text).stdout


def after_each_pass(source, language, level):
    """The name of each pass that changed the module, with the module that it left."""
    printing = ("-mllvm", "-print-changed", "-mllvm", "-print-module-scope")
    done = _clang(source, language, f"-{level}", *printing)
    _, *parts = re.split(r"(?m)^\*\*\* IR (.*) \*\*\*.*\n", done.stderr)
    for title, text in zip(parts[::2], parts[1::2], strict=True):
        if text.strip():
            yield title.removeprefix("Dump ").removeprefix("After "), text
    yield END, done.stdout
