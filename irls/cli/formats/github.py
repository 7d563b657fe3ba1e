"""Workflow commands, which GitHub Actions shows as annotations on a pull request."""

from __future__ import annotations

from irls.cli.diagnostic import Diagnostic
from irls.cli.formats import Run
from irls.cli.formats.encoding import github_path, message_lines
from irls.cli.terminal import printable

_COMMANDS = {"error": "error", "warning": "warning", "information": "notice", "hint": "notice"}


def render(run: Run) -> str:
    failures = (f"::error title=irls::{_data(failure)}" for failure in run.failures)
    return "".join(f"{line}\n" for line in (*map(_annotation, run.diagnostics), *failures))


def _annotation(diagnostic: Diagnostic) -> str:
    at = diagnostic.location
    path = github_path(diagnostic.path)
    properties = {"file": path, "line": at.line, "endLine": at.end_line}
    # GitHub takes columns only for an annotation on one line.
    if at.line == at.end_line:
        properties |= {"col": at.utf16_column, "endColumn": at.utf16_end_column}
    properties["title"] = f"irls ({diagnostic.rule})"
    listed = ",".join(f"{name}={_property(str(value))}" for name, value in properties.items())
    # The job's log shows the message alone, so it repeats the place.
    message, *related = message_lines(diagnostic)
    lines = (f"{path}:{at.line}:{at.column}: {message}", *related)
    return f"::{_COMMANDS[diagnostic.severity]} {listed}::{'%0A'.join(map(_data, lines))}"


def _data(text: str) -> str:
    return printable(text.replace("%", "%25"))


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")
