"""Collects operations and values into a diagram, with the lines that frame them."""

from __future__ import annotations

from collections.abc import Iterator

from irls.dialects.phis import is_phi
from irls.features.slices.model import Diagram, Edge, Node
from irls.ir.graph import Block, Operation, Value, ValueKind
from irls.syntax.llvm.lexer import LLVM
from irls.syntax.masking import ALIAS, REGION_START
from irls.syntax.statement import Statement
from irls.syntax.tokens import WORD
from irls.text.cancellation import checkpoint
from irls.text.span import Span
from irls.workspace.snapshot import View

MAX_LABEL_LENGTH = 120

Shown = Operation | Value
"""What a node stands for. A result is shown as its operation."""


def own_spans(statement: Statement) -> list[Span]:
    """A statement's text around its regions: `scf.if %c {`, `} else {` and `}`."""
    shape, spans, start = statement.shape, [], 0
    while (brace := shape.find(REGION_START, start)) >= 0:
        spans.append(statement.span_between(start, brace + 1))
        start = brace + 2
    return [*spans, statement.span_between(start, len(shape.rstrip()))]


def shown_as(value: Value) -> Shown:
    return value.op if value.kind is ValueKind.RESULT and value.op is not None else value


class Drawing:
    def __init__(self, relative: bool = False) -> None:
        """A drawing of a single unit may be `relative`: its spans are then the unit's own."""
        self._relative = relative
        self._nodes: dict[Shown, Node] = {}
        self._edges: set[tuple[Shown, Shown, str]] = set()
        self._context: set[Span] = set()
        self._framed: set[Block] = set()

    def add(self, view: View, shown: Shown) -> None:
        if shown in self._nodes:
            return
        if not len(self._nodes) & 63:
            checkpoint()
        node, frame = _node(shown, view.unit.name), list(self._frame(shown))
        self._nodes[shown] = node if self._relative else node.moved(view.absolute)
        self._context.update(frame if self._relative else map(view.absolute, frame))

    def mark_object(self, shown: Shown) -> None:
        self._nodes[shown] = self._nodes[shown]._replace(is_object=True)

    def link(self, source: Shown, target: Shown, kind: str) -> None:
        if source is not target:
            self._edges.add((source, target, kind))

    def finish(self, title: str, root: Shown, complete: bool) -> Diagram:
        order = sorted(self._nodes, key=lambda shown: self._nodes[shown].span)
        places = {shown: place for place, shown in enumerate(order)}
        nodes = tuple(self._nodes[shown] for shown in order)
        edges = sorted(Edge(places[one], places[other], kind) for one, other, kind in self._edges)
        context = self._context.difference(span for node in nodes for span in node.spans)
        return Diagram(title, places[root], nodes, tuple(edges), tuple(sorted(context)), complete)

    def _frame(self, shown: Shown) -> Iterator[Span]:
        block = shown.block
        while block is not None and block not in self._framed:
            self._framed.add(block)
            if block.label is not None:
                yield block.label.span
            owner = block.region.op
            if owner is not None:
                yield from own_spans(owner.statement)
            block = owner.block if owner else None


def _node(shown: Shown, function: str | None) -> Node:
    statement = shown.statement
    if isinstance(shown, Operation):
        spans = tuple(own_spans(statement))
        span = shown.span if shown.regions else spans[0]
        return Node("operation", _label(statement), span, spans, function)
    if is_phi(shown):
        return Node("operation", _label(statement), statement.span, (statement.span,), function)
    span = shown.span
    if shown.kind is ValueKind.ARGUMENT:
        label = f"{shown.name}: {shown.spelling}" if shown.spelling else shown.name
        return Node("argument", _cut(label), span, (span,), function)
    if shown.kind is ValueKind.GLOBAL:
        return Node("global", _cut(shown.name), span, (span,), function)
    return Node("constant", _cut(shown.name), span, (span,), function)


def _label(statement: Statement) -> str:
    text = " ".join(statement.text[: 4 * MAX_LABEL_LENGTH].split())
    attachments = (one for one in LLVM.find(text, f", {WORD} {ALIAS}") if one[1].text[0] == "!")
    text = text[: next((comma.start for comma, _, _ in attachments), None)]
    text = text.partition(" loc(")[0] if text.endswith(")") else text
    return _cut(text.replace("{ }", "{…}"))


def _cut(text: str) -> str:
    return text if len(text) <= MAX_LABEL_LENGTH else text[: MAX_LABEL_LENGTH - 1] + "…"
