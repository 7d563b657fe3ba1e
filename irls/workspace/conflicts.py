"""Drops the findings that come only of reading both sides of a merge conflict or of a diff."""

from __future__ import annotations

from bisect import bisect_right

from irls.syntax.strays import CONFLICT
from irls.text.store import Text
from irls.workspace.report import Report


def without_rivals(text: Text, reports: list[Report]) -> list[Report]:
    """A buffer that each side frees is not freed twice. `reports` are in order."""
    markers = [report.span.line for report in reports if report.message == CONFLICT]
    # For the lines after each marker, where their conflict starts.
    conflicts: list[int | None] = [None]
    for line in markers:
        conflicts.append({"<": line, ">": None}.get(text.line(line).lstrip()[:1], conflicts[-1]))

    def are_rivals(one: int, other: int) -> bool:
        side, other_side = bisect_right(markers, one), bisect_right(markers, other)
        if side != other_side and conflicts[side] is not None:
            return conflicts[side] == conflicts[other_side]
        return {text.line(one)[:1], text.line(other)[:1]} == {"+", "-"}

    return [
        report
        for report in reports
        if not any(are_rivals(report.span.line, span.line) for span, _ in report.related)
    ]
