"""The values that share a buffer, with their reads and writes indexed by place in the text."""

from __future__ import annotations

from bisect import bisect_left, bisect_right, insort
from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

from irls.analysis.bufferization.obstacles import Race
from irls.ir.graph import Use, Value


class Read(NamedTuple):
    """A read, and one stretch of operations in which a write might conflict with it."""

    use: Use
    definitions: Sequence[Value]
    first: int
    last: int


_end = attrgetter("last")


def _backwards(write: Use) -> int:
    # Writes arrive from the bottom up, so in this order they are appended.
    return -write.op.index


class AliasSet:
    """Upstream tests every read against every write; the index leaves only those that are near."""

    __slots__ = ("_grids", "is_read", "race", "read_only", "reads", "values", "writes")

    def __init__(self, value: Value, writable: bool) -> None:
        self.values = [value]
        self.read_only = None if writable else value
        self.is_read = False
        self.race: Race | None = None
        self.reads: list[Read] = []
        self.writes: list[Use] = []
        """Those that are in place."""
        self._grids: dict[int, dict[int, list[Read]]] = {}
        """A read whose stretch is shorter than 2**N is in grid N, in the cell where it starts."""

    @property
    def size(self) -> int:
        return len(self.values) + len(self.reads) + len(self.writes)

    def add_read(self, read: Read) -> None:
        self.reads.append(read)
        scale = (read.last - read.first).bit_length()
        cell = self._grids.setdefault(scale, {}).setdefault(read.first >> scale, [])
        insort(cell, read, key=_end)

    def add_write(self, write: Use) -> None:
        insort(self.writes, write, key=_backwards)

    def absorb(self, other: AliasSet) -> None:
        self.values += other.values
        self.read_only = self.read_only or other.read_only
        self.is_read = self.is_read or other.is_read
        self.race = self.race or other.race
        for read in other.reads:
            self.add_read(read)
        for write in other.writes:
            self.add_write(write)

    def reads_near(self, write: Use) -> Iterator[Read]:
        """Includes all whose stretch holds the write."""
        place = write.op.index
        for scale, grid in self._grids.items():
            for number in (place >> scale, (place >> scale) - 1):
                if cell := grid.get(number):
                    start = bisect_left(cell, place, key=_end)
                    yield from map(cell.__getitem__, range(start, len(cell)))

    def writes_near(self, read: Read) -> Iterator[Use]:
        start = bisect_left(self.writes, -read.last, key=_backwards)
        stop = bisect_right(self.writes, -read.first, key=_backwards)
        return map(self.writes.__getitem__, range(start, stop))
