"""The records of `irls facts` about liveness."""

from __future__ import annotations

from collections.abc import Iterator

from irls.features.facts import Places, Record
from irls.semantics.body import Body


def live_facts(places: Places, body: Body) -> Iterator[Record]:
    yield from ()
