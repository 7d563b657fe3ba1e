"""What the host passes for one of a kernel's buffers, as plain data."""

from __future__ import annotations

from typing import NamedTuple

from irls.analysis.memory.memory import Memory
from irls.analysis.pointers.naming import in_order, kind_of, name_of, place_of
from irls.analysis.pointers.slices import tensor_behind
from irls.analysis.pointers.values import Values
from irls.analysis.scalar.offsets import START, Offsets
from irls.dialects import launches
from irls.dialects.callees import pick_one
from irls.features.launches.recordings import Source, sources
from irls.ir.graph import Value
from irls.text.span import Span

_OBJECTS_KEPT = 4


class Origin(NamedTuple):
    name: str
    kind: str
    offsets: Offsets
    size: int | None
    place: Span | str


class Slot(NamedTuple):
    """An entry of the table with which recorded commands are submitted."""

    number: int
    recordings: tuple[Source, ...]


class HostBuffer(NamedTuple):
    origins: tuple[Origin, ...]
    length: int | None
    """Of the part that the kernel gets."""
    span: Span
    slot: Slot | None = None


def number_of(memory: Memory, value: Value | None) -> int | None:
    return memory.values.evaluator.of(value).known if value and value.type.is_integer else None


def host_buffer(memory: Memory, passed: launches.Passed) -> HostBuffer:
    values, value = memory.values, passed.value
    span = passed.use.span if passed.use else value.span
    start = values.inductions.values(values.evaluator.of(passed.offset)) if passed.offset else START
    length = number_of(memory, passed.length) if passed.length else bytes_of(memory.values, value)
    length = length if length is None or length >= 0 else None
    if value.type.is_integer:
        name = f"slot {value.name if (number := number_of(memory, value)) is None else number}"
        entry = Origin(name, "binding table", start, None, span)
        return HostBuffer((entry,), length, span, _slot(passed, number))
    origins = []
    for target, offsets in in_order(memory.origins.of(value).objects, _OBJECTS_KEPT):
        allocated = memory.allocations.size(target)
        size = allocated.known if allocated else bytes_of(memory.values, target)
        if size is None and offsets == START:
            size = number_of(memory, passed.size)
        at = offsets.plus(start)
        origins.append(Origin(name_of(target), kind_of(target), at, size, place_of(target)))
    return HostBuffer(tuple(origins), length, span)


def _slot(passed: launches.Passed, number: int | None) -> Slot | None:
    op = passed.use.op if passed.use else None
    commands = pick_one(op, launches.launch_of(op).recorded_in) if op else None
    return None if commands is None or number is None else Slot(number, sources(commands.value))


def bytes_of(values: Values, value: Value) -> int | None:
    """From its first element to the end of its last, as far as its type says."""
    if (whole := values.views.whole(value)) is not None:
        return whole.bounds[1] - whole.bounds[0] if whole.bounds else None
    if (found := tensor_behind(values, value.type)) is None:
        return None
    tensor, size = found
    for count in tensor.shape or ():
        if count is None:
            return None
        size *= count
    return size
