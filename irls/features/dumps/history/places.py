"""Between the nodes of a version and positions in the file."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from irls.features.dumps.matching.nodes import Kind, Node
from irls.syntax.names import canonical, without_member
from irls.text.span import Position, Span
from irls.workspace.timeline.versions import Version


class Cause(NamedTuple):
    """The pass that made a version."""

    passes: tuple[str, ...]
    """Several if the dump does not show the function between them, and none if it names none."""
    header_line: int

    @classmethod
    def of(cls, version: Version) -> Cause:
        return cls(tuple(dict.fromkeys(one.name for one in version.passes)), version.line)

    @property
    def title(self) -> str:
        return " or ".join(self.passes) or "an unnamed pass"


def node_at(nodes: Sequence[Node], position: Position, operands: bool) -> int | None:
    """That of the line. With `operands`, a cursor on a name means what defines it."""
    on_line = [index for index, node in enumerate(nodes) if position.line in node.lines]
    for index in reversed(on_line):
        span = nodes[index].span
        if nodes[index].kind is Kind.ARGUMENT and span and span.touches(position):
            return index
    stated = [index for index in on_line if nodes[index].kind is not Kind.ARGUMENT]
    begun = [n for n in stated if (span := nodes[n].span) and span.start <= position]
    if not stated:
        return None
    index = begun[-1] if begun else stated[0]
    used = _operand_at(nodes, nodes[index], position) if operands else None
    return index if used is None else used


def _operand_at(nodes: Sequence[Node], node: Node, position: Position) -> int | None:
    statement = node.statement
    assert statement is not None
    for slot, text in enumerate(statement.slots):
        if text[0] in "%^" and statement.slot_span(slot).touches(position):
            name = without_member(canonical(text))
            for operand in node.operands:
                if isinstance(operand, int) and name in map(without_member, nodes[operand].values):
                    return operand
    return None


def span_in_file(version: Version, node: Node) -> Span:
    """The dump's header, if the dump does not print the node."""
    if span := node.span:
        line, end_line = version.file_line(span.line), version.file_line(span.end_line)
        if version.line <= line <= end_line:
            return Span(line, span.column, end_line, span.end_column)
    return header_span(version.line)


def header_span(line: int) -> Span:
    return Span(line, 0, line, 0)
