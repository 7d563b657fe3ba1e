"""A Code Quality report, which GitLab shows on a merge request."""

from __future__ import annotations

import os

from irls.cli.diagnostic import Diagnostic
from irls.cli.formats import Run
from irls.cli.formats.encoding import fingerprint, message_lines, portable_path, to_json

_SEVERITIES = {"error": "critical", "warning": "major", "information": "minor", "hint": "info"}


def render(run: Run) -> str:
    return to_json([_issue(diagnostic) for diagnostic in run.diagnostics])


def _issue(diagnostic: Diagnostic) -> dict[str, object]:
    at = diagnostic.location
    path = portable_path(diagnostic.path, os.environ.get("CI_PROJECT_DIR"))
    return {
        "description": "; ".join(message_lines(diagnostic)),
        "check_name": diagnostic.rule,
        "fingerprint": fingerprint(diagnostic, path),
        "severity": _SEVERITIES[diagnostic.severity],
        "location": {"path": path, "lines": {"begin": at.line, "end": at.end_line}},
    }
