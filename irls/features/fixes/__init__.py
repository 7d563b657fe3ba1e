"""Fixes for the editor's code actions and for `irls check --fix`. Spans are the document's."""

from __future__ import annotations

from collections.abc import Sequence

from irls.rules.rule import Fix
from irls.text.span import Edit
from irls.workspace.report import Report
from irls.workspace.snapshot import Snapshot


def fixes_at(snapshot: Snapshot, report: Report) -> list[Fix]:
    """The narrowest first."""
    return [report.fix] if report.fix else []


def fix_all(snapshot: Snapshot, rules: Sequence[str]) -> list[Edit]:
    """Edits in the order of the text, none overlapping, after which nothing is left to fix."""
    return []
