"""Where a buffer that nothing frees loses its last reference."""

from __future__ import annotations

from collections import defaultdict

from irls.analysis.memory.access import Access
from irls.analysis.memory.memory import Memory
from irls.analysis.usage.events import Allocate, Event, Free, Uncounted
from irls.analysis.walk import closure
from irls.dialects import launches
from irls.ir.attributes import UNIT
from irls.ir.graph import Block, Operation, Value
from irls.syntax.statement import Statement


def new_results(op: Operation) -> list[Value]:
    """The buffers that a launch makes for its results."""
    if not launches.launch_of(op).results:
        return []
    return [one.value for one in launches.buffers(op) if one.use is None]


def why_it_stays(buffer: Value) -> str:
    return f"where {buffer.name} is released is not known, so it is taken to stay"


class References:
    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self._mentioned: dict[Statement, list[Value | Block]] = defaultdict(list)
        for one in memory.values.graph.mentions:
            self._mentioned[one.statement].append(one.target)

    def uses(self, buffer: Value) -> list[tuple[str, Operation]]:
        """The kind of each access, also through the results that are tied to the buffer."""
        return [
            (access.kind if self._tied(access) is None else "read", access.op)
            for value in closure([buffer], self._heirs)
            for access in self._memory.aliasing.by_object.get(value, ())
        ]

    def _heirs(self, buffer: Value) -> list[Value]:
        accesses = self._memory.aliasing.by_object.get(buffer, ())
        return [one for access in accesses for one in self._tied(access) or ()]

    def _tied(self, access: Access) -> list[Value] | None:
        """The results that hold the buffer from now on, if it is kept in no other way."""
        op = access.op
        if launches.launch_of(op).results:
            new = new_results(op)
            tied = [one for one in op.results if one not in new]
            sources = self._tied_operands(op)
            if len(sources) != len(tied):
                return None
            return [one for one, to in zip(tied, sources, strict=True) if to is access.use.value]
        if access.kind == "capture" and op.model.views is not None:
            viewed = op.group(op.model.views)
            if access.use in viewed and len(viewed) == len(op.results):
                return [op.results[viewed.index(access.use)]]
        return None

    def _tied_operands(self, launch: Operation) -> list[Value | Block]:
        if not launch.form.generic:
            return self._mentioned.get(launch.statement, [])
        passed = launch.group(*launches.launch_of(launch).arguments)
        places = (one.integer for one in (launch.attribute("tied_operands") or UNIT).listed)
        return [passed[one].value for one in places if one is not None and 0 <= one < len(passed)]

    def release(self, allocation: Allocate) -> Event | None:
        """After its last use. None if it is freed or returned, which a rehearsal sees itself."""
        memory, value, op = self._memory, allocation.value, allocation.op
        assert value is not None
        uses = self.uses(value)
        kinds = {kind for kind, _ in uses}
        repeats = op.block is not None and memory.values.cfg.repeats(op.block)
        if "free" in kinds or ("return" in kinds and not repeats):
            return None
        is_carried = repeats and any(
            one.address.base is not held
            for held in closure([value], self._heirs)
            for one in memory.aliasing.by_object.get(held, ())
        )
        if kinds <= {"read", "write"} and not is_carried:
            around = {one.block: one for one in (op, *op.ancestors()) if not one.model.function}
            ends = [
                next((one for one in (user, *user.ancestors()) if one.block in around), None)
                for _, user in uses
            ]
            found = [one for one in ends if one and (one.block is op.block or not repeats)]
            if len(found) == len(ends):
                last = max([op, *found], key=lambda one: (one.last, -one.index))
                return Free(last, allocation, is_after=True)
        return Uncounted(op, why_it_stays(value), is_bounded=True)
