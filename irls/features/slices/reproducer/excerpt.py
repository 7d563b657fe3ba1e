"""Pieces of a document and new lines among them, printed in the document's order."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterable
from typing import NamedTuple

from irls.ir.rewriter import combined, in_order
from irls.syntax.masking import INDENTATION
from irls.syntax.statement import Statement
from irls.syntax.templates import Node
from irls.text.span import Edit, Position, Span
from irls.text.store import Text


class NoReproducerError(Exception):
    """The message says why there is none."""


class _Piece(NamedTuple):
    span: Span
    """Empty for a new line."""
    text: str
    indentation: str
    apart: bool


class Excerpt:
    def __init__(self, text: Text, edits: Iterable[Edit] = ()) -> None:
        """The edits apply to the copies that they fall in."""
        self._text = text
        self._edits = sorted(edits)
        self._pieces: list[_Piece] = []

    def indentation(self, line: int) -> str:
        content = self._text.line(line)
        return content[: len(content) - len(content.lstrip(INDENTATION))].replace("\ufeff", "")

    def copy(self, span: Span, instead: str | None = None, apart: bool = False) -> str:
        """Returns the text. A piece that is `apart` has blank lines around it."""
        text = self._edited(span) if instead is None else instead
        self._pieces.append(_Piece(span, text, self.indentation(span.line), apart))
        return text

    def insert(self, at: Position, text: str, indentation: str, apart: bool = False) -> None:
        """It comes before a copy that starts there, and after earlier insertions there."""
        self._pieces.append(_Piece(Span(*at, *at), text, indentation, apart))

    def include(self, other: Excerpt) -> None:
        """Takes in its pieces. What both have is printed once."""
        self._pieces += other._pieces

    def rewrite(self, change: Callable[[str], str]) -> None:
        self._pieces = [piece._replace(text=change(piece.text)) for piece in self._pieces]

    def _edited(self, span: Span) -> str:
        first = bisect_left(self._edits, span.start, key=lambda edit: edit.span.start)
        stop = bisect_left(self._edits, span.end, key=lambda edit: edit.span.start)
        parts, done = [], span.start
        for edit in combined(self._edits[first:stop]):
            parts += [self._text.slice(Span(*done, *edit.span.start)), edit.text]
            done = min(edit.span.end, span.end)
        return "".join([*parts, self._text.slice(Span(*done, *span.end))]).rstrip()

    def __str__(self) -> str:
        lines: list[str] = []
        last: _Piece | None = None
        # Of two copies of one span the later counts, as when a declaration gives way to a body.
        latest = {piece.span: piece for piece in self._pieces}
        pieces = (
            one if one.span.start == one.span.end else latest[one.span] for one in self._pieces
        )
        for piece in sorted(pieces, key=lambda piece: in_order(piece.span)):
            if last is not None and piece.span.start < last.span.end:
                continue
            if last is not None and _share_a_line(last, piece):
                lines[-1] += " " + piece.text
            else:
                if last is not None and _need_a_gap(last, piece):
                    lines.append("")
                lines.append(piece.indentation + piece.text)
            last = piece
        return "\n".join(lines)


def _share_a_line(first: _Piece, second: _Piece) -> bool:
    copied = all(piece.span.start != piece.span.end for piece in (first, second))
    return copied and first.span.end_line == second.span.line


def _need_a_gap(first: _Piece, second: _Piece) -> bool:
    at_a_brace = first.text.endswith("{") or second.text.startswith("}")
    return (first.apart or second.apart) and not at_a_brace


def spelled(statement: Statement, nodes: Iterable[Node]) -> str:
    """These tokens on one line, with a space wherever the source does not have them touch."""
    text, end = "", -1
    for node in nodes:
        gap = "" if not text or node.start == end or node.text == "," else " "
        text += gap + statement.text_of(node)
        end = node.end
    return text


def fresh_name(wanted: str, taken: set[str]) -> str:
    """Adds the name to those that are taken."""
    name, number = wanted, 0
    while name in taken:
        number += 1
        name = f"{wanted}{number}"
    taken.add(name)
    return name


def slice_symbol(function: str | None) -> str:
    """What a reproducer is called if its function's own name is needed for the original."""
    if function is None or function[1:].isdecimal():
        return "@slice"
    return function[:-1] + '_slice"' if function[-1] == '"' else function + "_slice"
