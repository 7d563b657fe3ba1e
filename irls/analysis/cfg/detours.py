"""Control that follows no edge of the graph: a call that returns again, a region that runs late."""

from __future__ import annotations

from functools import cached_property

from irls.analysis.budget import Answer, Budget
from irls.analysis.cfg.graph import Cfg, Node
from irls.analysis.walk import Stop, closure, walk
from irls.ir.graph import Operation


class Detours:
    def __init__(self, cfg: Cfg, budget: Budget) -> None:
        self._cfg = cfg
        self._budget = budget
        self._launches = {op: None for op in cfg.after if _launches(op)}
        self._resumed: dict[Node, int] = {}
        """The index of the first call in each node that returns twice."""
        for call in cfg.pruning.resumed:
            if (node := cfg.node_of[call.index]) is not None:
                self._resumed[node] = min(call.index, self._resumed.get(node, call.index))

    def launch_around(self, op: Operation) -> Operation | None:
        """The nearest operation whose region, which holds this one, runs asynchronously."""
        parent = op.parent if self._launches else None
        while parent is not None and parent not in self._launches:
            parent = parent.parent
        return parent

    def may_overtake(self, first: Operation, second: Operation) -> bool:
        """Whether `second` may run after `first` although the graph does not say so."""
        if first is not second and self.is_resumed(first) and self.is_resumed(second):
            return True
        launch = self.launch_around(second)
        if launch is None or launch.contains(first) or self._cfg.precedes(first, launch):
            return False
        return self._is_awaited(launch, first) is not Answer.YES

    def _is_awaited(self, launch: Operation, op: Operation) -> Answer:
        """Whether something that takes its results, or those of a launch that does, comes first."""

        def visit(user: Operation) -> list[Operation] | Stop:
            if user not in self._launches:
                return Stop.INTERRUPT if self._cfg.precedes(user, op) else []
            if user.contains(op):
                return Stop.INTERRUPT
            return [use.op for result in user.results for use in result.uses]

        return walk([launch], visit, self._budget)

    def is_resumed(self, op: Operation) -> bool:
        """Whether it may run after a call that returns twice."""
        if not self._resumed or (node := self._cfg.node_of[op.index]) is None:
            return False
        return node in self._after_resumed or self._resumed.get(node, op.index) < op.index

    @cached_property
    def _after_resumed(self) -> set[Node]:
        onward = (target for node in self._resumed for target in node.successors)
        return set(closure(onward, lambda node: node.successors))

    @cached_property
    def reentered(self) -> set[Node | None]:
        """The nodes at which memory may have been written by code that the graph puts elsewhere."""
        found: set[Node | None] = {*self._resumed}
        for launch in self._launches:
            blocks = (block for region in launch.regions for block in region.blocks)
            found |= {self._cfg.node_of[launch.index], *map(self._cfg.last.get, blocks)}
        return found


def _launches(op: Operation) -> bool:
    return op.model.memory is not None and op.model.memory.asynchronous
