"""Turns a finished rehearsal into plain data: a report for people, or a cost for callers."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

from irls.analysis.scalar.linear import Linear
from irls.analysis.usage.accounts import name_of
from irls.analysis.usage.amounts import NOTHING, Amount
from irls.analysis.usage.costs import Cost, PoolCost, Returned, Slot, Token
from irls.analysis.usage.events import Allocate, Transfer
from irls.analysis.usage.formulas import Pointer, Result, is_buffer
from irls.analysis.usage.ledger import NEVER, Ledger, replayed
from irls.analysis.usage.rehearsal import Rehearsal
from irls.analysis.usage.report import Buffer, Copy, Doubt, Fate, Held, Peak, Pool, PoolUse, Report
from irls.analysis.usage.routes import Loop
from irls.analysis.usage.script import Script
from irls.ir.graph import Operation, Value


class Outcome:
    def __init__(
        self,
        script: Script,
        rehearsal: Rehearsal,
        parameters: Sequence[Value],
        lists: Sequence[Value],
    ) -> None:
        self._script, self._accounts = script, rehearsal.accounts
        self._parameters, self._lists = parameters, lists
        self._cycles = frozenset(rehearsal.calling.cycles)
        self._loop_ends: dict[Loop, int] = {}
        results: dict[Ledger, dict[Slot, Result]] = {}
        for node, path in rehearsal.ended:
            if node is not None:
                asked = script.returned.get(node, {}).items()
                results[path] = {slot: rehearsal.answers.of(one, path) for slot, one in asked}
        self._outliving = {site for path in results for site in path.live}
        given = (one for found in results.values() for one in found.values())
        self._returned = {one.object for one in given if isinstance(one, Pointer)}
        for target, accesses in script.memory.aliasing.by_object.items():
            if any(one.kind == "return" for one in accesses):
                self._returned.update(self._accounts.sites_of(target))
        for value, site in script.allocations.items():
            uses = script.references.uses(value) if site.is_counted else ()
            if any(kind == "return" for kind, _ in uses):
                self._returned.add(site)
        aborted = [path for node, path in rehearsal.ended if node is None]
        (self._end,) = rehearsal.merged([*results] or aborted or [Ledger()], 1)
        self._results = results.get(self._end, {})
        """Those of the path that holds the most. Its flags go with its buffers."""
        if not any(_is_new(one) for one in self._results.values()):
            for others in results.values():
                self._results = {s: one for s, one in self._results.items() if others.get(s) == one}
        self._totals = self._end.forked()
        for path in aborted if results else ():
            self._totals.absorb(path, keeps_owners=True)
            if not self._totals.costs_like(self._end):
                why = "a way on which the function does not return costs more"
                rehearsal.doubt(path.fork, why, is_bounded=True)
                self._end.sums, self._end.high = dict(self._totals.sums), self._totals.high

    def cost(self) -> Cost:
        accounts, end = self._accounts, self._end
        results, kept = dict[Slot, Returned | int](), dict(end.levels)
        firsts: dict[Pointer, Slot] = {}
        for slot, result in self._results.items():
            if isinstance(result, Pointer) and isinstance(site := result.object, Allocate):
                size, first = end.held(site, result.holder).bytes, firsts.setdefault(result, slot)
                results[slot] = Returned(site.pool, size, first, site.is_counted)
                if first == slot:
                    kept[site.pool] = kept.get(site.pool, NOTHING).minus(size)
            elif isinstance(result, Linear) and not result.terms:
                results[slot] = result.constant
        at_peak: dict[Pool, Amount] = {}
        for summit in accounts.summits:
            shares: dict[Pool, Amount] = {}
            for site, size in replayed(summit.log).items():
                shares[site.pool] = shares.get(site.pool, NOTHING).plus(size)
            at_peak |= {one: at_peak.get(one, NOTHING).bound(shares[one]) for one in shares}
        pools = tuple(
            PoolCost(
                pool,
                at_peak.get(pool, NOTHING),
                peak,
                allocated,
                kept.get(pool, NOTHING) if pool.storage == "heap" else NOTHING,
            )
            for pool, peak, allocated in self._pools()
        )
        cells: list[tuple[int, int, int | Token]] = []
        for (buffer, index), content in end.cells.items():
            if isinstance(buffer.object, Value) and buffer.object in self._lists:
                if isinstance(content, Linear) and not content.terms:
                    cells.append((buffer.object.index, index, content.constant))
                elif isinstance(content, Pointer) and isinstance(content.object, int):
                    cells.append((buffer.object.index, index, Token(content.object)))
        needed = self._script.needed
        asks = [(one.index, -1) for one in self._parameters if one in needed and not is_buffer(one)]
        for one in self._parameters:
            places = range(len(one.type.dimensions or ()))
            asks += [(one.index, place) for place in places if (one, place) in needed]
        return Cost(
            tuple(one.name for one in self._parameters),
            frozenset(asks),
            pools,
            self._totals.sums.get(None, NOTHING),
            tuple(results.items()),
            tuple(cells),
            not (accounts.doubts or accounts.frees_early) and len(accounts.summits) < 2,
            bool(self._script.gaps) or not (accounts.is_bounded or accounts.largest),
            accounts.is_bounded,
            accounts.has_freed_outside or accounts.has_skipped or bool(accounts.doubts),
            self._cycles,
        )

    def _pools(self) -> list[PoolUse]:
        peaks, sums = self._accounts.pool_peaks, self._totals.sums
        pools = sorted({*peaks, *filter(None, sums)}, key=str)
        return [PoolUse(one, peaks.get(one, NOTHING), sums.get(one, NOTHING)) for one in pools]

    def report(self, empty: Report) -> Report:
        accounts, tallies = self._accounts, self._totals.sites
        sites = sorted(accounts.largest, key=lambda site: site.op.index)
        lives = [replayed(summit.log) for summit in accounts.summits]
        allocations = [
            site
            for site in sites
            if isinstance(site, Allocate)
            if site.callee is None
            or tallies.get(site, NEVER).bytes != NOTHING
            or any(site in live for live in lives)
        ]
        places = {site: place for place, site in enumerate(allocations)}
        peaks = []
        for summit, live in zip(accounts.summits, lives, strict=True):
            held = (Held(places[site], size) for site, size in live.items())
            ordered = sorted(held, key=lambda one: (-one.size.weight, one.buffer))
            peaks.append(Peak(summit.size, summit.op.span, tuple(ordered)))
        pools = self._pools()
        # Of the gaps that are worded alike, the first stands for all.
        gaps = sorted(self._script.gaps, key=lambda one: -one.op.index)
        doubts = [(op, why) for why, op in {one.why: one.op for one in gaps}.items()]
        doubts = sorted({*doubts, *accounts.doubts.items()}, key=lambda one: (one[0].index, one[1]))
        levels = {_last_line(op) + 1: level for op, level in accounts.after.items()}
        levels |= {op.span.line: level for op, level in accounts.levels.items()}
        return empty._replace(
            buffers=tuple(self._buffer(site, empty.last_line) for site in allocations),
            copies=tuple(self._copy(site) for site in sites if isinstance(site, Transfer)),
            peaks=tuple(peaks),
            allocated=reduce(Amount.plus, (one.allocated for one in pools), NOTHING),
            copied=self._totals.sums.get(None, NOTHING),
            pools=tuple(pools),
            levels=tuple(sorted(levels.items())),
            doubts=tuple(Doubt(op.span, message) for op, message in doubts),
            is_bounded=accounts.is_bounded and not any(one.size.terms for one in peaks),
        )

    def _copy(self, site: Transfer) -> Copy:
        size, tally = self._accounts.largest[site], self._totals.sites.get(site, NEVER)
        return Copy(site.op.span, site.source, site.target, size, *tally, site.callee, site.reason)

    def _buffer(self, site: Allocate, end_of_function: int) -> Buffer:
        first = site.op.span.line
        ends = [_last_line(op) for op in self._accounts.ends.get(site, ())]
        fate: Fate = "freed" if site.pool.storage == "heap" else "scoped"
        last = max([first, *ends])
        if site in self._outliving or not ends:
            last = end_of_function
            if fate == "freed":
                fate = "returned" if site in self._returned else "kept"
        elif min(ends) < first:
            last = max(last, self._end_of_loop(site.op))
        if site.is_dormant:
            accesses = self._script.memory.aliasing.by_object.get(site.value or site.op.results[0])
            first = min(one.op.span.line for one in accesses or () if one.kind == "start")
        last_use = self._last_use(site)
        return Buffer(
            name_of(site),
            site.value.span if site.value and site.value.op is site.op else site.op.span,
            site.type,
            site.pool,
            self._accounts.largest[site],
            *self._totals.sites.get(site, NEVER),
            first,
            max(first, last),
            None if last_use is None else min(max(first, last_use), last),
            fate,
            site.callee,
            site.is_predicted,
        )

    def _end_of_loop(self, op: Operation, outside: Operation | None = None) -> int:
        """Of the outermost loop around an operation that does not hold the other."""
        routes, line = self._script.routes, _last_line(op)
        node = routes.cfg.node_of[op.index]
        other = routes.cfg.node_of[outside.index] if outside else None
        loop, found = routes.around.get(node) if node else None, None
        while loop is not None and not (other and routes.holds(loop, other)):
            loop, found = loop.parent if outside else None, loop
        if found is not None:
            if found not in self._loop_ends:
                nodes = routes.order[found.start : found.stop]
                lines = (_last_line(one.operations[-1]) for one in nodes if one.operations)
                self._loop_ends[found] = max(lines, default=0)
            line = max(line, self._loop_ends[found])
        return line

    def _last_use(self, site: Allocate) -> int | None:
        if site.users:
            return max(self._end_of_loop(op, site.op) for op in site.users)
        if site.value is None or site.value.type.is_tensor:
            return None
        accesses = self._script.references.uses(site.value)
        if site.value in self._script.values.mem2reg.promoted:
            return None
        if any(kind in ("capture", "unknown", "return") for kind, _ in accesses):
            return None
        uses = (op for kind, op in accesses if kind in ("read", "write"))
        return max((self._end_of_loop(op, site.op) for op in uses), default=site.op.span.line)


def _is_new(result: Result) -> bool:
    return isinstance(result, Pointer) and isinstance(result.object, Allocate)


def _last_line(op: Operation) -> int:
    """Near enough: that of the last operation inside it."""
    while op.regions and op.regions[-1].blocks and op.regions[-1].blocks[-1].operations:
        op = op.regions[-1].blocks[-1].operations[-1]
    return op.span.end_line
