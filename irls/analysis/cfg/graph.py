"""The control-flow graph of a body: its blocks and its regions, as one graph."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property

from irls.analysis.body import Body
from irls.analysis.budget import Answer
from irls.analysis.cfg.pruning import UNPRUNED, Pruning
from irls.analysis.cfg.trips import constant_trips
from irls.analysis.solver import components
from irls.analysis.walk import Stop, closure, postorder, walk
from irls.dialects import flow
from irls.ir.dominance import DominatorTree
from irls.ir.graph import Block, Operation, Region, Use, Value
from irls.text.cancellation import checkpoint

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
        "targets",
        "within",
    )

    def __init__(self, operations: list[Operation], within: Operation | None) -> None:
        self.operations = operations
        self.within = within
        """The nearest operation around it whose regions run in an unknown way."""
        self.number = -1
        """In reverse postorder. It stays negative if control never gets here."""
        self.successors: list[Node] = []
        self.targets = self.successors
        """Its successors, with those that were pruned."""
        self.predecessors: list[Node] = []
        self.passed: list[Passed] = []
        """For each predecessor, the values that are defined on entry and what it passes to them."""
        self.guessed = False
        """It only stands for the chance that such a region runs again."""

    def lead_to(self, target: Node, passed: Passed = ((), ())) -> None:
        self.successors.append(target)
        target.predecessors.append(self)
        target.passed.append(passed)

    def unwinds_to(self, target: Node) -> bool:
        last = self.operations[-1] if self.operations else None
        return last is not None and last.model.calls is not None and target in self.targets[1:]

    def passed_to(self, value: Value, edge: int) -> Value | None:
        """What a value that is defined on entry receives from the predecessor at that place."""
        inputs, operands = self.passed[edge]
        place = value.index - inputs[0].index if inputs else -1
        if 0 <= place < min(len(inputs), len(operands)) and inputs[place] is value:
            use = operands[place]
            return use.value if use else None
        return None


class Cfg:
    def __init__(self, body: Body, pruning: Pruning = UNPRUNED) -> None:
        graph, self._budget = body.graph, body.budget
        self.pruning = pruning
        self._stopped: set[Node] = set()
        self._cut_off: list[Node] = []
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
            self.nodes = postorder([self.first[root.blocks[0]]], _successors_backwards)[::-1]
            if pruning is not UNPRUNED:
                self._prune()
        for number, node in enumerate(self.nodes):
            node.number = number

    def _prune(self) -> None:
        edges, ends, linked = self.pruning.edges, self.pruning.ends, self.nodes
        for node in (node for node in linked if node.operations):
            ops = node.operations
            stop = next((place for place, op in enumerate(ops) if op in ends), None)
            if stop is not None:
                node.operations, node.targets, node.successors = ops[: stop + 1], [], []
                self._stopped.add(node)
            else:
                ways = enumerate(node.targets)
                node.successors = [one for place, one in ways if (ops[-1], place) not in edges]
        self.nodes = postorder(linked[:1], _successors_backwards)[::-1]
        # A branch may lead to one node twice, with other values. Both lists have the same order.
        taken: dict[tuple[Node, Node], list[bool]] = {}
        for node in self.nodes:
            for place, target in reversed(list(enumerate(node.targets))):
                is_taken = not node.operations or (node.operations[-1], place) not in edges
                taken.setdefault((node, target), []).append(is_taken)
        for node in self.nodes:
            sources = enumerate(node.predecessors)
            kept = [place for place, one in sources if taken.get((one, node), [False]).pop()]
            node.predecessors = [node.predecessors[place] for place in kept]
            node.passed = [node.passed[place] for place in kept]
        self._cut_off = linked

    def __del__(self) -> None:
        # Linked, the nodes would wait for the collector, and hold the operations until then.
        for node in (*self.first.values(), *self.after.values(), *self.nodes, *self._cut_off):
            node.targets.clear()
            node.successors.clear()
            node.predecessors.clear()

    def _cut(self, root: Region) -> list[tuple[Node, Operation]]:
        """Makes the nodes, and returns each operation with regions and the node that it ends."""
        owners = []
        around: dict[Region, Operation | None] = {root: None}

        def cut(region: Region) -> Iterator[Region]:
            within = around[region]
            for block in region.blocks:
                ops = block.operations
                if not ops or ops[-1].last - ops[0].index < len(ops):
                    self.first[block] = self.last[block] = Node(ops, within)
                    continue
                node = self.first[block] = Node([], within)
                for op in ops:
                    node.operations.append(op)
                    if op.last > op.index:
                        owners.append((node, op))
                        node = self.after[op] = Node([], within)
                        around.update(dict.fromkeys(op.regions, within if op.model.flow else op))
                        yield from op.regions
                self.last[block] = node

        walk([root], cut)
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
        for source, target, operands, inputs, *_ in flow.region_edges(op):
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
        return [node for node in self.nodes if not node.successors and self._returns(node)]

    @cached_property
    def dead_ends(self) -> list[Node]:
        """The nodes that end it in another way: they abort, or unwind."""
        return [node for node in self.nodes if not node.successors and not self._returns(node)]

    def _returns(self, node: Node) -> bool:
        last = node.operations[-1].model if node.operations else None
        if node in self._stopped or node.targets:
            return False
        return last is None or last.returns or not (last.known and last.terminator)

    def definition(self, value: Value) -> tuple[Node, int] | None:
        """Its node and its operation's index, or -1. None for a constant or a global."""
        op = value.op
        if op is None or op.block is None:
            node = self.first.get(value.block) if value.block else None
        elif (node := self.after.get(op)) is None and (node := self.node_of[op.index]):
            return node, op.index
        return (node, -1) if node and node.number >= 0 else None

    @cached_property
    def _tree(self) -> DominatorTree:
        return DominatorTree([[target.number for target in node.successors] for node in self.nodes])

    def subtree(self, node: Node) -> tuple[int, int]:
        """The range that a node's subtree takes up in a preorder of the dominator tree."""
        return self._tree.intervals[node.number] or (0, 0)

    def dominator(self, node: Node) -> Node | None:
        above = self._tree.immediate[node.number]
        return None if above is None else self.nodes[above]

    def dominators(self, node: Node | None) -> Iterator[Node]:
        """A node itself, and then those that dominate it, nearest first."""
        while node is not None:
            yield node
            node = self.dominator(node) if node.number > 0 else None

    def common_dominator(self, nodes: Sequence[Node]) -> Node:
        """The last node that every path to any of these passes."""
        common = nodes[0] if nodes else self.nodes[0]
        for node in nodes[1:]:
            common = next(one for one in self.dominators(common) if self.dominates(one, node))
        return common

    @cached_property
    def frontiers(self) -> dict[Node, list[Node]] | None:
        """The dominance frontiers. None if the budget ran out."""
        frontiers: dict[Node, list[Node]] = {}
        for node in (node for node in self.nodes if len(node.predecessors) > 1):
            above = self.dominator(node)
            for source in (source for source in node.predecessors if source.number > 0):
                for runner in self.dominators(source):
                    frontier = frontiers.setdefault(runner, [])
                    if runner is above or frontier[-1:] == [node]:
                        break
                    if not self._budget.spend():
                        return None
                    frontier.append(node)
        return frontiers

    def dominates(self, above: Node, below: Node) -> bool:
        if above is below or above.number == 0:
            return True
        return 0 < above.number < below.number and self._tree.dominates(above.number, below.number)

    def block_dominates(self, above: Block, below: Block) -> bool:
        """As in the verifiers, any block dominates one that control never reaches."""
        outer, inner = self.first.get(above), self.first.get(below)
        return (
            inner is None
            or inner.number < 0
            or (outer is not None and self.dominates(outer, inner))
        )

    def available(self, value: Value, op: Operation) -> bool:
        """Whether a value has been defined whenever an operation starts."""
        home, node = value.block, self.node_of[op.index]
        if home is None or node is None:
            return home is None
        owner, place = home.region.op, self.definition(value)
        if place is None or (owner is not None and not owner.contains(op)):
            return False
        return place[1] < op.index if place[0] is node else self.dominates(place[0], node)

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
    ) -> Answer:
        """Whether `second` may run after `first` with no `barrier` between."""
        start, goal = self.node_of[first.index], self.node_of[second.index]
        wall = self.node_of[barrier.index] if barrier else None
        stop = barrier.index if barrier else -1
        if start is None or goal is None:
            return Answer.NO
        if start is goal and first.index < second.index:
            return Answer.of(not (wall is start and first.index < stop < second.index))
        if (wall is start and first.index < stop) or (wall is goal and stop < second.index):
            return Answer.NO
        return self.leads_to(start, goal, wall)

    def any_between(self, start: Node, goal: Node, test: Callable[[Node], bool]) -> Answer:
        """Whether a node that leads to the goal, and may come after the start, passes a test."""

        def visit(node: Node) -> Iterable[Node] | Stop:
            if node.number < start.number and not self.in_one_cycle(node, start):
                return ()
            return Stop.INTERRUPT if test(node) else node.predecessors

        return walk(goal.predecessors, visit, self._budget)

    def in_one_cycle(self, node: Node, other: Node) -> bool:
        return node in self._in_cycles and self._components.get(node) == self._components.get(other)

    def leads_to(self, start: Node, goal: Node, barrier: Node | None = None) -> Answer:
        """Whether a path of one edge or more leads from a node to another, around a barrier."""
        if start is not goal and barrier is None and self.dominates(start, goal):
            return Answer.YES
        # No path leads to a component that comes after its own.
        component = self._components
        last = component.get(goal, 0)

        def visit(node: Node) -> Iterable[Node] | Stop:
            if node is goal:
                return Stop.INTERRUPT
            return () if node is barrier or component.get(node, last) < last else node.successors

        return walk(start.successors, visit, self._budget)

    @cached_property
    def _components(self) -> dict[Node, int]:
        """The number of each node's strongly connected component. No edge leads to a higher."""
        found = enumerate(components(self.nodes[:1], lambda node: node.successors))
        return {node: number for number, members in found for node in members}

    def repeats(self, block: Block) -> bool:
        """Whether a block is in a cycle, other than one that is only guessed."""
        return self.first.get(block) in self._in_cycles

    @cached_property
    def _in_cycles(self) -> set[Node]:
        cycles = components(self.nodes, lambda node: () if node.guessed else node.successors)
        return {node for one in cycles if one[1:] or one[0] in one[0].successors for node in one}

    def loop_exits(self, header: Node, latch: Node) -> list[tuple[Node, Node]] | None:
        """The edges that leave a natural loop. None if the budget ran out."""
        members: dict[Node, Node | None] = {header: None}
        sources = walk(
            [latch],
            lambda node: [one for one in node.predecessors if one.number >= 0],
            self._budget,
            seen=members,
        )
        edges = ((node, target) for node in members for target in node.successors)
        return (
            None if sources is Answer.UNKNOWN else [one for one in edges if one[1] not in members]
        )

    def executed(
        self, is_taken: Callable[[Node, Node], bool], trips: Callable[[Operation], int | None]
    ) -> set[Node]:
        """The nodes that control reaches by the edges that are taken, past loops with no trips."""

        def onward(node: Node) -> list[Node]:
            if node.operations and (op := node.operations[-1]) in self.after and trips(op) == 0:
                return [self.after[op]]
            branches = len(node.successors) > 1
            return [one for one in node.successors if not branches or is_taken(node, one)]

        return set(closure(self.nodes[:1], onward))


def _successors_backwards(node: Node) -> list[Node]:
    """So that reverse postorder follows the text."""
    return node.successors[::-1]
