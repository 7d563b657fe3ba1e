"""What one path through a function holds and has spent so far."""

from __future__ import annotations

from collections.abc import Mapping
from copy import copy
from typing import NamedTuple, TypeVar

from irls.analysis.cfg.graph import Node
from irls.analysis.usage.amounts import NOTHING, Amount
from irls.analysis.usage.events import Allocate, Question, Transfer
from irls.analysis.usage.formulas import Holder, Pointer, Result, is_flag
from irls.analysis.usage.report import Pool

Key = TypeVar("Key")
LOST: Holder = (-1, None)
"""The holder of the buffers of earlier iterations that no value points to any more."""
Site = Allocate | Transfer


class Tally(NamedTuple):
    times: int = 0
    bytes: Amount = NOTHING

    def plus(self, other: Tally, scale: int = 1) -> Tally:
        return Tally(self.times + other.times * scale, self.bytes.plus(other.bytes.times(scale)))


NEVER = Tally()


class Standing(NamedTuple):
    """Of one site on one path."""

    spent: Tally
    live: Mapping[Holder, Tally]


class Entry(NamedTuple):
    """A change in what is live. Paths share their past, so noting a peak copies nothing."""

    before: Entry | None
    site: Allocate
    change: Amount


class Ledger:
    __slots__ = (
        "bound",
        "cells",
        "fork",
        "high",
        "level",
        "levels",
        "live",
        "log",
        "sites",
        "sums",
    )

    def __init__(self) -> None:
        self.bound: dict[Question, Result] = {}
        """The values that control flow, a load or a call has decided."""
        self.cells: dict[tuple[Pointer, int], Result] = {}
        self.live: dict[Allocate, dict[Holder, Tally]] = {}
        """The inner tables are shared, and so are replaced and never changed."""
        self.level = self.high = NOTHING
        self.levels: dict[Pool, Amount] = {}
        self.sites: dict[Site, Tally] = {}
        self.sums: dict[Pool | None, Amount] = {}
        """The bytes allocated in each pool, and under None those copied."""
        self.log: Entry | None = None
        self.fork: Node | None = None
        """The last branch that it could have left another way."""

    @property
    def size(self) -> int:
        return len(self.bound) + len(self.live) + len(self.sites) + len(self.cells)

    def forked(self) -> Ledger:
        other = copy(self)
        other.bound, other.cells, other.live = dict(self.bound), dict(self.cells), dict(self.live)
        other.levels, other.sites, other.sums = dict(self.levels), dict(self.sites), dict(self.sums)
        return other

    def standing(self, site: Site) -> Standing:
        live = self.live.get(site, {}) if isinstance(site, Allocate) else {}
        return Standing(self.sites.get(site, NEVER), live)

    def count(self, site: Site, tally: Tally) -> None:
        self.sites[site] = self.sites.get(site, NEVER).plus(tally)
        pool = site.pool if isinstance(site, Allocate) else None
        self.sums[pool] = self.sums.get(pool, NOTHING).plus(tally.bytes)

    def held(self, site: Allocate, holder: Holder) -> Tally:
        return self.live[site].get(holder, NEVER) if site in self.live else NEVER

    def hold(self, site: Allocate, holder: Holder, change: Tally) -> None:
        """A negative change frees."""
        holders = {**self.live.get(site, {}), holder: self.held(site, holder).plus(change)}
        if holders[holder].times <= 0:
            del holders[holder]
        if holders:
            self.live[site] = holders
        else:
            self.live.pop(site, None)
        self.level = self.level.plus(change.bytes)
        self.levels[site.pool] = self.levels.get(site.pool, NOTHING).plus(change.bytes)
        self.log = Entry(self.log, site, change.bytes)

    def release(self, site: Allocate, holder: Holder) -> None:
        """Of several that were lost, one of average size."""
        times, size = self.held(site, holder)
        if times > 1 and holder is LOST:
            terms = tuple((one, factor // times) for one, factor in size.terms if factor >= times)
            times, size = 1, Amount(size.constant // times, terms)
        if times:
            self.hold(site, holder, Tally(-times, size.times(-1)))

    def costs_like(self, other: Ledger) -> bool:
        return (self.level, self.high, self.sums) == (other.level, other.high, other.sums)

    def holds_like(self, other: Ledger) -> bool:
        """Whether the same frees will free the same on both."""
        if self.live != other.live:
            return False
        theirs = other.bound
        return not any(
            theirs.get(question, mine) != mine
            for question, mine in self.bound.items()
            if isinstance(mine, Pointer) and isinstance(mine.object, Allocate)
        )

    def absorb(self, other: Ledger, keeps_owners: bool) -> None:
        """It goes on for both, with its own buffers and the higher of each total.

        With `keeps_owners`, so do its pointers and flags, which say who frees those buffers.
        """
        for question in _differing(self.bound, other.bound):
            mine = self.bound[question]
            if not (keeps_owners and (isinstance(mine, Pointer) or is_flag(question))):
                del self.bound[question]
        for cell in () if keeps_owners else _differing(self.cells, other.cells):
            del self.cells[cell]
        for site, theirs in other.sites.items():
            if (ours := self.sites.get(site, NEVER)) is not theirs:
                times = max(ours.times, theirs.times)
                self.sites[site] = Tally(times, ours.bytes.bound(theirs.bytes))
        for pool, amount in other.sums.items():
            self.sums[pool] = self.sums.get(pool, NOTHING).bound(amount)
        self.high = self.high.bound(other.high)


def _differing(mine: dict[Key, Result], theirs: dict[Key, Result]) -> list[Key]:
    return [key for key, one in mine.items() if theirs.get(key) != one]


def replayed(entry: Entry | None) -> dict[Allocate, Amount]:
    """What was live when an entry was made."""
    live: dict[Allocate, Amount] = {}
    while entry is not None:
        live[entry.site] = live.get(entry.site, NOTHING).plus(entry.change)
        entry = entry.before
    return {site: size for site, size in live.items() if size != NOTHING}
