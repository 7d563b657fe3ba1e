"""Dependences through memory, between operations. They err on the side of too many."""

from __future__ import annotations

from functools import cached_property
from typing import NamedTuple

from irls.analysis.alias.query import AliasQuery
from irls.analysis.alias.sources import narrowed
from irls.analysis.body import Body
from irls.analysis.budget import Answer
from irls.analysis.cfg.graph import Node
from irls.analysis.memory.aliasing import READS, WRITES
from irls.analysis.memory.reaching import Passed
from irls.analysis.slicing.through_slots import SlotDependences
from irls.analysis.walk import walk
from irls.ir.graph import Operation, in_text_order

_VAIN_QUERIES = 1_000
"""With one more for each operation, how many alias queries may rule nothing out. Each takes as
long as a hundred steps, and what they spend is missed by the walks."""


class Partners(NamedTuple):
    known: list[Operation]
    vague: list[Operation]
    """Where the budget ran out, all that might be one. Every such answer has the same list."""


class MemoryDependences:
    def __init__(self, body: Body) -> None:
        self._query = body.analysis(AliasQuery)
        self._memory = memory = self._query.memory
        self.slots = SlotDependences(memory.values.mem2reg)
        """The other methods say nothing of these."""
        self._budget = body.budget
        self._writes: dict[Operation, Partners] = {}
        self._vain_queries_left = _VAIN_QUERIES + len(body.graph.operations)
        aliasing, elsewhere = memory.aliasing, memory.accesses.writes_elsewhere
        writes = [one for one in memory.accesses.all if one.kind in WRITES]
        exposed = (
            one for one in writes if not all(map(aliasing.is_private, aliasing.objects(one)))
        )
        self._exposed = in_text_order(elsewhere.union(one.op for one in exposed))
        self._writers = in_text_order(elsewhere.union(one.op for one in writes))
        self._is_writer = set(self._writers).__contains__

    def writes(self, read: Operation) -> Partners:
        """The operations whose write or unknown effect may reach what one reads."""
        if read not in self._writes:
            found = self._find_writes(read)
            self._writes[read] = (
                Partners([], self._writers) if found is None else Partners(found, [])
            )
        return self._writes[read]

    def further_writes(self, read: Operation, passed: Passed) -> Partners:
        """It may leave out what the earlier calls with the same `passed` gave."""
        if read in self._writes:
            return self._writes[read]
        found = self._find_writes(read, passed)
        return Partners([], self._writers) if found is None else Partners(found, [])

    def reads(self, write: Operation) -> Partners:
        by_write, vague = self._reads
        return Partners(by_write.get(write, []), vague if self._is_writer(write) else [])

    @cached_property
    def _reads(self) -> tuple[dict[Operation, list[Operation]], list[Operation]]:
        by_write: dict[Operation, list[Operation]] = {}
        operations = self._memory.values.graph.operations
        for read in operations:
            for write in self.writes(read).known:
                by_write.setdefault(write, []).append(read)
        return by_write, [read for read in operations if self.writes(read).vague]

    def _find_writes(self, read: Operation, passed: Passed | None = None) -> list[Operation] | None:
        memory = self._memory
        found = self._earlier(read) if read in memory.accesses.reads_elsewhere else set()
        for access in memory.aliasing.by_op.get(read, ()):
            if found is not None and access.kind in READS:
                if (reaching := memory.reach.writes(access, passed)) is None:
                    return None
                # Metadata may rule out for this read a write that `passed` hides from the next.
                if passed is None and len(reaching.others) <= max(self._vain_queries_left, 2):
                    reaching = narrowed(self._query, access, reaching)
                    self._vain_queries_left -= len(reaching.others)
                found.update(reaching.others, (one.op for one in reaching.covering))
        return None if found is None else in_text_order(found)

    def _earlier(self, read: Operation) -> set[Operation] | None:
        """The writes to memory that has escaped which may run before an operation."""
        node_of = self._memory.values.cfg.node_of
        start, before = node_of[read.index], dict[Node, Node | None]()
        roots = start.predecessors if start else ()
        ended = walk(roots, lambda node: node.predecessors, self._budget, seen=before)
        if ended is Answer.UNKNOWN or not self._budget.affords(len(self._exposed)):
            return None
        return {
            op
            for op in self._exposed
            if node_of[op.index] in before or (node_of[op.index] is start and op.index < read.index)
        }
