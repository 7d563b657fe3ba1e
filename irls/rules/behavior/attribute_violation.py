"""attribute-violation: a value or a function's body breaks what an attribute promises."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain

from irls.analysis.body import Body
from irls.analysis.memory.summaries import memory_of
from irls.ir.graph import Operation
from irls.rules.behavior.function_promises import broken_promises
from irls.rules.behavior.passed_values import wrong_values
from irls.rules.memory.reporting import report
from irls.rules.rule import Example, Finding, Rule
from irls.syntax.language import Language


def _check(body: Body) -> Iterator[Finding]:
    reported: set[Operation] = set()
    for op, message, related in chain(wrong_values(body), broken_promises(body)):
        if op not in reported:
            reported.add(op)
            yield from report(memory_of(body), "attribute-violation", True, op, message, related)


RULE = Rule(
    name="attribute-violation",
    severity="warning",
    summary="A value or a function breaks what an attribute promises",
    explanation="""\
Optimizations believe attributes, so a wrong one miscompiles. These are checked:

- `noundef`, on an argument or a result that is poison or undef, or a literal with such a member.
- `dereferenceable`, `dereferenceable_or_null`, `byval` and `sret`, on null or too small an object.
- `nonnull`, `align` and `range`, and a load's `!nonnull`. Without `noundef` these only make poison,
  and are not reported.
- `memory(...)` and its older spellings, and a parameter's `writeonly` or `readnone`, on the first
  read and write of each object. Locals, constants and what the function wrote itself may be read.
- `captures(none)`, on a pointer that is returned, or left where the caller sees it.
- `nofree`, on freeing an argument, and `noreturn`, on a return that no call can prevent.

A write through a `readonly` argument is `write-to-constant`. A call that gets `out-of-bounds`,
`null-dereference`, `misaligned-access` or `undefined-behavior` does not get this as well.

What LLVM itself does to correct programs is left alone: a string's `dereferenceable` that counts a
terminator which its array lacks, poison for an unused `sret`, and instrumentation's accesses to
globals whose names start with `__`.
""",
    examples=(
        Example(
            Language.LLVM,
            bad="""\
declare void @fill(ptr dereferenceable(32))

define void @make() {
  %pair = alloca [2 x i64]
  call void @fill(ptr %pair)
  ret void
}
""",
            good="""\
declare void @fill(ptr dereferenceable(32))

define void @make() {
  %quad = alloca [4 x i64]
  call void @fill(ptr %quad)
  ret void
}
""",
        ),
        Example(
            Language.LLVM,
            bad="""\
@calls = global i32 0

define void @note(i32 %n) memory(argmem: readwrite) {
  store i32 %n, ptr @calls
  ret void
}
""",
            good="""\
@calls = global i32 0

define void @note(i32 %n) memory(write) {
  store i32 %n, ptr @calls
  ret void
}
""",
        ),
    ),
    check=_check,
    yields_to=("out-of-bounds", "null-dereference", "misaligned-access", "undefined-behavior"),
)
