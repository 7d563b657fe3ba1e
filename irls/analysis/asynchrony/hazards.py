"""Accesses and frees that meet the memory of asynchronous work before the wait for it."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from irls.analysis.asynchrony.pending import Pending, State
from irls.analysis.asynchrony.work import (
    Work,
    accesses_of,
    bits,
    may_be_atomic,
    may_synchronize,
    starts_work,
    work_of,
)
from irls.analysis.body import Body
from irls.analysis.budget import Answer
from irls.analysis.cfg.graph import Node
from irls.analysis.memory.access import Access
from irls.analysis.memory.memory import Memory
from irls.analysis.memory.summaries import memory_of
from irls.analysis.memory.sweeps import swept
from irls.analysis.scalar.induction import Induction
from irls.analysis.scalar.linear import ZERO
from irls.analysis.scalar.mem2reg import Merge, Term
from irls.ir.graph import Operation, Value
from irls.text.cancellation import checkpoint

_MOST_COMPARED = 16
"""An access is compared with the latest so many works, and so many accesses of each."""


class Hazard(NamedTuple):
    work: Operation
    """It starts the work."""
    use: Access
    """What the work does."""
    access: Access
    """What is not ordered after that."""
    certain: bool
    next_iteration: bool


def hazards(body: Body) -> list[Hazard]:
    if not any(op.model.timeline for op in body.graph.operations):
        return []
    memory = memory_of(body)
    timed = [op for node in memory.values.cfg.nodes for op in node.operations if op.model.timeline]
    works = [work_of(memory, op) for op in timed if starts_work(op)]
    works = [one for one in works if one.accesses]
    return list(_Search(memory, timed, works).hazards()) if works else []


class _Search:
    def __init__(self, memory: Memory, timed: list[Operation], works: list[Work]) -> None:
        self._memory = memory
        self._values = memory.values
        self._cfg = memory.values.cfg
        self._timed = timed
        self._works = works
        self._pending = Pending(memory, timed, works)
        self._uses: dict[tuple[int, Term], list[Access]] = {}
        self._users: dict[Term, int] = {}
        self._writers: dict[Term, int] = {}
        for number, work in enumerate(works):
            for access in work.accesses:
                root = self._root(access)
                self._uses.setdefault((number, root), []).append(access)
                self._users[root] = self._users.get(root, 0) | 1 << number
                if access.kind in ("write", "free"):
                    self._writers[root] = self._writers.get(root, 0) | 1 << number
        ops = self._values.graph.operations
        self._signals = [op for op in ops if may_synchronize(memory, op)]

    def hazards(self) -> Iterator[Hazard]:
        for op, state in self._pending.seen_by.items():
            checkpoint()
            for access in accesses_of(self._memory, op) if state.pending else ():
                if access.kind == "unknown" or self._memory.aliasing.targets(access).vague:
                    continue
                users = self._writers if access.kind == "read" else self._users
                works = state.pending & self._pending.both(users.get(self._root(access), 0))
                for bit in islice(bits(works), _MOST_COMPARED):
                    is_counted = state.waited_in_loop >> bit & 1
                    known = self._in_first_iteration(bit, op) if is_counted else state
                    if known and (hazard := self._hazard(bit, access, known)):
                        yield hazard

    @cached_property
    def _unrepeated(self) -> Pending:
        return Pending(self._memory, self._timed, self._works, repeats=False)

    def _in_first_iteration(self, bit: int, op: Operation) -> State | None:
        """Work from before a loop may be waited for only after the loop's first access."""
        if bit >= len(self._works) or (work := self._works[bit]).timeline.queue:
            return None
        state, conditions = self._unrepeated.seen_by.get(op), self._values.conditions
        if state is None or not (state.pending & ~state.waited) >> bit & 1:
            return None
        held = conditions.all_at(work.op) or set()
        return state if conditions.any_at(op, lambda one: one not in held) is Answer.NO else None

    def _root(self, access: Access) -> Term:
        return self._memory.origins.root(access.address.base)

    def _node(self, op: Operation) -> Node:
        node = self._cfg.node_of[op.index]
        assert node is not None
        return node

    def _hazard(self, bit: int, access: Access, state: State) -> Hazard | None:
        is_late, number = divmod(bit, len(self._works))
        work, root, found = self._works[number], self._root(access), None
        if self._cfg.is_obscure(work.op, access.op):
            return None
        if is_late and (self._varies(root, work) or not self._loops_over(work.op, access.op)):
            return None
        is_certain = not (state.waited | state.doubted) >> bit & 1 and access.certain
        is_certain = is_certain and self._always_follows(work.op, access.op, bool(is_late))
        for use in self._uses[number, root][:_MOST_COMPARED]:
            if not self._conflicts(work, use, access, bool(is_late)):
                continue
            certain = is_certain and use.certain and not self._is_optional(work, use)
            found = Hazard(work.op, use, access, certain, bool(is_late))
            if certain:
                break
        return found

    def _conflicts(self, work: Work, use: Access, access: Access, is_late: bool) -> bool:
        if access.kind == "free":
            return use.kind != "free"
        if use.kind in ("unknown", "capture") or use.kind == access.kind == "read":
            return False
        if not (use.certain or access.certain):
            return False
        if all(may_be_atomic(self._memory, one.op) for one in (use, access)):
            return False
        if self._may_hand_over(work, use):
            return False
        if use.kind == "free":
            return bool(work.op.regions)
        return self._covers(use, access) or self._overlap(work, use, access, is_late)

    def _may_hand_over(self, work: Work, use: Access) -> bool:
        """Whether the work may wait, before the access, for a signal that comes after its start."""
        if self._pending.is_gated(work):
            return True
        if work.first_signal is None or not self._signals:
            return False
        ends = self._signals[0], self._signals[-1]
        return work.first_signal < use.op.index and not all(map(work.op.contains, ends))

    def _covers(self, first: Access, second: Access) -> bool:
        """Whether one takes up all of the buffer that the other is somewhere in."""
        root = self._root(first)
        if not isinstance(root, Value) or any(
            one.extent is not None and one.extent.size == ZERO for one in (first, second)
        ):
            return False
        whole = self._values.views.whole(root)
        return any(
            one.exact and one.address[:2] == (root, ZERO) and one.extent == whole
            for one in (first, second)
        )

    def _overlap(self, work: Work, use: Access, access: Access, is_late: bool) -> bool:
        start, cfg = self._node(work.op), self._cfg

        def is_around_start(header: Node) -> bool:
            return cfg.dominates(header, start) and cfg.in_one_cycle(header, start)

        def is_held(header: Node) -> bool:
            return is_around_start(header) or self._may_wait_in(header)

        wholes = [
            swept(self._values, use, is_around_start)[0],
            swept(self._values, access, is_held)[0],
        ]
        for first, second in ([use, access], wholes):
            parts = (first.address.base, *(term for term, _ in first.address.offset.terms))
            if is_late and any(self._varies(part, work) for part in parts):
                continue
            if self._memory.aliasing.overlap(first, second):
                return True
        return False

    def _may_wait_in(self, header: Node) -> bool:
        """Whether later iterations of a loop may come after a wait that the first does not."""
        cfg = self._cfg
        latches = [one for one in header.predecessors if one.number >= header.number]
        last = max((one.number for one in latches), default=header.number)
        inside = (op for node in cfg.nodes[header.number : last + 1] for op in node.operations)
        waits = (self._pending.may_wait(op) for op in inside)
        return self._values.budget.any(waits) is not Answer.NO

    def _varies(self, term: object, work: Work) -> bool:
        """Whether it may have another value than when the work started, an iteration ago."""
        if not isinstance(term, Value | Merge):
            return True
        place = self._values.mem2reg.definition(term)
        return place is not None and self._cfg.in_one_cycle(place[0], self._node(work.op))

    def _always_follows(self, start: Operation, op: Operation, is_late: bool) -> bool:
        if self._cfg.precedes(start, op) and not (is_late and self._share_a_loop(start, op)):
            return True
        if not is_late:
            return self._values.conditions.implies(op, start) is Answer.YES
        inductions, nodes = self._values.inductions, (self._node(start), self._node(op))
        return any(
            all((trips := inductions.trips(one, node)) and (trips.known or 0) > 1 for node in nodes)
            for one in self._loops_over(start, op)
        )

    def _loops_over(self, start: Operation, op: Operation) -> list[Induction]:
        """The loops that start the work in every iteration, and run `op` in each or afterwards."""
        cfg, ops = self._cfg, (start, op) if self._share_a_loop(start, op) else (start,)
        return [
            loop
            for loop in self._values.inductions.around(self._node(start))
            if all(
                cfg.dominates(loop.header, node) and cfg.dominates(node, loop.latch)
                for node in map(self._node, ops)
            )
        ]

    def _share_a_loop(self, first: Operation, second: Operation) -> bool:
        return self._cfg.in_one_cycle(self._node(first), self._node(second))

    def _is_optional(self, work: Work, use: Access) -> bool:
        """Whether values from outside the work decide if it makes the access at all.

        A kernel's test of its thread's number holds for some thread.
        """
        conditions, definition = self._values.conditions, self._values.mem2reg.definition
        start, held = self._node(work.op), conditions.all_at(work.op) or set()

        def is_inside(term: object) -> bool:
            place = definition(term) if isinstance(term, Value | Merge) else None
            return place is not None and place[0].number > start.number

        decided = conditions.any_at(
            use.op, lambda holds: holds not in held and not any(map(is_inside, holds.unknowns))
        )
        return decided is not Answer.NO
