"""Runs the arithmetic of a site for chosen iterations, given a value for each symbol."""

from __future__ import annotations

from collections.abc import Hashable
from functools import cached_property
from itertools import product
from typing import NamedTuple

from irls.analysis.budget import Budget
from irls.analysis.parallel.formulas import Formulas, NoValueError, Point
from irls.analysis.parallel.levels import Level
from irls.analysis.parallel.nests import Dimension
from irls.analysis.parallel.ordering import Ordering
from irls.analysis.parallel.sites import Site
from irls.analysis.scalar.extents import Extent, extent_of

Ordinals = tuple[int, ...]
"""The number of an iteration in each dimension. A negative one counts from the end."""

_STEPS_TO_PLACE = 30
_STEPS_OF_A_VALUE = 4
_SAMPLED_IF_LINEAR = 32
_SAMPLED = 200
_ITERATIONS_KEPT = 1 << 60


class Placed(NamedTuple):
    """A site in one iteration."""

    site: Site
    ordinals: Ordinals
    counts: tuple[int, ...]
    point: Point
    offset: int
    extent: Extent
    low: int
    high: int
    member: Ordinals
    """Those of the level."""
    moment: Hashable
    """Equal where neither a loop around the level nor a barrier keeps two accesses apart."""


class Box(NamedTuple):
    """Iterations in which the offset is taken to be linear."""

    ranges: list[range]
    offset: int
    """Where all ordinals are 0."""
    slopes: list[int]
    extent: Extent


class Setting(NamedTuple):
    formulas: Formulas
    level: Level
    ordering: Ordering
    budget: Budget


class Placing:
    def __init__(self, setting: Setting, site: Site, symbols: Point, bounded: bool = True) -> None:
        """Unless it is `bounded`, an access outside its buffer counts too."""
        self.site = site
        self._setting = setting
        self._symbols = symbols
        self._slack = site.footprint.slack if bounded else ()
        self.first = site.dimensions.index(setting.level.dimensions[0])
        self.last = self.first + len(setting.level.dimensions)
        self.barred = [
            place
            for place, one in enumerate(site.dimensions)
            if setting.ordering.has_barrier(one.op)
        ]

    def at(self, ordinals: Ordinals, guarded: bool = True) -> Placed | None:
        """None if it does not run then. Unless it is `guarded`, only the loops decide that."""
        budget, point = self._setting.budget, dict(self._symbols)
        if budget.ran_out:
            return None
        try:
            return self._place(ordinals, guarded, point)
        except NoValueError:
            return None
        finally:
            budget.spend(_STEPS_TO_PLACE + _STEPS_OF_A_VALUE * len(point))

    def by_member(self, placed: Placed, member: Ordinals) -> Placed | None:
        """The same access, as another member makes it."""
        return self.at((*placed.ordinals[: self.first], *member, *placed.ordinals[self.last :]))

    def _place(self, wanted: Ordinals, guarded: bool, point: Point) -> Placed | None:
        at, site = self._setting.formulas.at, self.site
        ordinals, counts = [], []
        for dimension, ordinal in zip(site.dimensions, wanted, strict=True):
            count = self._count(dimension, point)
            ordinal += count * (ordinal < 0)
            if not 0 <= ordinal < count:
                return None
            ordinals.append(ordinal)
            counts.append(count)
            for term, start, step in dimension.counters:
                point[term] = at(start, point) + ordinal * at(step, point)
        member, footprint = tuple(ordinals[self.first : self.last]), site.footprint
        if guarded and (
            (site.single is not None and any(member))
            or not all(at(one, point) for one in site.guards)
            or any(at(one, point) < 0 for one in self._slack)
        ):
            return None
        shape = zip(footprint.sizes, footprint.strides, strict=True)
        extent = extent_of(
            at(footprint.run, point), [(at(n, point), at(s, point)) for n, s in shape]
        )
        if extent.size.constant <= 0:
            return None
        offset, (low, high) = at(footprint.offset, point), extent.bounds or (0, 0)
        loops = ((site.dimensions[n].op, ordinals[n], counts[n]) for n in reversed(self.barred))
        epoch = self._setting.ordering.epoch(site.op, ((a, b, c) for a, b, c in loops if a))
        return Placed(
            site, tuple(ordinals), tuple(counts), point, offset, extent, offset + low,
            offset + high, member, (tuple(ordinals[: self.first]), epoch),
        )  # fmt: skip

    def _count(self, dimension: Dimension, point: Point) -> int:
        at, counter = self._setting.formulas.at, dimension.counters[0]
        step = at(counter.step, point)
        distance = at(dimension.end, point) - at(counter.start, point)
        return min(-(-distance // step), _ITERATIONS_KEPT) if step else 0

    @cached_property
    def _origin(self) -> Placed | None:
        return self.at((0,) * len(self.site.dimensions), guarded=False)

    @cached_property
    def box(self) -> Box | None:
        if (origin := self._origin) is None:
            return None
        slopes = []
        for place, count in enumerate(origin.counts):
            unit = tuple(int(one == place) for one in range(len(origin.counts)))
            moved = self.at(unit, guarded=False) if count > 1 else None
            slopes.append(moved.offset - origin.offset if moved else 0)
        return Box(list(map(range, origin.counts)), origin.offset, slopes, origin.extent)

    @cached_property
    def is_linear(self) -> bool:
        """Whether its box has just its iterations and their bytes, as far as probes can tell."""
        box, origin, site = self.box, self._origin, self.site
        leaves = self._setting.formulas.leaves
        if box is None or origin is None or site.single or leaves(site.guards) & site.counters:
            return False
        last = tuple(len(one) - 1 for one in box.ranges)
        for ordinals in (last, tuple(min(2, one) for one in last), tuple(one // 2 for one in last)):
            found = self.at(ordinals, guarded=False)
            if found is None or (found.counts, found.extent) != (origin.counts, origin.extent):
                return False
            if found.offset != box.offset + sum(map(int.__mul__, ordinals, box.slopes)):
                return False
        return True

    @cached_property
    def sample(self) -> list[Placed]:
        """All iterations if they are few. Else the first, the last, and those near a literal."""
        site, formulas = self.site, self._setting.formulas
        numbers = [*site.footprint.numbers, *site.deciding]
        used, literals = formulas.leaves(numbers), sorted(formulas.literals(numbers))
        counts = self._most()
        quotas, left = {}, float(_SAMPLED_IF_LINEAR if self.is_linear else _SAMPLED)
        for place, dimension in enumerate(site.dimensions):
            if place not in self.barred and used.isdisjoint(one.term for one in dimension.counters):
                quotas[place] = min(counts[place], 1 + (self.first <= place < self.last))
        others = sorted(set(range(len(counts))) - quotas.keys(), key=counts.__getitem__)
        for number, place in enumerate(others):
            quotas[place] = min(counts[place], max(2, round(left ** (1 / (len(others) - number)))))
            left /= max(1, quotas[place])
        picks = [
            _picks(count, quotas[place], literals, one.counters[0].step.known or 1)
            for place, (count, one) in enumerate(zip(counts, site.dimensions, strict=True))
        ]
        chosen = zip(range(4 * _SAMPLED), product(*picks), strict=False)
        return list(filter(None, (self.at(ordinals) for _, ordinals in chosen)))

    def _most(self) -> list[int]:
        """The larger of each dimension's counts in the first iteration and in the last."""
        at, most = self._setting.formulas.at, [1] * len(self.site.dimensions)
        for is_last in (False, True):
            point = dict(self._symbols)
            try:
                for place, dimension in enumerate(self.site.dimensions):
                    count = self._count(dimension, point)
                    most[place] = max(most[place], count)
                    for term, start, step in dimension.counters:
                        point[term] = at(start, point) + is_last * (count - 1) * at(step, point)
            except NoValueError:
                continue
        return most


def _picks(count: int, quota: int, literals: list[int], step: int) -> list[int]:
    if count <= quota or quota <= 2:
        return list(range(quota))
    near = (number // abs(step) + shift for shift in (0, -1, 1) for number in literals)
    wanted = [0, 1, -1, 2, *(one for one in near if 0 <= one < count - 1), *range(quota)]
    return sorted(list(dict.fromkeys(wanted))[:quota], key=lambda one: one % count)
