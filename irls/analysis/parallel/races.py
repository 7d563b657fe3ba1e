"""The gravest race on each buffer, in each level of a body."""

from __future__ import annotations

from collections.abc import Iterator
from enum import IntEnum
from itertools import islice
from typing import NamedTuple

from irls.analysis.budget import Budget
from irls.analysis.memory.memory import Memory
from irls.analysis.parallel.collisions import Collision, collide, collisions
from irls.analysis.parallel.footprints import Footprints
from irls.analysis.parallel.formulas import Formulas, Point
from irls.analysis.parallel.grids import role_of
from irls.analysis.parallel.levels import Level, is_mapped, levels_of
from irls.analysis.parallel.nests import Nests
from irls.analysis.parallel.ordering import Ordering
from irls.analysis.parallel.placing import Placed, Placing, Setting
from irls.analysis.parallel.sameness import Sameness
from irls.analysis.parallel.sites import Site, Sites
from irls.analysis.parallel.symbols import SYMBOLS_KEPT, Symbols

_COLLISIONS_JUDGED = 64
_LEVELS_KEPT = 8
"""One in another."""
_STEPS_OF_A_BUFFER = 150_000
_STEPS_OF_A_SITE = 2_000


class Doubt(IntEnum):
    NONE = 0
    LONG_LOOP = 1
    """It takes more iterations than a loop of unknown length must be meant to have."""
    DATA = 2
    SAME_VALUE = 3


class Race(NamedTuple):
    level: Level
    write: Placed
    other: Placed
    doubt: Doubt
    symbols: Point
    """The values that were chosen for what decides the two iterations."""


def races(memory: Memory) -> Iterator[Race]:
    values = memory.values
    formulas, nests, footprints = Formulas(values), Nests(values), Footprints(memory)
    around: list[Level] = []
    for op in values.graph.operations:
        if not op.regions or values.cfg.node_of[op.index] is None:
            continue
        for level in levels_of(op, nests):
            around = [*(one for one in around if one.op.contains(op)), level][: _LEVELS_KEPT + 1]
            if len(around) > _LEVELS_KEPT or not level.dimensions:
                continue
            inside = values.graph.operations[op.index + 1 : op.last + 1]
            if role_of(op) == "grid" and any(map(is_mapped, inside)):
                continue  # Its threads have not yet been dealt their work.
            ordering = Ordering(memory, level)
            if not ordering.is_known:
                continue
            sites = Sites(memory, formulas, nests, footprints, level)
            sameness = Sameness(memory, formulas, footprints, level, sites)
            for group in sites.by_base():
                # The search is not complete in any case, so its end is not the body's concern.
                budget = Budget(_STEPS_OF_A_BUFFER + _STEPS_OF_A_SITE * len(group))
                setting = Setting(formulas, level, ordering, budget)
                if (race := _Judging(memory, setting, sameness, group).gravest()) is not None:
                    yield race


class _Judging:
    def __init__(
        self, memory: Memory, setting: Setting, sameness: Sameness, sites: list[Site]
    ) -> None:
        self._cfg = memory.values.cfg
        self._setting = setting
        self._budget = setting.budget
        self._sameness = sameness
        self._sites = sites
        self._symbols = Symbols(setting.formulas, sites)
        self._choices = list(self._symbols.choices())
        self._placings: dict[tuple[Site, int], Placing] = {}

    def gravest(self) -> Race | None:
        best = None
        for write, other in self._pairs():
            if self._budget.ran_out or not self._budget.spend(10):
                break
            race = None if self._is_ordered(write, other) else self._between(write, other)
            if race is not None and (best is None or race.doubt < best.doubt):
                best = race
                if race.doubt is Doubt.NONE:
                    break
        return best

    def _pairs(self) -> Iterator[tuple[Site, Site]]:
        """A write that collides with itself is the plainest story, so those come first."""
        writes = [one for one in self._sites if one.writes]
        yield from zip(writes, writes, strict=True)
        for place, write in enumerate(writes):
            yield from ((write, other) for other in writes[place + 1 :])
            yield from ((write, other) for other in self._sites if not other.writes)

    def _is_ordered(self, write: Site, other: Site) -> bool:
        if write.use.value.type.is_tensor:
            return False
        # A plain read beside atomic writes is how a compare-and-swap loop starts.
        if write.is_exclusive and (other.is_exclusive or not other.writes):
            return True
        if write.single is not None and other.single is not None:
            return True
        return self._setting.ordering.may_order(write.op, other.op)

    def _placing(self, site: Site, choice: int) -> Placing:
        if (site, choice) not in self._placings:
            self._placings[site, choice] = Placing(self._setting, site, self._choices[choice][0])
        return self._placings[site, choice]

    def _between(self, write: Site, other: Site) -> Race | None:
        best: Race | None = None
        for choice, (symbols, is_long) in enumerate(self._choices):
            ours = self._placing(write, choice)
            found = collisions(ours, self._placing(other, choice), self._budget)
            for collision in islice(found, _COLLISIONS_JUDGED):
                doubt = self._doubt(ours, collision, is_long)
                if doubt is None or (best is not None and doubt >= best.doubt):
                    continue
                if not self._persists(collision, symbols):
                    break
                best = Race(self._setting.level, *collision, doubt, symbols)
                if doubt is Doubt.NONE:
                    return best
        return best

    def _doubt(self, writing: Placing, collision: Collision, is_long: bool) -> Doubt | None:
        """None if it is not worth a word."""
        one, other = collision
        if self._cooperate(writing, one, other):
            return None
        doubts = set()
        if one.site.depends_on_data or other.site.depends_on_data:
            doubts.add(Doubt.DATA)
        if is_long:
            if (length := self._length_needed(collision)) is None:
                return None
            doubts.add(length)
        if other.site.writes and self._setting.ordering.may_agree(one.site.op):
            return None
        if other.site.writes and self._sameness.holds(one, other):
            # Compilers let spare threads repeat the work of others.
            is_loop = self._setting.level.members == "iterations"
            doubts.add(Doubt.SAME_VALUE)
            if not is_loop or is_mapped(self._setting.level.op):
                return None
        elif not other.site.writes and self._reads_own_write(writing, one, other):
            return None
        doubts.discard(Doubt.NONE)
        return None if len(doubts) > 1 else max(doubts, default=Doubt.NONE)

    def _cooperate(self, writing: Placing, one: Placed, other: Placed) -> bool:
        """Threads that write the very same matrix may share it out later, as for a tensor core."""
        level = self._setting.level
        is_matrix = sum(size.known != 1 for size in one.site.footprint.sizes) > 1
        if not is_matrix or level.members != "threads" or role_of(level.op) != "grid":
            return False
        own = writing.by_member(one, other.member)
        return own is not None and len({(it.offset, it.extent) for it in (one, other, own)}) == 1

    def _length_needed(self, collision: Collision) -> Doubt | None:
        """None if it needs a loop to be longer than the program may well keep it, as the threads
        are in `a[256 * block + thread]`.
        """
        level, formulas = self._setting.level, self._setting.formulas
        one, other = collision
        pairs = zip(level.dimensions, one.member, other.member, strict=True)
        differing = [dimension for dimension, ours, theirs in pairs if ours != theirs]
        sole = differing[0] if len(differing) == 1 else None
        doubt = Doubt.NONE
        for placed in collision:
            site = placed.site
            unknown = formulas.leaves(site.deciding) - site.counters
            limited = [formulas.leaves([guard]) for guard in site.guards]
            for dimension, ordinal in zip(site.dimensions, placed.ordinals, strict=True):
                term = dimension.counters[0].term
                limits = [formulas.leaves(dimension.bounds), *(g for g in limited if term in g)]
                if ordinal <= 1 + (dimension is sole) or all(map(unknown.isdisjoint, limits)):
                    continue
                if dimension is not sole:
                    return None
                doubt = Doubt.LONG_LOOP
        return doubt

    def _reads_own_write(self, writing: Placing, write: Placed, read: Placed) -> bool:
        """Whether the reader has itself just stored there what the other member stores."""
        if write.site.op is read.site.op or not self._cfg.precedes(write.site.op, read.site.op):
            return False
        own = writing.by_member(write, read.member)
        return (
            own is not None
            and collide(write, own, self._budget)
            and self._sameness.holds(write, own)
        )

    def _persists(self, collision: Collision, chosen: Point) -> bool:
        """Whether the sites collide for other values of the symbols too, if they run at all."""
        symbols = self._symbols.of(*(one.site for one in collision))
        if len(symbols) > SYMBOLS_KEPT:
            return False
        for settings in self._symbols.variations(chosen, symbols):
            for varied in settings:
                first, second = (
                    Placing(self._setting, one.site, varied, False) for one in collision
                )
                one, other = first.at(collision[0].ordinals), second.at(collision[1].ordinals)
                if one is None or other is None:
                    continue
                if not collide(one, other, self._budget) and not any(
                    collisions(first, second, self._budget)
                ):
                    return False
                break
        return not self._budget.ran_out
