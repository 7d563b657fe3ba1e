"""aliased-operands: an operation's output overlaps an input that it indexes differently."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice

from irls.analysis.memory.accesses import Access
from irls.analysis.memory.memory import Memory
from irls.analysis.memory.summaries import memory_of
from irls.rules.memory_checks.story import quoted, report, story
from irls.rules.rule import Example, Finding, Rule
from irls.semantics.body import Body
from irls.semantics.memory.affine import indexing_maps
from irls.semantics.memory.linear import ZERO, Linear, unknown
from irls.syntax.language import Language
from irls.text.cancellation import checkpoint


def _check(body: Body) -> Iterator[Finding]:
    memory = memory_of(body)
    aliasing = memory.aliasing
    for op in memory.accesses.structured:
        checkpoint()
        accesses = aliasing.by_op.get(op, [])
        outputs = [one for one in accesses if one.kind == "write"]
        written = {one.use for one in outputs}
        inputs = [one for one in accesses if one.kind == "read" and one.use not in written]
        pairs = (
            (read, write) for read in inputs for write in outputs if _clash(memory, read, write)
        )
        for read, write in islice(pairs, 1):
            certain = read.exact == (read.extent is not None) and write.exact == (
                write.extent is not None
            )
            message = (
                f"the output {quoted(write.use.value)} overlaps the input {quoted(read.use.value)},"
                f" so elements {'are' if certain else 'may be'} overwritten before they are read"
            )
            related = story(memory, aliasing.objects(write), read.use, write.use)
            yield from report(memory, "aliased-operands", certain, op, message, related)


def _clash(memory: Memory, read: Access, write: Access) -> bool:
    distance = memory.aliasing.distance(read, write)
    if distance is None or not memory.aliasing.buffers_overlap(read.use, write.use):
        return False
    op = read.op
    kind = op.model.memory.structured if op.model.memory else None
    maps = indexing_maps(op, memory.values.context)
    if distance != ZERO or kind == "accumulating":
        return True
    if kind == "permuting":
        return _permutes(memory, read, write)
    if len(maps) != len(op.operands):
        if kind == "generic":
            return False
        maps = ()
    places = [_place(memory, one, maps[one.use.index] if maps else None) for one in (read, write)]
    return None not in places and places[0] != places[1]


def _permutes(memory: Memory, read: Access, write: Access) -> bool:
    order = [
        int(number)
        for number in re.findall(r"(?<!i)\b\d{1,4}\b", read.op.attribute("permutation") or "")
    ]
    if not order:
        return read.extent != write.extent
    loops = tuple(unknown(order.index(n)) if n in order else None for n in range(len(order)))
    places = _place(memory, read, loops), _place(memory, write, None)
    return None not in places and places[0] != places[1]


def _place(
    memory: Memory, access: Access, subscripts: tuple[Linear | None, ...] | None
) -> Linear | None:
    """The element that one iteration accesses, in terms of the loops."""
    buffer = memory.values.views.buffer(access.use.value)
    if buffer is None:
        return None
    place = ZERO
    indices = subscripts or [unknown(loop) for loop in range(len(buffer.sizes))]
    for dimension, (index, size, stride) in enumerate(
        zip(indices, buffer.sizes, buffer.strides, strict=False)
    ):
        if index is None or (stride is None and access.use.value is not access.address.base):
            return None
        if size != 1:
            # Dynamic strides stand as numbers that no sum of static ones can equal.
            place = place.plus(
                index.times(1 << (80 + 16 * dimension) if stride is None else stride)
            )
    return place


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
