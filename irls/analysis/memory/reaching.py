"""Finds the writes that can reach a read, by walking back from it until they cover it."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from irls.analysis.budget import FREE_STEPS, Answer
from irls.analysis.cfg.graph import Node
from irls.analysis.memory.accesses import Access
from irls.analysis.memory.aliasing import STEPS_TO_COMPARE, WRITES, Aliasing
from irls.analysis.memory.neighbours import Neighbours, cells_of
from irls.analysis.pointers.inner import Inner
from irls.analysis.scalar.mem2reg import Merge, Term
from irls.analysis.walk import Stop, walk
from irls.dialects.callees import pick_one
from irls.ir.graph import Operation, Value, in_text_order

_Writers = dict[Node, list[Operation]]
_Step = tuple[Node, bool, int]
"""A node, whether the address is still the same there, and the operation to go back from.
One more than the count of operations stands for the end of a node whose call has unwound."""


@dataclass
class Trail:
    """Where the walks from the reads of one address have been."""

    steps: dict[_Step, _Step | None] = field(default_factory=dict)
    writers: set[tuple[Operation, bool, bool]] = field(default_factory=set)


Passed = dict[object, Trail]


class Reaching(NamedTuple):
    covering: list[Access]
    """Accesses that leave nothing of what was there before."""
    others: list[Operation]
    """Operations that may write some of it."""
    initial: bool
    """On some path nothing covers it since the allocation, or since the unit's start."""


class Reach:
    def __init__(self, aliasing: Aliasing) -> None:
        self._aliasing = aliasing
        self._cfg = aliasing.values.cfg
        self._budget = aliasing.values.budget
        self._of_object: dict[Value, _Writers] = {}
        self._neighbours: dict[Value | None, Neighbours] = {}
        self._near: dict[tuple[Value | None, Term, range], _Writers | None] = {}

    def forget(self) -> None:
        """After `Aliasing.refresh`."""
        self._of_object.clear()
        self._neighbours.clear()
        self._near.clear()

    def is_private(self, read: Access) -> bool:
        objects = self._aliasing.objects(read)
        return bool(objects) and all(map(self._aliasing.is_private, objects))

    def writes(self, read: Access, passed: Passed | None = None) -> Reaching | None:
        """None if the budget ran out.

        With `passed`, it stops where an earlier walk from the same address has been. So it leaves
        out what that one found, and says nothing true of `initial`.
        """
        aliasing, private = self._aliasing, self.is_private(read)
        covering: dict[Access, None] = {}
        others: dict[Operation, None] = {}
        # What a counter in an address may be depends on where it is read.
        node = self._cfg.node_of[read.op.index] if read.address.offset.terms else None
        key = read.address, read.extent, node
        trail = None if passed is None else passed.setdefault(key, Trail())

        def ends_at(op: Operation, in_step: bool, returned: bool) -> Answer:
            if trail is not None:
                if (op, in_step, returned) in trail.writers:
                    return Answer.YES
                trail.writers.add((op, in_step, returned))
            covered = False
            for access in aliasing.by_op.get(op, ()):
                if access.kind not in WRITES:
                    continue
                is_sure = in_step and returned and access.certain
                if is_sure and distance_within(access, read) is not None:
                    covering[access], covered = None, True
                elif aliasing.may_alias(read, access, in_step):
                    others[op] = None
            if not private and op in aliasing.accesses.writes_elsewhere:
                others[op] = None
            return Answer.of(covered)

        resumed: list[Node] = []
        reentered = resumed if self._cfg.pruning.resumed else None
        initial = self.back_from(read, ends_at, reentered, self._writers_near(read), trail)
        if resumed:
            is_resumed = aliasing.values.detours.is_resumed
            late = [op for ops in self._writers.values() for op in ops if is_resumed(op)]
            if not self._budget.affords(len(late), STEPS_TO_COMPARE):
                return None
            for op in late:
                ends_at(op, False, False)
        if initial is Answer.UNKNOWN:
            return None
        return Reaching(list(covering), list(others), initial is Answer.YES)

    def back_from(
        self,
        read: Access,
        ends_at: Callable[[Operation, bool, bool], Answer],
        reentered: list[Node] | None = None,
        among: _Writers | None = None,
        trail: Trail | None = None,
    ) -> Answer:
        """Whether a path gets back to the allocation or the unit's start, past what may write.

        `ends_at` is told whether the address is still the same there, and whether the operation
        returned rather than unwound. UNKNOWN gives the search up. So does a node that control may
        enter by a detour, unless there is a list of those to add it to.
        """
        aliasing, cfg, detours = self._aliasing, self._cfg, self._aliasing.values.detours
        start = cfg.node_of[read.op.index]
        assert start is not None
        objects = aliasing.objects(read)
        only = objects[0] if len(objects) == 1 else None
        writers = self._writers_of(self._private_object(read)) if among is None else among
        is_own = only and aliasing.allocations.storage(only) in ("stack", "heap")
        origin = (
            only.op
            if only and is_own and aliasing.origins.root(read.address.base) is only
            else None
        )
        home = cfg.node_of[origin.index] if origin else None
        newest, end = self._newest_part(read), len(cfg.node_of)
        initial = False

        def visit(step: _Step) -> list[_Step] | Stop:
            nonlocal initial
            node, in_step, stop = step
            if node in detours.reentered and (node is not start or detours.is_resumed(read.op)):
                if reentered is None:
                    return Stop.INTERRUPT
                reentered.append(node)
            ops = writers.get(node, [])
            first = origin.index if origin and node is home and origin.index < stop else -1
            last = bisect_left(ops, stop, key=_index) - 1
            for place in range(last, bisect_left(ops, first, key=_index) - 1, -1):
                if last - place > FREE_STEPS and not self._budget.spend(STEPS_TO_COMPARE):
                    return Stop.INTERRUPT
                ended = ends_at(ops[place], in_step, stop <= end or not ops[place].successors)
                if ended is not Answer.NO:
                    return [] if ended is Answer.YES else Stop.INTERRUPT
            if first >= 0 or node.number == 0:
                initial = True
                return []
            return [
                (
                    source,
                    in_step and (source.number < node.number or newest < node.number),
                    end + source.unwinds_to(node),
                )
                for source in node.predecessors
                if source.number >= 0
            ]

        seen = trail.steps if trail else None
        if walk([(start, True, read.op.index)], visit, self._budget, seen=seen) is not Answer.NO:
            return Answer.UNKNOWN
        return Answer.of(initial)

    def _newest_part(self, read: Access) -> int:
        """The number of the last node that defines a part of an address."""
        parts = [read.address.base, *(term for term, _ in read.address.offset.terms)]
        if not all(isinstance(part, Value | Merge) for part in parts):
            return len(self._cfg.nodes)
        places = map(self._aliasing.values.mem2reg.definition, parts)
        return max((place[0].number for place in places if place), default=-1)

    @cached_property
    def _writers(self) -> _Writers:
        aliasing = self._aliasing
        accesses = aliasing.accesses
        return self._by_node(
            accesses.all, accesses.changing_elsewhere() | accesses.transfers.keys()
        )

    def _private_object(self, read: Access) -> Value | None:
        objects = self._aliasing.objects(read)
        return objects[0] if len(objects) == 1 and self._aliasing.is_private(objects[0]) else None

    def _writers_near(self, read: Access) -> _Writers | None:
        """Without the writes of other elements, where there may be too many to pass one by one."""
        base, cfg = read.address.base, self._cfg
        if len(self._aliasing.accesses.all) <= FREE_STEPS or (cells := cells_of(read)) is None:
            return None
        target = self._private_object(read)
        if (key := (target, base, cells)) not in self._near:
            home = self._aliasing.values.mem2reg.definition(base)
            if home is not None and (home[0].within or cfg.in_one_cycle(home[0], home[0])):
                return None
            if target not in self._neighbours:
                ops = (op for ops in self._writers_of(target).values() for op in ops)
                self._neighbours[target] = Neighbours(self._aliasing, ops)
            near = self._neighbours[target].near(base, cells)
            self._near[key] = None if near is None else self._by_node((), near)
        return self._near[key]

    def _writers_of(self, target: Value | None) -> _Writers:
        if target is None:
            return self._writers
        if target not in self._of_object:
            self._of_object[target] = self._by_node(self._aliasing.by_object[target], set())
        return self._of_object[target]

    def _by_node(self, accesses: Iterable[Access], more: set[Operation]) -> _Writers:
        ops = more.union(one.op for one in accesses if one.kind in WRITES or _holds_pointer(one))
        found: _Writers = {}
        for op in in_text_order(ops):
            if (node := self._cfg.node_of[op.index]) is not None:
                found.setdefault(node, []).append(op)
        return found


def stored_value(access: Access) -> Value | None:
    """What a plain store writes."""
    model = access.op.model
    if access.kind != "write" or model.memory is None or model.reads:
        return None
    use = pick_one(access.op, model.memory.stores)
    return use.value if use else None


def _holds_pointer(access: Access) -> bool:
    value = access.value
    return value is not None and (not value.type.is_plain or isinstance(value, Inner))


def distance_within(outer: Access, read: Access) -> int | None:
    """From the start of an access to that of a read, if it takes in all of the read."""
    if outer.address.base is not read.address.base:
        return None
    if not (outer.exact and outer.extent and read.extent):
        return None
    if outer.op.model.reads and outer.op.model.memory and outer.op.model.memory.stores:
        return None  # A compare-and-swap may leave it as it is.
    distance = read.address.offset.minus(outer.address.offset).known
    if distance == 0 and outer.extent == read.extent:
        return 0
    inner, size = read.extent.bounds, outer.extent.size.known
    if distance is None or inner is None or size is None or outer.extent.repeats:
        return None
    return distance if distance + inner[0] >= 0 and distance + inner[1] <= size else None


def _index(op: Operation) -> int:
    return op.index
