"""Dominators of a flow graph (Lengauer and Tarjan)."""

from __future__ import annotations

from collections.abc import Sequence


class DominatorTree:
    """Over the nodes 0 to N-1, of which 0 is the entry."""

    def __init__(self, successors: Sequence[Sequence[int]]) -> None:
        order, parents = _depth_first(successors)
        numbers = {node: number for number, node in enumerate(order)}
        predecessors: list[list[int]] = [[] for _ in order]
        for number, node in enumerate(order):
            for successor in successors[node]:
                predecessors[numbers[successor]].append(number)
        dominators = _immediate_dominators(parents, predecessors)

        self.immediate: list[int | None] = [None] * len(successors)
        """None for the entry, and for a node that it does not reach."""
        sizes = [1] * len(order)
        for number in range(len(order) - 1, 0, -1):
            self.immediate[order[number]] = order[dominators[number]]
            sizes[dominators[number]] += sizes[number]
        # A subtree is an interval, so a query is two comparisons.
        self.intervals: list[tuple[int, int] | None] = [None] * len(successors)
        free = [0] * len(order)
        for number, node in enumerate(order):
            start = free[dominators[number]] if number else 0
            if number:
                free[dominators[number]] += sizes[number]
            free[number] = start + 1
            self.intervals[node] = (start, start + sizes[number])

    def reachable(self, node: int) -> bool:
        return self.intervals[node] is not None

    def dominates(self, above: int, below: int) -> bool:
        """A node dominates itself, and any node dominates an unreachable one."""
        outer, inner = self.intervals[above], self.intervals[below]
        return inner is None or (outer is not None and outer[0] <= inner[0] < outer[1])


def _depth_first(successors: Sequence[Sequence[int]]) -> tuple[list[int], list[int]]:
    order: list[int] = []
    parents: list[int] = []
    seen = [False] * len(successors)
    pending = [(0, 0)] if successors else []
    while pending:
        node, parent = pending.pop()
        if not seen[node]:
            seen[node] = True
            pending += [(successor, len(order)) for successor in successors[node]]
            order.append(node)
            parents.append(parent)
    return order, parents


def _immediate_dominators(parents: list[int], predecessors: list[list[int]]) -> list[int]:
    count = len(parents)
    semi, best = list(range(count)), list(range(count))
    ancestors, dominators = [-1] * count, [0] * count
    buckets: list[list[int]] = [[] for _ in range(count)]

    def least_on_path(node: int) -> int:
        path = []
        step = node
        while ancestors[step] >= 0 and ancestors[ancestors[step]] >= 0:
            path.append(step)
            step = ancestors[step]
        for step in reversed(path):
            above = ancestors[step]
            if semi[best[above]] < semi[best[step]]:
                best[step] = best[above]
            ancestors[step] = ancestors[above]
        return best[node]

    for node in range(count - 1, 0, -1):
        for predecessor in predecessors[node]:
            semi[node] = min(semi[node], semi[least_on_path(predecessor)])
        buckets[semi[node]].append(node)
        parent = ancestors[node] = parents[node]
        for waiting in buckets[parent]:
            least = least_on_path(waiting)
            dominators[waiting] = least if semi[least] < semi[waiting] else parent
        buckets[parent].clear()
    for node in range(1, count):
        if dominators[node] != semi[node]:
            dominators[node] = dominators[dominators[node]]
    return dominators
