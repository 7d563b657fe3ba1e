"""The bytes that a pointer, a buffer or an operation stands for in a query."""

from __future__ import annotations

from typing import NamedTuple

from irls.analysis.memory.accesses import Access
from irls.analysis.memory.memory import Memory
from irls.analysis.pointers.objects import Address
from irls.analysis.scalar.extents import Extent
from irls.analysis.scalar.linear import ZERO, Linear
from irls.dialects.callees import pick, pick_one
from irls.ir.graph import Graph, Operation, Value
from irls.ir.models.memory import NO_DETAILS
from irls.ir.types import Pointer

Subject = Value | Operation

_TOUCHING = ("read", "write", "unknown", "free")


class Location(NamedTuple):
    pointer: Value
    address: Address
    extent: Extent | None
    """None for anywhere in its object."""
    exact: bool
    """It is all of the extent, and not just some part."""
    is_access: bool = True
    writes: bool = False
    starts_at_pointer: bool = True
    """Its first byte is the one that `pointer` points at."""


def locations(memory: Memory, subject: Subject) -> list[Location]:
    """A buffer is all of its elements, a pointer the byte that it points at, and an operation
    what it and the operations in its regions access.
    """
    if isinstance(subject, Value):
        views = memory.values.views
        extent = Extent(Linear(1)) if views.buffer(subject) is None else views.whole(subject)
        if subject.type.scalar is not subject.type and subject.type.dimensions is None:
            extent = None
        address = memory.origins.address(subject)
        return [Location(subject, address, extent, extent is not None, is_access=False)]
    return [one for op in _with_inner(memory, subject) for one in own_locations(memory, op)]


def _with_inner(memory: Memory, op: Operation) -> list[Operation]:
    return memory.values.graph.operations[op.index : op.last + 1]


def own_locations(memory: Memory, op: Operation) -> list[Location]:
    accesses = memory.aliasing.by_op.get(op)
    if accesses is None:
        return _unlisted(memory, op)
    return [location_of(one) for one in accesses if one.kind in _TOUCHING]


def location_of(access: Access) -> Location:
    extent = access.extent
    return Location(
        access.use.value,
        access.address,
        extent,
        access.exact and access.certain,
        writes=access.kind != "read",
        starts_at_pointer=access.shift == ZERO and extent is not None and not extent.repeats,
    )


def _unlisted(memory: Memory, op: Operation) -> list[Location]:
    """`Accesses` leaves out the loads and stores of promoted slots, and what never runs."""
    values = memory.values
    if op not in values.mem2reg.explained and values.cfg.node_of[op.index] is not None:
        return []
    model = values.callees.model_of(op)
    details, extent = model.memory or NO_DETAILS, None
    stored = pick_one(op, details.stores)
    moved = stored.value if stored else op.results[0] if details.loads and op.results else None
    if moved and (details.indices is None or op in values.mem2reg.explained):
        layout = values.layout.of(moved.type)
        extent = Extent(Linear(layout.stored)) if layout else None
    written = pick(op, *model.writes, *model.frees)
    return [
        Location(
            use.value, memory.origins.address(use.value), extent, bool(extent), True, use in written
        )
        for use in dict.fromkeys(pick(op, *model.reads) + written)
    ]


def null_is_an_address(graph: Graph, null: Value) -> bool:
    """As it is elsewhere than in address space 0, and in a function that says so."""
    if isinstance(null.type, Pointer) and null.type.space:
        return True
    return graph.function is not None and graph.function.has("null_pointer_is_valid")


def reaches_elsewhere(memory: Memory, subject: Subject) -> bool:
    """Whether it may access memory that its operands do not point into."""
    accesses = memory.accesses
    return isinstance(subject, Operation) and any(
        op in accesses.writes_elsewhere
        or op in accesses.reads_elsewhere
        # Nothing is worked out of a call that never runs.
        or (op.model.calls is not None and memory.values.cfg.node_of[op.index] is None)
        for op in _with_inner(memory, subject)
    )
