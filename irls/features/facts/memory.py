"""The records of `irls facts` about pointers and buffers."""

from __future__ import annotations

from collections.abc import Iterator

from irls.analysis.body import Body
from irls.analysis.memory.summaries import memory_as_written
from irls.analysis.paths.paths import Paths
from irls.analysis.pointers.naming import name_of
from irls.analysis.pointers.objects import Targets, underlying_objects
from irls.analysis.pointers.recognition import Pointers
from irls.features.facts.records import Places, Record
from irls.ir.graph import Value


def objects_facts(places: Places, body: Body) -> Iterator[Record]:
    pointers = body.analysis(Pointers)
    spelled: dict[Value, str] = {}

    def place(value: Value) -> str:
        if value not in spelled:
            spelled[value] = places.of_value(value)
        return spelled[value]

    for value in body.graph.values:
        if value.slot < 0 or value not in pointers:
            continue
        targets = underlying_objects(body).of(value)
        # Origins have one object for a global, where upstream has one for each address of it.
        own = {name: one for one in targets.objects if (name := name_of(one))[0] == "@"}
        origins = memory_as_written(body).origins.of(value).objects
        paths = (route.text for one in origins for route in body.analysis(Paths).of(one))
        record: Record = {
            "kind": "objects",
            "value": place(value),
            "objects": list(map(place, targets.objects)),
            "complete": targets.complete,
            "offsets": _known_offsets(targets),
            "origins": [place(own.get(name_of(one), one)) for one in origins],
        }
        if listed := list(dict.fromkeys(paths)):
            record["paths"] = listed
        yield record


def _known_offsets(targets: Targets) -> list[int] | None:
    found: set[int] = set()
    for offsets in targets.objects.values():
        if offsets.members is None:
            return None
        found.update(offsets.members)
    return sorted(found)
