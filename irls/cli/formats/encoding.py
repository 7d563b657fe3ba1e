"""What the formats for other programs share: JSON, portable paths and fingerprints."""

from __future__ import annotations

import hashlib
import json
import os
import re
from pathlib import Path

from irls.cli.diagnostic import Diagnostic

_ESCAPE = re.compile(r"\\(?:\\|ud[89ab]..\\ud[c-f]..|(ud[89a-f]..))|#(?=#(?:vso)?\[)|\x7f")


def to_json(document: object) -> str:
    """ASCII that strict parsers accept, and in which a CI runner finds no command."""
    return _ESCAPE.sub(_escaped, json.dumps(document, indent=2)) + "\n"


def _escaped(match: re.Match[str]) -> str:
    if match[1]:
        return "\\ufffd"  # A byte that was not UTF-8.
    return match[0] if len(match[0]) > 1 else f"\\u{ord(match[0]):04x}"


def portable_path(path: str, root: str | None = None) -> str:
    """Relative to the root or else the current folder, if it is inside; with forward slashes."""
    absolute, base = Path(os.path.abspath(path)), os.path.abspath(root or os.curdir)
    return (absolute.relative_to(base) if absolute.is_relative_to(base) else absolute).as_posix()


def github_path(path: str) -> str:
    return portable_path(path, os.environ.get("GITHUB_WORKSPACE"))


def fingerprint(diagnostic: Diagnostic, path: str) -> str:
    """Unique in a run, and the same after lines move and values are renumbered."""
    identity = (diagnostic.rule, diagnostic.function, diagnostic.statement, diagnostic.occurrence)
    return hashlib.sha256(json.dumps((path, *identity)).encode()).hexdigest()[:32]


def message_lines(diagnostic: Diagnostic) -> list[str]:
    """The message, and the related places in words."""
    related = (f"line {label.location.line}: {label.message}" for label in diagnostic.related)
    return [diagnostic.message, *related]
