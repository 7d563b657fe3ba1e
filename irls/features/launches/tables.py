"""Follows the slot that a recorded launch binds to the buffers that are submitted in it.

The commands get there through results and globals, as when an initializer records them once.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple
from weakref import WeakKeyDictionary

from irls.analysis.body import Body
from irls.analysis.memory.summaries import memory_as_written
from irls.analysis.walk import closure
from irls.dialects import launches
from irls.dialects.callees import pick_one
from irls.features.launches.buffers import HostBuffer, Origin, host_buffer
from irls.features.launches.recordings import Source, sources
from irls.workspace.module import SKELETON, Module
from irls.workspace.snapshot import View
from irls.workspace.symbols import Definition

_UNITS_SEARCHED = 64

_Table = tuple[HostBuffer, ...]
_Held = tuple[Definition | int, int]
"""Where commands are: a global, a function's result, or a unit's operation. Each has a number."""


class _Handoffs(NamedTuple):
    """What a unit does with the values from each source."""

    passed: dict[Source, list[Source]]
    submitted: dict[Source, list[_Table]]


def _handoffs(body: Body) -> _Handoffs:
    found, graph = _Handoffs({}, {}), body.graph
    for op in () if graph.damaged else graph.operations:
        keys = launches.launch_of(op)
        if commands := pick_one(op, keys.submits):
            table = tuple(host_buffer(memory_as_written(body), one) for one in launches.buffers(op))
            for source in sources(commands.value):
                found.submitted.setdefault(source, []).append(table)
        kept = op.spelled(keys.keeps) if keys.keeps else None
        if kept or (op.model.returns and graph.function and op.parent is graph.function):
            for use in op.operands:
                onward = Source(kept or graph.unit.name or "", use.index, op.index)
                for source in sources(use.value):
                    found.passed.setdefault(source, []).append(onward)
    return found


_found: WeakKeyDictionary[Module, dict[_Held, list[tuple[int, _Table]]]] = WeakKeyDictionary()
"""Each binding of each launch in a recording asks."""


def _held(view: View, source: Source) -> _Held | None:
    if not source.symbol:
        return view.index, source.number
    definition = view.module.resolve(source.symbol, view.index, source.at)
    return None if definition is None else (definition, source.number)


def _holders(host: View, held: _Held) -> list[View]:
    """The units that may get them from there."""
    place, functions = held[0], host.module.layout.functions
    if isinstance(place, int):
        return [host.sibling(place)]
    naming = (index for index, unit in enumerate(functions) if place.name in unit.global_names)
    return [host.sibling(index) for index in (*islice(naming, _UNITS_SEARCHED), SKELETON)]


def _tables(host: View, recording: Source) -> list[tuple[int, _Table]]:
    found: list[tuple[int, _Table]] = []

    def onward(held: _Held) -> Iterator[_Held]:
        for view in _holders(host, held):
            passed, submitted = view.cached(_handoffs)
            for source, tables in submitted.items():
                if _held(view, source) == held:
                    found.extend((view.index, table) for table in tables)
            for source, places in passed.items():
                if _held(view, source) == held:
                    yield from filter(None, (_held(view, one) for one in places))

    known, start = _found.setdefault(host.module, {}), _held(host, recording)
    if start is None:
        return []
    if start not in known:
        closure([start], onward)
        known[start] = found
    return known[start]


def origins_of(host: View, buffer: HostBuffer) -> list[tuple[View, Origin]]:
    """Each with the unit that has it. A slot stands for itself if no table is seen to fill it."""
    found: dict[tuple[int, Origin], None] = {}
    if (slot := buffer.slot) is not None:
        start = buffer.origins[0].offsets
        for index, table in (one for held in slot.recordings for one in _tables(host, held)):
            for origin in table[slot.number].origins if 0 <= slot.number < len(table) else ():
                found[index, origin._replace(offsets=origin.offsets.plus(start))] = None
    own = ((host.index, one) for one in buffer.origins)
    return [(host.sibling(index), origin) for index, origin in found or own]
