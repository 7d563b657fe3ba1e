"""Recognizes an optimizer's copies of a loop's body: vectorized, unrolled, versioned or unswitched.

They say nothing of how many iterations the program has, and most carry no metadata.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator

from irls.analysis.budget import Answer
from irls.analysis.memory.accesses import Access
from irls.analysis.memory.memory import Memory
from irls.analysis.scalar.mem2reg import Term
from irls.dialects import calls
from irls.ir.graph import Operation, Value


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


def may_be_unswitched(memory: Memory, test: Operation, op: Operation) -> bool:
    """Whether a test above an operation may have been hoisted from later in its loop.

    Unswitching freezes the condition unless it is well defined, and leaves a loop on each side.
    """
    cfg = memory.values.cfg
    source = test.operands[0].value.op if test.operands else None
    if source is not None and source.model.memory and source.model.memory.bits == "replaced":
        return True
    fork, node = cfg.node_of[test.index], cfg.node_of[op.index]
    if fork is None or node is None or not cfg.in_one_cycle(node, node):
        return False
    others = [one for one in fork.successors if not cfg.dominates(one, node)]
    copies = (
        cfg.in_one_cycle(one, one)
        and any(len(arm.predecessors) == 1 and cfg.dominates(arm, one) for arm in others)
        and any(other.model is op.model for other in one.operations)
        for one in cfg.nodes[fork.number :]
    )
    return memory.values.budget.any(copies) is not Answer.NO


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
            yield branches.tests[one] > 1 and _is_count(memory, one, access)
            if (source := _source(memory, one)) is not None:
                yield first.setdefault(source[0], source[1]) != source[1]
    for op in values.inductions.exits:
        summary = memory.accesses.calls.get(op)
        if not (summary and summary.fresh) and values.cfg.precedes(op, access.op):
            yield first.setdefault(calls.callee(op) if summary else op.name, op) is not op


def _is_count(memory: Memory, term: Term, access: Access) -> bool:
    """An integer, or the pointer at which a walk over the accessed object ends."""
    if not isinstance(term, Value):
        return False
    if not term.type.is_pointer:
        return True
    objects = memory.aliasing.objects(access)
    return term not in objects and any(
        one in objects for one in memory.origins.of_base(term).objects
    )


def _source(memory: Memory, term: Term) -> tuple[Hashable, object] | None:
    """The memory or the callee that a value comes from, and which place or call it is."""
    if not isinstance(term, Value) or (op := term.op) is None:
        return None
    if op.model.calls is not None:
        return (calls.callee(op), op) if term.type.is_plain else None
    reads = memory.aliasing.by_op.get(op, ())
    return next((((one.address.base, term.type), one.address.offset) for one in reads), None)
