"""The comma-separated lists of a statement, and what each of their members stands for."""

from __future__ import annotations

from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from irls.ir.graph import Operation
from irls.ir.removal import Part
from irls.syntax.statement import Statement
from irls.syntax.templates import Node, split_list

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

    def cuts(self, gone: Container[Part]) -> Iterator[tuple[int, int, str]]:
        """The ranges to replace, each with its new text."""
        members = self.members
        kept = [not all(part in gone for part in parts) for parts in self.parts]
        if any(kept):
            last = max(index for index, stays in enumerate(kept) if stays)
            for index in range(last):
                if not kept[index]:
                    yield members[index][0], members[index + 1][0], ""
            if not kept[-1]:
                yield members[last][1], members[-1][1], ""
        elif members:
            yield *self.whole, self.empty


def inputs(op: Operation) -> Sequence[Part]:
    """The parameters of a function, or the arguments of a direct call."""
    if op.model.function:
        return op.regions[0].blocks[0].arguments
    return op.operands if op.model.arguments is None else op.group(op.model.arguments)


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
