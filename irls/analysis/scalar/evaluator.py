"""Integer values as linear sums of the values that cannot be taken apart."""

from __future__ import annotations

from collections.abc import Callable

from irls.analysis.body import Context
from irls.analysis.scalar import affine
from irls.analysis.scalar.linear import ZERO, Linear, binary, signed, unknown
from irls.analysis.scalar.mem2reg import Merge, Slots, Term
from irls.dialects.constants import constant_integer
from irls.dialects.parts import dimension_size, inserted_member
from irls.ir.graph import Operation, Value, ValueKind
from irls.ir.types import Integer, Type
from irls.text.cancellation import checkpoint
from irls.text.memos import memo

TERMS_KEPT = 6


class Integers:
    """Arithmetic of 32 bits or more is taken not to wrap, unless all of it is constant."""

    def __init__(
        self,
        slots: Slots,
        context: Context,
        stepped: Callable[[Integers, Operation], Linear | None],
    ) -> None:
        """`stepped` gives the bytes that a getelementptr adds, so that pointers can be compared."""
        self._stepped = stepped
        self._slots = slots
        self._context = context
        self._known: dict[Term, Linear] = {}

    def of(self, term: Term | int) -> Linear:
        if isinstance(term, int):
            return Linear(term)
        known = self._known
        if term in known:
            return known[term]
        if isinstance(term, Value) and (number := constant_integer(term)) is not None:
            return _constant(number, term.type)
        pending: list[tuple[Term, list[Term] | None]] = [(term, None)]
        while pending:
            current, inputs = pending.pop()
            if inputs is not None:
                assert isinstance(current, Value)
                found = self._combine(current, [known[one] for one in inputs])
                if found is not None and len(found.terms) <= TERMS_KEPT:
                    known[current] = found
            elif current not in known:
                # It stands for itself until its inputs are known, which also ends a cycle.
                known[current] = unknown(current)
                if not len(known) & 255:
                    checkpoint()
                if not isinstance(current, Merge):
                    inputs = self._inputs(current)
                    pending.append((current, inputs))
                    pending += [(one, None) for one in inputs]
        return known[term]

    def size(self, size: int | Value | tuple[Value, int]) -> Linear:
        return unknown(size) if isinstance(size, tuple) else self.of(size)

    def subscripts(self, op: Operation, operands: list[Linear]) -> list[Linear | None]:
        """The operands, put through the operation's affine map if it has one."""
        stated = op.attribute("map", self._context.alias)
        return list(operands) if stated is None else affine.evaluate(stated, operands)

    def _inputs(self, value: Value) -> list[Term]:
        op = value.op
        if op is not None and (details := op.model.memory) is not None:
            if details.arithmetic == "size":
                size = _size_asked(op)
                return [size] if isinstance(size, Value) else []
            if details.arithmetic:
                return [] if details.arithmetic == "compare" else [use.value for use in op.operands]
            if details.offset == "element":
                return [use.value for use in op.operands[:1]]
            if details.member == "extract" and (member := inserted_member(op)) is not None:
                return [member]
        if (loaded := self._slots.loaded(value)) is not None:
            return [loaded]
        choices = self._slots.choices(value)
        return choices if choices and len(choices) == 1 else []

    def _combine(self, value: Value, inputs: list[Linear]) -> Linear | None:
        op, bits = value.op, integer_bits(value.type)
        kind = op.model.memory.arithmetic if op and op.model.memory else None
        if (number := constant_integer(value)) is not None:
            return Linear(signed(number, bits))
        if kind == "zero" or (value.kind is ValueKind.CONSTANT and value.name == "null"):
            return ZERO
        if op is not None and op.model.memory and op.model.memory.offset == "element":
            step = self._stepped(self, op) if inputs and value.type.is_pointer else None
            return step and inputs[0].plus(step)
        if op is not None and kind == "size" and not inputs:
            size = _size_asked(op)
            return None if size is None else self.size(size)
        if op is None or kind in (None, "size"):
            return inputs[0] if inputs else None
        if kind == "affine":
            return next(iter(self.subscripts(op, inputs)), None)
        found = None
        if len(inputs) == 2:
            found = binary(kind or "", inputs[0], inputs[1])
        elif inputs and kind == "cast":
            found = inputs[0]
        elif inputs and kind == "zero-extend":
            source = integer_bits(op.operands[0].value.type)
            if not inputs[0].terms:
                found = Linear(inputs[0].constant % (1 << source))
            elif source >= 32 and (not inputs[0].constant or "nneg" in op.form.words):
                found = inputs[0]
        if found is None or (found.terms and bits < 32):
            return None
        if any(abs(factor) >> 62 for _, factor in found.terms):
            return None
        return Linear(signed(found.constant, bits), found.terms)


def integer_bits(type_: Type) -> int:
    """64 for `index`, and for what is no integer."""
    return max(1, min(type_.bits, 256)) if isinstance(type_, Integer) else 64


@memo(1024)
def _constant(number: int, type_: Type) -> Linear:
    return Linear(signed(number, integer_bits(type_))) if number else ZERO


def _size_asked(op: Operation) -> int | Value | tuple[Value, int] | None:
    dimension = constant_integer(op.operands[1].value) if len(op.operands) == 2 else None
    return None if dimension is None else dimension_size(op.operands[0].value, dimension)
