"""write-to-constant: memory that is declared read-only is written."""

from __future__ import annotations

from collections.abc import Iterator

from irls.analysis.body import Body
from irls.analysis.memory.memory import Memory
from irls.analysis.memory.summaries import memory_of
from irls.analysis.pointers.naming import name_of
from irls.analysis.scalar.linear import ZERO
from irls.ir.graph import Operation, Value
from irls.rules.memory.bindings import written_read_only
from irls.rules.memory.reporting import (
    by_callee,
    is_sure,
    may_be_ruled_out,
    provenance,
    quoted,
    report,
)
from irls.rules.rule import Example, Finding, Rule
from irls.syntax.language import Language


def _check(body: Body) -> Iterator[Finding]:
    memory = memory_of(body)
    reported: set[Operation] = set()
    yield from written_read_only(memory)
    for target, accesses in memory.aliasing.by_object.items():
        if memory.allocations.storage(target) in ("stack", "heap"):
            continue
        writes = [access for access in accesses if access.kind == "write"]
        what = _read_only(memory, target) if writes else None
        for access in writes if what else ():
            summary = memory.accesses.calls.get(access.op)
            if access.op in reported or (summary is not None and not summary.from_body):
                continue
            objects = memory.aliasing.objects(access)
            certain = is_sure(memory, access) and all(_read_only(memory, one) for one in objects)
            if access.extent and access.extent.size == ZERO:
                continue
            if (access.certain or len(objects) == 1) and not may_be_ruled_out(
                memory, access, certain
            ):
                reported.add(access.op)
                message = f"{what} {'is' if certain else 'may be'} written{by_callee(access.op)}"
                related = provenance(memory, [target], access.use)
                yield from report(memory, "write-to-constant", certain, access.op, message, related)


def _read_only(memory: Memory, target: Value) -> str | None:
    for word in sorted(memory.allocations.promises(target) & {"readonly", "readnone"}):
        return f"the memory of the `{word}` argument {quoted(target)}"
    return (
        f"the constant {quoted(name_of(target))}"
        if memory.allocations.is_constant(target)
        else None
    )


RULE = Rule(
    name="write-to-constant",
    severity="warning",
    summary="A constant global, or the memory of a readonly argument, is written",
    explanation="""\
Optimizations assume that such memory never changes, and a constant may be placed in a page that
cannot be written. The write may go through any alias, or be in a callee or a kernel. It is
information if only some of the pointer's objects are read-only. A buffer that a launch binds as
`ro` is read-only for its kernel.
""",
    examples=(
        Example(
            Language.MLIR,
            bad="""\
memref.global "private" constant @table : memref<2xi32> = dense<[1, 2]>

func.func @set(%i: index, %v: i32) {
  %table = memref.get_global @table : memref<2xi32>
  memref.store %v, %table[%i] : memref<2xi32>
  return
}
""",
            good="""\
memref.global "private" @table : memref<2xi32> = dense<[1, 2]>

func.func @set(%i: index, %v: i32) {
  %table = memref.get_global @table : memref<2xi32>
  memref.store %v, %table[%i] : memref<2xi32>
  return
}
""",
        ),
        Example(
            Language.LLVM,
            bad="""\
define void @clear(ptr readonly %p) {
  %field = getelementptr i32, ptr %p, i64 1
  store i32 0, ptr %field
  ret void
}
""",
            good="""\
define void @clear(ptr %p) {
  %field = getelementptr i32, ptr %p, i64 1
  store i32 0, ptr %field
  ret void
}
""",
        ),
    ),
    check=_check,
)
