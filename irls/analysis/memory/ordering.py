"""Orders a function's accesses as they run, so that a caller can replay them."""

from __future__ import annotations

from functools import cached_property

from irls.analysis.cfg.graph import Node
from irls.analysis.memory.access import Access, Part
from irls.analysis.memory.aliasing import Aliasing
from irls.analysis.memory.effects import AFTER, AMID, BEFORE
from irls.analysis.solver import components
from irls.analysis.walk import closure
from irls.ir.graph import Operation

Position = tuple[int, int, int]
"""The rank of a node, the index of an operation, and a place among its accesses."""

ENTRY = (-1, 0, 0)


class Ordering:
    """What `runs_once` is in order with all else. A loop's accesses are in no order."""

    def __init__(self, aliasing: Aliasing) -> None:
        self._aliasing = aliasing
        self._cfg = aliasing.values.cfg
        self._places: dict[Access, int] = {}

    @cached_property
    def _ranks(self) -> dict[Node, int]:
        """Of each node, the first that it is in a cycle with."""
        nodes = self._cfg.nodes
        if all(one.number > node.number for node in nodes for one in node.successors):
            return {}
        found: dict[Node, int] = {}
        for group in components(nodes[:1], lambda node: node.successors):
            if group[1:] or group[0] in group[0].successors:
                found.update(dict.fromkeys(group, min(node.number for node in group)))
        return found

    @cached_property
    def _returning(self) -> set[Node]:
        return set(closure(self._cfg.returns, lambda node: node.predecessors))

    def may_return(self, op: Operation) -> bool:
        return not self._cfg.dead_ends or self._cfg.node_of[op.index] in self._returning

    def may_be_caught(self, op: Operation) -> bool:
        """Whether the function may return after a call has unwound."""
        node = self._cfg.node_of[op.index] if op.successors and op.model.calls else None
        return node is not None and not self._returning.isdisjoint(node.targets[1:])

    def runs_once(self, op: Operation) -> bool:
        """At most, and on a way to a return."""
        node, detours = self._cfg.node_of[op.index], self._aliasing.values.detours
        if node is None or node.within is not None or node in self._ranks:
            return False
        return not detours.reentered and self.may_return(op)

    def of_operation(self, op: Operation) -> tuple[int, int]:
        node = self._cfg.node_of[op.index]
        assert node is not None
        rank = self._ranks.get(node)
        return node.number if rank is None else rank, op.index

    def of(self, access: Access) -> Position:
        whole = access.whole if isinstance(access, Part) else access
        if whole not in self._places:
            own = self._aliasing.by_op[access.op]
            self._places.update((one, place) for place, one in enumerate(own))
        return *self.of_operation(access.op), 2 * self._places[whole] + (whole is not access)


class Clobbers:
    """The first and the last time that a function writes memory for which it has no name."""

    def __init__(self, aliasing: Aliasing, ordering: Ordering, writes: list[Access]) -> None:
        self._ordering = ordering
        accesses = aliasing.accesses
        # Where a call unwinds to, the function may still go on to return.
        ops = (op for op in accesses.changing_elsewhere() if op.successors or accesses.clobbers(op))
        self._ops = set(filter(ordering.may_return, ops))
        self._writes = [one for one in writes if ordering.may_return(one.op)]

    def __bool__(self) -> bool:
        return bool(self._ops or self._writes)

    @cached_property
    def _ends(self) -> list[tuple[int, ...]]:
        ops = sorted(map(self._ordering.of_operation, self._ops))
        writes = sorted(map(self._ordering.of, self._writes))
        return [*ops[:1], *ops[-1:], *writes[:1], *writes[-1:]]

    def phase(self, access: Access) -> int:
        position = self._ordering.of(access)
        own = access.phase if access.op in self._ops else None
        if own in (None, AFTER) and not any(one > position[: len(one)] for one in self._ends):
            return AFTER
        if own in (None, BEFORE) and not any(one < position[: len(one)] for one in self._ends):
            return BEFORE
        return AMID
