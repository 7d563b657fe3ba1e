"""The bytes that an access covers from its address, and whether two such sets meet."""

from __future__ import annotations

from collections.abc import Iterable
from math import gcd
from typing import NamedTuple

from irls.analysis.budget import Answer, Budget
from irls.analysis.scalar.linear import Linear
from irls.analysis.scalar.offsets import UNBOUNDED, Offsets, exactly
from irls.analysis.walk import Stop, walk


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


def meet(first: Extent, second: Extent, distance: Offsets, budget: Budget) -> Answer:
    """Whether a byte can be in both, if `second` starts `distance` after `first`.

    A run of unknown size is taken to be endless.
    """
    sizes = [UNBOUNDED if one.size.terms else one.size.constant for one in (first, second)]
    if min(sizes) <= 0:
        return Answer.NO
    if not (distance.stride or first.repeats or second.repeats):
        return Answer.of(-sizes[1] < distance.low < sizes[0])
    if distance.members and distance.stride:
        answers = {meet(first, second, exactly(one), budget) for one in distance.members}
        return next(one for one in (Answer.YES, Answer.UNKNOWN, Answer.NO) if one in answers)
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
    found = as_sum(target, sorted(most.items()), budget)
    return found if isinstance(found, Answer) else Answer.YES


def as_sum(target: int, most: list[tuple[int, int]], budget: Budget) -> dict[int, int] | Answer:
    """How often to take each stride, at most so many times, to get `target`. Or NO, or UNKNOWN."""
    reach, divisor = [0], [0]
    for stride, times in most:
        reach.append(reach[-1] + stride * times)
        divisor.append(gcd(divisor[-1], stride if times else 0))

    def visit(state: tuple[int, int]) -> Iterable[tuple[int, int]] | Stop:
        level, rest = state
        if rest == 0:
            return Stop.INTERRUPT
        if not 0 < rest <= reach[level] or rest % divisor[level]:
            return ()
        stride, times = most[level - 1]
        fewest = max(0, -((reach[level - 1] - rest) // stride))
        counts = range(fewest, min(times, rest // stride) + 1)
        return ((level - 1, rest - count * stride) for count in counts)

    seen: dict[tuple[int, int], tuple[int, int] | None] = {}
    if (answer := walk([(len(most), target)], visit, budget, seen=seen)) is not Answer.YES:
        return answer
    taken, state = {}, next(reversed(seen))
    while (before := seen[state]) is not None:
        stride = most[state[0]][0]
        taken[stride], state = (before[1] - state[1]) // stride, before
    return taken
