"""The leading bytes of a C string, as they are pieced together, and how long a format prints."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import count, takewhile
from typing import NamedTuple

from irls.analysis.scalar.linear import Linear

BYTES_KEPT = 1 << 14


class Text(NamedTuple):
    known: bytes
    """Its leading characters, with the terminator if all are known."""
    unit: int
    """The bytes of a character."""
    length: Linear | None = None
    """Exactly, as a number or in terms of what `strlen` returned."""

    @property
    def ends(self) -> bool:
        return self.known.endswith(bytes(self.unit))

    @property
    def least(self) -> int:
        """How many characters it certainly has."""
        return len(self.known) // self.unit - self.ends

    @property
    def characters(self) -> str:
        """With `?` for all that is not ASCII."""
        starts = range(0, self.least * self.unit, self.unit)
        codes = (int.from_bytes(self.known[at : at + self.unit], "little") for at in starts)
        return "".join(chr(code) if code < 128 else "?" for code in codes)


def text_of(data: bytes, unit: int) -> Text:
    zero, at = bytes(unit), -1
    while (at := data.find(zero, at + 1)) >= 0:
        if not at % unit:
            return Text(data[: at + unit], unit, Linear(at // unit))
    return Text(data[: len(data) - len(data) % unit], unit)


class Pieces:
    """Takes the writes to some memory, the latest first."""

    def __init__(self, unit: int) -> None:
        self._unit = unit
        self._data = bytearray(BYTES_KEPT)
        self._is_set = bytearray(BYTES_KEPT)
        self._wall = BYTES_KEPT
        """The first byte that was written with something unknown."""

    def add(self, start: int, data: bytes, size: int | None) -> None:
        """A write of `size` bytes, or of any number, which begins with `data`."""
        at, end = max(start, 0), min(start + len(data), self._wall)
        while at < end and (at := self._is_set.find(0, at, end)) >= 0:
            stop = self._is_set.find(1, at, end)
            stop = end if stop < 0 else stop
            self._data[at:stop] = data[at - start : stop - start]
            self._is_set[at:stop] = b"\1" * (stop - at)
            at = stop
        last = self._wall if size is None else max(0, min(start + size, self._wall))
        if (hidden := self._is_set.find(0, max(0, min(start + len(data), last)), last)) >= 0:
            self._wall = hidden

    @property
    def text(self) -> Text:
        gap = self._is_set.find(0, 0, self._wall)
        return text_of(bytes(self._data[: self._wall if gap < 0 else gap]), self._unit)

    @property
    def is_settled(self) -> bool:
        """Whether no earlier write can say more."""
        return self._is_set.find(0, 0, self._wall) < 0 or self.text.ends


def least_printed(format_: str, string: Callable[[int, bool], int]) -> int:
    """`string` has the least length of an argument after the format, as a wide one or not."""
    total, arguments, rest = 0, count(), format_
    while True:
        literal, percent, rest = rest.partition("%")
        total += len(literal)
        modifiers = "".join(takewhile("0123456789#-+ '.*hlLqjzt".__contains__, rest))
        kind, rest = rest[len(modifiers) : len(modifiers) + 1], rest[len(modifiers) + 1 :]
        if not percent or not kind or kind not in "%cspdiouxXeEfFgGaA":
            return total
        total += 1 if kind == "%" else _least_converted(kind, modifiers, arguments, string)


def _least_converted(
    kind: str, modifiers: str, arguments: Iterator[int], string: Callable[[int, bool], int]
) -> int:
    width, dot, precision = modifiers.lstrip("0#-+ '").partition(".")
    number = [next(arguments) for _ in range(1 + modifiers.count("*"))][-1]
    least = int(not dot)
    if kind == "s":
        least = string(number, "l" in modifiers)
        least = min(least, _leading_number(precision)) if dot else least
    return max(least, _leading_number(width))


def _leading_number(text: str) -> int:
    return int("".join(takewhile(str.isdigit, text[:9])) or 0)
