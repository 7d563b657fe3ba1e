"""The operations of one side that a matching leaves without a partner, by where they stand."""

from __future__ import annotations

from bisect import bisect_left, bisect_right

from irls.features.dumps.matching.nodes import Kind
from irls.features.dumps.matching.pairing import Side

NEIGHBOURS_SEARCHED = 200


class Leftovers:
    def __init__(self, side: Side) -> None:
        self._side = side
        self.all = [index for index in side.free() if side.nodes[index].kind is Kind.OPERATION]
        self._gaps = [side.gaps[index] for index in self.all]
        self._effects: dict[int, list[int]] = {}

    def facing(self, other: Side, index: int) -> list[int]:
        """Those that stand where a node of the other side does, with all that is inside it."""
        last = other.nodes[index].last
        first = bisect_left(self._gaps, other.gaps[index])
        stop = bisect_right(self._gaps, other.gaps[last] + (other.partners[last] >= 0))
        if stop - first > NEIGHBOURS_SEARCHED:
            # Where a pass rewrote a long stretch, the place is about as far along it.
            start = bisect_left(other.gaps, other.gaps[index])
            share = (index - start) / (bisect_right(other.gaps, other.gaps[last]) - start)
            first += int(share * (stop - first - NEIGHBOURS_SEARCHED))
            stop = first + NEIGHBOURS_SEARCHED
        return self.all[first:stop]

    def effects_in(self, gap: int) -> list[int]:
        """The outermost that are there for their effect: they have no result, and end no block."""
        if gap not in self._effects:
            nodes = self._side.nodes
            inside = self.all[bisect_left(self._gaps, gap) : bisect_right(self._gaps, gap)]
            self._effects[gap] = [
                index
                for index in inside
                if not (nodes[index].values or nodes[index].is_terminator)
                and self.outermost(index) == index
            ]
        return self._effects[gap]

    def outermost(self, index: int) -> int:
        """The outermost of those that directly enclose a node, or else the node."""
        nodes = self._side.nodes
        while (block := nodes[index].parent) >= 0:
            owner = block if nodes[index].kind is Kind.BLOCK else nodes[block].parent
            if owner < 0 or self._side.partners[owner] >= 0:
                break
            index = owner
        return index
