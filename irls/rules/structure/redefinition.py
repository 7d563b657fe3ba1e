"""redefinition: two definitions of one name."""

from __future__ import annotations

from collections.abc import Iterator

from irls.analysis.body import Body
from irls.rules.rule import Example, Finding, Related, Rule
from irls.rules.structure.problems import problems_of
from irls.syntax.language import Language


def check(body: Body) -> Iterator[Finding]:
    yield from problems_of(body, "redefinition")
    for span, name in body.context.redefinitions():
        first = Related(name, "first defined here")
        yield Finding("redefinition", "error", f"`{name}` is already defined", span, (first,))


RULE = Rule(
    name="redefinition",
    severity="error",
    summary="A value, block, symbol or alias is defined twice",
    explanation="""\
In MLIR a value's name is also taken in the regions nested under it, unless their operation is
isolated from above. An unknown operation may be isolated, so its regions may use a name again.
""",
    examples=(
        Example(
            Language.LLVM,
            bad="define i32 @next(i32 %x) {\n  %x = add i32 %x, 1\n  ret i32 %x\n}\n",
            good="define i32 @next(i32 %x) {\n  %y = add i32 %x, 1\n  ret i32 %y\n}\n",
        ),
    ),
    check=check,
)
