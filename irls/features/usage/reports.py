"""The memory reports of a document's functions."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

from irls.analysis.usage.profile import report_of
from irls.analysis.usage.report import Report
from irls.workspace.dumps import dump_of
from irls.workspace.module import SKELETON
from irls.workspace.snapshot import Snapshot, View


class Placed(NamedTuple):
    report: Report
    """Its spans and lines are the document's."""
    stage: str | None = None
    """In a dump, the pass that printed it, as in `after CSE`."""


def reports(snapshot: Snapshot, is_wanted: Callable[[str], bool]) -> Iterator[Placed]:
    """In the order of the text, for the functions with a body whose names are wanted."""
    for view in snapshot.views():
        if view.index != SKELETON and is_wanted(view.unit.name or ""):
            with view.module.bodies.visiting([view.index]):
                placed = report_in(view)
            if placed is not None:
                yield placed


def unread(snapshot: Snapshot) -> Iterator[tuple[int, str]]:
    """The lines outside all functions at which one may lie that was not recognized, and why."""
    for view in snapshot.views():
        # Between a dump's functions there may be any log.
        is_read = view.index == SKELETON and not dump_of(snapshot, view.section)
        for problem in view.graph.problems if is_read else ():
            if problem.rule == "syntax":
                yield view.line(problem.span.line), problem.message
        for op in view.graph.operations if view.index == SKELETON else ():
            if op.model.function and op.regions and any(b.operations for b in op.regions[0].blocks):
                yield view.line(op.span.line), f"{op.symbol} needs to start a line of its own"


def report_in(view: View) -> Placed | None:
    if view.index == SKELETON or (report := view.cached(report_of)) is None:
        return None
    place, line = view.absolute, view.line
    buffers = (
        one._replace(
            span=place(one.span),
            first_line=line(one.first_line),
            last_line=line(one.last_line),
            last_use=None if one.last_use is None else line(one.last_use),
        )
        for one in report.buffers
    )
    report = report._replace(
        span=place(report.span),
        last_line=line(report.last_line),
        buffers=tuple(buffers),
        copies=tuple(one._replace(span=place(one.span)) for one in report.copies),
        peaks=tuple(one._replace(span=place(one.span)) for one in report.peaks),
        levels=tuple((line(at), level) for at, level in report.levels),
        doubts=tuple(one._replace(span=place(one.span)) for one in report.doubts),
    )
    dump = dump_of(view.snapshot, view.section)
    return Placed(report, f"{dump.when} {dump.pass_name}" if dump and dump.pass_name else None)
