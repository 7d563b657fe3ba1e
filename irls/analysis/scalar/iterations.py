"""What an integer is in single iterations of loops, where it is not linear in their counters.

A remainder or a mask need not take every value of its range, so a range proves no fault. An
iteration does. A short loop is gone through in full, and a long one is sampled.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, product
from typing import NamedTuple

from irls.analysis.budget import Answer, Budget
from irls.analysis.cfg.graph import Node
from irls.analysis.scalar import affine
from irls.analysis.scalar.evaluator import Evaluator
from irls.analysis.scalar.induction import Induction, Inductions
from irls.analysis.scalar.linear import Linear, integer_bits, signed
from irls.analysis.scalar.mem2reg import Term
from irls.analysis.walk import Stop, walk
from irls.ir.graph import Value

_SAMPLES = 128
_CORNERS = 2
_TERMS_FOLLOWED = 48
_STEPS = 100_000
"""For a whole body. After those, only the first and the last iterations are tried."""
_STEPS_TO_COMBINE = 8

_Loop = Node | Term
"""The counters of one header move in step, but not the dimensions of a counted loop."""


class Iteration(NamedTuple):
    counters: dict[Term, int]
    numbers: list[Linear]
    """Those that were asked for, as constants."""


class _Formula(NamedTuple):
    inputs: dict[Term, list[Term]]
    """Each after its inputs."""
    counters: dict[Term, Induction]
    constants: dict[Term, Linear]


class Iterations:
    def __init__(self, evaluator: Evaluator, inductions: Inductions) -> None:
        self._evaluator = evaluator
        self._inductions = inductions
        self._budget = Budget(_STEPS)
        self._combined: dict[tuple[Value, tuple[Linear, ...]], Linear | None] = {}

    def of(
        self, numbers: Sequence[Linear], node: Node, periods: Iterable[int] = ()
    ) -> Iterator[Iteration]:
        """Some in which a node certainly runs. There are none unless counters alone decide the
        numbers. `periods` are further constants, around which a counter is worth trying.
        """
        formula = self._formula([term for one in numbers for term, _ in one.terms])
        trips = self._trips(formula.counters, node) if formula else None
        if not formula or not trips:
            return
        marks = sorted({*map(abs, periods), *map(abs, self._literals(formula))}, reverse=True)
        loops = {_loop_of(term, one): one for term, one in formula.counters.items()}
        chosen, room = {}, _CORNERS if self._budget.ran_out else _SAMPLES
        for place, loop in enumerate(sorted(trips, key=trips.__getitem__)):
            share = max(2, int(room ** (1 / (len(trips) - place))))
            chosen[loop] = _telling(loops[loop], trips[loop], marks, share)
            room = max(1, room // len(chosen[loop]))
        for passes in islice(product(*chosen.values()), _SAMPLES):
            self._budget.spend(_STEPS_TO_COMBINE + len(formula.inputs))
            if known := self._run(formula, dict(zip(chosen, passes, strict=True))):
                counters = {term: known[term].constant for term in formula.counters}
                found = [one.substituted(known.get) or one for one in numbers]
                yield Iteration(counters, found)

    def _formula(self, roots: list[Term]) -> _Formula | None:
        formula, entered = _Formula({}, {}, {}), dict[Term, list[Term]]()

        def enter(term: Term) -> list[Term] | Stop:
            if counter := self._inductions.of(term):
                formula.counters[term] = counter
                inputs = [one for one, _ in counter.start.terms]
            elif isinstance(term, Value) and not (number := self._evaluator.of(term)).terms:
                formula.constants[term] = number
                return []
            elif not (inputs := self._inputs(term)):
                return Stop.INTERRUPT
            entered[term] = inputs
            return inputs if len(entered) <= _TERMS_FOLLOWED else Stop.INTERRUPT

        def leave(term: Term) -> None:
            if term in entered:
                formula.inputs[term] = entered[term]

        return formula if walk(roots, enter, leave=leave) is Answer.NO else None

    def _inputs(self, term: object) -> list[Term]:
        if not isinstance(term, Value) or not term.type.is_plain:
            return []
        if term.op is not None and _is_select(term):
            return [use.value for use in term.op.operands]
        return self._evaluator.inputs(term)

    def _literals(self, formula: _Formula) -> Iterator[int]:
        yield from (one.constant for one in formula.constants.values())
        for term in formula.inputs:
            if isinstance(term, Value) and term.op and (stated := self._evaluator.map_of(term.op)):
                for result in affine.results_of(stated):
                    yield from affine.literals(result)

    def _trips(self, counters: dict[Term, Induction], node: Node) -> dict[_Loop, int] | None:
        """None unless the node runs for every combination of the counters."""
        found: dict[_Loop, int] = {}
        inside, header = node, None
        for term, counter in sorted(counters.items(), key=lambda one: -one[1].header.number):
            if counter.header is not header:
                inside, header = node, counter.header
            trips = self._inductions.trips(self._inductions.with_count(counter), inside)
            if trips is None or trips.terms or trips.constant <= 0:
                return None
            found[_loop_of(term, counter)] = trips.constant
            # A counted loop that has iterations is never passed over.
            entry = min(counter.header.predecessors, key=lambda source: source.number)
            is_entered = counter.is_dimension and not counter.may_be_skipped
            node = entry if is_entered and entry.number >= 0 else counter.header
        return found

    def _run(self, formula: _Formula, passes: dict[_Loop, int]) -> dict[Term, Linear] | None:
        known = dict(formula.constants)
        for term, inputs in formula.inputs.items():
            if not all(one in known for one in inputs):
                return None  # A cycle, in code that cannot run.
            number = None
            if counter := formula.counters.get(term):
                start = counter.start.substituted(known.get) or counter.start
                reached = start.constant + counter.step * passes[_loop_of(term, counter)]
                bits = integer_bits(term.type) if isinstance(term, Value) else 32
                number = Linear(reached) if signed(reached, bits) == reached else None
            elif isinstance(term, Value):
                number = self._combine(term, tuple(known[one] for one in inputs))
            if number is None or number.terms:
                return None
            known[term] = number
        return known

    def _combine(self, value: Value, inputs: tuple[Linear, ...]) -> Linear | None:
        if _is_select(value):
            return inputs[1] if inputs[0].constant else inputs[2]
        if (value, inputs) not in self._combined:
            self._budget.spend(_STEPS_TO_COMBINE)
            self._combined[value, inputs] = self._evaluator.combine(value, list(inputs))
        return self._combined[value, inputs]


def _is_select(value: Value) -> bool:
    return value.op is not None and bool(value.op.model.selects) and len(value.op.operands) == 3


def _loop_of(term: Term, counter: Induction) -> _Loop:
    return term if counter.is_dimension else counter.header


def _telling(counter: Induction, trips: int, marks: list[int], count: int) -> list[int]:
    """The numbers of some iterations: the ends, and where the counter passes a divisor or mask."""
    if trips <= count:
        return list(range(trips))
    start, step, picked = counter.start.constant, counter.step, [0, trips - 1]
    for mark in filter(None, marks):
        for distance in (mark - start, -start % mark if step > 0 else -(start % mark)):
            picked += (distance // step + near for near in (-1, 0, 1, -2))
    for number in range(1, count):
        picked += (number, trips - 1 - number, trips * number // count)
    return sorted(list(dict.fromkeys(one for one in picked if 0 <= one < trips))[:count])
