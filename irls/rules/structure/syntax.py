"""syntax: text that is not IR."""

from __future__ import annotations

from irls.rules.rule import Example, Rule
from irls.rules.structure.problems import problems_of
from irls.syntax.language import Language

RULE = Rule(
    name="syntax",
    severity="error",
    summary="A statement that cannot be read",
    explanation="""\
An unclosed bracket, string or region, a statement that stops short, or an LLVM block without a
terminator. The rest of the file is still read, and the broken statement counts as an unknown
operation. irls takes any balanced text for an operation that it does not know.
""",
    examples=(
        Example(
            Language.MLIR,
            bad="func.func @twice(%x: i32) -> i32 {\n  %y = arith.addi %x,\n  return %y : i32\n}\n",
            good="func.func @twice(%x: i32) -> i32 {\n  %y = arith.addi %x, %x : i32\n"
            "  return %y : i32\n}\n",
        ),
    ),
    check=lambda body: problems_of(body, "syntax"),
)
