"""aliased-operands: an operation's output overlaps an input that it indexes differently."""

from __future__ import annotations

from collections.abc import Iterator

from irls.analysis.body import Body
from irls.analysis.memory.accesses import Access
from irls.analysis.memory.indexing import is_indexed_differently, operand_pairs
from irls.analysis.memory.memory import Memory
from irls.analysis.memory.summaries import memory_of
from irls.analysis.scalar.linear import ZERO
from irls.ir.graph import Operation
from irls.rules.memory.reporting import by_callee, provenance, quoted, report
from irls.rules.rule import Example, Finding, Rule
from irls.syntax.language import Language
from irls.text.cancellation import checkpoint


def _check(body: Body) -> Iterator[Finding]:
    memory = memory_of(body)
    reported: set[Operation] = set()
    for read, write, certain in _clashes(memory):
        if read.op not in reported:
            reported.add(read.op)
            message = (
                f"the output {quoted(write.use.value)} overlaps the input {quoted(read.use.value)},"
                f" so elements {'are' if certain else 'may be'} overwritten{by_callee(read.op)}"
                " before they are read"
            )
            related = provenance(memory, memory.aliasing.objects(write), read.use, write.use)
            yield from report(memory, "aliased-operands", certain, read.op, message, related)


def _clashes(memory: Memory) -> Iterator[tuple[Access, Access, bool]]:
    aliasing = memory.aliasing
    for op in memory.accesses.structured:
        checkpoint()
        for read, write in operand_pairs(aliasing, op):
            distance = aliasing.distance(read, write)
            if distance is None or not aliasing.buffers_overlap(read.use, write.use):
                continue
            if distance != ZERO or is_indexed_differently(memory.values, read, write):
                # An indexing map that leaves elements out may leave out those that overlap.
                within = distance == ZERO and write.exact and read.extent == write.extent
                whole = all(one.exact or one.extent is None for one in (read, write))
                yield read, write, within or whole
    for read, write, indexed in memory.accesses.structured_in_callees:
        if memory.accesses.calls[read.op].noalias or not aliasing.overlap(read, write):
            continue
        if indexed == "differently" or aliasing.distance(read, write) != ZERO:
            yield read, write, read.certain


RULE = Rule(
    name="aliased-operands",
    severity="warning",
    summary="A structured operation's output overlaps an input that it indexes differently",
    explanation="""\
A linalg operation on buffers may run its iterations in any order, so one of them overwrites an
element that another has yet to read. An elementwise operation that is done in place, with the same
view and the same indexing for both operands, is fine. So are views of one buffer that share no
element.
""",
    examples=(
        Example(
            Language.MLIR,
            bad="""\
func.func @product(%a: memref<4x4xf32>, %b: memref<4x4xf32>, %c: memref<4x4xf32>) {
  linalg.matmul ins(%a, %b : memref<4x4xf32>, memref<4x4xf32>) outs(%a : memref<4x4xf32>)
  return
}
""",
            good="""\
func.func @product(%a: memref<4x4xf32>, %b: memref<4x4xf32>, %c: memref<4x4xf32>) {
  linalg.matmul ins(%a, %b : memref<4x4xf32>, memref<4x4xf32>) outs(%c : memref<4x4xf32>)
  return
}
""",
        ),
    ),
    check=_check,
)
