"""Places in a text. Lines and columns count from 0, and columns count code points."""

from __future__ import annotations

from typing import NamedTuple


class Position(NamedTuple):
    line: int
    column: int


class Span(NamedTuple):
    """A range whose end is exclusive."""

    line: int
    column: int
    end_line: int
    end_column: int

    @property
    def start(self) -> Position:
        return Position(self.line, self.column)

    @property
    def end(self) -> Position:
        return Position(self.end_line, self.end_column)

    def touches(self, position: Position) -> bool:
        """A cursor just after the last character still counts, as editors expect."""
        return self.start <= position <= self.end

    def through(self, last: Span) -> Span:
        return Span(self.line, self.column, last.end_line, last.end_column)


class Edit(NamedTuple):
    """Replaces a span. The new text breaks its lines with a line feed."""

    span: Span
    text: str
