"""The sizes and strides that a memref's type states."""

from __future__ import annotations

from typing import NamedTuple

from irls.analysis.scalar.affine import subscripts_of
from irls.ir.attributes import AffineMap, Strided
from irls.ir.layouts import may_be_a_layout, row_major
from irls.ir.types import Shaped, Type
from irls.text.memos import memo


class Buffer(NamedTuple):
    """A ranked memref. Strides and the offset count elements; None is dynamic."""

    element: Type
    sizes: tuple[int | None, ...]
    strides: tuple[int | None, ...]
    offset: int | None
    contiguous: bool
    """It has no layout, so its strides follow from its sizes."""


@memo(4096)
def buffer_of(memref: Type) -> Buffer | None:
    if not isinstance(memref, Shaped) or memref.kind != "memref" or memref.shape is None:
        return None
    sizes = memref.shape
    strides: tuple[int | None, ...] = (None,) * len(sizes)
    offset = None
    match memref.extras:
        case (Strided() as layout, *_):
            strides, offset = layout.strides, layout.offset
        case (AffineMap() as layout_map, *_):
            if len(results := subscripts_of(layout_map)) == 1 and results[0] is not None:
                factors = dict(results[0].terms)
                strides, offset = tuple(map(factors.get, range(len(sizes)))), results[0].constant
        case extras if len(extras) < 2 and not any(map(may_be_a_layout, extras)):
            return Buffer(memref.element, sizes, row_major(sizes), 0, True)
    return (
        Buffer(memref.element, sizes, strides, offset, False)
        if len(strides) == len(sizes)
        else None
    )
