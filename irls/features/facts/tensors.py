"""The records of `irls facts` about tensors."""

from __future__ import annotations

from collections.abc import Iterator

from irls.analysis.body import Body
from irls.analysis.bufferization import has_tensors
from irls.features.facts.records import Places, Record


def definitions_facts(places: Places, body: Body) -> Iterator[Record]:
    if not body.analysis(has_tensors):
        return
    from irls.analysis.bufferization.one_shot import OneShot

    tensors = body.analysis(OneShot)
    for use in tensors.aliasing.accesses:
        found = tensors.definitions.of(use.value)
        spelled = None if found is None else [places.of_value(value) for value in found]
        yield {"kind": "definitions", "use": places.of_span(use.span), "definitions": spelled}


def inplace_facts(places: Places, body: Body) -> Iterator[Record]:
    if not body.analysis(has_tensors):
        return
    from irls.analysis.bufferization.one_shot import OneShot

    tensors = body.analysis(OneShot)
    for use in tensors.aliasing.accesses:
        place = places.of_span(use.span)
        yield {"kind": "inplace", "use": place, "inplace": tensors.decisions.is_in_place(use)}
