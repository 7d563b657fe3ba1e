"""The records of `irls facts` about tensors."""

from __future__ import annotations

from collections.abc import Iterator

from irls.features.facts import Places, Record
from irls.semantics.body import Body


def definitions_facts(places: Places, body: Body) -> Iterator[Record]:
    yield from ()


def inplace_facts(places: Places, body: Body) -> Iterator[Record]:
    yield from ()
