"""The size of a lowered memref that is handed to the runtime by the address of its descriptor."""

from __future__ import annotations

from irls.analysis.memory.memory import Memory
from irls.analysis.scalar.parts import members
from irls.analysis.usage.events import Member, Position
from irls.analysis.usage.formulas import position_of
from irls.ir.graph import Value
from irls.ir.types import Array, Struct

_RANKED, _ALIGNED, _SIZES = 1, 1, 3
"""Places in an unranked descriptor, and in a ranked one."""


def ranked_descriptor(memory: Memory, unranked: Value) -> Value | None:
    outer = _stored_in(memory, unranked)
    address = _members(memory, outer).get((_RANKED,)) if outer else None
    return _stored_in(memory, address) if address else None


def sizes_of(descriptor: Value) -> list[Member] | None:
    fields = descriptor.type.members if isinstance(descriptor.type, Struct) else None
    if fields is None or len(fields) <= _SIZES:
        return [] if fields and len(fields) == _SIZES else None
    sizes = fields[_SIZES]
    if not isinstance(sizes, Array) or sizes.length > 64:
        return None
    return [(descriptor, (_SIZES, place)) for place in range(sizes.length)]


def static_sizes(memory: Memory, descriptor: Value) -> int:
    """How many of them are constants."""
    sizes = (one for at, one in _members(memory, descriptor).items() if at[:1] == (_SIZES,))
    return sum(memory.values.evaluator.of(one).known is not None for one in sizes)


def buffer_of(memory: Memory, descriptor: Value) -> Value:
    return _members(memory, descriptor).get((_ALIGNED,), descriptor)


def _members(memory: Memory, aggregate: Value) -> dict[Position, Value]:
    return {position_of(use.op): use.value for use in members(aggregate, memory.values.budget)}


def _stored_in(memory: Memory, slot: Value) -> Value | None:
    """What the one store to a stack slot puts there."""
    if memory.allocations.storage(slot) != "stack":
        return None
    accesses = memory.aliasing.by_object.get(slot, ())
    stores = [one for one in accesses if one.kind == "write" and one.op.model.calls is None]
    return stores[0].value if len(stores) == 1 and stores[0].use.value is slot else None
