"""Shares the functions of one large file among workers.

`main` reaches nearly every function, so no static split spares a worker the others' summaries.
Instead a function is handed out once its callees are done, together with their summaries.
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, as_completed, wait
from functools import cache, partial
from importlib import import_module
from typing import Any

from irls.analysis.cycles import components
from irls.cli.sources import Source
from irls.cli.workers import worker_pool
from irls.semantics.body import Summarizer
from irls.workspace.findings import sweep_reports, views_to_check
from irls.workspace.module import SKELETON, Module
from irls.workspace.report import Report

Summaries = dict[tuple[str, str], dict[int, Any]]
"""By the module and the name of their summarizer, and then by function."""
Done = Iterator[tuple[list[Report], int]]
"""Each batch's reports, and how many lines it had."""

# A batch is long enough to outweigh its messages, and short enough to keep callers coming.
_LINES_IN_A_BATCH = 1500
_BATCHES_FOR_A_WORKER = 2


def shared_reports(
    source: Source, rules: tuple[str, ...], jobs: int, advance: Callable[[float], None]
) -> list[Report]:
    snapshot = source.snapshot
    outline, total = snapshot.outline, len(snapshot.text)
    sizes = [outline.stop(index) - start for index, start in enumerate(outline.starts)]
    slots = jobs * _BATCHES_FOR_A_WORKER
    # The workers inherit the layouts and the call graphs that these make.
    schedules = {
        section: _Schedule(snapshot.module(section))
        for section, size in enumerate(sizes)
        if size * slots > total
    }
    found: list[Report] = []
    with worker_pool(jobs, partial(_Worker.start, source, rules)) as pool:
        steps = [_by_functions(pool, *scheduled, slots) for scheduled in schedules.items()]
        small = {section: size for section, size in enumerate(sizes) if section not in schedules}
        for step in (*steps, _by_sections(pool, small, total // (4 * slots))):
            for reports, lines in step:
                found += reports
                advance(lines / total)
    return found


def _by_sections(pool: Executor, sizes: dict[int, int], batch_lines: int) -> Done:
    """Neighbours stay together: in a pass dump they share the functions that did not change."""
    batches: dict[int, list[int]] = {}
    lines = 0
    for section, size in sizes.items():
        batches.setdefault(lines // max(batch_lines, 1), []).append(section)
        lines += size
    futures = {pool.submit(_Worker.check_sections, batch): batch for batch in batches.values()}
    for future in as_completed(futures):
        yield future.result(), sum(sizes[section] for section in futures[future])


def _by_functions(pool: Executor, section: int, schedule: _Schedule, slots: int) -> Done:
    known: Summaries = {}
    running: dict[Future[tuple[list[Report], Summaries]], list[int]] = {}
    while schedule.ready or running:
        while schedule.ready and len(running) < slots:
            batch = schedule.take(slots - len(running))
            callees = schedule.callees(batch)
            given = {
                name: {callee: values[callee] for callee in callees if callee in values}
                for name, values in known.items()
            }
            running[pool.submit(_Worker.check_functions, section, batch, given)] = batch
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            batch, (reports, made) = running.pop(future), future.result()
            for name, values in made.items():
                known.setdefault(name, {}).update(values)
            schedule.finish(batch)
            yield reports, schedule.lines(batch)


class _Schedule:
    """Hands out a module's units so that callees come first, and a call cycle stays together."""

    def __init__(self, module: Module) -> None:
        self._module = module
        groups = list(components(range(len(module.layout.functions)), module.callees))
        self._group_of = {index: group for group in groups for index in group}
        self._waits_for = {group[0]: self.callees(group) - set(group) for group in groups}
        self._waiting: dict[int, list[int]] = {}
        for leader, callees in self._waits_for.items():
            for callee in callees:
                self._waiting.setdefault(callee, []).append(leader)
        leaves = [group for group in reversed(groups) if not self._waits_for[group[0]]]
        self.ready = [*leaves, [SKELETON]]
        """A stack, so that callers come early and show which summaries they ask for."""
        self._ready_lines = sum(map(self.lines, self.ready))

    def lines(self, units: list[int]) -> int:
        return sum(len(self._module.unit(index).lines) for index in units)

    def callees(self, units: list[int]) -> set[int]:
        functions = (index for index in units if index != SKELETON)
        return {callee for index in functions for callee in self._module.callees(index)}

    def take(self, takers: int) -> list[int]:
        goal = max(min(_LINES_IN_A_BATCH, self._ready_lines // takers), 1)
        batch: list[int] = []
        lines = 0
        while self.ready and lines < goal:
            group = self.ready.pop()
            batch += group
            lines += self.lines(group)
        self._ready_lines -= lines
        return batch

    def finish(self, batch: list[int]) -> None:
        for index in batch:
            for leader in self._waiting.get(index, ()):
                self._waits_for[leader].remove(index)
                if not self._waits_for[leader]:
                    self.ready.append(self._group_of[leader])
                    self._ready_lines += self.lines(self._group_of[leader])


class _Worker:
    """What runs in a worker process, which serves one file."""

    source: Source
    rules: tuple[str, ...]

    @classmethod
    def start(cls, source: Source, rules: tuple[str, ...]) -> None:
        cls.source, cls.rules = source, rules

    @classmethod
    def check_sections(cls, sections: list[int]) -> list[Report]:
        views = views_to_check(cls.source.snapshot, sections)
        return [report for view in views for report in sweep_reports(view, cls.rules)]

    @classmethod
    def check_functions(
        cls, section: int, batch: list[int], given: Summaries
    ) -> tuple[list[Report], Summaries]:
        snapshot = cls.source.snapshot
        settled = snapshot.module(section).summaries.settled
        for (module, name), values in given.items():
            settled.setdefault(getattr(import_module(module), name), {}).update(values)
        views = (snapshot.view(section, index) for index in batch)
        reports = [report for view in views for report in sweep_reports(view, cls.rules)]
        made = {
            address: {index: values[index] for index in batch if index in values}
            for summarizer, values in settled.items()
            if summarizer.direction == "callees" and (address := _address(summarizer))
        }
        return reports, made


@cache
def _address(summarizer: Summarizer[Any]) -> tuple[str, str] | None:
    """By what another process finds it. One that is not a global is computed by each worker."""
    module = summarizer.compute.__module__
    names = (name for name, value in vars(sys.modules[module]).items() if value is summarizer)
    return next(((module, name) for name in names), None)
