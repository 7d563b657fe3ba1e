"""Finds the accesses whose values a read may see, inside calls too."""

from __future__ import annotations

from typing import NamedTuple

from irls.analysis.budget import Answer
from irls.analysis.memory.access import Access, Part
from irls.analysis.memory.aliasing import WRITES, Aliasing
from irls.analysis.memory.effects import AFTER, AMID, BEFORE
from irls.analysis.memory.reaching import Reach, distance_within
from irls.analysis.pointers.inner import Inner
from irls.dialects.promises import orderings
from irls.ir.graph import Operation, Value

_SOURCES_KEPT = 16


class Latest(NamedTuple):
    sources: dict[Access, int]
    """Each with the bytes from its start to the read's. All have a value."""
    initial: bool
    """On some path there is none since the allocation, or since the unit's start."""
    vague: bool
    """Some of them only may have written there."""
    looped: bool
    """Some of them ran in an earlier iteration."""


def latest(aliasing: Aliasing, reach: Reach, read: Access, loads: bool = True) -> Latest | None:
    """None if something else may have written there. With `loads`, an earlier read will do."""
    if orderings(read.op) and not reach.is_private(read):
        return None
    search = _Search(aliasing, reach, read, loads)
    whole = read.whole if isinstance(read, Part) else read
    own = aliasing.by_op[read.op]
    ended = Answer.NO
    if own[0] is not whole or read.op.model.calls:
        ended = search.scan(read.op, own[: own.index(whole)], read.phase, True, True)
    if ended is Answer.UNKNOWN:
        return None
    initial = Answer.NO if ended is Answer.YES else reach.back_from(read, search.ends_at)
    if initial is Answer.UNKNOWN:
        return None
    return Latest(search.sources, initial is Answer.YES, search.vague, search.looped)


class _Search:
    def __init__(self, aliasing: Aliasing, reach: Reach, read: Access, loads: bool) -> None:
        self._aliasing = aliasing
        self._reach = reach
        self._read = read
        self._loads = loads
        self._place = self._place_of(read.op)
        self._is_later = False
        self.sources: dict[Access, int] = {}
        self.vague = self.looped = False

    def _place_of(self, op: Operation) -> tuple[int, int]:
        node = self._aliasing.values.cfg.node_of[op.index]
        return node.number if node else -1, op.index

    def ends_at(self, op: Operation, in_step: bool, returned: bool) -> Answer:
        self._is_later = self._place_of(op) >= self._place
        return self.scan(op, self._aliasing.by_op.get(op, []), AFTER, in_step, returned)

    def scan(
        self, op: Operation, accesses: list[Access], phase: int, in_step: bool, returned: bool
    ) -> Answer:
        """Backwards from a `phase` of an operation. YES if one of them covers the read."""
        aliasing, read = self._aliasing, self._read
        clobbers = op in aliasing.accesses.writes_elsewhere or op in aliasing.accesses.acquires
        clobbers = clobbers and not self._reach.is_private(read)
        clobbers = clobbers and (not returned or aliasing.accesses.clobbers(op))
        if clobbers and phase == AMID:
            return Answer.UNKNOWN
        for access in reversed(accesses):
            writes = access.kind in WRITES
            if not (writes or (access.value and self._may_stand_in(access.value))):
                continue
            aliasing.update(access)
            distance = distance_within(access, read) if in_step else None
            if distance is not None and access.certain and returned:
                if access.value and not (clobbers and phase != access.phase):
                    self._note(access, distance)
                    return Answer.YES
                if writes:
                    return Answer.UNKNOWN
            elif writes and aliasing.may_alias(read, access, in_step):
                if access.value is None or len(self.sources) >= _SOURCES_KEPT:
                    return Answer.UNKNOWN
                if distance is None and not self._is_aligned(access):
                    return Answer.UNKNOWN
                self._note(access, distance or 0)
                self.vague = True
        return Answer.UNKNOWN if clobbers and phase != BEFORE else Answer.NO

    def _note(self, access: Access, distance: int) -> None:
        self.sources[access] = distance
        self.looped |= self._is_later

    def _may_stand_in(self, value: Value) -> bool:
        is_pointer = not value.type.is_plain or isinstance(value, Inner)
        return is_pointer and self._loads and not self._is_later

    def _is_aligned(self, write: Access) -> bool:
        """Whether it writes just what is read, or else none of it."""
        aliasing, read = self._aliasing, self._read
        size = read.extent.size.known if read.extent else None
        if not size or write.extent != read.extent or not (write.exact and read.exact):
            return False
        ours, theirs = aliasing.objects(read), aliasing.objects(write)
        if len(ours) + len(theirs) > _SOURCES_KEPT or aliasing.origins.exhausted:
            return False
        storage = aliasing.allocations.storage
        if any(storage(one) in ("unknown", "argument") for one in (*ours, *theirs)):
            return False
        for target in (one for one in ours if one in theirs):
            apart = aliasing.offsets(write, target).plus(aliasing.offsets(read, target).times(-1))
            if apart.stride % size or apart.phase % size:
                return False
        return True
