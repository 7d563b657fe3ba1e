"""Which transfers a wait on a tag may be for. Sets of work are masks, as in `pending`."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable

from irls.analysis.asynchrony.transfers import tag_of
from irls.analysis.asynchrony.work import Work, bits, timeline_of
from irls.analysis.memory.aliasing import STEPS_TO_COMPARE, Aliasing
from irls.ir.graph import Operation


class Tags:
    def __init__(self, aliasing: Aliasing, works: list[Work]) -> None:
        self._aliasing = aliasing
        self._works = works
        self.all = 0
        self.shared = 0
        """Those whose tag other functions may know."""
        self._by_object: defaultdict[Hashable, int] = defaultdict(int)
        self._by_base: defaultdict[Hashable, int] = defaultdict(int)
        self._by_place: defaultdict[Hashable, int] = defaultdict(int)
        """These two hold the tags at constant offsets."""
        for number, work in enumerate(works):
            if work.tag is None:
                continue
            own = 1 << number | 1 << number + len(works)
            self.all |= own
            for one in aliasing.objects(work.tag):
                self._by_object[one] |= own
                if aliasing.allocations.storage(one) not in ("stack", "heap"):
                    self.shared |= own
            base, offset, _ = work.tag.address
            if work.tag.exact and not offset.terms:
                self._by_base[base] |= own
                self._by_place[base, offset] |= own

    def awaited_by(self, wait: Operation, pending: int) -> int:
        aliasing, count, works = self._aliasing, len(self._works), pending & self.all
        if (tag := tag_of(aliasing, wait, timeline_of(wait))) is None:
            return works
        base, offset, _ = tag.address
        if tag.exact and not offset.terms and base in aliasing.objects(tag):
            works &= ~self._by_base[base] | self._by_place[base, offset]
        if not aliasing.values.budget.affords(works.bit_count(), STEPS_TO_COMPARE):
            return works
        return sum(
            1 << bit
            for bit in bits(works)
            if (own := self._works[bit % count].tag)
            and aliasing.may_alias(own, tag, in_step=bit < count)
        )

    def given_to(self, op: Operation) -> int:
        """Code that is given a tag may wait on it."""
        found = 0
        for access in self._aliasing.by_op.get(op, ()) if self.all else ():
            for one in self._aliasing.objects(access) if access.kind != "free" else ():
                found |= self._by_object.get(one, 0)
        return found
