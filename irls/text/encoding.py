"""Converts columns between code points and the units that a client or a report counts in."""

from __future__ import annotations

from enum import StrEnum


class Encoding(StrEnum):
    UTF8 = "utf-8"
    UTF16 = "utf-16"
    UTF32 = "utf-32"

    def to_units(self, line: str, column: int) -> int:
        if self is Encoding.UTF32 or line.isascii():
            return column
        return sum(map(self._width, line[:column])) + max(column - len(line), 0)

    def to_column(self, line: str, units: int) -> int:
        """An offset inside a character means that character; one past the line, its end."""
        if self is Encoding.UTF32 or line.isascii():
            return min(units, len(line))
        for column, character in enumerate(line):
            units -= self._width(character)
            if units < 0:
                return column
        return len(line)

    def _width(self, character: str) -> int:
        code = ord(character)
        if self is Encoding.UTF16:
            return 2 if code > 0xFFFF else 1
        # A byte that was not UTF-8 is held as a surrogate, and is still one byte in the file.
        if code < 0x80 or 0xDC80 <= code <= 0xDCFF:
            return 1
        return 2 if code < 0x800 else 3 if code < 0x10000 else 4
