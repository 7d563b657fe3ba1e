"""The control-flow graph as a rehearsal needs it: its loops, and what each branch decides."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from irls.analysis.budget import Budget
from irls.analysis.cfg.control import Dependence
from irls.analysis.cfg.graph import Cfg, Node
from irls.analysis.cfg.trips import stated_bounds
from irls.analysis.solver import components
from irls.ir.graph import Operation
from irls.ir.terms import Aliases


@dataclass(eq=False)
class Loop:
    header: Node
    parent: Loop | None
    depth: int
    start: int
    """Its nodes are those from here up to `stop` in `Routes.order`."""
    stop: int
    op: Operation | None
    """The counted operation whose body it is."""


class Routes:
    def __init__(self, cfg: Cfg, aliases: Aliases, budget: Budget) -> None:
        self.cfg = cfg
        self.ways = {n: [one for one in n.successors if not one.guessed] for n in cfg.nodes}
        """A region that runs in an unknown way runs once, and every counted loop is a cycle."""
        self.counted: dict[Node, Operation] = {}
        """The nodes from which control goes either into such a loop's body, or past it."""
        self._bodies: dict[Node, Operation] = {}
        for op, after in cfg.after.items():
            if op.regions[0].blocks and stated_bounds(op, aliases):
                self._link_counted(op, after)
            elif _is_wrapper(op) and (before := cfg.node_of[op.index]) is not None:
                for choice in self.ways.get(before, ()):
                    ways = self.ways[choice]
                    self.ways[choice] = [one for one in ways if one is not after] or ways
        self.order: list[Node] = []
        """Each after those that lead to it, but for the edges back to the header of a loop."""
        self.loops: dict[Node, Loop] = {}
        """By their headers."""
        self.around: dict[Node, Loop | None] = {}
        nested = self._nest(budget)
        self.place = {node: place for place, node in enumerate(self.order)}
        numbered = [[one.number for one in self.ways[node]] for node in cfg.nodes]
        self._dependence = Dependence(numbered, budget)
        self.is_complete = nested and self._dependence.complete

    def _link_counted(self, op: Operation, after: Node) -> None:
        cfg, blocks = self.cfg, op.regions[0].blocks
        before, body = cfg.node_of[op.index], cfg.first[blocks[0]]
        if before is None or body.number < 0:
            return
        self._bodies[body] = op
        for node in (before, *(cfg.last[block] for block in blocks if not block.successors)):
            if self.ways.get(node):
                self.ways[node] = [one for one in (body, after) if one.number >= 0]
                self.counted[node] = op

    def _nest(self, budget: Budget) -> bool:
        pending: list[tuple[Loop | None, Iterator[list[Node]]]] = []
        pending.append((None, self._parts(self.cfg.nodes[0], set(self.cfg.nodes))))
        while pending:
            parent, parts = pending[-1]
            if (part := next(parts, None)) is None:
                pending.pop()
                continue
            header, start = min(part, key=lambda node: node.number), len(self.order)
            if len(part) > 1 or header in self.ways[header]:
                if not budget.spend(len(part)):
                    return False
                depth, op = len(pending) - 1, self._bodies.get(header)
                loop = Loop(header, parent, depth, start, start + len(part), op)
                self.loops[header] = parent = loop
                inner = self._parts(header, set(part) - {header})
                next(inner)
                pending.append((loop, inner))
            self.around[header] = parent
            self.order.append(header)
        return True

    def _parts(self, entry: Node, members: set[Node]) -> Iterator[list[Node]]:
        found = components([entry], lambda n: filter(members.__contains__, self.ways[n][::-1]))
        return reversed(list(found))

    def holds(self, loop: Loop, node: Node) -> bool:
        return loop.start <= self.place.get(node, -1) < loop.stop

    def deciders(self, node: Node) -> list[Node]:
        """The branches that decide whether it runs."""
        nodes = (self.cfg.nodes[one] for one in self._dependence.deciders[node.number])
        return [one for one in nodes if one in self.place]

    def obscuring(self, node: Node) -> Operation | None:
        """The nearest operation around it of which it is not known how often its regions run."""
        op = node.within
        while op is not None:
            outer = self.cfg.node_of[op.index]
            if outer not in self.counted and not _is_wrapper(op):
                break
            op = outer.within if outer else None
        return op

    def past(self, branch: Node) -> Node | None:
        """Where all its ways meet again."""
        found = self._dependence.post_dominator(branch.number)
        return None if found is None else self.cfg.nodes[found]


def _is_wrapper(op: Operation) -> bool:
    """Its region runs exactly once, though its model gives no `flow`."""
    parallel = op.model.parallel
    return parallel is not None and parallel.role == "wrapper" and not op.model.flow
