"""Recognizes an optimizer's copies of a loop's body: vectorized, unrolled or versioned.

They say nothing of how many iterations the program has, and most carry no metadata.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator

from irls.analysis.budget import Answer
from irls.analysis.memory.accesses import Access
from irls.analysis.memory.memory import Memory
from irls.analysis.scalar.mem2reg import Term
from irls.dialects import calls
from irls.ir.graph import Value


def may_be_loop_copy(memory: Memory, access: Access) -> bool:
    """Whether its object is accessed again, and a test that is made again decides if it runs."""
    aliasing, budget = memory.aliasing, memory.values.budget
    # Unoptimized code keeps its pointers in slots.
    if any(_holds_pointer(memory, slot) for slot in memory.values.mem2reg.promoted):
        return False
    twins = (
        other.kind == access.kind and other.op is not access.op
        for one in aliasing.objects(access)
        for other in aliasing.by_object.get(one, ())
    )
    return (
        budget.any(twins) is not Answer.NO and budget.any(_repeats(memory, access)) is not Answer.NO
    )


def _holds_pointer(memory: Memory, slot: Value) -> bool:
    loads = (use.op for use in slot.uses if use.op in memory.values.mem2reg.contents)
    return any(load.results[0].type.is_pointer for load in loads)


def _repeats(memory: Memory, access: Access) -> Iterator[bool]:
    """For each test above an access, whether it is one of several on a count or on elements."""
    branches, values = memory.branches, memory.values
    first: dict[Hashable, object] = {}
    for guard in branches.guards(access.op):
        yield False
        for one in branches.inputs(guard) if guard else ():
            yield branches.tests[one] > 1 and isinstance(one, Value) and not one.type.is_pointer
            if (source := _source(memory, one)) is not None:
                yield first.setdefault(source[0], source[1]) != source[1]
    for op in values.inductions.exits:
        summary = memory.accesses.calls.get(op)
        if not (summary and summary.fresh) and values.cfg.precedes(op, access.op):
            yield first.setdefault(calls.callee(op) if summary else op.name, op) is not op


def _source(memory: Memory, term: Term) -> tuple[Hashable, object] | None:
    """The memory or the callee that a value comes from, and which place or call it is."""
    if not isinstance(term, Value) or (op := term.op) is None:
        return None
    if op.model.calls is not None:
        return (calls.callee(op), op) if term.type.is_plain else None
    reads = memory.aliasing.by_op.get(op, ())
    return next((((one.address.base, term.type), one.address.offset) for one in reads), None)
