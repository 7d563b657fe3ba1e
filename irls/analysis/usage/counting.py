"""How often a loop goes round on one path, and what its counters are in each iteration."""

from __future__ import annotations

from functools import partial
from math import prod
from typing import NamedTuple

from irls.analysis.cfg.graph import Node
from irls.analysis.cfg.trips import stated_bounds, trips_over
from irls.analysis.scalar.linear import Linear, unknown
from irls.analysis.usage.answers import Answers
from irls.analysis.usage.events import Question
from irls.analysis.usage.formulas import Result
from irls.analysis.usage.ledger import Ledger
from irls.analysis.usage.repeating import Counters
from irls.analysis.usage.routes import Loop
from irls.analysis.usage.script import Script
from irls.ir.graph import Operation


class Count(NamedTuple):
    last: int | None = None
    """The number of the last pass through its header, from 0."""
    counters: Counters = lambda _: {}
    is_counted: bool = False
    """Otherwise its branches are decided as they come."""
    test: Node | None = None


class _Counter(NamedTuple):
    term: Question
    start: Linear
    step: int
    every: int = 1
    """It takes a step once in so many iterations."""
    trips: int | None = None


def count_of(script: Script, answers: Answers, loop: Loop | Operation, path: Ledger) -> Count:
    if isinstance(loop, Operation):
        return _of_operation(script, answers, loop, path)
    if loop.op is not None:
        return _of_operation(script, answers, loop.op, path)
    inductions = script.inductions_of(loop)
    counted = next((one for one in inductions.values() if one.passes is not None), None)
    if counted is None or counted.passes is None or counted.test not in script.branches:
        return Count()
    passes = answers.linear(counted.passes, path).known
    needed = [term for term in inductions if term in script.needed]
    if passes is None:
        return Count(None, lambda _: {one: unknown(one) for one in needed}, True, counted.test)
    counters = [_Counter(one, answers.number(one, path), inductions[one].step) for one in needed]
    return Count(max(passes, 0), partial(_at, counters), True, counted.test)


def _of_operation(script: Script, answers: Answers, op: Operation, path: Ledger) -> Count:
    arguments, counters = op.regions[0].blocks[0].arguments, list[_Counter]()
    stated = stated_bounds(op, script.values.context.alias)
    counts: list[int | None] = []
    for argument, bounds in reversed(list(zip(arguments, stated, strict=False))):
        start, end, step = (answers.bound(one, path) for one in bounds)
        trips = start and end and step and trips_over(end.minus(start), step.known or 0)
        every = prod(one or 1 for one in counts)
        counts.append(trips.known if trips else None)
        if start and step and counts[-1]:
            counters.append(_Counter(argument, start, step.constant, every, counts[-1]))
    if 0 in counts:
        return Count(-1, is_counted=True)
    last = None if None in counts or not counts else prod(one or 0 for one in counts) - 1
    unknowns = arguments[: len(stated)]
    if last is None:
        return Count(None, lambda _: {one: unknown(one) for one in unknowns}, True)
    return Count(last, partial(_at, counters), True)


def _at(counters: list[_Counter], number: int) -> dict[Question, Result]:
    found: dict[Question, Result] = {}
    for term, start, step, every, trips in counters:
        steps = number // every % trips if trips else number
        found[term] = start.plus(Linear(step * steps))
    return found
