"""unknown-operation: a name that a known dialect does not have."""

from __future__ import annotations

from irls.rules.rule import Example, Rule
from irls.rules.structure.problems import problems_of
from irls.syntax.language import Language

RULE = Rule(
    name="unknown-operation",
    severity="error",
    summary="A name that a known dialect does not have",
    explanation="""\
The name may be from a release that irls does not know, so it is an error only if it is one slip
away from an operation whose form the text has, or if the configuration pins a release. This holds
for upstream's dialects and for those that you import from ODS. Operations of other dialects are
never reported.
""",
    examples=(
        Example(
            Language.MLIR,
            bad="func.func @twice(%x: i32) -> i32 {\n  %y = arith.adi %x, %x : i32\n"
            "  return %y : i32\n}\n",
            good="func.func @twice(%x: i32) -> i32 {\n  %y = arith.addi %x, %x : i32\n"
            "  return %y : i32\n}\n",
        ),
    ),
    check=lambda body: problems_of(body, "unknown-operation"),
)
