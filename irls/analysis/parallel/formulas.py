"""Integers as functions of a few unknowns, to be computed for one iteration.

The evaluator gives the linear sums. What is not linear stays an unknown there, and has a step here.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import partial
from math import prod
from typing import NamedTuple

from irls.analysis.parallel.grids import axes_named, grid_of, parallel_of, role_of
from irls.analysis.pointers.values import Values
from irls.analysis.scalar import affine
from irls.analysis.scalar.comparison import Comparison
from irls.analysis.scalar.linear import Linear, signed, unknown
from irls.analysis.scalar.parts import dimension_size
from irls.analysis.walk import Stop, walk
from irls.dialects.callees import pick_one
from irls.dialects.constants import mixed_list
from irls.ir.attributes import UNIT
from irls.ir.graph import Operation, Value
from irls.ir.terms import Term

_STEPS_KEPT = 200

Point = dict[Hashable, int]
"""The counters and the symbols in one iteration, and what has been computed from them."""


class NoValueError(Exception):
    """A formula has no value at this point, as after a division by zero."""


class Step(NamedTuple):
    """It may stand as an unknown itself."""

    function: Callable[[list[int]], int | None]
    inputs: tuple[Linear, ...]


class _Plan(NamedTuple):
    steps: list[tuple[Hashable, Step]]
    leaves: frozenset[Hashable]


def computed(function: Callable[[list[int]], int | None], inputs: Iterable[Linear]) -> Linear:
    return unknown(Step(function, tuple(inputs)))


def expression(term: Term, operands: Sequence[Linear]) -> Linear:
    """An affine expression."""
    linear = affine.expression(term, operands)
    # The literals are there only to be found by `Formulas.literals`.
    inputs = (*operands, *map(Linear, affine.literals(term)))
    return linear or computed(partial(_expression_at, term), inputs)


def truth(holds: Comparison) -> Linear:
    return computed(partial(_holds_at, holds), (holds.left, holds.right))


def listed(values: Values, op: Operation, role: str) -> list[Linear] | None:
    found = mixed_list(op, f"static_{role}", role)
    return None if found is None else list(map(values.evaluator.of, found))


class Formulas:
    def __init__(self, values: Values) -> None:
        self._values = values
        self._evaluator = values.evaluator
        self._plans: dict[Hashable, _Plan] = {}
        self._steps: dict[Hashable, Step | None] = {}

    def leaves(self, numbers: Iterable[Linear]) -> set[Hashable]:
        """The unknowns that a point must give."""
        return {
            leaf for one in numbers for term, _ in one.terms for leaf in self._plan(term).leaves
        }

    def literals(self, numbers: Iterable[Linear]) -> set[int]:
        """The constants in what is not linear, near which something may change."""
        plans = (self._plan(term) for one in numbers for term, _ in one.terms)
        return {
            abs(one.constant) for plan in plans for _, step in plan.steps for one in step.inputs
        }

    def at(self, number: Linear, point: Point) -> int:
        total = number.constant
        for term, factor in number.terms:
            if term not in point:
                self._compute(term, point)
            total += point[term] * factor
        return total

    def _compute(self, term: Hashable, point: Point) -> None:
        steps, leaves = self._plan(term)
        if not point.keys() >= leaves:
            raise NoValueError
        for name, (function, inputs) in steps:
            if name not in point:
                if (found := function([self.at(one, point) for one in inputs])) is None:
                    raise NoValueError
                point[name] = found

    def _plan(self, term: Hashable) -> _Plan:
        if term in self._plans:
            return self._plans[term]
        steps: dict[Hashable, Step] = {}
        leaves: set[Hashable] = set()
        seen: dict[Hashable, Hashable | None] = {}

        def visit(one: Hashable) -> list[Hashable] | Stop:
            step = self._step(one)
            if len(seen) > _STEPS_KEPT:
                return Stop.INTERRUPT
            return [name for each in step.inputs for name, _ in each.terms] if step else []

        def leave(one: Hashable) -> None:
            step = self._step(one)
            used = (name for each in step.inputs for name, _ in each.terms) if step else ()
            # An input that has not been left yet closes a cycle, as in unreachable code.
            if step and all(name in steps or name in leaves for name in used):
                steps[one] = step
            else:
                leaves.add(one)

        walk([term], visit, leave=leave, seen=seen)
        is_whole = term in steps
        self._plans[term] = _Plan(
            list(steps.items()) if is_whole else [], frozenset(leaves if is_whole else [term])
        )
        return self._plans[term]

    def _step(self, term: Hashable) -> Step | None:
        if isinstance(term, Step):
            return term
        if term not in self._steps:
            found = None
            if isinstance(term, Value):
                found = self._of_result(term, term.op) if term.op else self._of_argument(term)
            elif isinstance(term, tuple) and len(term) == 2 and isinstance(term[0], Value):
                found = self._of_size(*term) if isinstance(term[1], int) else None
            self._steps[term] = found
        return self._steps[term]

    def _of_argument(self, value: Value) -> Step | None:
        owner = value.block.region.op if value.block else None
        grid = grid_of(owner) if owner else None
        for axis in (*grid.groups, *grid.threads) if grid else ():
            if axis.size_inside is value:
                return Step(sum, (self._evaluator.of(axis.size),))
        return None

    def _of_size(self, buffer: Value, dimension: int) -> Step | None:
        op, rank = buffer.op, len(buffer.type.dimensions or ())
        if op is None or not 0 <= dimension < rank:
            return None
        sizes = listed(self._values, op, "sizes")
        if sizes and len(sizes) == rank and op.operand("dest") is None:
            return Step(sum, (sizes[dimension],))
        source = pick_one(op, op.model.views) if len(op.operands) == 1 else None
        if source and len(source.value.type.dimensions or ()) == rank:
            return Step(sum, (self._evaluator.size(dimension_size(source.value, dimension)),))
        return None

    def _of_result(self, value: Value, op: Operation) -> Step | None:
        evaluator, table = self._evaluator, parallel_of(op)
        if table.index is not None:
            return self._of_index(op, table.index)
        kind, _ = evaluator.arithmetic(value)
        operands = tuple(evaluator.of(use.value) for use in op.operands)
        if kind == "compare" and (holds := evaluator.comparison(value)).unknowns != [value]:
            return Step(lambda found: -found[0], (truth(holds),))
        if kind in ("affine-min", "affine-max"):
            results = affine.results_of(evaluator.map_of(op) or UNIT)
            choices = tuple(expression(one, operands) for one in results)
            return Step(min if kind == "affine-min" else max, choices) if choices else None
        if kind == "affine":
            results = affine.results_of(evaluator.map_of(op) or UNIT)
            return Step(sum, (expression(results[0], operands),)) if results else None
        if kind in ("linearize", "delinearize"):
            return self._of_basis(value, op, kind == "linearize")
        if not value.type.is_integer:
            return None
        if op.model.selects and len(operands) == 3:
            return Step(_selected, operands)
        if kind is not None and (inputs := evaluator.inputs(value)):
            return Step(partial(self._combined, value), tuple(map(evaluator.of, inputs)))
        stored = _only_stored(self._values, op)
        return Step(sum, (evaluator.of(stored),)) if stored and stored.type is value.type else None

    def _combined(self, value: Value, inputs: list[int]) -> int | None:
        found = self._evaluator.combine(value, list(map(Linear, inputs)))
        return found.known if found else None

    def _of_index(self, op: Operation, index: str) -> Step | None:
        grid = next((grid_of(one) for one in op.ancestors() if role_of(one) == "grid"), None)
        if grid is None or not (axes := axes_named(self._values, op, grid)):
            return None
        first, last, of = axes[0], axes[-1], self._evaluator.of
        if index == "global":
            start = computed(prod, (of(first.number), of(last.size)))
            return Step(sum, (start, of(last.number)))
        return Step(sum, (of(first.number if index in ("group", "thread") else first.size),))

    def _of_basis(self, value: Value, op: Operation, joins: bool) -> Step | None:
        of = self._evaluator.of
        basis = list(map(of, mixed_list(op, "static_basis", "dynamic_basis") or ()))
        given = [of(use.value) for use in op.operands if use.role != "dynamic_basis"]
        count = len(given) if joins else len(op.results)
        if not given or len(basis) not in (count - 1, count):
            return None
        inner = basis[len(basis) - count + 1 :]
        if joins:
            parts = (computed(prod, (one, *inner[place:])) for place, one in enumerate(given))
            return Step(sum, tuple(parts))
        below = computed(prod, inner[value.index :])
        return Step(_digit, (given[0], below, *inner[: value.index][-1:]))


def _only_stored(values: Values, load: Operation) -> Value | None:
    """What a load reads from a variable that is stored to once, before it. flang keeps the counter
    of a loop in such a private variable.
    """
    details = load.model.memory
    if details is None or not details.loads or len(load.operands) != 1 or load.model.writes:
        return None
    variable, stored = load.operands[0].value, []
    owner = variable.block.region.op if variable.block else None
    is_local = variable.op.model.allocates if variable.op else owner and role_of(owner)
    if not is_local or not values.budget.affords(len(variable.uses)):
        return None
    for use in variable.uses:
        model = use.op.model
        moved = pick_one(use.op, model.memory.stores) if model.memory else None
        if moved is not None and moved is not use and not model.reads:
            stored.append(moved)
        elif model.memory is None or not model.memory.loads or model.writes:
            return None
    is_only = len(stored) == 1 and values.cfg.precedes(stored[0].op, load)
    return stored[0].value if is_only else None


def _expression_at(term: Term, operands: list[int]) -> int | None:
    found = affine.expression(term, list(map(Linear, operands)))
    return found.known if found else None


def _holds_at(holds: Comparison, sides: list[int]) -> int:
    left, right = (Linear(signed(side, holds.bits or 64)) for side in sides)
    return int(not Comparison(holds.relation, left, right, holds.unsigned).is_false)


def _selected(inputs: list[int]) -> int:
    return inputs[1] if inputs[0] else inputs[2]


def _digit(inputs: list[int]) -> int | None:
    number, below, *base = inputs
    if min(inputs[1:]) <= 0:
        return None
    return number // below % base[0] if base else number // below
