"""Holds numbers and `dense` literals to their types."""

from __future__ import annotations

import re
from math import prod

from irls.ir.terms import Term
from irls.ir.types import BOOL, INDEX, Complex, Float, Integer, Shaped
from irls.ir.verify.mlir.comparing import is_builtin
from irls.ir.verify.mlir.wording import counted, quoted

_LONGEST_LIST = 1_000_000
_INTEGER = re.compile(r"(-?)\s*(?:0x([0-9a-fA-F]{1,4000})|(\d{1,4000}))")
_REAL = re.compile(r"-?\s*\d+\.\d*(?:[eE][-+]?\d+)?")
_ELEMENT = re.compile(r"\([^()]*+\)|[^\[\],()]++")
_HEXADECIMAL = re.compile(r'"0x[0-9a-fA-F]*+"')


def number_fault(text: str, type_: Term, spelling: str) -> str | None:
    """`text` is a number, `true` or `false`."""
    integer, name = _INTEGER.fullmatch(text), quoted(spelling)
    is_integer_type = isinstance(type_, Integer) or type_ is INDEX
    if not is_builtin(type_):
        return None
    if not (is_integer_type or isinstance(type_, Float)):
        return (
            f"expected a literal of type {name}, such as `dense<{text[:20]}>`, but found a number"
        )
    if text in ("true", "false"):
        return None if getattr(type_, "bits", 0) == 1 else f"`{text}` is an `i1`, and not {name}"
    if integer is None:
        is_wrong = is_integer_type and _REAL.fullmatch(text)
        return f"expected an integer for {name}, but found {quoted(text)}" if is_wrong else None
    magnitude = int(integer[2], 16) if integer[2] else int(integer[3])
    if isinstance(type_, Float):
        if not integer[2]:
            return f"expected a floating-point number for {name}, as in {quoted(text + '.0')}"
        fits = not integer[1] and magnitude.bit_length() <= type_.bits
    else:
        bits, sign = (type_.bits, type_.sign) if isinstance(type_, Integer) else (64, "s")
        if integer[1] and magnitude:
            fits = sign != "u" and (magnitude - 1).bit_length() < bits
        else:
            fits = not magnitude or magnitude.bit_length() <= bits - (sign == "s")
    return None if fits else f"{quoted(text)} does not fit in {name}"


def dense_fault(body: str, type_: Term, spelling: str, element_spelling: str) -> str | None:
    """`body` is what stands between the angle brackets."""
    name = quoted(spelling)
    if not isinstance(type_, Shaped):
        is_wrong = is_builtin(type_)
        return f"`dense` needs a tensor or a vector type, and not {name}" if is_wrong else None
    if type_.shape is None or None in type_.shape:
        return f"`dense` needs a type with a static shape, and not {name}"
    shape = tuple(size or 0 for size in type_.shape)
    if not is_builtin(type_.element):
        return None
    if '"' in body:
        return _bytes_fault(body.strip(), type_.element, prod(shape), name)
    if len(body) > _LONGEST_LIST or 0 in shape:
        return None
    body = "".join(body.split())
    if not body:
        return f"{name} has {counted(prod(shape), 'element')}, but the literal has none"
    nesting = _ELEMENT.sub("x", body)
    if nesting != "x" and nesting != _nesting_of(shape, len(nesting)):
        found = _shape_of(nesting)
        if found is None:
            return f"{name} needs rows of equal length, but those of the literal differ"
        return (
            f"{name} does not have the shape of the literal, which is `{'x'.join(map(str, found))}`"
        )
    if isinstance(type_.element, Complex | Shaped) or "(" in body:
        return None
    elements = dict.fromkeys(_ELEMENT.findall(body))
    faults = (number_fault(one, type_.element, element_spelling) for one in elements)
    return next(filter(None, faults), None)


def _nesting_of(shape: tuple[int, ...], longest: int) -> str | None:
    if not shape or prod(shape) > longest:
        return None
    nesting = "x"
    for size in reversed(shape):
        nesting = f"[{','.join([nesting] * size)}]"
    return nesting


def _shape_of(nesting: str) -> tuple[int, ...] | None:
    """From its first row at each depth. None if the others are not like those."""
    rank = len(nesting) - len(nesting.lstrip("["))
    counts = [
        nesting.count("x", 0, nesting.find("]" * depth)) for depth in range(1, min(rank, 60) + 1)
    ]
    if 0 in counts:
        return (0,)
    inner = [1, *counts[:-1]]
    shape = tuple(count // below for count, below in zip(counts, inner, strict=False))[::-1]
    return shape if _nesting_of(shape, len(nesting)) == nesting else None


def _bytes_fault(body: str, element: Term, count: int, name: str) -> str | None:
    bits = element.bits if isinstance(element, Integer | Float) and element is not BOOL else 0
    if bits not in (8, 16, 32, 64) or element.fields[0] == "tf32" or not body.startswith('"0x'):
        return None
    size, one = (len(body) - len('"0x"')) // 2, bits // 8
    if size in (one, one * count) or not _HEXADECIMAL.fullmatch(body):
        return None
    return f"{name} has {counted(one * count, 'byte')}, but the literal has {size}"
