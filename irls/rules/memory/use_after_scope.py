"""use-after-scope: stack memory is accessed after its lifetime has ended."""

from __future__ import annotations

from collections.abc import Iterator

from irls.analysis.body import Body
from irls.analysis.memory.accesses import Access
from irls.analysis.memory.memory import Memory
from irls.analysis.memory.summaries import memory_of
from irls.ir.graph import Operation, Value
from irls.rules.memory.dangling import VERBS, uses_after
from irls.rules.memory.reporting import by_callee, is_hearsay, provenance, quoted, report
from irls.rules.rule import Example, Finding, Related, Rule
from irls.syntax.language import Language


def _check(body: Body) -> Iterator[Finding]:
    yield from uses_after(
        body, "use-after-scope", "its lifetime has ended", "its lifetime may have ended"
    )
    memory = memory_of(body)
    if any(op.model.memory and op.model.memory.scope for op in memory.values.cfg.after):
        for target, accesses in memory.aliasing.by_object.items():
            if target.op is not None and memory.allocations.storage(target) == "stack":
                yield from _outside_scope(memory, target, target.op, accesses)


def _outside_scope(
    memory: Memory, target: Value, op: Operation, accesses: list[Access]
) -> list[Finding]:
    around = memory.values.budget.some(op.ancestors())
    scope = next((one for one in around if one.model.memory and one.model.memory.scope), None)
    for access in (one for one in accesses if not is_hearsay(memory, one)):
        if scope is not None and access.kind in ("read", "write") and not scope.contains(access.op):
            certain = access.certain and len(memory.aliasing.objects(access)) == 1
            action = f"{'is' if certain else 'may be'} {VERBS[access.kind]}{by_callee(access.op)}"
            related = provenance(memory, [target], access.use)
            related.append(Related(scope.span, "its lifetime ends with this operation"))
            message = f"{quoted(target)} {action} after its lifetime has ended"
            return report(memory, "use-after-scope", certain, access.op, message, related)
    return []


RULE = Rule(
    name="use-after-scope",
    severity="warning",
    summary="Stack memory is accessed after its lifetime has ended",
    explanation="""\
After `lifetime.end`, or after the `memref.alloca_scope` that it was allocated in, the memory may
be given to another variable. A `lifetime.start` makes it usable again. It is a warning if the
lifetime has ended on every path to the access, and information if it has on some.

In LLVM, a load after `lifetime.end` only gives poison. It is a warning if that value is returned,
passed on, stored, branched on or used as an address, information if a condition decides whether
it is, and fine if the value is dropped.
""",
    examples=(
        Example(
            Language.LLVM,
            bad="""\
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)

define i32 @scoped() {
  %x = alloca i32
  call void @llvm.lifetime.start.p0(ptr %x)
  store i32 1, ptr %x
  call void @llvm.lifetime.end.p0(ptr %x)
  %v = load i32, ptr %x
  ret i32 %v
}
""",
            good="""\
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)

define i32 @scoped() {
  %x = alloca i32
  call void @llvm.lifetime.start.p0(ptr %x)
  store i32 1, ptr %x
  %v = load i32, ptr %x
  call void @llvm.lifetime.end.p0(ptr %x)
  ret i32 %v
}
""",
        ),
    ),
    check=_check,
)
