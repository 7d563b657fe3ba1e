"""Moves comments and strings that span lines onto one: all else reads one line at a time."""

from __future__ import annotations

import re

from irls.syntax.llvm.lexer import QUOTED
from irls.syntax.llvm.outliner import OUTLINER
from irls.syntax.logs import first_code
from irls.syntax.masking import STRING_END
from irls.syntax.strays import CONFLICT_MARKER

_UP_TO_OPENER = re.compile(rf'(?:[^";/]++|{QUOTED}|/\*.*?\*/|/(?!\*))*+(?=/\*|")')
_AFTER_STRING = re.compile(r"$|[\s,;:=()\]}>]")
_AFTER_NAME = re.compile(r":|\s*+=(?!\s*+\")")


def fold_spanning(lines: list[str], strings: bool = True) -> bool:
    """Blanks such a comment, and moves such a string to its first line. All else keeps its column.

    Returns whether any was opened, since an edit anywhere may then change where it ends.
    """
    suspects = [
        index
        for index, line in enumerate(lines)
        if "/*" in line or ('"' in line and line.count('"') & 1)
    ]
    found, done, comments_close, start = False, 0, True, None
    for first in suspects:
        while first >= done and (code := _UP_TO_OPENER.match(lines[first])):
            if lines[first][code.end()] == "/":
                last = _line_with("*/", lines, first) if comments_close else None
                if last is None:
                    comments_close = False
                    break
                end = lines[last].index("*/") + 2
                rest = " " * end + lines[last][end:]
                lines[first : last + 1] = [code[0], *[""] * (last - first - 1), rest]
                found, done, first = True, last, last
                continue
            if not strings or CONFLICT_MARKER.match(lines[first]):
                break
            # A log above the IR may have any quotes.
            if start is None:
                start = first_code(lines, OUTLINER) or 0
            if first < start and not lines[first].startswith('@"'):
                break
            found = True
            if not (ends := _string_ends(lines, first)):
                break
            for last in ends:
                _fold_string(lines, first, last)
                done = first = last
    return found


def _line_with(text: str, lines: list[str], after: int) -> int | None:
    return next((index for index in range(after + 1, len(lines)) if text in lines[index]), None)


def _string_ends(lines: list[str], first: int) -> list[int]:
    """Where the string ends, and each that opens on the last line of the one before.

    Empty for a quote that was just left open: its partner is then the start of another string, or
    in a comment, and what lies between is IR.
    """
    is_data = lines[first].lstrip(" \t\ufeff").startswith(("@", "!", "module"))
    ends: list[int] = []
    while (last := _line_with('"', lines, first)) is not None:
        inside, _, rest = lines[last].partition('"')
        may_hold_ir = is_data and ";" not in inside
        crossed = (*lines[first + 1 : last], inside)
        if not _AFTER_STRING.match(rest) or (
            not may_hold_ir and any(map(OUTLINER.is_printed, crossed))
        ):
            break
        ends.append(first := last)
        code = _UP_TO_OPENER.match(rest)
        if code is None or rest[code.end()] == "/":
            return ends
    return []


def _fold_string(lines: list[str], first: int, last: int) -> None:
    inside, _, rest = lines[last].partition('"')
    head = "\\0A".join((*lines[first:last], inside)) + '"'
    # A definition is known by the `=` or `:` on the line of its name.
    if sign := _AFTER_NAME.match(rest):
        head, tail = head + sign[0], " " * (len(inside) + 1 + sign.end()) + rest[sign.end() :]
    else:
        tail = " " * len(inside) + STRING_END + rest
    lines[first : last + 1] = [head, *[""] * (last - first - 1), tail]
