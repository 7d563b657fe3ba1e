"""The counts that follow a report."""

from __future__ import annotations

from collections import Counter

from irls.cli.diagnostic import Diagnostic
from irls.cli.terminal import counted
from irls.rules.rule import SEVERITIES


def summary(diagnostics: list[Diagnostic], files: int) -> str:
    counts = Counter(diagnostic.severity for diagnostic in diagnostics)
    parts = [
        counted(counts[severity], "note" if severity == "information" else severity)
        for severity in SEVERITIES
        if counts[severity]
    ]
    return f"Checked {counted(files, 'file')}: {', '.join(parts) or 'no findings'}."


def statistics(diagnostics: list[Diagnostic]) -> list[str]:
    """One line a rule, the commonest first."""
    counts = Counter(diagnostic.rule for diagnostic in diagnostics)
    ordered = sorted(counts.items(), key=lambda item: (-item[1], item[0]))
    return [f"{count:>6}  {rule}" for rule, count in ordered]
