"""Evaluates integers as linear sums of unknowns, and conditions as comparisons of those."""

from __future__ import annotations

from collections.abc import Callable

from irls.analysis.body import Body
from irls.analysis.budget import Answer
from irls.analysis.scalar import affine
from irls.analysis.scalar.comparison import Comparison
from irls.analysis.scalar.linear import ZERO, Linear, binary, signed, unknown
from irls.analysis.scalar.mem2reg import Mem2Reg, Merge, Term
from irls.analysis.scalar.parts import dimension_size, inserted_member
from irls.analysis.walk import Stop, walk
from irls.dialects.constants import constant_integer
from irls.ir.attributes import UNIT
from irls.ir.graph import Operation, Value, ValueKind
from irls.ir.types import Integer, Type
from irls.text.memos import memo

TERMS_KEPT = 6
# In the order of their numbers in MLIR's generic form.
_PREDICATES = ("eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge")


class Evaluator:
    """Arithmetic of 32 bits or more is taken not to wrap, unless all of it is constant."""

    def __init__(
        self,
        body: Body,
        mem2reg: Mem2Reg,
        stepped: Callable[[Evaluator, Operation], Linear | None],
    ) -> None:
        """`stepped` gives the bytes that a getelementptr adds, so that pointers can be compared."""
        self._stepped = stepped
        self._mem2reg = mem2reg
        self._context = body.context
        self._budget = body.budget
        self._comparisons: dict[Value, Comparison] = {}
        self._known: dict[Term, Linear] = {}

    def of(self, term: Term | int) -> Linear:
        if isinstance(term, int):
            return Linear(term)
        known = self._known
        if term in known:
            return known[term]
        if isinstance(term, Value) and (number := constant_integer(term)) is not None:
            return _constant(number, term.type)
        inputs: dict[Term, list[Term]] = {}

        def enter(current: Term) -> list[Term]:
            # It stands for itself until its inputs are known, which also ends a cycle.
            known[current] = unknown(current)
            found = inputs[current] = [] if isinstance(current, Merge) else self._inputs(current)
            return [one for one in found if one not in known]

        def leave(current: Term) -> None:
            if isinstance(current, Value):
                found = self._combine(current, [known[one] for one in inputs[current]])
                if found is not None and len(found.terms) <= TERMS_KEPT:
                    known[current] = found

        if missing := enter(term):
            walk(missing, enter, leave=leave)
        leave(term)
        return known[term]

    def are_equal(self, first: Value | int, second: Value | int) -> Answer:
        """NO means only that nothing shows it. It sees through arithmetic that is written twice."""

        def compare(pair: tuple[Value | int, Value | int]) -> list[tuple[Value, Value]] | Stop:
            if pair[0] == pair[1] or self.of(pair[0]) == self.of(pair[1]):
                return []
            one, other = (None if isinstance(side, int) else side.op for side in pair)
            if one is None or other is None or self._computation(one) != self._computation(other):
                return Stop.INTERRUPT
            return [(a.value, b.value) for a, b in zip(one.operands, other.operands, strict=True)]

        differ = walk([(first, second)], compare, self._budget)
        return differ if differ is Answer.UNKNOWN else Answer.of(differ is Answer.NO)

    def _computation(self, op: Operation) -> object:
        if op.model.tensors is None or not op.model.tensors.symbolic:
            return op
        return op.model, len(op.operands), op.attribute("map", self._context.alias)

    def comparison(self, condition: Value) -> Comparison:
        """What holds if a condition is true."""
        if (known := self._comparisons.get(condition)) is not None:
            return known
        known_ones, sources = self._comparisons, dict[Value, tuple[Value, bool]]()

        def enter(value: Value) -> list[Value]:
            if value not in known_ones:
                known_ones[value] = self._own_comparison(value)
                if (source := self._wrapped(value)) is not None:
                    sources[value] = source
                    return [source[0]]
            return []

        def leave(value: Value) -> None:
            if value in sources:
                source, negated = sources[value]
                known_ones[value] = known_ones[source].negated() if negated else known_ones[source]

        walk([condition], enter, leave=leave)
        return known_ones[condition]

    def _own_comparison(self, value: Value) -> Comparison:
        op = value.op
        kind = op.model.memory.arithmetic if op and op.model.memory else None
        if op and kind == "compare" and len(op.operands) == 2 and (predicate := _predicate(op)):
            left, right = (self.of(use.value) for use in op.operands)
            return Comparison(predicate[-2:], left, right, predicate[0] == "u")
        return Comparison("ne", self.of(value), ZERO)

    def _wrapped(self, value: Value) -> tuple[Value, bool] | None:
        """The condition that a value only hands on, and whether it negates it."""
        op = value.op
        kind = op.model.memory.arithmetic if op and op.model.memory else None
        sides = [self.of(use.value) for use in op.operands] if op and kind else []
        if op and kind == "xor" and len(sides) == 2 and sides[1].known == -1:
            return op.operands[0].value, True
        if op and kind in ("cast", "zero-extend") and sides and sides[0].terms:
            return op.operands[0].value, False
        loaded = self._mem2reg.loaded(value)
        return (loaded, False) if isinstance(loaded, Value) else None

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
            if (
                details.member == "extract"
                and (member := inserted_member(op, self._budget)) is not None
            ):
                return [member]
        if (loaded := self._mem2reg.loaded(value)) is not None:
            return [loaded]
        choices = self._mem2reg.choices(value)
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


def _predicate(op: Operation) -> str | None:
    stated = op.attribute("predicate") or op.attribute("pred") or UNIT
    if (number := stated.integer) is not None:
        return _PREDICATES[number] if 0 <= number < len(_PREDICATES) else None
    return next(
        (word for word in _PREDICATES if word == stated.word or word in op.form.words), None
    )
