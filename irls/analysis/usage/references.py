"""Where a buffer that nothing frees loses its last reference."""

from __future__ import annotations

from irls.analysis.memory.memory import Memory
from irls.analysis.usage.events import Allocate, Free
from irls.ir.graph import Operation


def last_release(memory: Memory, allocation: Allocate) -> Free | None:
    """After its last use. None if it is freed or escapes, or if that is not one place."""
    value, op = allocation.value, allocation.op
    accesses = memory.aliasing.by_object.get(value, []) if value else []
    if any(one.kind not in ("read", "write") for one in accesses):
        return None
    repeats = op.block is not None and memory.values.cfg.repeats(op.block)
    if repeats and any(one.address.base is not value for one in accesses):
        return None
    around = {one.block: one for one in (op, *op.ancestors()) if not one.model.function}
    ends: list[Operation] = [op]
    for access in accesses:
        end = next(
            (one for one in (access.op, *access.op.ancestors()) if one.block in around), None
        )
        if end is None or (end.block is not op.block and repeats):
            return None
        ends.append(end)
    return Free(max(ends, key=lambda one: (one.last, -one.index)), allocation, is_after=True)
