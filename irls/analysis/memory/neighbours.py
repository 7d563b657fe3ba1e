"""Indexes writes by their constant offsets, so that a read of one element of many meets few."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable

from irls.analysis.budget import FREE_STEPS
from irls.analysis.memory.accesses import Access
from irls.analysis.memory.aliasing import WRITES, Aliasing
from irls.analysis.scalar.mem2reg import Term
from irls.ir.graph import Operation

_CELL_BYTES = 16
_MOST_CELLS = 16


def cells_of(access: Access) -> range | None:
    """The runs of 16 bytes from its base that it touches, if they are known and few."""
    offset, bounds = access.address.offset.known, access.extent.bounds if access.extent else None
    if (
        offset is None
        or bounds is None
        or not 0 < bounds[1] - bounds[0] <= _CELL_BYTES * _MOST_CELLS
    ):
        return None
    return range((offset + bounds[0]) // _CELL_BYTES, (offset + bounds[1] - 1) // _CELL_BYTES + 1)


class Neighbours:
    """Of some operations that may write, those that do nothing but write a few known bytes."""

    def __init__(self, aliasing: Aliasing, writers: Iterable[Operation]) -> None:
        self._placed: dict[Term, dict[int, list[Operation]]] = defaultdict(dict)
        self._by_base: dict[Term | None, list[Operation]] = defaultdict(list)
        self._count = 0
        for op in writers:
            self._count += 1
            writes = [one for one in aliasing.by_op.get(op, ()) if one.kind in WRITES]
            if op in aliasing.accesses.writes_elsewhere or len(writes) > 1:
                self._by_base[None].append(op)
            elif not writes:
                self._count -= 1
            elif (cells := cells_of(writes[0])) is None:
                self._by_base[None].append(op)
            else:
                self._by_base[base := writes[0].address.base].append(op)
                for cell in cells:
                    self._placed[base].setdefault(cell, []).append(op)

    def near(self, base: Term, cells: range) -> set[Operation] | None:
        """All but those that write elsewhere behind the same base. None if too many are left."""
        if self._count - len(self._by_base.get(base, ())) > FREE_STEPS:
            return None
        found = {op for other, ops in self._by_base.items() if other is not base for op in ops}
        return found.union(*(self._placed[base].get(cell, ()) for cell in cells))
