"""Follows functions and findings from one pass dump to the next."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import groupby
from weakref import WeakKeyDictionary

from irls.syntax.outline import Outline
from irls.syntax.sections import Dump
from irls.workspace.report import Report
from irls.workspace.snapshot import Snapshot, View
from irls.workspace.timeline.appearances import symbol_of

_RENUMBERED = re.compile(r"`[^`]*`|\d+")
_UNREAD = {
    "diff": "irls does not check the diffs of `-print-changed=diff`; leave out the `=diff`",
    "machine": "irls does not check machine IR; `-print-after-all` also prints the LLVM IR",
}


def dump_of(snapshot: Snapshot, section: int) -> Dump | None:
    return snapshot.outline.sections[section].header.dump


def unread_note(view: View) -> str | None:
    """For `-print-changed`, whose dumps may all be of a kind that is not read."""
    dump = view.module.header.dump
    return _UNREAD.get(view.snapshot.outline.form(view.section)) if dump and dump.is_terse else None


class _Appearances:
    """The dumps that hold each function, as (section, index in it)."""

    def __init__(self, outline: Outline) -> None:
        self.by_name: dict[str, list[tuple[int, int]]] = defaultdict(list)
        for number, section in enumerate(outline.sections):
            if section.header.dump is not None:
                for index, name in enumerate(outline.layout(number).frame.names):
                    self.by_name[name].append((number, index))


_appearances: WeakKeyDictionary[Snapshot, _Appearances] = WeakKeyDictionary()


def neighbour(view: View, step: int) -> View | None:
    """The same function in the nearest earlier (-1) or later (+1) dump that has it."""
    snapshot, name = view.snapshot, view.unit.name
    if name is None or name[0] != "@" or dump_of(snapshot, view.section) is None:
        return None
    if snapshot not in _appearances:
        _appearances[snapshot] = _Appearances(snapshot.outline)
    places = _appearances[snapshot].by_name[name]
    here = bisect_left(places, (view.section, 0))
    after = bisect_left(places, (view.section + 1, 0))
    if (here == 0 and step < 0) or (after == len(places) and step > 0):
        return None
    # Nested modules may each have a function of this name, so keep to the same one of them.
    section = places[here - 1 if step < 0 else after][0]
    namesakes = places[bisect_left(places, (section, 0)) : bisect_left(places, (section + 1, 0))]
    rank = places.index((view.section, view.index), here) - here
    return snapshot.view(*namesakes[min(rank, len(namesakes) - 1)])


def first_appearances(snapshot: Snapshot, reports: list[Report]) -> list[Report]:
    """Keeps each finding of a dump only where it first appears. `reports` are in order."""
    seen: dict[tuple[str | None, str], Counter[str]] = defaultdict(Counter)
    kept: list[Report] = []
    for section, group in groupby(reports, key=lambda report: report.section):
        if dump_of(snapshot, section) is None:
            kept += group
            continue
        by_kind: dict[tuple[str | None, str], list[Report]] = defaultdict(list)
        for report in group:
            by_kind[report.function, report.rule].append(report)
        new = [report for kind, same in by_kind.items() for report in _unseen(same, seen[kind])]
        kept += (_blamed(snapshot, report) for report in sorted(new, key=lambda one: one.span))
    return kept


def _unseen(reports: list[Report], seen: Counter[str]) -> list[Report]:
    """A pass may reword a finding, so one is new only if there are more than ever before."""
    unclaimed = seen.copy()
    reworded = []
    for report in reports:
        gist = _RENUMBERED.sub("", report.message)
        if unclaimed[gist]:
            unclaimed[gist] -= 1
        else:
            reworded.append(report)
    new = reworded[unclaimed.total() :]
    seen.update(_RENUMBERED.sub("", report.message) for report in new)
    return new


def _blamed(snapshot: Snapshot, report: Report) -> Report:
    dump = dump_of(snapshot, report.section)
    assert dump is not None
    if report.message in _UNREAD.values():
        return report
    earlier = neighbour(snapshot.view_at(report.span.line), -1)
    between = range(earlier.section + 1, report.section) if earlier else ()
    # A loop's dump is too little of its function to be checked, so its pass is a suspect too.
    dumps = [dump_of(snapshot, section) for section in between]
    suspects = [
        one
        for one in dumps
        if one and one.loop_function and symbol_of(one.loop_function) == report.function
    ]
    before = dump_of(snapshot, earlier.section) if earlier else None
    if dump.when == "after":
        suspects.append(dump)
    elif before is not None and before.when == "before":
        suspects.insert(0, before)
    names = list(dict.fromkeys(one.pass_name for one in suspects if one.when != "log"))
    if names:
        origin = f"after {', '.join(names[:-1])}{' or ' if names[1:] else ''}{names[-1]}"
    else:
        origin = f"before {dump.pass_name}" if dump.when == "before" else f"in the {dump.when}"
    return replace(report, message=f"{report.message} (first appears {origin})")
