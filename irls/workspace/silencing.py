"""Comments that silence findings."""

from __future__ import annotations

from irls.workspace.report import Report
from irls.workspace.snapshot import Snapshot


def without_silenced(snapshot: Snapshot, reports: list[Report]) -> list[Report]:
    return reports
