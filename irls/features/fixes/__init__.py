"""Fixes for the editor's code actions and for `irls check --fix`. Spans are the document's."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from irls.analysis.body import Body
from irls.analysis.budget import Budget
from irls.ir.graph import Operation
from irls.ir.rewriter import Revision, independent
from irls.rules import registry
from irls.rules.registry import ERROR_RULES, HINT_RULES
from irls.rules.rule import Fix, Fixer
from irls.syntax.outline import Outline
from irls.text.span import Edit, Position, Span
from irls.text.store import Text
from irls.workspace.findings import view_reports
from irls.workspace.module import SKELETON
from irls.workspace.report import Report
from irls.workspace.silencing import Silencer, without_silenced
from irls.workspace.snapshot import Snapshot, View

# One removal may expose another, as when it takes the last use of a function's address.
_ROUNDS = 30

READING_RULES = ("syntax", "undefined-name", "redefinition", "dominance")
"""After one of these errors, irls may not know all the uses of a name."""


def verifying_rules(rules: Sequence[str]) -> tuple[str, ...]:
    """The other errors. The text was read right, so the user may overrule them."""
    return tuple(rule for rule in rules if rule in ERROR_RULES and rule not in READING_RULES)


class Fixes:
    """The fixes of one snapshot, which share the work of reading its units."""

    def __init__(self, snapshot: Snapshot, heeded: tuple[str, ...] = ()) -> None:
        """A unit with an error of a `heeded` rule is left as it is: the slip, such as a forgotten
        operand, may be why its values look dead."""
        self.snapshot = snapshot
        self._heeded = heeded
        self.budget = Budget(min(10_000 + 20 * len(snapshot.text), 100_000))
        """For a caller that asks about every report: the fix of each value in a dead chain removes
        the rest of the chain, which would take quadratic time."""
        self._fixers: dict[str, Fixer] = {}

    def of(self, report: Report) -> Iterator[Fix]:
        """The narrowest first."""
        if fixer := self._fixer(report.rule):
            site = _Site(self.snapshot.view_at(report.span.line), self)
            yield from fixer.fixes(site, report.span, report.message)
        elif report.fix:
            yield report.fix

    @cached_property
    def silencer(self) -> Silencer:
        return Silencer(self.snapshot, range(len(self.snapshot.text)))

    def errors_in(self, view: View) -> list[Report]:
        """A lit test's `expected-error` does not count as overruling one."""
        found = view_reports(view, self._heeded) if self._heeded else []
        return [one for one in found if not self.silencer.ignores_of(one.rule, one.span.start)]

    def round(self, rules: tuple[str, ...]) -> Sequence[Edit]:
        """A rule's `Fixer` goes first, so that no other fix is spent on code that it removes."""
        reports: list[Report] = []
        broken = set()
        for view in self.snapshot.views(callees_first=True):
            found = view_reports(view, (*READING_RULES, *rules))
            if any(report.rule not in rules for report in found):
                broken.add(view.section)
            elif found and not self.errors_in(view):
                reports += found
        reports = [report for report in reports if report.section not in broken]
        for rule in rules:
            lines = [report.span.line for report in reports if report.rule == rule]
            if lines and (fixer := self._fixer(rule)):
                views = dict.fromkeys(map(self.snapshot.view_at, lines))
                if edits := fixer.edits(_Site(view, self) for view in views):
                    return edits
        fixable = without_silenced(self.snapshot, [report for report in reports if report.fix])
        return independent(report.fix.edits for report in fixable if report.fix)

    def _fixer(self, rule: str) -> Fixer | None:
        if rule not in self._fixers and rule in HINT_RULES and (make := registry.rule(rule).fixer):
            self._fixers[rule] = make(self.snapshot.text, self.snapshot.language, self.budget)
        return self._fixers.get(rule)


@dataclass(frozen=True, slots=True)
class _Site:
    view: View
    fixes: Fixes

    def body(self) -> Body:
        return self.view.body

    def absolute(self, span: Span) -> Span:
        return self.view.absolute(span)

    def is_silenced(self, rule: str, at: Position) -> bool:
        return bool(self.fixes.silencer.ignores_of(rule, at))

    def has_errors(self) -> bool:
        return bool(self.fixes.errors_in(self.view))

    def function(self, name: str) -> _Site:
        definition = self.view.resolve(name)
        assert definition is not None and definition.function is not None
        return self._sibling(definition.function)

    def callers(self) -> list[_Site]:
        return list(map(self._sibling, self.view.module.calls.callers(self.view.index)))

    def skeleton(self) -> _Site:
        return self._sibling(SKELETON)

    def functions(self) -> Iterable[tuple[_Site, Operation | None]]:
        tables = self.view.module.symbols.function_tables
        return ((self._sibling(index), table.owner) for index, table in enumerate(tables))

    def _sibling(self, index: int) -> _Site:
        return _Site(self.view.sibling(index), self.fixes)


def fixes_at(snapshot: Snapshot, report: Report) -> list[Fix]:
    """An editor asks about many hints of a unit at once, so the unit keeps the latest `Fixes`."""
    if report.fix or report.rule not in HINT_RULES:
        return list(Fixes(snapshot).of(report))
    latest = snapshot.view_at(report.span.line).body.analysis(_latest_fixes)
    if not latest or latest[0].snapshot is not snapshot:
        latest[:] = [Fixes(snapshot)]
    return list(latest[0].of(report))


def _latest_fixes(_: Body) -> list[Fixes]:
    return []


def fix_all(snapshot: Snapshot, rules: Sequence[str]) -> list[Edit]:
    """Edits in the order of the text, none overlapping, after which nothing is left to fix.

    Only hints are fixed: the fix of an error guesses what was meant, and that of a fault changes
    what the program does, so they are for a person to choose. A section that could not be read is
    left alone, and so is a unit with another error of these rules.
    """
    chosen = tuple(rule for rule in HINT_RULES if rule in rules)
    revision = Revision(str(snapshot.text))
    for _ in range(_ROUNDS if chosen else 0):
        if not (edits := Fixes(snapshot, verifying_rules(rules)).round(chosen)):
            break
        text = Text.of(revision.apply(edits))
        snapshot = replace(snapshot, outline=Outline.of(text, snapshot.language))
    return revision.edits()
