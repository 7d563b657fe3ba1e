"""Blanks `/* */` comments that span lines, since everything else reads one line at a time."""

from __future__ import annotations

import re

_UP_TO_OPEN_COMMENT = re.compile(r'(?:[^";/]++|"[^"]*+"|/\*.*?\*/|/(?!\*))*+(?=/\*)')


def blank_block_comments(lines: list[str]) -> bool:
    """Keeps every column where it was. Returns whether there was any."""
    found, stop = False, 0
    for first in [index for index, line in enumerate(lines) if "/*" in line]:
        code = _UP_TO_OPEN_COMMENT.match(lines[first]) if first >= stop else None
        if code is None:
            continue
        stop = next((i for i in range(first + 1, len(lines)) if "*/" in lines[i]), len(lines))
        if stop == len(lines):
            break
        end = lines[stop].index("*/") + 2
        lines[first : stop + 1] = [
            code[0],
            *[""] * (stop - first - 1),
            " " * end + lines[stop][end:],
        ]
        found = True
    return found
