"""The graph of a slice or of a pointer's provenance. Its text is plain."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from irls.text.span import Span

NodeKind = Literal["operation", "argument", "global", "constant"]


class Node(NamedTuple):
    kind: NodeKind
    label: str
    """Its IR, on one line, and cut if that is long."""
    span: Span
    """The place to go to: an operation up to its first region, or a name."""
    spans: tuple[Span, ...]
    """All of its own text, so also the braces of its regions."""
    function: str | None
    is_object: bool = False
    """In a provenance graph, the pointer may point into it."""

    def moved(self, move: Callable[[Span], Span]) -> Node:
        spans = tuple(map(move, self.spans))
        span = spans[0] if self.span == self.spans[0] else move(self.span)
        return Node(self.kind, self.label, span, spans, self.function, self.is_object)


class Edge(NamedTuple):
    """The target depends on the source. Both are places in `Diagram.nodes`."""

    source: int
    target: int
    kind: str


@dataclass(frozen=True, slots=True)
class Diagram:
    title: str
    root: int
    nodes: tuple[Node, ...]
    """In the order of the text."""
    edges: tuple[Edge, ...]
    context: tuple[Span, ...]
    """The headers, labels and closing braces around the nodes, where those are no nodes."""
    complete: bool

    def moved(self, move: Callable[[Span], Span]) -> Diagram:
        nodes = tuple(node.moved(move) for node in self.nodes)
        return replace(self, nodes=nodes, context=tuple(map(move, self.context)))
