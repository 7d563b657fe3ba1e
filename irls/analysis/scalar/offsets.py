"""Sets of byte offsets, which widen from a few known ones to a strided range, then to any."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from math import gcd
from typing import NamedTuple

UNBOUNDED = 1 << 80
_MEMBERS_KEPT = 16


class Offsets(NamedTuple):
    """The numbers from `low` to `high` that are `phase` modulo `stride`; one if `stride` is 0."""

    low: int
    high: int
    stride: int
    phase: int
    members: tuple[int, ...] | None = None
    """All of them in order, if they are few and known."""

    @property
    def single(self) -> int | None:
        return None if self.stride else self.low

    def plus(self, other: Offsets) -> Offsets:
        if other is START:
            return self
        if self is START:
            return other
        if self.members and other.members:
            return offsets_of(a + b for a in self.members for b in other.members)
        low = -UNBOUNDED if -UNBOUNDED in (self.low, other.low) else self.low + other.low
        high = UNBOUNDED if UNBOUNDED in (self.high, other.high) else self.high + other.high
        return strided(low, high, gcd(self.stride, other.stride), self.phase + other.phase)

    def times(self, factor: int) -> Offsets:
        if self.members:
            return offsets_of(member * factor for member in self.members)
        low, high = sorted((self.low * factor, self.high * factor))
        return strided(low, high, self.stride * abs(factor), self.phase * factor)

    def joined(self, other: Offsets) -> Offsets:
        if self == other:
            return self
        if self.members and other.members:
            return offsets_of(self.members + other.members)
        stride = gcd(self.stride, other.stride, self.phase - other.phase)
        return strided(min(self.low, other.low), max(self.high, other.high), stride, self.phase)

    def widened(self, grown: Offsets) -> Offsets:
        """Drops each bound that has moved, so that a loop settles."""
        low = grown.low if grown.low == self.low else -UNBOUNDED
        high = grown.high if grown.high == self.high else UNBOUNDED
        return strided(low, high, grown.stride, grown.phase)


def exactly(offset: int) -> Offsets:
    return Offsets(offset, offset, 0, offset, (offset,)) if offset else START


def offsets_of(numbers: Iterable[int]) -> Offsets:
    members = tuple(sorted(set(numbers)))
    low = members[0]
    if len(members) == 1:
        return exactly(low)
    hull = strided(low, members[-1], gcd(*(member - low for member in members)), low)
    return hull._replace(members=members) if len(members) <= _MEMBERS_KEPT else hull


def strided(low: int, high: int, stride: int, phase: int) -> Offsets:
    if not stride:
        return exactly(phase)
    return Offsets(max(low, -UNBOUNDED), min(high, UNBOUNDED), stride, phase % stride)


START = Offsets(0, 0, 0, 0, (0,))
ANY = strided(-UNBOUNDED, UNBOUNDED, 1, 0)


class Spread(NamedTuple):
    """An unknown that stands for the variable part of an offset in a callee."""

    offsets: Offsets
    identity: Hashable
    """Equal for accesses that move in step, as `a[i]` and `b[i]` do."""
