"""The bytes that an access covers from its address, and whether two such sets meet."""

from __future__ import annotations

from collections.abc import Iterable
from math import gcd
from typing import NamedTuple

from irls.analysis.scalar.linear import Linear
from irls.analysis.scalar.offsets import UNBOUNDED, Offsets

_SEARCH_STEPS = 2000


class Extent(NamedTuple):
    size: Linear
    """The bytes of one contiguous run."""
    repeats: tuple[tuple[int, int], ...] = ()
    """The count and the stride of each dimension in which the run repeats."""

    @property
    def bounds(self) -> tuple[int, int] | None:
        """Its first byte and the one after its last."""
        if self.size.terms:
            return None
        reaches = [(count - 1) * stride for count, stride in self.repeats]
        below = sum(reach for reach in reaches if reach < 0)
        return below, sum(reaches) - below + self.size.constant


def extent_of(size: int, dimensions: Iterable[tuple[int, int]]) -> Extent:
    """Dimensions that leave no gap become part of the run."""
    repeats = []
    for count, stride in sorted(dimensions, key=lambda dimension: abs(dimension[1])):
        if count <= 0:
            return Extent(Linear(0))
        if stride == size:
            size *= count
        elif count > 1 and stride:
            repeats.append((count, stride))
    return Extent(Linear(size), tuple(repeats))


def meet(first: Extent, second: Extent, distance: Offsets) -> bool | None:
    """Whether a byte can be in both, if `second` starts `distance` after `first`.

    A run of unknown size is taken to be endless. None if the search for such a byte is too long.
    """
    sizes = [UNBOUNDED if one.size.terms else one.size.constant for one in (first, second)]
    if min(sizes) <= 0:
        return False
    if not (distance.stride or first.repeats or second.repeats):
        return -sizes[1] < distance.low < sizes[0]
    if distance.members and distance.stride:
        answers = [meet(first, second, Offsets(one, one, 0, one)) for one in distance.members]
        return any(answers) or (None if None in answers else False)
    # The byte solves: a sum of steps through `first`, back through `second` and `distance`, is 0.
    step = distance.stride or 1
    target = distance.low + (distance.phase - distance.low) % step
    dimensions = [(sizes[0], 1), *first.repeats, (sizes[1], -1)]
    dimensions += [(count, -stride) for count, stride in second.repeats]
    dimensions.append(((distance.high - target) // step + 1, -step))
    most: dict[int, int] = {}
    for count, stride in dimensions:
        if stride < 0:
            target -= (count - 1) * stride
        most[abs(stride)] = most.get(abs(stride), 0) + count - 1
    return _is_sum(target, sorted(most.items()))


def _is_sum(target: int, most: list[tuple[int, int]]) -> bool | None:
    """Whether `target` is a sum of the strides, each taken at most so many times."""
    reach, divisor = [0], [0]
    for stride, times in most:
        reach.append(reach[-1] + stride * times)
        divisor.append(gcd(divisor[-1], stride if times else 0))
    pending, cut_short = [(len(most), target)], False
    for _ in range(_SEARCH_STEPS):
        if not pending:
            return None if cut_short else False
        level, rest = pending.pop()
        if rest == 0:
            return True
        if 0 < rest <= reach[level] and rest % divisor[level] == 0:
            stride, times = most[level - 1]
            fewest = max(0, -((reach[level - 1] - rest) // stride))
            utmost = min(times, rest // stride)
            cut_short |= utmost - fewest > 64
            counts = range(fewest, min(utmost, fewest + 64) + 1)
            pending += [(level - 1, rest - count * stride) for count in counts]
    return None
