"""The report formats. Each is a module here with `render(run) -> str`."""

from __future__ import annotations

from typing import NamedTuple

from irls.cli.diagnostic import Diagnostic

FORMATS = ("text", "concise", "json", "sarif", "github", "gitlab")


class Run(NamedTuple):
    diagnostics: list[Diagnostic]
    """By path, and then by place."""
    failures: list[str]
    may_colour: bool
    """The report goes to standard output. Whether that wants colour is still to be asked."""
