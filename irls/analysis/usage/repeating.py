"""Passes over the iterations of a loop that do what the ones before them did."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from irls.analysis.budget import Budget
from irls.analysis.usage.answers import Answers, Frame
from irls.analysis.usage.events import Allocate, Question
from irls.analysis.usage.formulas import BENDS, Result
from irls.analysis.usage.ledger import LOST, NEVER, Ledger, Site, Standing

Counters = Callable[[int], Mapping[Question, Result]]
"""Their values in an iteration."""

_LONGEST_PERIOD = 4
"""Buffers that take turns come back to their places after so many iterations."""


class _Mark(NamedTuple):
    """A path at the start of an iteration."""

    values: object
    sites: dict[Site, Standing]


class Repeating:
    def __init__(
        self,
        answers: Answers,
        frame: Frame,
        counters: Counters,
        carried: list[Question],
        effort: Budget,
    ) -> None:
        self._answers, self._frame, self._counters, self._effort = answers, frame, counters, effort
        self._carried = carried
        self._marks: list[_Mark] = []
        self.has_guessed = False

    def advance(self, path: Ledger) -> None:
        """At the start of each iteration. The last of a run is left to play, for its peak."""
        frame, marks, now = self._frame, self._marks, self._mark(path)
        alike = (n for n, mark in enumerate(reversed(marks), 1) if self._are_alike(mark, now))
        if period := next(alike, 0):
            before = marks[-period]
            # The last pass of a loop that tests at its top does not get to the body.
            spared = 1 + (frame.loop.op is None and self._grows(before, now))
            stop = self._run_end(path, frame.number - period)
            if (rounds := (stop - spared - frame.number) // period) > 0:
                self._repeat(path, before, now, rounds)
                frame.number += rounds * period
                marks, now = [], self._mark(path)
        self._marks = [*marks[1 - _LONGEST_PERIOD :], now]

    def concludes(self, path: Ledger, has_results: bool) -> bool:
        """At the loop's test: whether the remaining iterations are now all accounted for."""
        frame, start = self._frame, _Mark(self._marks[-1].values, {})
        assert frame.last is not None
        if self._effort.ran_out and (frame.number or frame.loop.op or frame.touched):
            self.has_guessed = True
            rounds = (frame.last - frame.number) // (frame.number + 1)
            self._repeat(path, start, self._mark(path), rounds)
            return True
        if frame.number or frame.probes or has_results or self._carried:
            return False
        now = self._mark(path)
        if not self._are_alike(start, now) or self._grows(start, now):
            return False
        self._repeat(path, start, now, frame.last)
        return True

    def _mark(self, path: Ledger) -> _Mark:
        touched = self._frame.touched
        self._effort.spend(len(touched) + len(path.cells))
        values = [path.bound.get(one) for one in self._carried], dict(path.cells)
        return _Mark(values, {site: path.standing(site) for site in touched})

    def _changes(self, before: _Mark, now: _Mark) -> Iterator[tuple[Site, Standing, Standing]]:
        for site, standing in now.sites.items():
            yield site, before.sites.get(site) or self._frame.touched[site], standing

    def _are_alike(self, before: _Mark, now: _Mark) -> bool:
        return before.values == now.values and all(
            {**old.live, LOST: None} == {**new.live, LOST: None}
            for _, old, new in self._changes(before, now)
        )

    def _grows(self, before: _Mark, now: _Mark) -> bool:
        return any(old.live != new.live for _, old, new in self._changes(before, now))

    def _run_end(self, path: Ledger, first: int) -> int:
        """The next iteration in which the body learns something else of the counters."""
        frame, probes = self._frame, self._frame.probes
        assert frame.last is not None
        if not probes:
            return frame.last + 1

        def learnt(number: int) -> list[Result]:
            counters = self._counters(number)
            return [self._answers.supposing(one, path, counters) for one in probes]

        usual, rest = learnt(first), range(first + 1, frame.last + 1)
        if max(probes.values()) <= BENDS and len(self._counters(first)) == 1:
            # Once such a formula has left a level stretch, it does not come back to that value.
            if learnt(rest[0]) != usual:
                return rest[0]
            return rest[0] + bisect_left(rest, True, key=lambda one: learnt(one) != usual)
        for number in rest:
            if not self._effort.spend(len(probes)) or learnt(number) != usual:
                return number
        return frame.last + 1

    def _repeat(self, path: Ledger, before: _Mark, now: _Mark, rounds: int) -> None:
        for site, old, new in self._changes(before, now):
            path.count(site, NEVER.plus(new.spent.plus(old.spent, -1), rounds))
            lost = new.live.get(LOST, NEVER)
            change = NEVER.plus(lost.plus(old.live.get(LOST, NEVER), -1), rounds)
            if change.times and isinstance(site, Allocate):
                is_too_many = lost.times + change.times < 0
                path.hold(site, LOST, NEVER.plus(lost, -1) if is_too_many else change)
