"""Computes function summaries in the order of the call graph, and cycles until they settle."""

from __future__ import annotations

import logging
import threading
from collections import deque
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from irls.analysis.cycles import components
from irls.semantics.body import Summarizer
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
        directions = {"callees": module.callees, "callers": module.callers}
        needs = directions.get(summarizer.direction, _nothing)
        for component in components(
            [function], lambda f: [n for n in needs(f) if n not in settled]
        ):
            checkpoint()
            if component[0] not in settled:
                settled.update(self._solve(summarizer, sorted(component), needs))
        return settled[function]

    def _solve(
        self, summarizer: Summarizer[T], members: list[int], needs: Callable[[int], Sequence[int]]
    ) -> dict[int, T | None]:
        assumed = self._assumed.values
        needed_by: dict[int, list[int]] = {member: [] for member in members}
        for member in members:
            assumed[summarizer, member] = summarizer.seed
            for needed in needs(member):
                needed_by.get(needed, []).append(member)
        # The members are in the text's order, so the result is the same whoever asks first.
        pending, waiting = deque(members), set(members)
        try:
            for _ in range(_ROUNDS_IN_A_CYCLE * len(members)):
                member = pending.popleft()
                waiting.remove(member)
                value = self._compute(summarizer, member)
                if value != assumed[summarizer, member]:
                    assumed[summarizer, member] = value
                    stale = [other for other in needed_by[member] if other not in waiting]
                    pending += stale
                    waiting.update(stale)
                if not pending:
                    return {member: assumed[summarizer, member] for member in members}
            return dict.fromkeys(members)
        finally:
            for member in members:
                del assumed[summarizer, member]
                if len(members) > 1 or needed_by[member]:
                    self._module.forget_body(member)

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
            )
        except Exception:
            # Its callers take it for an unknown function, and its own check reports the failure.
            _log.exception("summarizing %s failed", module.unit(function).name)
            return None
