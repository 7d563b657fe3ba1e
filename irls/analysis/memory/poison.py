"""Whether an undefined value, as from a dead or an unwritten object, is then used."""

from __future__ import annotations

from irls.analysis.budget import Answer
from irls.analysis.memory.accesses import Access
from irls.analysis.pointers.values import Values
from irls.analysis.walk import Stop, walk
from irls.dialects import flow
from irls.dialects.callees import pick_one
from irls.dialects.promises import is_volatile
from irls.ir.graph import Operation, Use, Value
from irls.ir.models.memory import NO_DETAILS


def is_load_used(values: Values, access: Access) -> Answer:
    """Unknown if that depends on a condition. Yes for an access that is more than a load.

    A value is used if it decides a branch, is an address, or leaves the function's own variables.
    """
    load, model = access.op, values.callees.model_of(access.op)
    details = model.memory or NO_DETAILS
    if access.kind != "read" or model.writes or not (details.loads or details.partial):
        return Answer.YES
    if is_volatile(load):
        return Answer.YES
    held, doubts = values.conditions.all_at(load) or set(), []

    def visit(step: tuple[Use, bool]) -> list[tuple[Use, bool]] | Stop:
        use, surely = step
        picked = _is_picked(values, use)
        if picked is Answer.NO or values.cfg.node_of[use.op.index] is None:
            return []
        guarded = values.conditions.any_at(use.op, lambda holds: holds not in held)
        surely = surely and picked is Answer.YES and guarded is Answer.NO
        if (carriers := _carriers(values, use)) is not None:
            return [(one, surely) for carrier in carriers for one in carrier.uses]
        doubts.append(use)
        return Stop.INTERRUPT if surely else []

    uses = [(use, True) for result in load.results for use in result.uses]
    used = walk(uses, visit, values.budget)
    return Answer.UNKNOWN if used is Answer.NO and doubts else used


def may_be_speculated(values: Values, op: Operation) -> bool:
    """Whether its result is computed ahead of a condition, which may then drop it."""
    return op.model.pure and may_be_dropped(values, op)


def may_be_dropped(values: Values, op: Operation) -> bool:
    """Whether all that is computed from its result is only used under later conditions."""
    dropped: list[Use] = []

    def is_guarded(user: Operation) -> bool:
        # Optimizers hoist out of blocks, but a use in a region was written so.
        held = values.conditions.all_at
        return user.block is not op.block and user.parent is op.parent and held(user) != held(op)

    def visit(use: Use) -> list[Use] | Stop:
        user = use.op
        if _is_picked(values, use) is not Answer.YES or is_guarded(user):
            dropped.append(use)
            return []
        if user.model.pure and not (user.model.terminator or user.regions):
            return [one for result in user.results for one in result.uses]
        return Stop.INTERRUPT

    uses = [use for result in op.results for use in result.uses]
    return walk(uses, visit, values.budget) is not Answer.YES and bool(dropped)


def _is_picked(values: Values, use: Use) -> Answer:
    """Whether a select or a branch hands this operand on. Yes for any other operand."""
    op = use.op
    arms = op.group(*op.model.selects)
    if use not in arms:
        is_passed = len(op.successors) > 1 and flow.outgoing(use) is not None
        return Answer.UNKNOWN if is_passed else Answer.YES
    if len(arms) != 2 or len(op.operands) != 3:
        return Answer.UNKNOWN
    if arms[0].value is arms[1].value:
        return Answer.YES
    holds = values.evaluator.comparison(op.operands[0].value)
    if use is arms[1]:
        holds = holds.negated()
    if holds.is_false:
        return Answer.NO
    return Answer.YES if holds.negated().is_false else Answer.UNKNOWN


def _carriers(values: Values, use: Use) -> list[Value] | None:
    """The values that the poison spreads to. None if this is a use of it."""
    op, model = use.op, values.callees.model_of(use.op)
    details = model.memory or NO_DETAILS
    if use is pick_one(op, details.stores):
        slot = pick_one(op, model.writes[0]) if model.writes else None
        if slot is None or slot.value not in values.mem2reg.promoted:
            return None
        users = (one.op for one in slot.value.uses)
        return [one.results[0] for one in users if _may_load(values, one, use)]
    if (onward := flow.outgoing(use)) is not None:
        return onward
    if model.terminator or not model.pure:
        return None
    is_freeze = details.bits == "replaced" and details.aliases is not None
    return [] if is_freeze else list(op.results)


def _may_load(values: Values, op: Operation, stored: Use) -> bool:
    mem2reg = values.mem2reg
    content = mem2reg.contents.get(op)
    if content is None or isinstance(content, Use):
        return content is stored
    return mem2reg.has_store(content, lambda use: use is stored) is not Answer.NO
