"""stack-escape: stack memory is handed to code that runs after its frame is gone."""

from __future__ import annotations

from collections.abc import Iterator

from irls.analysis.body import Body
from irls.analysis.memory.memory import Memory
from irls.analysis.memory.summaries import memory_of
from irls.analysis.scalar.linear import ZERO
from irls.analysis.scalar.parts import members
from irls.dialects import calls
from irls.dialects.promises import is_tail_call
from irls.ir.graph import Operation, Use
from irls.rules.memory.reporting import (
    is_hearsay,
    is_sure,
    is_told_apart,
    provenance,
    quoted,
    report,
)
from irls.rules.rule import Example, Finding, Rule
from irls.syntax.language import Language


def _check(body: Body) -> Iterator[Finding]:
    memory = memory_of(body)
    for access in memory.accesses.all:
        if access.kind == "return":
            uses = [access.use, *members(access.use.value, body.budget)]
            found = (_escapes(memory, access.op, use, "returned") for use in uses)
            yield from next(filter(None, found), ())
    for op in memory.values.callees.seen():
        if is_tail_call(op):
            yield from _passed(memory, op)


def _passed(memory: Memory, call: Operation) -> list[Finding]:
    callees = memory.values.callees
    accessed = {
        one.use
        for one in memory.aliasing.by_op.get(call, ())
        if one.kind in ("read", "write", "unknown") and not (one.extent and one.extent.size == ZERO)
    }
    for number, use in enumerate(calls.arguments(call)):
        if use in accessed:
            found = _escapes(memory, call, use, "passed to a `tail` call")
            if found and callees.allowed(call, number) and not callees.is_by_value(call, number):
                return found
    return []


def _escapes(memory: Memory, op: Operation, use: Use, how: str) -> list[Finding]:
    access = memory.aliasing.everything_in(use)
    objects = memory.aliasing.targets(access).objects
    stack = [one for one in objects if memory.allocations.storage(one) == "stack"]
    certain = is_sure(memory, access) and len(stack) == len(objects)
    if not stack or is_hearsay(memory, access) or (not certain and is_told_apart(memory, access)):
        return []
    points = "points" if certain else "may point"
    message = f"{quoted(access.use.value)} is {how}, but it {points} to this function's stack"
    return report(
        memory, "stack-escape", certain, op, message, provenance(memory, stack, access.use)
    )


RULE = Rule(
    name="stack-escape",
    severity="warning",
    summary="Stack memory is returned, or passed to a tail call",
    explanation="""\
The caller gets a pointer into a frame that no longer exists. A `tail` or `musttail` call promises
not to access the caller's stack, so optimizations drop the stores that it would have read. A
`byval` argument is copied, and is fine, as is one that the callee's body or attributes show is not
accessed. It is information if only some of the pointer's objects are on the stack.
""",
    examples=(
        Example(
            Language.MLIR,
            bad="""\
func.func @make() -> memref<?xf32> {
  %buf = memref.alloca() : memref<8xf32>
  %view = memref.cast %buf : memref<8xf32> to memref<?xf32>
  return %view : memref<?xf32>
}
""",
            good="""\
func.func @make() -> memref<?xf32> {
  %buf = memref.alloc() : memref<8xf32>
  %view = memref.cast %buf : memref<8xf32> to memref<?xf32>
  return %view : memref<?xf32>
}
""",
        ),
        Example(
            Language.LLVM,
            bad="""\
declare void @show(ptr)

define void @local() {
  %x = alloca i32
  store i32 1, ptr %x
  tail call void @show(ptr %x)
  ret void
}
""",
            good="""\
declare void @show(ptr)

define void @local() {
  %x = alloca i32
  store i32 1, ptr %x
  call void @show(ptr %x)
  ret void
}
""",
        ),
    ),
    check=_check,
)
