"""Answers questions on one path, and notes what the answers owe to the counters of loops."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from irls.analysis.budget import Budget
from irls.analysis.cfg.trips import Mapped, Stated, Tightest
from irls.analysis.scalar import affine
from irls.analysis.scalar.linear import Linear, unknown
from irls.analysis.scalar.mem2reg import Merge
from irls.analysis.usage.amounts import Amount, Symbol
from irls.analysis.usage.events import Question, Size
from irls.analysis.usage.formulas import Result
from irls.analysis.usage.ledger import Ledger, Site, Standing
from irls.analysis.usage.routes import Loop
from irls.analysis.usage.script import Script, term_of
from irls.analysis.walk import walk
from irls.ir.graph import Value

_STEPS_OF_A_FORMULA = 4


@dataclass(eq=False)
class Frame:
    """A loop that is being gone through."""

    loop: Loop
    number: int = 0
    """Of the iteration, from 0."""
    last: int | None = None
    """That of the last, if the loop is counted."""
    is_leaving: bool = False
    """It has been counted once, and now only its ways out are sought."""
    probes: dict[Question, int] = field(default_factory=dict)
    """All that the body has learnt of the counters, each with the shape of its formula. An
    iteration in which these have the same answers does the same."""
    touched: dict[Site, Standing] = field(default_factory=dict)
    """Each as it stood before the loop."""
    assumed: set[Question] = field(default_factory=set)


class _Answered(NamedTuple):
    result: Result
    rank: int
    """Twice the depth, from 1, of the innermost loop that it changes in; and one more unless that
    loop's counters alone change it."""
    shape: int


class Answers:
    def __init__(self, script: Script, effort: Budget) -> None:
        self._script = script
        self._effort = effort
        self.frames: list[Frame] = []
        self.counters: dict[Question, tuple[Frame, Result]] = {}
        self._ranks: dict[Question, int] = {}

    def of(self, question: Question, path: Ledger) -> Result:
        answered = self._solve(question, path, {})
        self._probe(question, answered)
        return answered.result

    def supposing(
        self, question: Question, path: Ledger, counters: Mapping[Question, Result]
    ) -> Result:
        return self._solve(question, path, counters).result

    def number(self, question: Question, path: Ledger) -> Linear:
        result = self.of(question, path)
        return result if isinstance(result, Linear) else unknown(question)

    def linear(self, static: Linear, path: Ledger) -> Linear:
        return static.substituted(lambda term: self.number(term, path)) or static

    def bound(self, stated: Stated, path: Ledger) -> Linear | None:
        if isinstance(stated, Tightest):
            choices = [self.bound(one, path) for one in stated.choices]
            known = [one.constant for one in choices if one is not None and not one.terms]
            tightest = min if stated.is_end else max
            return Linear(tightest(known)) if len(known) == len(choices) else None
        if isinstance(stated, Mapped):
            operands = [self.number(one, path) for one in stated.operands]
            return affine.expression(stated.expression, operands)
        if isinstance(stated, Value):
            return self.number(stated, path)
        return None if stated is None else Linear(stated)

    def amount(self, question: Question, path: Ledger) -> Amount:
        number = self.number(question, path)
        total = Amount(number.constant if number.terms else max(number.constant, 0))
        for term, factor in number.terms:
            total = total.plus(Amount.of(_symbol(term)).times(factor))
        return total

    def size(self, size: Size, name: str, path: Ledger) -> Amount:
        if size.unit is None:
            return Amount.of(Symbol(f"size({name})"))
        total = Amount(size.unit)
        for factor in size.factors:
            total = total.product(self.amount(factor, path))
        return total

    def _probe(self, question: Question, answered: _Answered) -> None:
        if answered.rank and not answered.rank % 2:
            self.frames[answered.rank // 2 - 1].probes[question] = answered.shape

    def _solve(
        self, asked: Question, path: Ledger, supposed: Mapping[Question, Result]
    ) -> _Answered:
        formulas, bound, counters = self._script.formulas, path.bound, self.counters
        known: dict[Question, _Answered] = {}
        open_: set[Question] = set()

        def enter(question: Question) -> list[Question]:
            if question in counters:
                frame, result = counters[question]
                rank = 2 * frame.loop.depth + 2
                known[question] = _Answered(supposed.get(question, result), rank, 0)
                return []
            result = bound.get(question) or unknown(question)
            if isinstance(result, Linear) and len(result.terms) == 1 and question in bound:
                # A branch may have decided the flag since it was handed on.
                ((term, _),) = result.terms
                result = bound.get(term, result) if result == unknown(term) else result
            known[question] = _Answered(result, self._rank(question) * (question in bound), 0)
            if question in bound:
                return []
            open_.add(question)
            return list(formulas.of(question).inputs)

        def leave(question: Question) -> None:
            if question not in open_:
                return
            self._effort.spend(_STEPS_OF_A_FORMULA)
            formula = formulas.of(question)
            inputs = [known[one] for one in formula.inputs]
            rank, shape = max([one.rank for one in inputs], default=0), formula.shape
            for one, answered in zip(formula.inputs, inputs, strict=True):
                if answered.rank == rank:
                    shape += answered.shape
                elif not supposed:
                    self._probe(one, answered)
            result = formula.combine([one.result for one in inputs]) or unknown(question)
            known[question] = _Answered(result, rank, shape)

        if inputs := enter(asked):
            seen: dict[Question, Question | None] = {asked: None}
            walk(inputs, enter, leave=leave, seen=seen)
        leave(asked)
        return known[asked]

    def _rank(self, question: Question) -> int:
        """Of one that is bound."""
        if question not in self._ranks:
            term, script = term_of(question), self._script
            place = (
                script.values.mem2reg.definition(term) if isinstance(term, Value | Merge) else None
            )
            loop = script.routes.around.get(place[0]) if place else None
            self._ranks[question] = 2 * loop.depth + 3 if loop else 0
        return self._ranks[question]


def _symbol(term: object) -> Symbol:
    if isinstance(term, tuple) and len(term) == 2 and isinstance(term[1], int):
        return Symbol(_symbol(term[0]).name, term[1])
    if isinstance(term, tuple) and len(term) == 2 and isinstance(term[1], tuple):
        return Symbol(f"{_symbol(term[0])}{list(term[1])}")
    if isinstance(term, Merge):
        return Symbol(f"*{term.slot.name}")
    return Symbol(term.name if isinstance(term, Value) else "?")
