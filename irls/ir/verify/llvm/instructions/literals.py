"""Holds a number, a string or a keyword such as `null` to the type that it is written with."""

from __future__ import annotations

import math
import re
import struct

from irls.ir.types import BOOL, Array, Float, Integer, Pointer
from irls.ir.verify.llvm.instructions.kinds import BYTE, TOKEN
from irls.ir.verify.llvm.instructions.written import (
    FaultError,
    Typed,
    Written,
    counted,
    mismatch,
    quoted,
    stretch,
)

_INTEGER = re.compile(r"-?\d+|[su]0x[0-9A-Fa-f]+")
_DECIMAL = re.compile(r"[-+]?\d+\.\d*(?:[eE][-+]?\d+)?")
_BITS = re.compile(r"(0x[KLMHR]?|f0x)([0-9A-Fa-f]+)")
_NEWER = re.compile(
    r"[-+](?:inf|qnan|s?nan\s*\(.*\))|[-+]?0x[0-9A-Fa-f]+\.[0-9A-Fa-f]*[pP][-+]?\d+"
)
_ESCAPE = re.compile(r"\\\\|\\[0-9A-Fa-f]{2}")
# What a byte that is not UTF-8 has become, so that the size of the string is lost.
_UNDECODED = re.compile("[\ufffd\udc80-\udcff]")
_PREFIXED = {"0xK": "f80", "0xL": "f128", "0xM": "ppc_fp128", "0xH": "f16", "0xR": "bf16"}
# The bits of precision and the greatest exponent of the types that take a `double`'s spelling.
_FORMATS = {"f16": (11, 15), "bf16": (8, 127), "f32": (24, 127), "f64": (53, 1023)}


def check_number(written: Written, found: Typed) -> None:
    text, where, type_ = written.text(*found.nodes), stretch(found.nodes), found.type
    if _INTEGER.fullmatch(text):
        if not isinstance(type_, Integer):
            is_float = isinstance(type_, Float) and type_.name in _FORMATS and "x" not in text
            is_null = isinstance(type_, Pointer) and text == "0"
            meant = f"{text}.0" if is_float else "null" if is_null else None
            raise mismatch(f"expected {found.quoted}, not the integer {quoted(text)}", where, meant)
    elif not any(form.fullmatch(text) for form in (_DECIMAL, _BITS, _NEWER)):
        raise FaultError(f"{quoted(text)} is not a number that LLVM reads", where)
    elif not isinstance(type_, Float):
        message = f"expected {found.quoted}, not the floating-point number {quoted(text)}"
        raise mismatch(message, where)
    elif not _fits(written, found, type_, text):
        raise mismatch(f"{found.quoted} has no value {quoted(text)}", where)


def _fits(written: Written, found: Typed, type_: Float, text: str) -> bool:
    where = stretch(found.nodes)
    if _NEWER.fullmatch(text) or text[0] == "f":
        written.require(f"the spelling {quoted(text)}", where, since=23)
        return text[0] != "f" or 4 * len(text[3:]) == type_.bits
    if spelled := _BITS.fullmatch(text):
        if spelled[1] in _PREFIXED:
            return _PREFIXED[spelled[1]] == type_.name
        pattern = int(spelled[2], 16)
        if type_.name not in _FORMATS or pattern >> 64:
            return False
        (value,) = struct.unpack(">d", pattern.to_bytes(8))
        if math.isnan(value):
            return not pattern % (1 << (53 - _FORMATS[type_.name][0]))
        return _is_exact(value, type_)
    value = float(text)
    if type_.name not in _FORMATS or not _is_exact(value, type_):
        # Later releases round a decimal number, as long as it is in range.
        if type_.name in _FORMATS and math.frexp(value)[1] > _FORMATS[type_.name][1] + 1:
            return False
        return not written.knows_every_word
    return True


def _is_exact(value: float, type_: Float) -> bool:
    if not value or math.isinf(value):
        return True
    precision, greatest = _FORMATS[type_.name]
    exponent = math.frexp(value)[1] - 1
    step = max(exponent, 1 - greatest) - precision + 1
    return exponent <= greatest and exponent >= step and math.ldexp(value, -step).is_integer()


def check_keyword(found: Typed) -> None:
    node, type_ = found.nodes[0], found.type
    if node.text in ("true", "false") and type_ is not BOOL:
        raise mismatch(f"expected {found.quoted}, but `{node.text}` is an `i1`", node)
    if node.text == "null" and not isinstance(type_, Pointer):
        raise mismatch(f"expected {found.quoted}, but `null` is a pointer", node)
    if node.text == "none" and type_ is not TOKEN:
        raise mismatch(f"expected {found.quoted}, but `none` is a token", node)


def check_string(written: Written, found: Typed, is_member: bool) -> None:
    type_, text = found.type, written.text(found.nodes[1])[1:-1]
    if not isinstance(type_, Array) or type_.element is not BYTE:
        raise mismatch(f"a string is an array of `i8`, not {found.quoted}", found.where)
    if text.isascii() or not _UNDECODED.search(text):
        size = len(_ESCAPE.sub(" ", text).encode(errors="surrogatepass"))
        if size != type_.length:
            message = f"the string has {counted(size, 'byte')}, but its type is {found.quoted}"
            # The type of a member is written in the type around it as well.
            raise mismatch(message, found.where, None if is_member else f"[{size} x i8]")


def integer_of(written: Written, found: Typed) -> int | None:
    """The bits of an integer literal, as a number with no sign."""
    if not isinstance(found.type, Integer) or len(found.nodes) != 1:
        return None
    text = written.text(*found.nodes)
    number = {"true": 1, "false": 0, "zeroinitializer": 0}.get(text)
    if _INTEGER.fullmatch(text) and text[0] != "s" and len(text) < 100:
        number = int(text[3:], 16) if text[0] == "u" else int(text)
    return None if number is None else number % (1 << found.type.bits)
