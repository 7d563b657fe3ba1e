"""Tells a memref's layout from its memory space."""

from __future__ import annotations

from irls.ir.attributes import Typed
from irls.ir.terms import Term
from irls.ir.types import Alias, Opaque


def row_major(sizes: tuple[int | None, ...]) -> tuple[int | None, ...]:
    strides: list[int | None] = []
    stride: int | None = 1
    for size in reversed(sizes):
        strides.append(stride)
        stride = None if stride is None or size is None else stride * size
    return tuple(reversed(strides))


def may_be_a_layout(extra: Term) -> bool:
    """Only a dialect's name for its attribute tells its layouts from its memory spaces."""
    if isinstance(extra, Opaque):
        return not extra.name or "layout" in extra.name.lower()
    return isinstance(extra, Alias) or (isinstance(extra, Typed) and extra.integer is None)
