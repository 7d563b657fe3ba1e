"""Takes members out of the comma-separated lists of a statement, and leaves the rest as it is."""

from __future__ import annotations

from collections.abc import Container, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from irls.ir.graph import Operation, Use, Value
from irls.syntax.statement import Statement
from irls.syntax.templates import Node, split_list
from irls.text.span import Edit, Span

Part = Value | Use | tuple[Operation, int]
"""A definition, an operand, or the type of one result."""
Range = tuple[int, int]
"""Offsets in a statement's shape."""


class UnknownSyntaxError(Exception):
    """The statement is not written in a way that a fix can edit."""


class Listing(NamedTuple):
    statement: Statement
    members: Sequence[Range]
    parts: Sequence[Sequence[Part]]
    """What each member stands for. It goes when all of that goes."""
    whole: Range
    """What goes with the last member, such as the brackets or an arrow."""
    empty: str = ""
    """What then takes its place."""

    def edits(self, gone: Container[Part], lines: Sequence[str]) -> Iterator[Edit]:
        goes = [all(part in gone for part in parts) for parts in self.parts]
        if not any(goes):
            return
        if all(goes):
            yield from self._rewrite(*self.whole, self.empty, lines)
            return
        members = self.members
        last_kept = max(index for index, going in enumerate(goes) if not going)
        for index in range(last_kept):
            if goes[index]:
                yield from self._rewrite(members[index][0], members[index + 1][0], "", lines)
        if goes[-1]:
            yield from self._rewrite(members[last_kept][1], members[-1][1], "", lines)

    def _rewrite(self, start: int, end: int, text: str, lines: Sequence[str]) -> Iterator[Edit]:
        """Joins the lines that the range spans, unless a comment is between them."""
        statement, spans = self.statement, []
        for piece in statement.shape[start:end].split("\n"):
            spans.append(statement.span_between(start, start + len(piece)))
            start += len(piece) + 1
        if not any(_has_comment(before, after, lines) for before, after in pairwise(spans)):
            spans = [spans[0].through(spans[-1])]
        yield Edit(spans[0], text)
        yield from (Edit(span, "") for span in spans[1:])


def _has_comment(before: Span, after: Span, lines: Sequence[str]) -> bool:
    between = [
        lines[before.end_line][before.end_column :],
        *lines[before.end_line + 1 : after.line],
    ]
    return after.line > before.end_line and any(map(str.strip, between))


def listing(
    statement: Statement, nodes: list[Node], parts: Sequence[Part], whole: Range, empty: str = ""
) -> Listing:
    """For a list with one member for each part."""
    members = split_list(nodes)
    if len(members) != len(parts) or not all(members):
        raise UnknownSyntaxError
    ranges = [(member[0].start, member[-1].end) for member in members]
    return Listing(statement, ranges, [(part,) for part in parts], whole, empty)


def bracketed(statement: Statement, group: Node, parts: Sequence[Part]) -> Listing:
    """For a list whose parentheses stay."""
    if group.text != "(":
        raise UnknownSyntaxError
    return listing(statement, group.children, parts, (group.start + 1, group.end - 1))
