"""Splits a line into its shape and its slots: the names, numbers and strings that vary.

In a shape each slot is one control character. Compiler output has about a hundred lines for each
shape, so as much work as possible is done once for each shape.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property

from irls.text.memos import memo

VALUE = "\x01"
BLOCK = "\x02"
SYMBOL = "\x03"
ALIAS = "\x04"
NUMBER = "\x05"
STRING = "\x06"
PARAMETERS = "\x07"
LOCATION = "\x08"
ILLEGAL = "\x0e"
COMMENT = "\x0f"
ATTRIBUTES = "\x10"
SLOTS = VALUE + BLOCK + SYMBOL + ALIAS + NUMBER + STRING + PARAMETERS + LOCATION + ATTRIBUTES
SLOTS += ILLEGAL + COMMENT
SLOT = re.compile(f"[{SLOTS}]")

# These stand for a region's braces, and are not slots.
REGION_START = "\x11"
REGION_END = "\x12"
STRING_END = "\r"
"""Holds the place where an LLVM string of several lines ended. To LLVM it is white space."""

_SHORT_SHAPE = 500

INDENTATION = " \t\f\v\ufeff"


def nested(opener: str, closer: str, plain: str, depth: int) -> str:
    """A pattern for what follows an opener, up to its closer, with brackets nested this deep."""
    inside = f"(?:{plain})*+{closer}"
    for _ in range(depth):
        inside = f"(?:{plain}|{opener}{inside})*+{closer}"
    return inside


class Masker:
    def __init__(self, patterns: Iterable[str], kinds: Mapping[str, str], number: str) -> None:
        """Each pattern starts with a literal, which lets `re` skip ahead to it.

        `kinds` maps that literal to its mask. `number` is what may follow a number's first digit.
        """
        digits = "0123456789"
        reserved = SLOTS + REGION_START + REGION_END
        numbers = (digit + number for digit in digits)
        self._branches = "|".join((*patterns, *numbers, *reserved))
        self._kinds = dict.fromkeys(digits, NUMBER) | dict.fromkeys(reserved, ILLEGAL) | dict(kinds)

    @cached_property
    def _split(self) -> Callable[[str], list[str]]:
        return re.compile(f"({self._branches})", re.ASCII | re.DOTALL).split

    def mask(self, line: str) -> tuple[str, list[str]]:
        parts = self._split(line)
        slots = parts[1::2]
        kinds = self._kinds
        parts[1::2] = [kinds[slot[0]] for slot in slots]
        return "".join(parts), slots


def count_slots(shape: str, start: int, end: int) -> int:
    if start or end < _SHORT_SHAPE:
        return len(SLOT.findall(shape, start, end))
    # The fragments of a 10,000-way switch each ask how many slots come before them.
    return bisect_left(_slot_offsets(shape), end)


@memo(4)
def _slot_offsets(shape: str) -> list[int]:
    return [match.start() for match in SLOT.finditer(shape)]
