"""What a solved program says of two locations."""

from __future__ import annotations

from collections.abc import Hashable
from typing import NamedTuple

from irls.analysis.budget import Answer, Budget
from irls.analysis.program.constraints import NULL, UNKNOWN, Pointers
from irls.analysis.program.solving import Object, Part, Solution, Targets
from irls.analysis.scalar.extents import Extent, meet
from irls.analysis.walk import Stop, walk


class Reach(NamedTuple):
    """The bytes that a location may cover, in terms of the whole program's objects."""

    part: Part
    targets: Targets
    extent: Extent | None
    exact: bool


class Program:
    def __init__(self, solution: Solution, entry: Hashable) -> None:
        self.solution = solution
        self._entry = entry

    def reach(self, part: Part, pointers: Pointers, extent: Extent | None, exact: bool) -> Reach:
        self.solution.budget.renew()
        return Reach(part, self.solution.targets(part, pointers), extent, exact)

    def shared(self, first: Reach, second: Reach) -> list[Object]:
        """The objects of which both may cover a byte."""
        escaped, found = self.solution.escaped, []
        for ours, theirs in ((first, second), (second, first)):
            if UNKNOWN in theirs.targets:
                found += [one for one in ours.targets if one in escaped]
        for one in first.targets:
            if (
                one in second.targets
                and one != NULL
                and self._meet(one, first, second) is not Answer.NO
            ):
                found.append(one)
        return list(dict.fromkeys(found))

    def distance(self, first: Reach, second: Reach) -> int | None:
        """If both are certainly at known offsets in an object of which there is only one."""
        if len(first.targets) != 1 or first.targets.keys() != second.targets.keys():
            return None
        (only,) = first.targets
        start, end = (one.targets[only].single for one in (first, second))
        return (
            end - start if start is not None and end is not None and self._is_single(only) else None
        )

    def is_called(self, function: Part) -> bool:
        """Whether calls that have no other target lead to it, or the outside may call it."""
        solution = self.solution

        def callers(one: Part) -> list[Part] | Stop:
            if one.symbol == self._entry or one.symbol in solution.escaped:
                return Stop.INTERRUPT
            sites = solution.callers[one].items()
            return [caller for site, (caller, _) in sites if len(solution.callees[site]) == 1]

        return walk([function], callers) is Answer.YES

    def _meet(self, target: Object, first: Reach, second: Reach) -> Answer:
        if first.extent is None or second.extent is None:
            return Answer.UNKNOWN
        distance = second.targets[target].plus(first.targets[target].times(-1))
        return meet(first.extent, second.extent, distance, Budget.for_operations(0))

    def _is_single(self, target: Object) -> bool:
        solution = self.solution
        if not isinstance(target, tuple):
            return target not in (NULL, UNKNOWN) and target not in solution.repeated

        def caller(function: Part) -> list[Part] | Stop:
            sites = list(solution.callers[function].values())
            allowed = 0 if function.symbol == self._entry else 1
            if function.symbol in solution.escaped or len(sites) != allowed:
                return Stop.INTERRUPT
            return (
                Stop.INTERRUPT if any(call.repeats for _, call in sites) else [p for p, _ in sites]
            )

        return target not in solution.repeated and walk([target[0]], caller) is Answer.NO
