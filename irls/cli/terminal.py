"""What every command shares: exit statuses, messages, and text that is safe to print."""

from __future__ import annotations

import re
import sys

CLEAN, FOUND, FAILED = 0, 1, 2

# Control characters, line separators, marks that reorder text, and bytes that are not UTF-8.
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
    # A GitHub runner obeys `##[name]` anywhere in a line, and Azure's `##vso[name]`.
    r"|(?<=#)#(?=(?:vso)?\[)"
    # It obeys `::name` at the start of one.
    r"|\A\s*:(?=:)"
)


class CommandError(Exception):
    """Ends a command with one line and exit status 2. The message names the file at fault."""


def printable(line: str) -> str:
    """Spells out what a terminal or a CI runner would act on. The result is a single line."""
    return _UNPRINTABLE.sub(_spelled, line)


def _spelled(match: re.Match[str]) -> str:
    code = ord(match[0][-1])
    if 0xDC80 <= code <= 0xDCFF:
        code -= 0xDC00
    return f"\\x{code:02x}" if code < 0x100 else f"\\u{code:04x}"


def complain(message: str) -> None:
    print(f"irls: {printable(message)}", file=sys.stderr)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
