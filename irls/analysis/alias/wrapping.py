"""Finds the arithmetic in an address that the evaluator takes not to wrap, although it may."""

from __future__ import annotations

from irls.analysis.memory.memory import Memory
from irls.analysis.pointers.values import Values
from irls.analysis.scalar.linear import Linear, integer_bits, unknown
from irls.analysis.scalar.mem2reg import Term
from irls.analysis.walk import walk
from irls.ir.graph import Value
from irls.ir.types import Integer


def wraps_in(memory: Memory, pointer: Value) -> set[tuple[bool, Linear]]:
    """Each number that may be off by a multiple of 2 to the 32, and whether it is unsigned."""
    values, found = memory.values, set[tuple[bool, Linear]]()
    evaluator = values.evaluator

    def visit(term: Term) -> list[Term]:
        if not isinstance(term, Value):
            return []
        if not term.type.is_plain:
            step = memory.origins.step(term)
            operands = term.op.operands if step and term.op else ()
            indices = [use.value for use in operands if use.value.type.is_plain]
            return [step[0], *indices] if step else []
        number = evaluator.of(term)
        if not number.terms or number == unknown(term):
            return []
        if (loaded := values.mem2reg.loaded(term)) is not None:
            return [loaded]
        kind, inputs = evaluator.arithmetic(term)
        if inputs and _may_wrap(values, term, kind, inputs[0]):
            found.add((kind == "zero-extend", number))
        return [*inputs]

    start: list[Term] = [pointer]
    walk(start, visit)
    return found


def _may_wrap(values: Values, result: Value, kind: str | None, operand: Value) -> bool:
    op, bits = result.op, integer_bits(result.type)
    if op is None or not isinstance(result.type, Integer):
        return False
    if "nsw" in op.form.words or "nneg" in op.form.words:
        return False
    if kind == "zero-extend":
        return values.inductions.values(values.evaluator.of(result)).low < 0
    narrows = kind == "cast" and bits < integer_bits(operand.type)
    # A sum of 64 bits wraps just as an address does.
    if not (narrows or kind == "mul" or (kind in ("add", "sub", "shl") and bits < 64)):
        return False
    possible = values.inductions.values(values.evaluator.of(result))
    return max(-possible.low, possible.high) >> (bits - 1) > 0
