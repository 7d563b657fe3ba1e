"""Finds the findings that a code action at a place may be about."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from itertools import islice

from irls.features.lenses.gather import views_within
from irls.text.span import Span
from irls.workspace.findings import finish, view_reports
from irls.workspace.report import Report
from irls.workspace.snapshot import Snapshot

_UNITS_LOOKED_AT = 50
_LINES_CHECKED_UNASKED = 2000
_REPORTS_KEPT = 50


def reports_at(
    snapshot: Snapshot, span: Span, groups: Sequence[tuple[str, ...]], shown: Collection[object]
) -> list[Report]:
    """Those on the span's lines, with those that it touches first.

    An editor asks at every move of the cursor, so a long unit is checked only by the `groups` of
    rules of which the editor says that it has `shown` one there.
    """
    views = [snapshot.view_at(span.line)]
    if span.end_line > span.line:
        views += islice(
            views_within(snapshot, range(span.line, span.end_line + 1)), _UNITS_LOOKED_AT
        )
    found: dict[Report, None] = {}
    for view in views:
        is_short = len(view.unit.lines) <= _LINES_CHECKED_UNASKED
        for rules in groups:
            if rules and (is_short or any(rule in shown for rule in rules)):
                found.update(dict.fromkeys(view_reports(view, rules)))
    near = (
        one for one in found if one.span.line <= span.end_line and span.line <= one.span.end_line
    )
    reports = finish(snapshot, near)
    reports.sort(key=lambda one: one.span.end < span.start or span.end < one.span.start)
    return reports[:_REPORTS_KEPT]
