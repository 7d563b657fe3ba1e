"""The values that an offset can take, also by the widths and the masks of its unknowns."""

from __future__ import annotations

from typing import NamedTuple

from irls.analysis.budget import FREE_STEPS
from irls.analysis.pointers.values import Values
from irls.analysis.scalar.linear import Linear, integer_bits, unknown
from irls.analysis.scalar.offsets import ANY, UNBOUNDED, Offsets, exactly, strided
from irls.ir.graph import Value

WRAPS = strided(-UNBOUNDED, UNBOUNDED, 1 << 32, 0)


def possible_values(values: Values, number: Linear) -> Offsets:
    total = exactly(number.constant)
    for term, factor in number.terms:
        own = values.inductions.values(unknown(term))
        if own == ANY and isinstance(term, Value):
            own = _by_operation(values, term)
        total = total.plus(own.times(factor))
    return total


def wrapped_values(values: Values, number: Linear) -> Offsets:
    """Through `zext`, which keeps a number but for a multiple of 2 to the 32."""

    def narrow(term: object) -> Linear:
        kind, operands = values.evaluator.arithmetic(term) if isinstance(term, Value) else ("", [])
        is_wide = kind == "zero-extend" and operands and integer_bits(operands[0].type) >= 32
        return values.evaluator.of(operands[0]) if is_wide else unknown(term)

    return possible_values(values, number.substituted(narrow) or number).plus(WRAPS)


class Floor(NamedTuple):
    """A pointer is at least so many bytes after another, by the flags of the steps between."""

    root: Value
    least: int
    in_bounds: bool
    """The root is in the same object."""


def floor_of(values: Values, pointer: Value) -> Floor:
    least, in_bounds = 0, True
    for _ in range(FREE_STEPS):
        op = pointer.op
        if op is None or (details := op.model.memory) is None or details.offset != "element":
            break
        source, flags = op.operands[0].value, op.form.words
        shift = values.views.shift(op, details, source)
        known = shift.known if shift else None
        if "nuw" not in flags and (known is None or known < 0 or "inbounds" not in flags):
            break
        pointer, least = source, least + max(known or 0, 0)
        in_bounds &= "inbounds" in flags
    return Floor(pointer, least, in_bounds)


def _by_operation(values: Values, term: Value) -> Offsets:
    evaluator, bits = values.evaluator, integer_bits(term.type)
    kind, operands = evaluator.arithmetic(term)
    number = evaluator.of(operands[1]).known if len(operands) == 2 else None
    if kind == "zero-extend" and operands:
        return strided(0, (1 << integer_bits(operands[0].type)) - 1, 1, 0)
    if kind == "and" and number:
        return strided(
            *((0, number) if number > 0 else (-UNBOUNDED, UNBOUNDED)), number & -number, 0
        )
    if number is not None and number > 0:
        if kind in ("unsigned-rem", "unsigned-min"):
            return strided(0, number - (kind == "unsigned-rem"), 1, 0)
        if kind == "unsigned-shr" and number < bits:
            return strided(0, (1 << (bits - number)) - 1, 1, 0)
    return ANY
