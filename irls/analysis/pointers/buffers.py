"""Which types are pointers or buffers, and the strides that a memref's type states."""

from __future__ import annotations

import re
from typing import NamedTuple

from irls.analysis.scalar.affine import evaluate
from irls.analysis.scalar.linear import unknown
from irls.dialects.constants import parse_integer
from irls.ir.mlir.types import shaped, split_commas
from irls.text.memos import memo

_SCALAR = (
    r"(?:[su]?i\d+|index|b?f\d+\w*|tf32|half|bfloat|float|double|\w*fp\d+|metadata|label|token)"
)
_PLAIN = re.compile(
    rf"(?:(?:tensor|vector|complex)\s*<[\d\s?*x\[\]]*|[<\[][\d\s]*(?:vscale[\dx\s]*)?x\s+)*"
    rf"{_SCALAR}(?:\s*[>\]][>\]\s]*|\s*,.*>)?",
    re.S,
)
_POINTER = re.compile(r"ptr\b.*|.*\*|memref\s*<.*|!\w+\.(?:ptr|pointer)\b.*", re.S)
_STRIDED = re.compile(r"strided\s*<\s*\[([^\]]*)\]\s*(?:,\s*offset\s*:\s*([^>\s]+))?")
_INTEGER = re.compile(r"[su]?i(\d{1,7})")


@memo(4096)
def is_plain(type_: str | None) -> bool:
    """Numbers, and vectors and tensors of them: what certainly holds no address."""
    return type_ is not None and _PLAIN.fullmatch(type_) is not None


@memo(4096)
def is_pointer(type_: str | None) -> bool:
    """By its type alone. Models make pointers of other values too."""
    return type_ is not None and _POINTER.fullmatch(type_) is not None


def is_integer(type_: str | None) -> bool:
    return type_ == "index" or _INTEGER.fullmatch(type_ or "") is not None


@memo(256)
def integer_bits(type_: str | None) -> int:
    """64 for `index`, and for what is no integer."""
    found = _INTEGER.fullmatch(type_ or "")
    return max(1, min(int(found[1]), 256)) if found else 64


class Buffer(NamedTuple):
    """A ranked memref. Strides and the offset count elements; None is dynamic."""

    element: str
    sizes: tuple[int | None, ...]
    strides: tuple[int | None, ...]
    offset: int | None
    contiguous: bool
    """It has no layout, so its strides follow from its sizes."""


def row_major(sizes: tuple[int | None, ...]) -> tuple[int | None, ...]:
    strides: list[int | None] = []
    stride: int | None = 1
    for size in reversed(sizes):
        strides.append(stride)
        stride = None if stride is None or size is None else stride * size
    return tuple(reversed(strides))


@memo(4096)
def buffer_of(type_: str | None) -> Buffer | None:
    """Aliases in the type must have been expanded."""
    memref = shaped(type_)
    if memref is None or memref.kind != "memref" or memref.dimensions is None:
        return None
    sizes, layout = memref.dimensions, memref.extras[0] if memref.extras else ""
    strides: tuple[int | None, ...] = (None,) * len(sizes)
    offset = None
    if stated := _STRIDED.match(layout):
        strides = tuple(map(parse_integer, split_commas(stated[1])))
        offset = parse_integer(stated[2] or "0")
    elif layout.startswith("affine_map"):
        results = evaluate(layout, [unknown(number) for number in range(len(sizes))])
        if results == [unknown(number) for number in range(len(sizes))]:
            return Buffer(memref.element, sizes, row_major(sizes), 0, True)
        if len(results) == 1 and results[0] is not None:
            factors = dict(results[0].terms)
            strides, offset = tuple(map(factors.get, range(len(sizes)))), results[0].constant
    elif len(memref.extras) < 2 and not layout.startswith("offset") and "layout" not in layout:
        return Buffer(memref.element, sizes, row_major(sizes), 0, True)
    return (
        Buffer(memref.element, sizes, strides, offset, False)
        if len(strides) == len(sizes)
        else None
    )
