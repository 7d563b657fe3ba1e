"""Converts columns between code points and the units that a client or a report counts in."""

from __future__ import annotations

from bisect import bisect_right
from enum import StrEnum


class Encoding(StrEnum):
    UTF8 = "utf-8"
    UTF16 = "utf-16"
    UTF32 = "utf-32"

    def to_units(self, line: str, column: int) -> int:
        if self is Encoding.UTF32 or line.isascii():
            return column
        return self._length(line[:column]) + max(column - len(line), 0)

    def to_column(self, line: str, units: int) -> int:
        """An offset inside a character means that character; one past the line, its end."""
        if self is Encoding.UTF32 or line.isascii():
            return min(units, len(line))
        columns = range(min(units, len(line)) + 1)
        return bisect_right(columns, units, key=lambda column: self._length(line[:column])) - 1

    def _length(self, text: str) -> int:
        if self is Encoding.UTF16:
            return len(text.encode("utf-16-le", "surrogatepass")) // 2
        # A byte that was not UTF-8 is held as a surrogate, which this counts as the one byte it is.
        return len(text.encode("utf-8", "replace"))
