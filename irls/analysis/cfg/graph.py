"""The order in which a unit's operations run: its blocks and regions as one flow graph."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

from irls.analysis.cfg.trips import constant_trips
from irls.dialects import flow
from irls.ir.dominance import DominatorTree
from irls.ir.graph import Block, Graph, Operation, Region, Use, Value
from irls.text.cancellation import checkpoint

_SEARCH_STEPS = 2000

Passed = tuple[Sequence[Value], Sequence[Use | None]]


class Node:
    """Operations that run one after the other. One that has regions ends its node."""

    __slots__ = (
        "guessed",
        "number",
        "operations",
        "passed",
        "predecessors",
        "successors",
        "within",
    )

    def __init__(self, operations: list[Operation], within: Operation | None) -> None:
        self.operations = operations
        self.within = within
        """The nearest operation around it whose regions run in an unknown way."""
        self.number = -1
        """In reverse postorder. It stays negative if control never gets here."""
        self.successors: list[Node] = []
        self.predecessors: list[Node] = []
        self.passed: list[Passed] = []
        """For each predecessor, the values that are defined on entry and what it passes to them."""
        self.guessed = False
        """It only stands for the chance that such a region runs again."""

    def lead_to(self, target: Node, passed: Passed = ((), ())) -> None:
        self.successors.append(target)
        target.predecessors.append(self)
        target.passed.append(passed)


class Order:
    def __init__(self, graph: Graph) -> None:
        self._count = len(graph.operations)
        self.first: dict[Block, Node] = {}
        self.last: dict[Block, Node] = {}
        self.after: dict[Operation, Node] = {}
        """Where control goes on after an operation with regions."""
        self.nodes: list[Node] = []
        """Those that control can reach, in reverse postorder."""
        function = graph.function
        root = function.regions[0] if function and function.regions else graph.top
        if root.blocks:
            self._link(self._cut(root))
            self._number(self.first[root.blocks[0]])

    def __del__(self) -> None:
        # Linked, the nodes would wait for the collector, and hold the operations until then.
        for node in (*self.first.values(), *self.after.values(), *self.nodes):
            node.successors.clear()
            node.predecessors.clear()

    def _cut(self, root: Region) -> list[tuple[Node, Operation]]:
        owners = []
        pending: list[tuple[Region, Operation | None]] = [(root, None)]
        while pending:
            region, within = pending.pop()
            for block in region.blocks:
                ops = block.operations
                if not ops or ops[-1].last - ops[0].index < len(ops):
                    self.first[block] = self.last[block] = Node(ops, within)
                    continue
                checkpoint()
                node = self.first[block] = Node([], within)
                for op in ops:
                    node.operations.append(op)
                    if op.last > op.index:
                        owners.append((node, op))
                        node = self.after[op] = Node([], within)
                        pending += [
                            (inner, within if op.model.flow else op) for inner in op.regions
                        ]
                self.last[block] = node
        return owners

    def _link(self, owners: list[tuple[Node, Operation]]) -> None:
        for block, node in self.last.items():
            for edge in block.operations[-1].successors if block.operations else ():
                if edge.block in self.first:
                    node.lead_to(self.first[edge.block], (edge.block.arguments, edge.operands))
        for before, op in owners:
            checkpoint()
            entered = self._link_modelled(before, op)
            others = [region for region in op.regions if region.blocks and region not in entered]
            if others:
                self._link_unknown(before, op, others)

    def _link_modelled(self, before: Node, op: Operation) -> set[Region | None]:
        trips = constant_trips(op)
        linked: dict[tuple[Node, Region | None], None] = {}
        for source, target, operands, inputs in flow.region_edges(op):
            if trips and source is target and (source is None or trips == 1):
                continue
            ends = [before] if source is None else self._ends(source)
            if source is not None and operands and operands[0].op.block is not None:
                ends = [self.last[operands[0].op.block]]
            for end in ends:
                if (end, target) not in linked:
                    linked[end, target] = None
                    start = self.first[target.blocks[0]] if target else self.after[op]
                    end.lead_to(start, (inputs, operands))
        return {target for _, target in linked}

    def _link_unknown(self, before: Node, op: Operation, regions: list[Region]) -> None:
        """Each region may run any number of times, in any order."""
        choice, again = Node([], before.within), Node([], before.within)
        again.guessed = True
        before.lead_to(choice)
        again.lead_to(choice)
        choice.lead_to(self.after[op])
        for region in regions:
            choice.lead_to(self.first[region.blocks[0]])
            for end in self._ends(region):
                end.lead_to(self.after[op])
                end.lead_to(again)

    def _ends(self, region: Region) -> list[Node]:
        return [self.last[block] for block in region.blocks if not block.successors]

    def _number(self, entry: Node) -> None:
        entry.number = 0
        nodes, path = self.nodes, [(entry, reversed(entry.successors))]
        while path:
            for successor in path[-1][1]:
                if successor.number < 0:
                    successor.number = 0
                    path.append((successor, reversed(successor.successors)))
                    break
            else:
                nodes.append(path.pop()[0])
        nodes.reverse()
        for number, node in enumerate(nodes):
            node.number = number

    @cached_property
    def node_of(self) -> list[Node | None]:
        """By the operation's index. None if it never runs."""
        found: list[Node | None] = [None] * self._count
        for node in self.nodes:
            if ops := node.operations:
                found[ops[0].index : ops[-1].index + 1] = [node] * len(ops)
        return found

    @cached_property
    def returns(self) -> list[Node]:
        """The nodes that return from the function."""
        return [node for node in self.nodes if not node.successors and _returns(node)]

    @cached_property
    def dead_ends(self) -> list[Node]:
        """The nodes that end it in another way: they abort, or unwind."""
        return [node for node in self.nodes if not node.successors and not _returns(node)]

    def definition(self, value: Value) -> tuple[Node, int] | None:
        """Its node and its operation's index, or -1. None for a constant or a global."""
        op = value.op
        if op is None or op.block is None:
            node = self.first.get(value.block) if value.block else None
        elif (node := self.after.get(op)) is None and (node := self.node_of[op.index]):
            return node, op.index
        return (node, -1) if node and node.number >= 0 else None

    @cached_property
    def dominators(self) -> list[int]:
        """The number of each node's immediate dominator. The entry is its own."""
        if len(self.nodes) <= 2:
            return [0] * len(self.nodes)
        edges = [[successor.number for successor in node.successors] for node in self.nodes]
        return [above or 0 for above in DominatorTree(edges).immediate]

    @cached_property
    def subtrees(self) -> list[tuple[int, int]]:
        """The range that each node's subtree takes up in a preorder of the dominator tree."""
        above = self.dominators
        sizes, free = [1] * len(above), [1] * len(above)
        for number in range(len(above) - 1, 0, -1):
            sizes[above[number]] += sizes[number]
        ranges = [(0, len(above))]
        for number in range(1, len(above)):
            start = free[above[number]]
            free[above[number]] += sizes[number]
            free[number] = start + 1
            ranges.append((start, start + sizes[number]))
        return ranges

    def dominates(self, above: Node, below: Node) -> bool:
        if above is below or above.number == 0:
            return True
        if not 0 < above.number < below.number:
            return False
        start, stop = self.subtrees[above.number]
        return start <= self.subtrees[below.number][0] < stop

    def precedes(self, first: Operation, second: Operation) -> bool:
        """Whether `first` has run whenever `second` starts."""
        above, below = self.node_of[first.index], self.node_of[second.index]
        if above is None or below is None:
            return False
        return first.index < second.index if above is below else self.dominates(above, below)

    def is_obscure(self, first: Operation, second: Operation) -> bool:
        """Whether an unknown operation decides when one of the two runs, and not the other."""
        nodes = (self.node_of[first.index], self.node_of[second.index])
        around = {node.within for node in nodes if node}
        return len(around) > 1 and any(op and not op.model.states_effects for op in around)

    def reaches(
        self, first: Operation, second: Operation, barrier: Operation | None = None
    ) -> bool:
        """Whether `second` may run after `first` with no `barrier` between. True if in doubt."""
        start, goal = self.node_of[first.index], self.node_of[second.index]
        wall = self.node_of[barrier.index] if barrier else None
        stop = barrier.index if barrier else -1
        if start is None or goal is None:
            return False
        if start is goal and first.index < second.index:
            return not (wall is start and first.index < stop < second.index)
        if (wall is start and first.index < stop) or (wall is goal and stop < second.index):
            return False
        if start is not goal and barrier is None and self.dominates(start, goal):
            return True
        pending, seen = list(start.successors), set[Node]()
        while pending and len(seen) < _SEARCH_STEPS:
            node = pending.pop()
            if node is goal:
                return True
            if node not in seen and node is not wall:
                seen.add(node)
                pending += node.successors
        return bool(pending)


def _returns(node: Node) -> bool:
    last = node.operations[-1].model if node.operations else None
    return last is None or last.returns or not (last.known and last.terminator)
