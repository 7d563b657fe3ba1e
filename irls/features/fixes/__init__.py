"""Fixes for the editor's code actions and for `irls check --fix`. Spans are the document's."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from irls.analysis.body import Body
from irls.features.fixes.planning import Planner
from irls.features.fixes.revision import Revision
from irls.rules.dead_code import dead_value
from irls.rules.registry import ERROR_RULES, HINT_RULES
from irls.rules.rule import Fix
from irls.syntax.outline import Outline
from irls.text.span import Edit
from irls.workspace.findings import place, unit_findings
from irls.workspace.report import Report
from irls.workspace.silencing import without_silenced
from irls.workspace.snapshot import Snapshot, View

# One removal may expose another, as when it takes the last use of a function's address.
_ROUNDS = 30


def fixes_at(snapshot: Snapshot, report: Report) -> list[Fix]:
    """The narrowest first."""
    if report.rule != dead_value.NAME:
        return [report.fix] if report.fix else []
    view = snapshot.view_at(report.span.line)
    return list(_removals(view.body.analysis(_SharedPlanner).of(snapshot), view, report))


def narrowest_fix(planner: Planner, report: Report) -> Fix | None:
    """For many reports of a document, which then share the work of reading its units."""
    if report.rule != dead_value.NAME:
        return report.fix
    return next(_removals(planner, planner.snapshot.view_at(report.span.line), report), None)


class _SharedPlanner:
    """An editor asks about many hints of a unit at once, so they share one plan."""

    def __init__(self, _: Body) -> None:
        self._planner: Planner | None = None

    def of(self, snapshot: Snapshot) -> Planner:
        if self._planner is None or self._planner.snapshot is not snapshot:
            self._planner = Planner(snapshot)
        return self._planner


def _removals(planner: Planner, view: View, report: Report) -> Iterator[Fix]:
    unit = planner.unit(view)
    own: tuple[Edit, ...] = ()
    hint = unit.hints.get((report.span, report.message))
    if hint and hint.removal and (own := tuple(planner.edits([(unit, hint.removal)]))):
        yield Fix(f"Remove {hint.subject}", own)
    if (every := planner.edits_for_unit(unit)) and every != own:
        where = f"in `{view.unit.name}`" if view.unit.name else "outside functions"
        yield Fix(f"Remove all dead values {where}", every)


def fix_all(snapshot: Snapshot, rules: Sequence[str]) -> list[Edit]:
    """Edits in the order of the text, none overlapping, after which nothing is left to fix.

    Only hints are fixed: the fix of a fault changes what the program does, so it is for a person
    to choose. A section that has errors is left alone.
    """
    chosen = tuple(rule for rule in HINT_RULES if rule in rules)
    revision = Revision(snapshot.text)
    for _ in range(_ROUNDS if chosen else 0):
        if not (edits := _round(snapshot, chosen)):
            break
        snapshot = replace(snapshot, outline=Outline.of(revision.apply(edits), snapshot.language))
    return revision.edits()


def _round(snapshot: Snapshot, rules: tuple[str, ...]) -> list[Edit]:
    """Dead values go first, so that no other fix is spent on them."""
    hinted: list[tuple[View, list[Report]]] = []
    broken = set()
    for view in snapshot.views(callees_first=True):
        findings = unit_findings(view, (*ERROR_RULES, *rules))
        if any(finding.rule not in rules for finding in findings):
            broken.add(view.section)
        elif findings:
            hinted.append((view, place(view, findings)))
    hinted = [(view, reports) for view, reports in hinted if view.section not in broken]
    edits = Planner(snapshot).edits_for_units(
        view for view, reports in hinted if any(one.rule == dead_value.NAME for one in reports)
    )
    fixable = [report for _, reports in hinted for report in reports if report.fix]
    return edits or _independent_edits(without_silenced(snapshot, fixable))


def _independent_edits(reports: list[Report]) -> list[Edit]:
    """Of fixes whose stretches of lines meet, the first is taken and the others wait a round."""
    edits: list[Edit] = []
    for fix in sorted(sorted(report.fix.edits) for report in reports if report.fix):
        if fix and (not edits or edits[-1].span.end_line < fix[0].span.line):
            edits += fix
    return edits
