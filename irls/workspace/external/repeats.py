"""Drops what the user's verifier says of a mistake that is already reported."""

from __future__ import annotations

from collections import defaultdict

from irls.rules.registry import ERROR_RULES
from irls.text.span import Position, Span
from irls.workspace.comments import comment_start
from irls.workspace.report import EXTERNAL_VERIFIER, Report
from irls.workspace.snapshot import Snapshot
from irls.workspace.statement_lines import StatementLines


def without_repeats(snapshot: Snapshot, reports: list[Report]) -> list[Report]:
    """irls's own error stays, as it has the better place and may have a fix."""
    by_section: dict[int, list[Report]] = defaultdict(list)
    for report in reports:
        if report.rule in ERROR_RULES:
            by_section[report.section].append(report)
    known: dict[int, _Known] = {}
    kept = []
    for report in reports:
        if report.rule == EXTERNAL_VERIFIER:
            if report.section not in known:
                known[report.section] = _Known(snapshot, report.section, by_section[report.section])
            if not known[report.section].admits(report):
                continue
        kept.append(report)
    return kept


class _Known:
    """The mistakes of one section."""

    def __init__(self, snapshot: Snapshot, section: int, errors: list[Report]) -> None:
        own = [report for report in errors if report.rule != EXTERNAL_VERIFIER]
        # A parser stops at its first error.
        self._may_be_parser = len(errors) - len(own) == 1
        self._snapshot, self._has_errors = snapshot, bool(own)
        self._lines = StatementLines(snapshot)
        self._blamed = {report.span.line for report in own}
        self._related = {span.line for report in own for span, _ in report.related}
        self._unread = {report.function for report in own if report.rule == "syntax"}
        self._is_balanced = snapshot.outline.layout(section).frame.balanced
        self._told: set[tuple[int, str]] = set()

    def admits(self, report: Report) -> bool:
        span = report.span
        if span.start == span.end:
            return not self._has_errors
        # After text that cannot be read, a parser may stop anywhere.
        if report.function in self._unread or (self._unread and not self._is_balanced):
            return False
        lines = self._lines.at(span.start)
        others = [place.start for place, _ in report.related] + self._before(span)
        nearby = [*lines, *(line for place in others for line in self._lines.at(place))]
        if not self._blamed.isdisjoint(nearby) or not self._related.isdisjoint(lines):
            return False
        is_new = (lines[0], report.severity) not in self._told
        self._told.add((lines[0], report.severity))
        return is_new

    def _before(self, span: Span) -> list[Position]:
        """A parser that misses something blames the next token, even if that starts a line."""
        text, language = self._snapshot.text, self._snapshot.language
        is_first = self._may_be_parser and not text.line(span.line)[: span.column].strip()
        for number in range(span.line - 1, -1, -1) if is_first else ():
            line = text.line(number)
            if code := line[: comment_start(line, language)].rstrip():
                return [Position(number, len(code) - 1)]
        return []
