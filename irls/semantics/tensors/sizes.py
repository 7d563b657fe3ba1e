"""How many bytes the buffer of a tensor takes."""

from __future__ import annotations

import re
from math import prod

from irls.ir.mlir.types import shaped

_SCALAR = re.compile(r"(?:[su]?i|b?f)(\d{1,8})(?:E\w+)?")
_NAMED_WIDTHS = {"index": 8, "tf32": 4}


def size_in_bytes(type_: str | None) -> int | None:
    """None if a dimension is dynamic, or if only an encoding or a dialect can tell."""
    container = shaped(type_)
    if container is None or container.dimensions is None or container.extras:
        return None
    sizes = [size for size in container.dimensions if size is not None]
    element = _element_size(container.element)
    if element is None or len(sizes) < len(container.dimensions) or len(sizes) > 64:
        return None
    return prod(sizes) * element


def _element_size(element: str) -> int | None:
    if element.startswith("complex<"):
        part = _scalar_size(element[len("complex<") : -1])
        return part and 2 * part
    if (vector := shaped(element)) is not None:
        return size_in_bytes(element) if _scalar_size(vector.element) else None
    return _scalar_size(element)


def _scalar_size(scalar: str) -> int | None:
    match = _SCALAR.fullmatch(scalar)
    if match is None:
        return _NAMED_WIDTHS.get(scalar)
    # An element of a buffer takes a whole power of two bytes.
    return 1 << ((max(int(match[1]), 1) + 7) // 8 - 1).bit_length()
