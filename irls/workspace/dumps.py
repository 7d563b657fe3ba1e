"""Follows functions and findings from one pass dump to the next."""

from __future__ import annotations

from irls.workspace.report import Report
from irls.workspace.snapshot import Snapshot


def first_appearances(snapshot: Snapshot, reports: list[Report]) -> list[Report]:
    return reports
