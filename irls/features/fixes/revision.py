"""Keeps a text through several rounds of edits, as edits to its first version."""

from __future__ import annotations

from bisect import bisect_right
from collections import deque
from collections.abc import Iterable, Sequence
from itertools import accumulate

from irls.text.span import Edit, Span
from irls.text.store import Text

_Piece = range | str
"""Offsets in the first version, or new text."""


class Revision:
    def __init__(self, text: Text) -> None:
        self._original = str(text)
        self._original_starts = self._starts = _line_starts(text)
        self._pieces: list[_Piece] = [range(len(self._original))]

    def apply(self, edits: Sequence[Edit]) -> Text:
        """The edits are to the latest version, in order, and do not overlap."""
        remaining, done = deque(self._pieces), 0
        pieces: list[_Piece] = []
        for span, text in edits:
            start = self._starts[span.line] + span.column
            end = self._starts[span.end_line] + span.end_column
            pieces += (*_take(remaining, start - done), text)
            _take(remaining, end - start)
            done = end
        self._pieces = [piece for piece in (*pieces, *remaining) if piece]
        latest = Text.of("".join(map(self._spell, self._pieces)))
        self._starts = _line_starts(latest)
        return latest

    def edits(self) -> list[Edit]:
        edits, done, text = [], 0, ""
        end = len(self._original)
        for piece in (*self._pieces, range(end, end)):
            if isinstance(piece, str):
                text += piece
                continue
            if text or piece.start > done:
                edits.append(Edit(Span(*self._position(done), *self._position(piece.start)), text))
            done, text = piece.stop, ""
        return edits

    def _spell(self, piece: _Piece) -> str:
        return piece if isinstance(piece, str) else self._original[piece.start : piece.stop]

    def _position(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self._original_starts, offset) - 1
        return line, offset - self._original_starts[line]


def _line_starts(lines: Iterable[str]) -> list[int]:
    return list(accumulate((len(line) + 1 for line in lines), initial=0))


def _take(pieces: deque[_Piece], length: int) -> list[_Piece]:
    taken = []
    while length > 0:
        piece = pieces.popleft()
        if len(piece) > length:
            pieces.appendleft(piece[length:])
        taken.append(piece[:length])
        length -= len(piece)
    return taken
