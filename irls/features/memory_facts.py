"""The records of `irls facts` about pointers and buffers."""

from __future__ import annotations

from collections.abc import Iterator

from irls.features.facts import Places, Record
from irls.semantics.body import Body


def objects_facts(places: Places, body: Body) -> Iterator[Record]:
    yield from ()
