"""Dominators of a flow graph (Lengauer and Tarjan), and dominance between operations."""

from __future__ import annotations

from collections.abc import Sequence

from irls.ir.graph import Block, Operation, Region, Value, ValueKind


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
        self._intervals: list[tuple[int, int] | None] = [None] * len(successors)
        free = [0] * len(order)
        for number, node in enumerate(order):
            start = free[dominators[number]] if number else 0
            if number:
                free[dominators[number]] += sizes[number]
            free[number] = start + 1
            self._intervals[node] = (start, start + sizes[number])

    def reachable(self, node: int) -> bool:
        return self._intervals[node] is not None

    def dominates(self, above: int, below: int) -> bool:
        """A node dominates itself, and any node dominates an unreachable one."""
        outer, inner = self._intervals[above], self._intervals[below]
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


class Dominance:
    """Answers for one graph, building each region's tree when it is first needed."""

    def __init__(self) -> None:
        self._trees: dict[Region, DominatorTree] = {}

    def tree(self, region: Region) -> DominatorTree:
        """Its nodes are the blocks' indices."""
        if region not in self._trees:
            edges = [[target.index for target in block.successors] for block in region.blocks]
            self._trees[region] = DominatorTree(edges)
        return self._trees[region]

    def reachable(self, block: Block) -> bool:
        """From the entry of its own region."""
        return block.index == 0 or self.tree(block.region).reachable(block.index)

    def block_dominates(self, above: Block, below: Block) -> bool:
        """`below` may be in a region nested in that of `above`."""
        while below.region is not above.region:
            owner = below.region.op
            if owner is None or owner.block is None:
                return False
            below = owner.block
        if above is below or above.index == 0:
            return True
        return self.tree(above.region).dominates(above.index, below.index)

    def precedes(self, first: Operation, second: Operation) -> bool:
        """Whether `first` has run to its end whenever `second` starts."""
        if first.block is None or second.block is None or first.contains(second):
            return False
        outer = second
        while outer.block is not None and outer.block.region is not first.block.region:
            if (parent := outer.parent) is None:
                return False
            outer = parent
        if outer.block is first.block:
            return first.index < outer.index
        return self.block_dominates(first.block, second.block)

    def available(self, value: Value, op: Operation) -> bool:
        """Whether `op` may use `value`."""
        if value.kind is ValueKind.RESULT and value.op is not None:
            return self.precedes(value.op, op)
        return (
            value.block is None or op.block is None or self.block_dominates(value.block, op.block)
        )
