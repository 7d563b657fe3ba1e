"""Whether a masked operation accesses any lane at all."""

from __future__ import annotations

from irls.analysis.budget import Answer
from irls.analysis.pointers.values import Values
from irls.analysis.walk import closure
from irls.dialects.callees import pick, pick_one
from irls.dialects.constants import constant_lanes, mixed_list
from irls.ir.graph import Operation, Value
from irls.ir.models.memory import NO_DETAILS, MemoryModel
from irls.ir.types import Integer

_BOOLEAN = Integer(1, "")

Lanes = tuple[bool | None, ...]
"""Which lanes of a mask are on, from the first. A single entry stands for all of them."""


def mask_of(op: Operation, details: MemoryModel) -> Value | None:
    """Its own mask, or that of a `vector.mask` around it."""
    for use in pick(op, *details.mask):
        if not use.value.type.is_integer or use.value.type is _BOOLEAN:
            return use.value
    around = op.parent.operand("mask") if details.partial and op.parent else None
    return around.value if around else None


def has_active_lane(values: Values, op: Operation, details: MemoryModel, limited: bool) -> Answer:
    """`limited` says whether the model's `lanes` holds for this access."""
    mask = mask_of(op, details)
    lanes = (True,) if mask is None else _lanes(values, mask)
    if limited and (limit := pick_one(op, details.lanes)):
        count = values.evaluator.of(limit.value).known
        if count is not None and count >= 0:
            lanes = lanes[:count]
        elif True in lanes:
            return Answer.UNKNOWN
    if True not in lanes:
        return Answer.UNKNOWN if None in lanes else Answer.NO
    # The later lanes of a transfer may be past the end of its buffer, and so left out.
    return Answer.YES if lanes[0] or details.indices is None else Answer.UNKNOWN


def _lanes(values: Values, mask: Value) -> Lanes:
    def source(value: Value) -> list[Value]:
        if isinstance(held := values.mem2reg.loaded(value), Value):
            return [held]
        op = value.op
        if op is None or len(op.operands) != 1 or (op.model.memory or NO_DETAILS).bits != "kept":
            return []
        return [use.value for use in op.operands if use.value.type.scalar is _BOOLEAN]

    *copies, origin = closure([mask], source)
    lanes = _made(values, origin)
    if len(set(lanes)) == 1:
        return lanes[:1]
    moved = any(values.mem2reg.loaded(copy) is None for copy in copies)
    return (None,) if moved or not lanes else lanes


def _made(values: Values, mask: Value) -> Lanes:
    if (numbers := constant_lanes(mask)) is not None:
        return tuple(None if number is None else bool(number) for number in numbers)
    op = mask.op
    details = (op.model.memory if op else None) or NO_DETAILS
    if details.arithmetic == "zero":
        return (False,)
    if op is not None and (name := details.mask_sizes):
        sizes = mixed_list(op, name, name) or [use.value for use in op.group(name)]
        counts = [values.evaluator.size(size).known for size in sizes]
        if any(count is not None and count <= 0 for count in counts):
            return (False,)
        if None in counts or not counts:
            return (None,)
        return (True,) if tuple(counts) == mask.type.dimensions else (True, None)
    known = values.evaluator.of(mask).known if mask.type is _BOOLEAN else None
    return (None if known is None else bool(known),)
