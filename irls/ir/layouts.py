"""Reads how buffers are laid out: a memref's layout, and the shapes in other dialects' types."""

from __future__ import annotations

from irls.ir.attributes import Typed
from irls.ir.terms import Term
from irls.ir.types import Alias, Opaque

_DIGITS_OF_A_SIZE = 20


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


def shape_of_opaque(type_: Term | None) -> tuple[tuple[int | None, ...], Term] | None:
    """The sizes and the element of another dialect's type that starts like `<4x?xf32`."""
    if not isinstance(type_, Opaque) or len(type_.parameters) < 2:
        return None
    *sizes, rest = (type_.parameters[0].word or "").split("x")
    if rest or not sizes or not all(one == "?" or one.isdecimal() for one in sizes):
        return None
    if any(len(one) > _DIGITS_OF_A_SIZE for one in sizes):
        return None
    return tuple(None if one == "?" else int(one) for one in sizes), type_.parameters[1]
