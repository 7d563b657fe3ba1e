"""Puts new operations in front of one that is there."""

from __future__ import annotations

from collections.abc import Sequence

from irls.analysis.body import Body
from irls.ir.graph import Graph, Operation
from irls.text.span import Edit, Span


class FreshNames:
    """No two fixes in a unit share a name, so any of them can be applied together."""

    def __init__(self, body: Body) -> None:
        self._taken = {value.name.partition("#")[0] for value in body.graph.values}
        self._counts: dict[str, int] = {}

    def take(self, stem: str) -> str:
        name = stem
        while name in self._taken:
            self._counts[stem] = self._counts.get(stem, 0) + 1
            name = f"{stem}_{self._counts[stem]}"
        self._taken.add(name)
        return name


def has_room_before(op: Operation) -> bool:
    """The region of a mask or of a terminator holds only the operations that it is about."""
    parent = op.parent
    return parent is None or not (parent.model.terminator or parent.operand("mask"))


def insert_before(op: Operation, statements: Sequence[str], graph: Graph) -> Edit:
    line, column = op.span.start
    text = graph.unit.lines[line]
    indentation = text[: len(text) - len(text.lstrip())]
    inserted = "".join(f"{statement}\n{indentation}" for statement in statements)
    return Edit(Span(line, column, line, column), inserted)
