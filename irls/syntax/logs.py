"""Tells the log lines of a compiler's output from the IR around them, and empties them."""

from __future__ import annotations

import re
from collections.abc import Sequence

from irls.syntax.extents import Outliner

_CARET = re.compile(r"[\s|~]*+\^[\s~]*+$")


def is_caret(line: str) -> bool:
    return _CARET.match(line) is not None


def _is_quoted(lines: Sequence[str], index: int) -> bool:
    """A diagnostic quotes a line of IR, and puts a caret under it."""
    return index + 1 < len(lines) and is_caret(lines[index + 1])


def _only_comment(line: str, comment: str) -> str:
    return line if line.lstrip(" \t\ufeff").startswith(comment) else ""


def blank_leading_logs(lines: list[str], outliner: Outliner, comment: str) -> None:
    """A text with no IR at all is left as it is, so that it gets an error."""
    for index, line in enumerate(lines):
        is_code = not _only_comment(line, comment) and outliner.is_code(line)
        if is_code and not _is_quoted(lines, index):
            lines[:index] = [_only_comment(above, comment) for above in lines[:index]]
            return


def blank_quoted_code(lines: list[str]) -> None:
    """A quoted line may open a brace or a function, so it must go before the outline is made."""
    for index, line in enumerate(lines):
        if "^" in line and index and is_caret(line):
            lines[index - 1] = lines[index] = ""


def without_logs(lines: Sequence[str], outliner: Outliner, comment: str) -> list[str]:
    """For what a dump has between its functions, where a printer wrote one statement a line."""
    return [line if outliner.is_printed(line) else _only_comment(line, comment) for line in lines]
