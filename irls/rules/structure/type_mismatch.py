"""type-mismatch: a type that something else contradicts."""

from __future__ import annotations

from irls.rules.rule import Example, Rule
from irls.rules.structure.problems import problems_of
from irls.syntax.language import Language

RULE = Rule(
    name="type-mismatch",
    severity="error",
    summary="A type disagrees with the definition, the callee, the successor or the operation",
    explanation="""\
A use that is written with another type than its definition has, a call, return or branch that
does not fit its target, or a type that the operation does not take. A type that irls cannot tell
is taken to be right.
""",
    examples=(
        Example(
            Language.MLIR,
            bad="func.func @twice(%x: i32) -> i32 {\n  %y = arith.addi %x, %x : i64\n"
            "  return %y : i32\n}\n",
            good="func.func @twice(%x: i32) -> i32 {\n  %y = arith.addi %x, %x : i32\n"
            "  return %y : i32\n}\n",
        ),
    ),
    check=lambda body: problems_of(body, "type-mismatch"),
)
