"""Plays each event on a path, and keeps the records that hold for all paths."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from irls.analysis.pointers.inner import Inner
from irls.analysis.scalar.linear import ZERO, Linear
from irls.analysis.usage.amounts import NOTHING, Amount
from irls.analysis.usage.answers import Answers
from irls.analysis.usage.events import (
    Allocate,
    Cell,
    Drop,
    Event,
    Free,
    Revive,
    Transfer,
    Unwind,
)
from irls.analysis.usage.formulas import Holder, Pointer, are_same
from irls.analysis.usage.ledger import LOST, Entry, Ledger, Site, Tally
from irls.analysis.usage.report import Pool
from irls.analysis.usage.script import Script
from irls.ir.graph import Operation, Value

_PEAKS_KEPT = 3


class Summit(NamedTuple):
    size: Amount
    op: Operation
    log: Entry | None


class Accounts:
    def __init__(self, script: Script, answers: Answers) -> None:
        self.script, self.answers = script, answers
        self.summits: list[Summit] = []
        """None covers another."""
        self.pool_peaks: dict[Pool, Amount] = {}
        self.largest: dict[Site, Amount] = {}
        self.levels: dict[Operation, Amount] = {}
        self.after: dict[Operation, Amount] = {}
        """What is left after one that frees, the last time that it does."""
        self.ends: dict[Allocate, dict[Operation, None]] = defaultdict(dict)
        self.doubts: dict[Operation, str] = {}
        self.is_bounded = all(one.is_bounded for one in script.gaps)
        """For all the doubts, no run has a higher peak."""
        self.made_by: dict[Operation, list[Allocate]] = defaultdict(list)
        """The buffers that each call leaves behind."""
        self.sparing: set[Operation] = set()
        """The calls that, when last played, freed nothing of their caller's."""
        self.has_skipped = False
        """Some iterations of a loop were not played, and may have freed anything."""
        self.has_freed_outside = False
        self.frees_early = False
        """It allocates after it has freed a buffer of its caller's."""

    def sites_of(self, target: Value) -> list[Allocate]:
        """Those that an underlying object may be."""
        if target in self.script.allocations:
            return [self.script.allocations[target]]
        sites = self.made_by.get(target.op, []) if target.op else []
        if isinstance(target, Inner):
            return sites if target.is_fresh else []
        return [site for site in sites if site.value in (target, None)]

    def doubt(self, op: Operation, message: str, is_bounded: bool = False) -> None:
        self.doubts.setdefault(op, message)
        self.is_bounded &= is_bounded

    def play(self, event: Event, path: Ledger) -> None:
        if isinstance(event, Allocate):
            size = self.answers.size(event.size, name_of(event), path)
            self.count(event, size, path)
            if not event.is_dormant:
                self.hold(event, size, path, event.op)
        elif isinstance(event, Revive):
            if event.slot not in path.live and event.slot in self.largest:
                self.hold(event.slot, self.largest[event.slot], path, event.op)
        elif isinstance(event, Transfer):
            self.count(event, self.answers.size(event.size, event.source or "?", path), path)
        elif isinstance(event, Free):
            self._free(event, path)
        elif isinstance(event, Drop):
            self._drop(event, path)
        elif isinstance(event, Unwind):
            for slot in event.slots:
                while slot in path.live:
                    holder, tally = next(iter(path.live[slot].items()))
                    self._ended(slot, path, event.op)
                    path.hold(slot, holder, Tally().plus(tally, -1))
            self.note_after(path, event.op)
        elif isinstance(event, Cell):
            self._cell(event, path)

    def count(self, site: Site, size: Amount, path: Ledger, largest: Amount | None = None) -> None:
        """`largest` is how much of it is live at once, if that is not all."""
        self.touch(site, path)
        path.count(site, Tally(1, size))
        largest = size if largest is None else largest
        if self.largest.setdefault(site, largest).weight < largest.weight:
            self.largest[site] = largest

    def touch(self, site: Site, path: Ledger) -> None:
        """Before it changes."""
        for frame in self.answers.frames[-1:]:
            if site not in frame.touched:
                frame.touched[site] = path.standing(site)

    def hold(self, site: Allocate, size: Amount, path: Ledger, op: Operation) -> None:
        self.touch(site, path)
        self.frees_early |= self.has_freed_outside and site.pool.storage == "heap"
        path.hold(site, None, Tally(1, size))
        self.note_level(path, op)
        self.note_pool(site.pool, path.levels[site.pool])

    def note_pool(self, pool: Pool, level: Amount) -> None:
        self.pool_peaks[pool] = self.pool_peaks.get(pool, NOTHING).bound(level)

    def note_level(self, path: Ledger, op: Operation) -> None:
        level = path.level
        if self.levels.setdefault(op, level).weight < level.weight:
            self.levels[op] = level
        path.high = path.high.bound(level)
        if not any(one.size.covers(level) for one in self.summits):
            summits = [one for one in self.summits if not level.covers(one.size)]
            summits.append(Summit(level, op, path.log))
            summits.sort(key=lambda one: -one.size.weight)
            if len(summits) > _PEAKS_KEPT:
                # The figure without dynamic sizes is what a CI run checks, so its summit stays.
                static = max(summits, key=lambda one: one.size.constant)
                summits.remove(next(one for one in reversed(summits) if one is not static))
            self.summits = summits

    def release(self, site: Allocate, holder: Holder, path: Ledger, op: Operation) -> None:
        if path.held(site, holder).times:
            self._ended(site, path, op)
            path.release(site, holder)

    def _ended(self, site: Allocate, path: Ledger, op: Operation) -> None:
        self.touch(site, path)
        self.ends[site][op] = None

    def _free(self, event: Free, path: Ledger) -> None:
        op, answers = event.op, self.answers
        if isinstance(event.buffer, Allocate):
            holders = path.live.get(event.buffer, {})
            self.release(event.buffer, None if None in holders else LOST, path, op)
            self.note_after(path, op)
            return
        if op in self.sparing and not event.is_certain:
            return
        holds = answers.number(event.condition, path) if event.condition else Linear(1)
        if holds == ZERO:
            return
        pointer = answers.of(event.buffer, path)
        kept = [are_same(pointer, answers.of(one, path)) for one in event.retained]
        if True in kept or pointer == ZERO:
            return
        if isinstance(pointer, Pointer):
            site = pointer.object
            if isinstance(site, Allocate) and site.pool.storage == "stack":
                return
            is_live = isinstance(site, Allocate) and path.held(site, pointer.holder).times
            found = [(site, pointer.holder)] if is_live and isinstance(site, Allocate) else []
        else:
            # What a `realloc` frees is not what it has just allocated.
            found = [
                one for one in self._candidates(event.buffer, path) if one[0].op is not op or one[1]
            ]
        if not found:
            self.has_freed_outside = True
            return
        if not event.is_certain:
            self.doubt(op, "this call may free a buffer, which is taken to stay", is_bounded=True)
            return
        if holds.terms or None in kept or not isinstance(pointer, Pointer):
            self.doubt(op, "what this frees is not certain")
        self.release(*found[0], path, op)
        self.note_after(path, op)

    def _drop(self, event: Drop, path: Ledger) -> None:
        pointer = self.answers.of(event.buffer, path)
        if not isinstance(pointer, Pointer) or not isinstance(site := pointer.object, Allocate):
            return
        kept = [self.answers.of(one, path) for one in event.retained]
        if event.maker.contains(site.op) and pointer not in kept:
            self.release(site, pointer.holder, path, event.op)
            self.note_after(path, event.op)

    def note_after(self, path: Ledger, op: Operation) -> None:
        self.after[op] = path.level

    def _candidates(self, pointer: Value, path: Ledger) -> list[tuple[Allocate, Holder]]:
        objects: Iterable[Value] = self.script.memory.origins.of(pointer).objects
        sites = [site for one in objects for site in self.sites_of(one)]
        live = [site for site in sites if site in path.live and site.pool.storage == "heap"]
        return [(site, holder) for site in live for holder in path.live[site]]

    def _cell(self, event: Cell, path: Ledger) -> None:
        buffer = self.answers.of(event.buffer, path)
        index = self.answers.number(event.index, path).known
        cell = (buffer, index) if isinstance(buffer, Pointer) and index is not None else None
        if event.stored is None:
            for result in event.op.results:
                path.bound.pop(result, None)
                if cell in path.cells:
                    path.bound[result] = path.cells[cell]
        elif cell is None:
            path.cells.clear()
        else:
            path.cells[cell] = self.answers.of(event.stored, path)


def name_of(site: Allocate) -> str:
    return site.name or (site.value.name if site.value else "?")
