"""How many bytes the buffer of a tensor takes."""

from __future__ import annotations

from math import prod

from irls.dialects.layout import Layout
from irls.ir.mlir.types import shaped

_HIGHEST_RANK = 64


def size_in_bytes(type_: str | None, layout: Layout) -> int | None:
    """None if a dimension is dynamic, or if only an encoding or a dialect can tell."""
    container = shaped(type_)
    if container is None or container.dimensions is None or container.extras:
        return None
    sizes = [size for size in container.dimensions[:_HIGHEST_RANK] if size is not None]
    element = layout.of(container.element)
    if element is None or len(sizes) < len(container.dimensions):
        return None
    return prod(sizes) * element.size
