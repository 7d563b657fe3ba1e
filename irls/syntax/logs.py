"""Tells the log lines of a compiler's output from the IR between them."""

from __future__ import annotations

import re

from irls.syntax.extents import Outliner

_CARET = re.compile(r"[\s|~]*\^[\s~]*$")


def blank_logs(lines: list[str], outliner: Outliner, comment: str) -> int:
    """Empties the log lines above the IR, and returns the index after them."""
    for index, line in enumerate(lines):
        # A diagnostic quotes a line of IR, and puts a caret under it.
        quoted = index + 1 < len(lines) and _CARET.match(lines[index + 1])
        if outliner.is_code(line) and not quoted and not line.lstrip().startswith(comment):
            lines[:index] = [_keep_comment(line, comment) for line in lines[:index]]
            return index + 1
    return len(lines)


def _keep_comment(line: str, comment: str) -> str:
    return line if line.lstrip(" \t\ufeff").startswith(comment) else ""
