"""What a load may read where its place is not known, as at an index that varies."""

from __future__ import annotations

from irls.analysis.budget import Answer
from irls.analysis.memory.access import Access, Stored
from irls.analysis.memory.aliasing import STEPS_TO_COMPARE, Aliasing
from irls.analysis.scalar.mem2reg import Merge
from irls.dialects import calls
from irls.ir.graph import Value

PLACES_KEPT = 16
"""For a load through a pointer that has a choice, or at an index that is not known."""


def any_stored(aliasing: Aliasing, read: Access) -> Stored | None:
    """Every pointer that is ever stored where a load reads, in memory that has not escaped."""
    base, values = read.address.base, aliasing.values
    if isinstance(base, Merge) or not aliasing.allocations.starts_undefined(base):
        return None
    accesses = aliasing.by_object.get(base, [])
    if not aliasing.is_private(base) or not values.budget.affords(len(accesses), STEPS_TO_COMPARE):
        return None
    stored, vague = [], read.op.model.calls is not None
    for access in accesses:
        aliasing.update(access)
        if access.kind == "write" and aliasing.may_meet(read, access, base):
            if access.value is None or access.value.type.is_plain:
                return None
            if access.exact and read.exact and access.extent != read.extent:
                return None
            is_late = access.op is read.op or values.detours.may_overtake(access.op, read.op)
            if is_late or values.cfg.reaches(access.op, read.op) is not Answer.NO:
                stored.append(access.value)
                vague |= access.op.model.calls is not None
    return Stored(stored, False, vague) if stored else None


def offsets_in(aliasing: Aliasing, read: Access, target: Value, size_read: int) -> list[int] | None:
    """Where a read may be in an object that is made once. It stops one after `PLACES_KEPT`."""
    cfg = aliasing.values.cfg
    if aliasing.allocations.storage(target) not in ("stack", "heap", "global"):
        return None
    place = None if calls.addressed(target) else cfg.definition(target)
    if place and cfg.in_one_cycle(place[0], place[0]):
        return None
    offsets, size = aliasing.offsets(read, target), aliasing.allocations.size(target)
    if offsets.members:
        return list(offsets.members)
    if size is None or size.terms:
        return None
    low, end = max(offsets.low, 0), min(offsets.high, size.constant - size_read) + 1
    inside = range(low + (offsets.phase - low) % offsets.stride, end, offsets.stride)
    return list(inside[: PLACES_KEPT + 1])
