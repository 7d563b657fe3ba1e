"""Finds the writes that can reach a read, by walking back from it until they cover it."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from irls.analysis.budget import Answer
from irls.analysis.cfg.graph import Node
from irls.analysis.memory.accesses import Access
from irls.analysis.memory.aliasing import STEPS_TO_COMPARE, WRITES, Aliasing
from irls.analysis.memory.origins import Stored
from irls.analysis.scalar.mem2reg import Merge
from irls.analysis.walk import Stop, walk
from irls.dialects.callees import pick_one
from irls.dialects.promises import is_volatile
from irls.ir.graph import Operation, Value, in_text_order

_Writers = dict[Node, list[Operation]]
_Step = tuple[Node, bool, int]
"""A node, whether the address is still the same there, and the operation to go back from."""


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

    def writes(self, read: Access, pointer: bool = False) -> Reaching | None:
        """None if the budget ran out. For a `pointer`, an earlier load of it covers it too, and
        the search is given up at the first thing that leaves its value unknown.
        """
        aliasing, cfg, detours = self._aliasing, self._cfg, self._aliasing.values.detours
        start = cfg.node_of[read.op.index]
        assert start is not None
        objects = aliasing.objects(read)
        private = bool(objects) and all(map(aliasing.is_private, objects))
        only = objects[0] if len(objects) == 1 else None
        writers = self._writers_of(only) if only and private else self._writers
        origin = (
            only.op
            if only and private and aliasing.origins.root(read.address.base) is only
            else None
        )
        home = cfg.node_of[origin.index] if origin else None
        newest = self._newest_part(read)
        covering: dict[Access, None] = {}
        others: dict[Operation, None] = {}
        initial = False

        def visit(step: _Step) -> list[_Step] | Stop:
            nonlocal initial
            node, in_step, stop = step
            if node in detours.reentered and (node is not start or detours.is_resumed(read.op)):
                return Stop.INTERRUPT
            ops = writers.get(node, [])
            first = origin.index if origin and node is home and origin.index < stop else -1
            places = range(
                bisect_left(ops, stop, key=_index) - 1, bisect_left(ops, first, key=_index) - 1, -1
            )
            ended = self._budget.any(
                (ends_at(ops[place], in_step) for place in places), STEPS_TO_COMPARE
            )
            if ended is Answer.UNKNOWN or (pointer and others):
                return Stop.INTERRUPT
            if ended is Answer.YES:
                return []
            if first >= 0 or node.number == 0:
                initial = True
                return []
            return [
                (source, in_step and (source.number < node.number or newest < node.number), end)
                for source in node.predecessors
                if source.number >= 0
            ]

        def ends_at(op: Operation, in_step: bool) -> bool:
            covered = False
            for access in aliasing.by_op.get(op, ()):
                writes = access.kind in WRITES
                if (
                    in_step
                    and (writes or (pointer and loaded_pointer(access)))
                    and _covers(access, read)
                ):
                    covering[access], covered = None, True
                elif writes and aliasing.may_alias(read, access, in_step):
                    others[op] = None
            if not private and op in aliasing.accesses.writes_elsewhere:
                others[op] = None
            return covered or (pointer and bool(others))

        end = len(cfg.node_of)
        if walk([(start, True, read.op.index)], visit, self._budget) is not Answer.NO:
            return None
        return Reaching(list(covering), list(others), initial)

    def stored_pointers(self, known: dict[Value, Stored]) -> dict[Value, Stored]:
        """What the loads of pointers read, for those that are not `known` yet."""
        aliasing, found = self._aliasing, dict[Value, Stored]()
        places = set()
        for access in aliasing.accesses.all:
            if access.kind == "write":
                if stored_value(access) is not None:
                    places.add(access.address[:2])
            elif access.kind == "read" and (result := loaded_pointer(access)) is not None:
                if access.use.value in aliasing.values.mem2reg.promoted:
                    continue
                if result not in known:
                    stored = self.latest(access, result) if access.address[:2] in places else None
                    if stored := stored or self._any_stored(access, result):
                        found[result] = stored
                places.add(access.address[:2])
        return found

    def latest(self, read: Access, result: Value | None = None) -> Stored | None:
        """The pointers that were last put where `result` is read from, if all are known."""
        reaching = self.writes(read, pointer=True)
        if reaching is None or reaching.initial:
            return None
        values = [stored_value(one) or loaded_pointer(one) for one in reaching.covering]
        if any(one.extent != read.extent for one in reaching.covering):
            return None
        kept = [value for value in values if value is not None and not value.type.is_plain]
        if len(kept) < len(values):
            return None
        return Stored([value for value in dict.fromkeys(kept) if value is not result], True)

    def _any_stored(self, read: Access, result: Value) -> Stored | None:
        """Every pointer that is ever stored where a load reads, in memory that has not escaped."""
        aliasing, base = self._aliasing, read.address.base
        if isinstance(base, Merge) or not aliasing.allocations.starts_undefined(base):
            return None
        accesses = aliasing.by_object.get(base, [])
        if not aliasing.is_private(base) or not self._budget.affords(
            len(accesses), STEPS_TO_COMPARE
        ):
            return None
        values = []
        for access in accesses:
            if access.kind == "write" and aliasing.may_meet(read, access, base):
                value = stored_value(access)
                if value is None or value.type.is_plain:
                    return None
                is_late = aliasing.values.detours.may_overtake(access.op, read.op)
                if is_late or self._cfg.reaches(access.op, read.op) is not Answer.NO:
                    values.append(value)
        return Stored(list(dict.fromkeys(values)), False) if values else None

    def _newest_part(self, read: Access) -> int:
        """The number of the last node that defines a part of an address."""
        parts = [read.address.base, *(term for term, _ in read.address.offset.terms)]
        if not all(isinstance(part, Value | Merge) for part in parts):
            return len(self._cfg.nodes)
        places = map(self._aliasing.values.mem2reg.definition, parts)
        return max((place[0].number for place in places if place), default=-1)

    @cached_property
    def _writers(self) -> _Writers:
        accesses = self._aliasing.accesses
        return self._by_node(accesses.all, accesses.writes_elsewhere)

    def _writers_of(self, target: Value) -> _Writers:
        if target not in self._of_object:
            self._of_object[target] = self._by_node(self._aliasing.by_object[target], set())
        return self._of_object[target]

    def _by_node(self, accesses: Iterable[Access], more: set[Operation]) -> _Writers:
        ops = more.union(one.op for one in accesses if one.kind in WRITES or loaded_pointer(one))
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


def loaded_pointer(access: Access) -> Value | None:
    op = access.op
    details = op.model.memory
    if details is None or not details.loads or op.model.writes or not op.results:
        return None
    return None if op.results[0].type.is_plain or is_volatile(op) else op.results[0]


def _covers(write: Access, read: Access) -> bool:
    if not (write.exact and write.certain and write.extent and read.extent):
        return False
    if write.address.base is not read.address.base:
        return False
    if write.op.model.reads and write.op.model.memory and write.op.model.memory.stores:
        return False  # A compare-and-swap may leave it as it is.
    distance = read.address.offset.minus(write.address.offset).known
    if distance == 0 and write.extent == read.extent:
        return True
    inner, outer = read.extent.bounds, write.extent.size.known
    if distance is None or inner is None or outer is None or write.extent.repeats:
        return False
    return distance + inner[0] >= 0 and distance + inner[1] <= outer


def _index(op: Operation) -> int:
    return op.index
