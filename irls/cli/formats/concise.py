"""One line a finding, for quickfix lists and grep."""

from __future__ import annotations

from irls.cli.formats import Run
from irls.cli.terminal import printable


def render(run: Run) -> str:
    lines = (
        f"{one.path}:{one.location.line}:{one.location.column}: "
        f"{one.severity}[{one.rule}]: {one.message}"
        for one in run.diagnostics
    )
    return "".join(f"{printable(line)}\n" for line in lines)
