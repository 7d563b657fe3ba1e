"""Searches for iterations in which two sites share a byte. Each one found has been computed."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from irls.analysis.budget import Answer, Budget
from irls.analysis.parallel.placing import Box, Ordinals, Placed, Placing
from irls.analysis.scalar.extents import Extent, as_sum, meet
from irls.analysis.scalar.offsets import exactly

_STEPS_TO_SOLVE = 400
_STEPS_TO_STATE = 40
_STEPS_TO_MEET = 20
_ANCHORS = 2

Collision = tuple[Placed, Placed]


class _Unknown(NamedTuple):
    choices: range
    factor: int


def collisions(first: Placing, second: Placing, budget: Budget) -> Iterator[Collision]:
    """Early iterations come first."""
    guesses = list(_solved(first, second, first.box, second.box, budget))
    if not guesses and first.is_linear and second.is_linear:
        return
    yield from _sampled(first, second, budget)
    if not first.is_linear:
        for anchor in first.sample[:_ANCHORS]:
            guesses += _solved(first, second, _alone(anchor), second.box, budget)
    if not second.is_linear:
        for anchor in second.sample[:_ANCHORS]:
            guesses += _solved(first, second, first.box, _alone(anchor), budget)
    for ours, theirs in dict.fromkeys(guesses):
        one = first.at(ours)
        other = one and second.at(theirs)
        if one and other and collide(one, other, budget):
            yield one, other


def collide(one: Placed, other: Placed, budget: Budget) -> bool:
    if one.member == other.member or one.moment != other.moment:
        return False
    if one.low >= other.high or other.low >= one.high or not budget.spend(_STEPS_TO_MEET):
        return False
    return meet(one.extent, other.extent, exactly(other.offset - one.offset), budget) is Answer.YES


def _sampled(first: Placing, second: Placing, budget: Budget) -> Iterator[Collision]:
    by_moment: dict[Hashable, list[Placed]] = {}
    for placed in sorted(second.sample, key=lambda one: one.low):
        by_moment.setdefault(placed.moment, []).append(placed)
    longest = max((one.high - one.low for one in second.sample), default=0)
    for one in first.sample:
        others = by_moment.get(one.moment, [])
        start, end = (
            bisect_left(others, bound, key=lambda other: other.low)
            for bound in (one.low - longest + 1, one.high)
        )
        if not budget.spend(2 + end - start):
            return
        found = (other for other in others[start:end] if collide(one, other, budget))
        # One partner for each way in which two members can differ.
        kinds = set()
        for other in found:
            if (kind := tuple(map(int.__eq__, one.member, other.member))) not in kinds:
                kinds.add(kind)
                yield one, other
            if len(kinds) == 2 ** len(kind) - 1:
                break


def _alone(anchor: Placed) -> Box:
    ranges = [range(one, one + 1) for one in anchor.ordinals]
    return Box(ranges, anchor.offset, [0] * len(ranges), anchor.extent)


def _solved(
    first: Placing, second: Placing, ours: Box | None, theirs: Box | None, budget: Budget
) -> Iterator[tuple[Ordinals, Ordinals]]:
    """Guesses that are right if both offsets are linear, with each dimension of the level in turn
    as the one in which the members differ.
    """
    if ours is None or theirs is None:
        return
    for place in range(first.first, first.last):
        mine, yours = ours.ranges[place], theirs.ranges[place]
        if mine == yours and ours.slopes[place] == theirs.slopes[place]:
            distances = [range(1, len(mine)), range(1 - len(mine), 0)]
            for distance in filter(None, distances[: 1 + (ours is not theirs)]):
                yield from _Equation(first, second, ours, theirs).solve(budget, place, distance)
            continue
        end = max(mine.stop, yours.stop)
        pivots = {mine.start, yours.start, mine.start + 1, yours.start + 1, end // 2, end - 1}
        for pivot in sorted(pivots):
            below, above = range(pivot), range(pivot, end)
            for one, other in ((below, above), (above, below)):
                boxes = _narrowed(ours, place, one), _narrowed(theirs, place, other)
                if all(box.ranges[place] for box in boxes):
                    yield from _Equation(first, second, *boxes).solve(budget)


def _narrowed(box: Box, place: int, allowed: range) -> Box:
    ranges = list(box.ranges)
    ranges[place] = _common(ranges[place], allowed)
    return box._replace(ranges=ranges)


def _common(first: range, second: range) -> range:
    return range(max(first.start, second.start), min(first.stop, second.stop))


class _Equation:
    """A byte of one box is a byte of the other."""

    def __init__(self, first: Placing, second: Placing, ours: Box, theirs: Box) -> None:
        self._boxes = ours, theirs
        pairs = zip(first.site.dimensions, second.site.dimensions, strict=False)
        shared = [place for place, (one, other) in enumerate(pairs) if one is other]
        self._tied = {place for place in shared if place < first.first or place in first.barred}
        self._shifted = {
            place
            for place in shared
            if place not in self._tied
            and ours.ranges[place] == theirs.ranges[place]
            and ours.slopes[place] == theirs.slopes[place]
        }
        """The dimensions in which only the distance between the two iterations matters."""

    def solve(
        self, budget: Budget, forced: int = -1, distance: range = range(0)
    ) -> Iterator[tuple[Ordinals, Ordinals]]:
        ours, theirs = self._boxes
        unknowns: dict[Hashable, _Unknown] = {}
        for place, (choices, slope) in enumerate(zip(ours.ranges, ours.slopes, strict=True)):
            if place in self._tied:
                both = _common(choices, theirs.ranges[place])
                unknowns[0, place] = _Unknown(both, slope - theirs.slopes[place])
            elif place in self._shifted:
                every = range(1 - len(choices), len(choices))
                unknowns[0, place] = _Unknown(distance if place == forced else every, -slope)
            else:
                unknowns[0, place] = _Unknown(choices, slope)
        for place, (choices, slope) in enumerate(zip(theirs.ranges, theirs.slopes, strict=True)):
            if place not in self._tied and place not in self._shifted:
                unknowns[1, place] = _Unknown(choices, -slope)
        within = [*_bytes(ours.extent, 1), *_bytes(theirs.extent, -1)]
        if not budget.spend(_STEPS_TO_STATE):
            return
        found = _solution([*unknowns.values(), *within], theirs.offset - ours.offset)
        if found is not None:
            numbers = dict(zip(unknowns, found, strict=False))
            for slide in (0, 1, None):
                yield self._iterations(numbers, slide)

    def _iterations(
        self, numbers: dict[Hashable, int], slide: int | None
    ) -> tuple[Ordinals, Ordinals]:
        """Both may slide along together, so far or to the end, which may get them past a guard."""
        ours, theirs = self._boxes
        mine = [numbers[0, place] for place in range(len(ours.ranges))]
        yours = [numbers.get((1, place), 0) for place in range(len(theirs.ranges))]
        for place in self._tied:
            yours[place] = mine[place]
        for place in self._shifted:
            distance, choices = mine[place], ours.ranges[place]
            room = len(choices) - 1 - abs(distance)
            moved = room if slide is None else min(slide, room)
            mine[place] = choices.start + max(0, -distance) + moved
            yours[place] = mine[place] + distance
        return tuple(mine), tuple(yours)


def _bytes(extent: Extent, sign: int) -> list[_Unknown]:
    dimensions = [(extent.size.constant, 1), *extent.repeats]
    return [_Unknown(range(count), sign * stride) for count, stride in dimensions]


def _solution(unknowns: list[_Unknown], total: int) -> list[int] | None:
    """A choice for each, such that the products add up. Those that are free stay near zero."""
    if not all(choices for choices, _ in unknowns):
        return None
    most: dict[int, int] = {}
    found = [min(max(0, choices[0]), choices[-1]) for choices, _ in unknowns]
    spare: dict[int, int] = {}
    for number, (choices, factor) in zip(found, unknowns, strict=True):
        if factor:
            least = choices[0] if factor > 0 else choices[-1]
            total -= least * factor
            most[abs(factor)] = most.get(abs(factor), 0) + choices[-1] - choices[0]
            spare[abs(factor)] = spare.get(abs(factor), 0) - abs(number - least)
    counts = as_sum(total, sorted(most.items()), Budget(_STEPS_TO_SOLVE))
    if isinstance(counts, Answer):
        return None
    for stride, count in counts.items():
        spare[stride] += count
    for place, (choices, factor) in reversed(list(enumerate(unknowns))):
        if factor:
            sign, before = (1 if factor > 0 else -1), found[place]
            found[place] = min(max(before + sign * spare[abs(factor)], choices[0]), choices[-1])
            spare[abs(factor)] -= sign * (found[place] - before)
    return found
