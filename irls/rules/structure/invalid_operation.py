"""invalid-operation: an operation that breaks one of its own rules."""

from __future__ import annotations

from irls.rules.rule import Example, Rule
from irls.rules.structure.problems import problems_of
from irls.syntax.language import Language

RULE = Rule(
    name="invalid-operation",
    severity="error",
    summary="An operation breaks its own rules: form, counts, attributes, terminators, phis",
    explanation="""\
What the compiler's parser or verifier would reject, other than a name or a type. A form that irls
does not know may be from another release, so it is an error only if it is one slip away from a
known form, or if the configuration pins a release.
""",
    examples=(
        Example(
            Language.MLIR,
            bad="func.func @twice(%x: i32) -> i32 {\n  %y = arith.addi %x : i32\n"
            "  return %y : i32\n}\n",
            good="func.func @twice(%x: i32) -> i32 {\n  %y = arith.addi %x, %x : i32\n"
            "  return %y : i32\n}\n",
        ),
    ),
    check=lambda body: problems_of(body, "invalid-operation"),
)
