"""Tells the log lines of a compiler's output from the IR around them, and empties them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from itertools import chain, pairwise

from irls.syntax.extents import Outliner
from irls.syntax.strays import CONFLICT_MARKER

_CARET = re.compile(r"[\s|~]*+\^[\s~]*+$")


def is_caret(line: str) -> bool:
    return _CARET.match(line) is not None


def _only_comment(line: str, outliner: Outliner) -> str:
    return line if line.lstrip(" \t\ufeff").startswith(outliner.comment) else ""


def first_code(lines: Iterable[str], outliner: Outliner) -> int | None:
    for index, (line, below) in enumerate(pairwise(chain(lines, [""]))):
        # A diagnostic quotes a line of IR, and puts a caret under it.
        if not _only_comment(line, outliner) and outliner.is_code(line) and not is_caret(below):
            return index
    return None


def blank_leading_logs(lines: list[str], outliner: Outliner) -> None:
    """A text with no IR at all is left as it is, so that it gets an error. So is a conflict."""
    in_conflict = False
    for index in range(first_code(lines, outliner) or 0):
        marker = CONFLICT_MARKER.match(lines[index])
        in_conflict |= marker is not None and marker[1] == "<"
        if not (marker and in_conflict):
            lines[index] = _only_comment(lines[index], outliner)


def blank_quoted_code(lines: list[str]) -> None:
    """A quoted line may open a brace or a function, so it must go before the outline is made."""
    for index, line in enumerate(lines):
        if "^" in line and index and is_caret(line):
            lines[index - 1] = lines[index] = ""


def without_logs(lines: Sequence[str], outliner: Outliner) -> list[str]:
    """For what a dump has between its functions, where a printer wrote all of the IR."""
    judged = zip(lines, outliner.printed_lines(lines), strict=True)
    return [line if is_printed else _only_comment(line, outliner) for line, is_printed in judged]
