"""How the answer to each question of a rehearsal follows from the answers to others."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from irls.analysis.bufferization.sizes import Derived, derived_size
from irls.analysis.memory.memory import Memory
from irls.analysis.scalar.linear import ZERO, Linear, integer_bits, unknown
from irls.analysis.usage.events import Allocate, Member, Position, Question
from irls.dialects import calls, flow
from irls.dialects.callees import pick
from irls.dialects.constants import mixed_list
from irls.dialects.tensors.tables import is_like
from irls.ir.attributes import UNIT
from irls.ir.graph import Operation, Value
from irls.ir.models.memory import NO_DETAILS

TRUE = Linear(-1)
SMOOTH, BENDS, JUMPS = range(3)
"""A formula is linear; or it is linear on either side of one point, as `min` is; or neither."""

Holder = tuple[int, object] | None


class Pointer(NamedTuple):
    """Somewhere into a buffer."""

    object: Allocate | Value | int
    """Its allocation; a parameter or a global; or the number that the caller has given it."""
    holder: Holder = None
    """For the buffer of an earlier iteration, the loop's depth and the value that carries it."""


Result = Linear | Pointer


class Formula(NamedTuple):
    inputs: Sequence[Question] = ()
    combine: Callable[[list[Result]], Result | None] = lambda _: None
    """None if nothing follows. The question then stands for itself, as an unknown."""
    shape: int = SMOOTH


OPAQUE = Formula()


def is_buffer(question: object) -> bool:
    return isinstance(question, Value) and (question.type.is_tensor or not question.type.is_plain)


def is_flag(question: object) -> bool:
    return isinstance(question, Value) and integer_bits(question.type) == 1


def are_same(first: Result, second: Result) -> bool | None:
    """Whether two pointers are into one buffer. An allocation is taken to succeed."""
    if not isinstance(first, Pointer):
        first, second = second, first
    if not isinstance(first, Pointer):
        return None
    if not isinstance(second, Pointer):
        return False if second == ZERO and isinstance(first.object, Allocate) else None
    are_outside = isinstance(first.object, Value) and isinstance(second.object, Value)
    return None if are_outside and first != second else first == second


class Formulas:
    def __init__(
        self, memory: Memory, allocations: dict[Value, Allocate], homes: Mapping[Value, Value]
    ) -> None:
        self._homes = homes
        self._origins = memory.origins
        self._evaluator = memory.values.evaluator
        self._allocations = allocations
        self._made: dict[Question, Formula] = {}

    def of(self, question: Question) -> Formula:
        if (formula := self._made.get(question)) is None:
            formula = self._made[question] = self._make(question)
        return formula

    def _make(self, question: Question) -> Formula:
        if isinstance(question, tuple):
            # A sum may have unknowns that are other tuples.
            match question:
                case (Value() as shaped, int() as place):
                    return self._size(shaped, place)
                case (Value() as aggregate, tuple() as position):
                    return _member(aggregate, position)
            return OPAQUE
        if not isinstance(question, Value):
            return OPAQUE
        if (member := _extracted(question)) is not None:
            return Formula([member], _first)
        return self._pointer(question) if is_buffer(question) else self._integer(question)

    def _pointer(self, value: Value) -> Formula:
        if value in self._allocations:
            return _fixed(Pointer(self._allocations[value]))
        if (home := self._homes.get(value)) is not None:
            return _fixed(Pointer(value)) if home is value else Formula([home], _pointer_of)
        base, offset, _ = self._origins.address(value)
        if self._evaluator.of(base) == ZERO:
            return linear_formula(offset)
        if base is not value:
            return Formula([base], _pointer_or_null if offset == ZERO else _pointer_of)
        if flow.is_function_argument(value) or calls.addressed(value):
            return _fixed(Pointer(value))
        return self._chosen(value) or OPAQUE

    def _chosen(self, value: Value) -> Formula | None:
        op = value.op
        if op is None or not op.model.selects or len(op.operands) != 3:
            return None
        return Formula([use.value for use in op.operands], _selected, JUMPS)

    def _integer(self, value: Value) -> Formula:
        evaluator, op = self._evaluator, value.op
        if (static := evaluator.of(value)) != unknown(value):
            return linear_formula(static)
        if (chosen := self._chosen(value)) is not None:
            return chosen
        kind, operands = evaluator.arithmetic(value)
        if op is not None and is_like(op, "dimension"):
            kind, operands = "size", [use.value for use in op.operands]
        if op is not None and kind == "size" and len(operands) == 2:
            place = evaluator.of(operands[1]).known
            return OPAQUE if place is None else Formula([(operands[0], place)], _first)
        if op is not None and kind in ("affine-min", "affine-max"):
            is_linear = None not in evaluator.subscripts(op, list(map(unknown, operands)))
            extreme = partial(self._extreme, op, min if kind == "affine-min" else max)
            return Formula(operands, extreme, BENDS if is_linear else JUMPS)
        if op is not None and (op.model.memory or NO_DETAILS).frees_if is not None:
            return _ownership(op, value.index)
        inputs = evaluator.inputs(value) if op is not None else []
        bends = kind == "compare" and evaluator.comparison(value).relation not in ("eq", "ne")
        shape = BENDS if bends or kind in ("min", "max") else JUMPS
        return Formula(inputs, partial(self._computed, value), shape) if inputs else OPAQUE

    def _extreme(
        self, op: Operation, choose: Callable[[list[int]], int], inputs: list[Result]
    ) -> Linear | None:
        numbers = [one for one in inputs if isinstance(one, Linear)]
        results = self._evaluator.subscripts(op, numbers) if len(numbers) == len(inputs) else []
        known = [one.constant for one in results if one is not None and not one.terms]
        return Linear(choose(known)) if known and len(known) == len(results) else None

    def _computed(self, value: Value, inputs: list[Result]) -> Result | None:
        numbers = [one for one in inputs if isinstance(one, Linear)]
        if len(numbers) == len(inputs):
            return self._evaluator.combine(value, numbers)
        kind, operands = self._evaluator.arithmetic(value)
        if kind == "address":
            # Only that of a memref is the same for all of its views.
            return inputs[0] if operands[0].type.dimensions is not None else None
        if kind != "compare" or len(inputs) != 2:
            return None
        same = are_same(*inputs)
        if same is None or (same and is_buffer(operands[0])):
            return None
        if self._evaluator.comparison(value).relation not in ("eq", "ne"):
            return None
        return self._evaluator.combine(value, [ZERO, ZERO if same else Linear(1)])

    def _size(self, shaped: Value, place: int) -> Formula:
        sizes, op = shaped.type.dimensions or (), shaped.op
        if not 0 <= place < len(sizes):
            return OPAQUE
        if (size := sizes[place]) is not None:
            return _fixed(Linear(size))
        if shaped.type.is_tensor and (derived := derived_size(shaped, place)) is not None:
            return _derived(derived)
        if op is None:
            return OPAQUE
        if op.model.selects and len(op.operands) == 3:
            condition, *arms = (use.value for use in op.operands)
            return Formula([condition, *((arm, place) for arm in arms)], _selected, JUMPS)
        if (stated := _stated_size(op, sizes, place)) is not None:
            return _fixed(Linear(stated)) if isinstance(stated, int) else Formula([stated], _first)
        details = op.model.memory or NO_DETAILS
        sources = op.group(*op.model.destinations)[shaped.index :][:1]
        if not sources and len(op.operands) == 1 and (op.model.views is not None or details.whole):
            sources = op.operands
        if not sources or (given := sources[0].value.type.dimensions) is None:
            return OPAQUE
        source = sources[0].value
        if len(given) == len(sizes):
            return Formula([(source, place)], _first)
        if sizes.count(None) == 1 and details.offset == "same":
            rest = [one for one in sizes if one is not None]
            return Formula([(source, n) for n in range(len(given))], partial(_share, rest), JUMPS)
        return OPAQUE


def position_of(op: Operation) -> Position:
    return tuple(one.integer or 0 for one in (op.attribute("position") or UNIT).listed)


def _extracted(value: Value) -> Member | None:
    op = value.op
    is_extract = op is not None and (op.model.memory or NO_DETAILS).member == "extract"
    container = op.operand("container") if op and is_extract else None
    return (container.value, position_of(op)) if op and container else None


def _member(aggregate: Value, position: Position) -> Formula:
    if (outer := _extracted(aggregate)) is not None:
        return Formula([(outer[0], outer[1] + position)], _first)
    if (op := aggregate.op) is None:
        return OPAQUE
    if op.model.selects and len(op.operands) == 3:
        condition, *arms = (use.value for use in op.operands)
        return Formula([condition, *((arm, position) for arm in arms)], _selected, JUMPS)
    container, inserted = op.operand("container"), op.operand("value")
    if (op.model.memory or NO_DETAILS).member != "insert" or not (container and inserted):
        return OPAQUE
    at = position_of(op)
    if position[: len(at)] != at:
        return Formula([(container.value, position)], _first)
    rest = position[len(at) :]
    return Formula([(inserted.value, rest) if rest else inserted.value], _first)


def linear_formula(number: Linear) -> Formula:
    terms = [term for term, _ in number.terms]

    def combine(inputs: list[Result]) -> Result | None:
        if len(terms) == 1 and number == unknown(terms[0]):
            return inputs[0]
        pairs = zip(terms, inputs, strict=True)
        return number.substituted({t: one for t, one in pairs if isinstance(one, Linear)}.get)

    return Formula(terms, combine)


def _fixed(result: Result) -> Formula:
    return Formula((), lambda _: result)


def _first(inputs: list[Result]) -> Result:
    return inputs[0]


def _pointer_of(inputs: list[Result]) -> Pointer | None:
    return inputs[0] if isinstance(inputs[0], Pointer) else None


def _pointer_or_null(inputs: list[Result]) -> Result | None:
    return ZERO if inputs[0] == ZERO else _pointer_of(inputs)


def _selected(inputs: list[Result]) -> Result | None:
    condition, yes, no = inputs
    if isinstance(condition, Linear) and not condition.terms:
        return yes if condition.constant else no
    return yes if yes == no else None


def _stated_size(op: Operation, sizes: Sequence[int | None], place: int) -> int | Value | None:
    """A slice may drop dimensions, but only static ones."""
    listed: Sequence[int | Value] | None
    listed = mixed_list(op, "static_sizes", "sizes")
    listed = listed or mixed_list(op, "static_output_shape", "output_shape")
    if listed and len(listed) == len(sizes):
        return listed[place]
    given = op.group("dynamicSizes", "dynamic_sizes", "dynamicResultSize", "sizes")
    return given[sizes[:place].count(None)].value if len(given) == sizes.count(None) else None


def _derived(size: Derived) -> Formula:
    def combine(inputs: list[Result]) -> Linear | None:
        total: Linear | None = Linear(int(size.is_product))
        for one in (*inputs, *(Linear(term) for term in size.terms if isinstance(term, int))):
            if total is None or not isinstance(one, Linear):
                return None
            total = total.product(one) if size.is_product else total.plus(one)
        return total

    inputs = [term for term in size.terms if not isinstance(term, int)]
    return Formula(inputs, combine, JUMPS if size.is_product else SMOOTH)


def _share(others: list[int], sizes: list[Result]) -> Linear | None:
    """The one dynamic size of a reshaped buffer."""
    total: Linear | None = Linear(1)
    for size in sizes:
        total = total.product(size) if total and isinstance(size, Linear) else None
    for other in others:
        if total is None or not other or any(factor % other for _, factor in total.terms):
            return None
        terms = frozenset((term, factor // other) for term, factor in total.terms)
        total = Linear(total.constant // other, terms)
    return total


def retained_by(op: Operation) -> list[Value]:
    """The buffers that a conditional free leaves alone."""
    details = op.model.memory or NO_DETAILS
    taken = set(pick(op, *op.model.frees, details.frees_if or ""))
    return [use.value for use in op.operands if use not in taken]


def _ownership(op: Operation, place: int) -> Formula:
    """Whether a conditional free would have freed one of the buffers that it retains."""
    details, retained = op.model.memory or NO_DETAILS, retained_by(op)
    freed = [use.value for use in pick(op, *op.model.frees)]
    conditions = [use.value for use in pick(op, details.frees_if or "")]
    if place >= len(retained) or len(freed) != len(conditions):
        return OPAQUE

    def combine(inputs: list[Result]) -> Result | None:
        found: Result | None = ZERO
        for buffer, condition in zip(inputs[1:], inputs[1 + len(freed) :], strict=False):
            same = are_same(buffer, inputs[0])
            if same and condition == TRUE:
                return TRUE
            if same is not False and condition != ZERO:
                found = None
        return found

    return Formula([retained[place], *freed, *conditions], combine, JUMPS)
