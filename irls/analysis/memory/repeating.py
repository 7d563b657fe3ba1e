"""Natural loops, and whether they may run their bodies more than once."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from irls.analysis.budget import Answer
from irls.analysis.cfg.graph import Node
from irls.analysis.pointers.values import Values
from irls.analysis.scalar.induction import Induction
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
    def __init__(self, values: Values) -> None:
        self._values = values
        self._cfg = values.cfg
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
