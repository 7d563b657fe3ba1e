"""The analyses' results as records, for `irls facts`."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from functools import cache
from importlib import import_module

from irls.analysis.body import Body
from irls.features.navigation.occurrences import defining_span, occurrences
from irls.ir.graph import Value, ValueKind
from irls.text.encoding import Encoding
from irls.text.span import Span
from irls.workspace.snapshot import Snapshot, View

Record = dict[str, object]
Producer = Callable[["Places", Body], Iterator[Record]]

# Each kind's records come from the function `<kind>_facts` of a module in this package.
_PRODUCERS = {
    "value": "records",
    "use": "records",
    "objects": "memory",
    "definitions": "tensors",
    "inplace": "tensors",
    "live": "liveness",
}
KINDS = tuple(_PRODUCERS)


class Places:
    """Spells places as `LINE:COL`, from 1 and in bytes."""

    def __init__(self, view: View) -> None:
        self.view = view

    def of_document(self, span: Span) -> str:
        line = self.view.snapshot.text.line(span.line)
        return f"{span.line + 1}:{Encoding.UTF8.to_units(line, span.column) + 1}"

    def of_span(self, span: Span) -> str:
        """For a span of the view's unit."""
        return self.of_document(self.view.absolute(span))

    def of_value(self, value: Value) -> str:
        """A value that has no name in the text is given as its own text or its number."""
        if value.slot < 0 or (value.kind is ValueKind.GLOBAL and not self.view.resolve(value.name)):
            return value.name
        span = defining_span(self.view, value)
        assert span is not None
        return self.of_document(span) + (f"#{value.member}" if value.member else "")


def facts(snapshot: Snapshot, kinds: Collection[str] = KINDS) -> Iterator[Record]:
    for view in snapshot.views():
        yield from unit_facts(view, kinds)


def unit_facts(view: View, kinds: Collection[str] = KINDS) -> Iterator[Record]:
    places, body = Places(view), view.body
    for kind in KINDS:
        if kind in kinds:
            yield from _producer(kind)(places, body)


@cache
def _producer(kind: str) -> Producer:
    producer: Producer = getattr(
        import_module(f"irls.features.facts.{_PRODUCERS[kind]}"), f"{kind}_facts"
    )
    return producer


def value_facts(places: Places, body: Body) -> Iterator[Record]:
    for value in body.graph.values:
        if value.slot >= 0:
            place = places.of_value(value)
            yield {"kind": "value", "value": place, "name": value.name, "type": value.spelling}


def use_facts(places: Places, body: Body) -> Iterator[Record]:
    for occurrence in sorted(occurrences(places.view, body), key=lambda one: one.span):
        target = occurrence.target
        span = None if occurrence.defines else defining_span(places.view, target)
        # A block that the text leaves unlabelled has no place of its own.
        if span is not None and span.start != span.end:
            member = f"#{target.member}" if isinstance(target, Value) and target.member else ""
            defined = places.of_document(span) + member
            yield {"kind": "use", "use": places.of_span(occurrence.span), "def": defined}
