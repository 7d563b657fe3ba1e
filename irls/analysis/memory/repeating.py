"""Natural loops, and whether they may run their bodies more than once."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from irls.analysis.budget import Answer
from irls.analysis.cfg.graph import Node
from irls.analysis.memory.memory import Memory
from irls.analysis.scalar.comparison import Comparison
from irls.analysis.scalar.induction import Induction
from irls.analysis.scalar.linear import Linear
from irls.analysis.scalar.mem2reg import Term
from irls.analysis.walk import walk
from irls.ir.graph import Operation


class Loop(NamedTuple):
    header: Node
    latches: list[Node]
    members: set[Node]
    counter: Induction | None
    op: Operation | None
    """The operation whose region it is."""

    @property
    def trips(self) -> int | None:
        """How often it goes around in full, or runs its region, if that is known."""
        counter = self.counter
        passes = counter.passes.known if counter and counter.passes else None
        is_rotated = counter is not None and counter.test is counter.latch
        return passes + 1 if passes is not None and is_rotated else passes

    @property
    def may_repeat(self) -> bool:
        return self.trips is None or self.trips > 1


class Repeating:
    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self._values = memory.values
        self._cfg = memory.values.cfg
        self._loops: dict[Node, Loop | None] = {}

    def around(self, node: Node) -> Iterator[Loop]:
        """Innermost first. There may be more if the budget runs out."""
        cfg = self._cfg
        for above in self._values.budget.some(cfg.dominators(node)):
            if not cfg.in_one_cycle(above, node):
                return
            if (loop := self.headed_by(above)) is not None and node in loop.members:
                yield loop

    def headed_by(self, header: Node) -> Loop | None:
        if header not in self._loops:
            self._loops[header] = self._find(header)
        return self._loops[header]

    def _find(self, header: Node) -> Loop | None:
        values, cfg = self._values, self._cfg
        later = (one for one in header.predecessors if one.number >= header.number)
        latches = [one for one in later if not one.guessed and cfg.dominates(header, one)]
        if not latches:
            return None
        members: dict[Node, Node | None] = {header: None}
        ended = walk(
            latches,
            lambda node: [one for one in node.predecessors if one.number >= 0],
            values.budget,
            seen=members,
        )
        if ended is Answer.UNKNOWN:
            return None
        block = header.operations[0].block if header.operations else None
        terms: list[Term] = [*(block.arguments if block else ())]
        terms += values.mem2reg.merges.get(header, ())
        counters = [one for one in map(values.inductions.of, terms) if one]
        counter = next((one for one in counters if one.passes), next(iter(counters), None))
        op = block.region.op if block and not block.index else None
        if op is not None and len(op.regions) == 1 and len(counters) > 1 and counter:
            counter = counter._replace(passes=None)  # Each dimension has a count of its own.
        return Loop(header, latches, set(members), counter, op)

    def tested_at(self, node: Node) -> Loop | None:
        """The loop that a node's branch enters, or decides at its start or end to go on with."""
        for header in (node, *node.successors):
            loop = self.headed_by(header)
            if loop is None or loop.members.issuperset(node.successors):
                continue
            if node is header or node in loop.latches or loop.op in node.operations[-1:]:
                return loop
        return None

    def is_counting(self, node: Node) -> bool:
        """Whether a node's branch is the test of a loop's counter."""
        loop = self.tested_at(node)
        if loop is None or loop.counter is None:
            return False
        ways = self._values.conditions.of_targets(node)
        unknowns = (term for facts in ways for holds in facts for term in holds.unknowns)
        return not ways or any(map(self._values.inductions.of, unknowns))

    def is_short(self, loop: Loop) -> bool:
        """Whether its count, or a test above it, keeps it to two iterations."""
        passes = loop.counter.passes if loop.counter else None
        if passes is None or not passes.terms or not loop.header.operations:
            return loop.trips is not None and loop.trips <= 2
        limits = [term for term, _ in passes.terms]

        def rules_out_more(holds: Comparison) -> bool:
            more = (Linear(3), Linear(1 << 20))
            is_bound = holds.unknowns == limits and holds.relation != "eq"
            return is_bound and all(map(holds.is_false_for, more))

        first = loop.header.operations[0]
        return self._values.conditions.any_at(first, rules_out_more) is not Answer.NO

    def may_run_once(self, op: Operation, node: Node, loop: Loop) -> bool:
        """Whether a loop may pass an operation by, as when it makes a buffer only at first need."""
        values, branches = self._values, self._memory.branches
        if any(values.cfg.dominates(node, latch) for latch in loop.latches):
            return False
        if loop.header.operations and branches.is_under_own_state(op, loop.header.operations[0]):
            return True
        guards = (one for one in branches.guards(op, loop.header) if one is not None)
        remembering = (
            self._is_carried(term, guard) for guard in guards for term in branches.inputs(guard)
        )
        return values.budget.any(remembering) is not Answer.NO

    def _is_carried(self, term: Term, guard: Operation) -> bool:
        """Whether a test is of what earlier iterations left, or may single out one iteration."""
        values = self._values
        node = values.cfg.node_of[guard.index]
        if node is None or self.tested_at(node):
            return False
        if values.inductions.of(term):
            ways = values.conditions.of_targets(node)
            return not ways or any(term in holds.unknowns for facts in ways for holds in facts)
        return self._memory.origins.choices(term) is not None
