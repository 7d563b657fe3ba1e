"""Whether a structured operation steps through two of its buffers in the same way."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from irls.analysis.memory.accesses import Access
from irls.analysis.memory.aliasing import Aliasing
from irls.analysis.pointers.values import Values
from irls.analysis.scalar.affine import subscripts_of
from irls.analysis.scalar.linear import ZERO, Linear, unknown
from irls.dialects.tensors.structured import indexing_maps
from irls.ir.attributes import UNIT
from irls.ir.graph import Operation


def operand_pairs(aliasing: Aliasing, op: Operation) -> Iterator[tuple[Access, Access]]:
    """Each input that a structured operation reads, with each of its outputs."""
    accesses = aliasing.by_op.get(op, [])
    outputs = [one for one in accesses if one.kind == "write"]
    written = {one.use for one in outputs}
    for read in accesses:
        if read.kind == "read" and read.use not in written:
            yield from ((read, write) for write in outputs)


def is_indexed_differently(values: Values, read: Access, write: Access) -> bool:
    """Whether an iteration reads another element than it writes, if the two start together."""
    op = read.op
    kind = op.model.memory.structured if op.model.memory else None
    if kind == "accumulating":
        return True
    maps = indexing_maps(op, values.context)
    subscripts: list[Sequence[Linear | None] | None] = [None, None]
    if kind == "permuting":
        cfg = [one.integer for one in (op.attribute("permutation") or UNIT).listed]
        if not cfg:
            return read.extent != write.extent
        subscripts[0] = [unknown(cfg.index(n)) if n in cfg else None for n in range(len(cfg))]
    elif len(maps) == len(op.operands):
        subscripts = [subscripts_of(maps[access.use.index]) for access in (read, write)]
    elif kind == "generic":
        return False
    first, second = _element(values, read, subscripts[0]), _element(values, write, subscripts[1])
    return first is not None and second is not None and first != second


def _element(
    values: Values, access: Access, subscripts: Sequence[Linear | None] | None
) -> Linear | None:
    """The element that one iteration accesses, in terms of the loops."""
    buffer = values.views.buffer(access.use.value)
    if buffer is None:
        return None
    place = ZERO
    indices = subscripts or [unknown(loop) for loop in range(len(buffer.sizes))]
    for dimension, (index, stride) in enumerate(zip(indices, buffer.strides, strict=False)):
        if index is None or (stride is None and access.use.value is not access.address.base):
            return None
        if buffer.sizes[dimension] != 1:
            # Dynamic strides stand as numbers that no sum of static ones can equal.
            place = place.plus(
                index.times(1 << (80 + 16 * dimension) if stride is None else stride)
            )
    return place
