"""dominance: a use that can run before its definition."""

from __future__ import annotations

from irls.rules.rule import Example, Rule
from irls.rules.structure.problems import problems_of
from irls.syntax.language import Language

RULE = Rule(
    name="dominance",
    severity="error",
    summary="A value is used where its definition may not have run",
    explanation="""\
Every path from the function's entry to a use must pass through the definition. Unreachable blocks
and graph regions are exempt, and so is a region of an unknown operation, which may be a graph.
""",
    examples=(
        Example(
            Language.LLVM,
            bad="""\
define i32 @next(i32 %x) {
  %sum = add i32 %step, %x
  %step = mul i32 %x, 2
  ret i32 %sum
}
""",
            good="""\
define i32 @next(i32 %x) {
  %step = mul i32 %x, 2
  %sum = add i32 %step, %x
  ret i32 %sum
}
""",
        ),
    ),
    check=lambda body: problems_of(body, "dominance"),
)
