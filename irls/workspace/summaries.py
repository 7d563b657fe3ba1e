"""Computes function summaries in the order of the call graph, and cycles until they settle."""

from __future__ import annotations

import logging
import threading
from collections.abc import Callable, Sequence
from heapq import heappop, heappush
from typing import TYPE_CHECKING, Any, TypeVar

from irls.analysis.body import Summarizer
from irls.analysis.solver import components
from irls.text.cancellation import checkpoint

if TYPE_CHECKING:
    from irls.workspace.module import Module

T = TypeVar("T")

_ROUNDS_IN_A_CYCLE = 8

_log = logging.getLogger(__name__)


def _nothing(_function: int) -> Sequence[int]:
    return ()


class _Assumptions(threading.local):
    def __init__(self) -> None:
        self.values: dict[tuple[Summarizer[Any], int], Any] = {}


class Summaries:
    def __init__(self, module: Module) -> None:
        self._module = module
        self.settled: dict[Summarizer[Any], dict[int, Any]] = {}
        self._assumed = _Assumptions()

    def of(self, summarizer: Summarizer[T], function: int) -> T | None:
        settled: dict[int, T | None] = self.settled.setdefault(summarizer, {})
        if function in settled:
            return settled[function]
        if (summarizer, function) in self._assumed.values:
            assumed: T | None = self._assumed.values[summarizer, function]
            return assumed
        module = self._module
        directions = {"callees": module.calls.callees, "callers": module.calls.callers}
        needs = directions.get(summarizer.direction, _nothing)

        def unsettled(one: int) -> list[int]:
            return [needed for needed in needs(one) if needed not in settled]

        for group in components([function], unsettled) if unsettled(function) else [[function]]:
            checkpoint()
            if group[0] in settled:
                continue
            if len(group) == 1 and group[0] not in needs(group[0]):
                settled[group[0]] = self._solve_alone(summarizer, group[0])
            else:
                with module.bodies.visiting(group):
                    settled.update(self._solve(summarizer, group, needs))
        return settled[function]

    def _solve_alone(self, summarizer: Summarizer[T], function: int) -> T | None:
        # In broken text, it may ask for itself by a name that the call graph does not show.
        self._assumed.values[summarizer, function] = None
        try:
            return self._compute(summarizer, function)
        finally:
            del self._assumed.values[summarizer, function]

    def _solve(
        self, summarizer: Summarizer[T], cycle: list[int], needs: Callable[[int], Sequence[int]]
    ) -> dict[int, T | None]:
        assumed, members = self._assumed.values, _needed_first(cycle, needs)
        needed_by: dict[int, list[int]] = {member: [] for member in members}
        for place, member in enumerate(members):
            assumed[summarizer, member] = summarizer.seed
            for needed in needs(member):
                needed_by.get(needed, []).append(place)
        # Each round goes through the members in order, and passes over those that are up to date.
        pending, waiting = [(0, place) for place in range(len(members))], set(range(len(members)))
        current: set[int] = set()
        try:
            for _ in range(_ROUNDS_IN_A_CYCLE * len(members)):
                turn, place = heappop(pending)
                waiting.remove(place)
                member = members[place]
                value = self._compute(summarizer, member)
                if value != assumed[summarizer, member]:
                    assumed[summarizer, member] = value
                    for other in set(needed_by[member]) - waiting:
                        heappush(pending, (turn + (other <= place), other))
                        waiting.add(other)
                if not pending:
                    current = set(filter(self._module.bodies.is_current, members))
                    return {member: assumed[summarizer, member] for member in members}
            return dict.fromkeys(members)
        finally:
            for member in members:
                del assumed[summarizer, member]
                if member not in current:
                    self._module.bodies.forget(member)

    def _compute(self, summarizer: Summarizer[T], function: int) -> T | None:
        module = self._module
        if not module.has_body(function):
            return None
        try:
            return module.run(
                function,
                summarizer,
                lambda body: None if body.graph.damaged else summarizer.compute(body),
                fresh=True,
                is_nameless=(lambda _: True) if summarizer.nameless else None,
            )
        except Exception:
            # Its callers take it for an unknown function, and its own check reports the failure.
            _log.exception("summarizing %s failed", module.unit(function).name)
            return None


def _needed_first(cycle: list[int], needs: Callable[[int], Sequence[int]]) -> list[int]:
    """A postorder from the first in the text, so that the result is the same whoever asks."""
    first, order = min(cycle), []
    unseen, path = set(cycle) - {first}, [(first, iter(needs(first)))]
    while path:
        needed = next((one for one in path[-1][1] if one in unseen), None)
        if needed is None:
            order.append(path.pop()[0])
        else:
            unseen.remove(needed)
            path.append((needed, iter(needs(needed))))
    return order
