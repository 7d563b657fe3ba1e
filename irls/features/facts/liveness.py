"""The records of `irls facts` about liveness."""

from __future__ import annotations

from collections.abc import Iterator

from irls.analysis.body import Body
from irls.analysis.liveness.marking import upstream_liveness
from irls.features.facts.records import Places, Record


def live_facts(places: Places, body: Body) -> Iterator[Record]:
    marks = body.analysis(upstream_liveness).marks
    for value in body.graph.values:
        if value.slot >= 0:
            is_live = value in marks or body.graph.damaged
            yield {"kind": "live", "value": places.of_value(value), "live": is_live}
