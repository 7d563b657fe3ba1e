"""Follows poison and undef from where they arise to the uses that certainly get them."""

from __future__ import annotations

from typing import NamedTuple

from irls.analysis.body import Body
from irls.analysis.memory.summaries import memory_of
from irls.analysis.pointers.values import Values
from irls.analysis.scalar.linear import integer_bits, signed
from irls.analysis.walk import walk
from irls.dialects.callees import pick_one
from irls.dialects.special_values import UNDEFINED_LITERALS, Undefined
from irls.ir.graph import Operation, Use, Value
from irls.ir.models.memory import MemoryModel

_SHIFTS = ("shl", "shr", "unsigned-shr")
_OVERFLOWING = {"add": int.__add__, "sub": int.__sub__, "mul": int.__mul__}
_MAY_POISON = frozenset({*_SHIFTS, *_OVERFLOWING})
_STOPS_POISON = (None, "same", "size", "rank")


class Cause(NamedTuple):
    kind: Undefined
    op: Operation
    """Where it arises, or is written as a literal."""
    reason: str = ""
    """Empty for a constant."""


def undefined_uses(body: Body) -> dict[Use, Cause]:
    values = memory_of(body).values
    found = _sources(values)
    if not found:
        return found
    loads: dict[object, list[Operation]] = {}
    for load, content in values.mem2reg.contents.items():
        loads.setdefault(content, []).append(load)

    def spread(use: Use) -> list[Use]:
        cause = found[use]
        carriers = loads.get(use) or ([use.op] if _spreads(values, use, cause.kind) else [])
        onward = [one for op in carriers for result in op.results[:1] for one in result.uses]
        for one in onward:
            found.setdefault(one, cause)
        return onward

    walk(list(found), spread)
    return {use: found[use] for use in found if values.cfg.node_of[use.op.index] is not None}


def _sources(values: Values) -> dict[Use, Cause]:
    found: dict[Use, Cause] = {}
    for node in values.cfg.nodes:
        for op in node.operations:
            for use in op.operands:
                if use.value.name in UNDEFINED_LITERALS:
                    found[use] = Cause(UNDEFINED_LITERALS[use.value.name], op)
            details = op.model.memory
            if details is None:
                continue
            if not (details.arithmetic in _MAY_POISON or details.undefined or details.lane):
                continue
            if op.results and (cause := _arises(values, op, details)):
                found.update(dict.fromkeys(op.results[0].uses, cause))
    return found


def _arises(values: Values, op: Operation, details: MemoryModel) -> Cause | None:
    if details.undefined:
        return Cause(details.undefined, op)
    number, kind = values.evaluator.of, details.arithmetic
    if details.lane is not None:
        lane, vector = pick_one(op, details.lane), op.operand("vector")
        count = next(iter((vector and vector.value.type.dimensions) or ()), None)
        known = _unsigned(values, lane.value) if lane and count else None
        if count and known is not None and known >= count:
            return Cause("poison", op, f"there is no lane {known} among {count}")
    if len(op.operands) != 2 or not op.results[0].type.is_integer:
        return None
    bits = integer_bits(op.results[0].type)
    if kind in _SHIFTS and (by := _unsigned(values, op.operands[1].value)) is not None:
        # The widths of very wide integers are not kept.
        is_too_far = by >= bits and bits <= 128
        return Cause("poison", op, f"{bits} bits are shifted by {by}") if is_too_far else None
    if kind in _OVERFLOWING and "nsw" in op.form.words and bits <= 128:
        left = number(op.operands[0].value).known
        right = None if left is None else number(op.operands[1].value).known
        exact = 0 if left is None or right is None else _OVERFLOWING[kind](left, right)
        if exact != signed(exact, bits):
            return Cause("poison", op, f"{exact} does not fit in {bits} bits, and it is `nsw`")
    return None


def _unsigned(values: Values, value: Value) -> int | None:
    known = values.evaluator.of(value).known
    return None if known is None else known % (1 << integer_bits(value.type))


def _spreads(values: Values, use: Use, kind: Undefined) -> bool:
    """What is computed from undef may have but one value, as its product with zero has."""
    op = use.op
    if op.model.selects:
        return kind == "poison" and use not in op.group(*op.model.selects)
    model = values.callees.model_of(op)
    if model.memory is None or not model.pure:
        return False
    if model.views is not None and use is pick_one(op, model.views):
        return True
    if kind != "poison":
        return False
    details = model.memory
    return (
        details.arithmetic not in _STOPS_POISON
        or details.offset == "element"
        or (details.at_address is not None)
    )
