"""How many bytes the buffer of a tensor takes."""

from __future__ import annotations

from math import prod

from irls.ir.data_layout import Layout
from irls.ir.types import Shaped, Type

_HIGHEST_RANK = 64


def size_in_bytes(type_: Type, layout: Layout) -> int | None:
    """None if a dimension is dynamic, or if only an encoding or a dialect can tell."""
    if not isinstance(type_, Shaped) or type_.dimensions is None or type_.extras:
        return None
    sizes = [size for size in type_.dimensions[:_HIGHEST_RANK] if size is not None]
    element = layout.of(type_.element)
    if element is None or len(sizes) < len(type_.dimensions):
        return None
    return prod(sizes) * element.size
