"""The order in which workers get a module's units."""

from __future__ import annotations

from collections.abc import Hashable
from heapq import heappop, heappush

from irls.workspace.module import SKELETON, Module

# A batch is long enough to outweigh its messages, and short enough to keep callers coming.
_LINES_IN_A_BATCH = 1500
_MOST_LINES_IN_A_BATCH = 6000


class Schedule:
    """Callees come first, and a call cycle stays together. So do twins, which share results.

    Among the ready ones, that with the longest chain of callers, counted in lines, goes first.
    """

    def __init__(self, module: Module) -> None:
        self._module = module
        self._groups = {SKELETON: [SKELETON], **module.calls.groups}
        self._waits_for = {
            leader: self.callees(group).difference(group) for leader, group in self._groups.items()
        }
        self._waiting: dict[int, list[int]] = {}
        self._lines_above: dict[int, int] = {}
        for leader, group in reversed(self._groups.items()):
            callers = (one for member in group for one in self._waiting.get(member, ()))
            above = max(map(self._lines_above.__getitem__, callers), default=0)
            self._lines_above[leader] = above + self.lines(group)
            for callee in self._waits_for[leader]:
                self._waiting.setdefault(callee, []).append(leader)
        self._queue: list[tuple[int, int]] = []
        self._ready: dict[Hashable, list[list[int]]] = {}
        self._ready_lines = 0
        for leader, callees in self._waits_for.items():
            if not callees:
                self._release(leader)

    @property
    def has_ready(self) -> bool:
        return bool(self._ready)

    def lines(self, units: list[int]) -> int:
        return sum([len(self._module.unit(index).lines) for index in units])

    def callees(self, units: list[int]) -> set[int]:
        callees = self._module.calls.callees
        return {callee for index in units if index != SKELETON for callee in callees(index)}

    def take(self, takers: int) -> list[int]:
        goal = max(min(_LINES_IN_A_BATCH, self._ready_lines // takers), 1)
        batch: list[int] = []
        lines = 0
        while self._ready and lines < goal:
            family = self._family(heappop(self._queue)[1])
            while family in self._ready and lines < _MOST_LINES_IN_A_BATCH:
                group = self._ready[family].pop()
                batch += group
                lines += self.lines(group)
                if not self._ready[family]:
                    del self._ready[family]
        self._ready_lines -= lines
        return batch

    def finish(self, batch: list[int]) -> None:
        for index in batch:
            for leader in self._waiting.get(index, ()):
                self._waits_for[leader].remove(index)
                if not self._waits_for[leader]:
                    self._release(leader)

    def _release(self, leader: int) -> None:
        heappush(self._queue, (-self._lines_above[leader], leader))
        self._ready.setdefault(self._family(leader), []).append(self._groups[leader])
        self._ready_lines += self.lines(self._groups[leader])

    def _family(self, leader: int) -> Hashable:
        stencil = self._module.unit(leader).stencil
        return stencil.digest if stencil else leader
