"""Splits a line into its shape and its slots: the names, numbers and strings that vary.

In a shape each slot is one control character. Compiler output has about a hundred lines for each
shape, so everything that can be is worked out on shapes.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping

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
SLOTS = VALUE + BLOCK + SYMBOL + ALIAS + NUMBER + STRING + PARAMETERS + LOCATION + ILLEGAL + COMMENT
SLOT = re.compile(f"[{SLOTS}]")

# These stand for a region's braces, and are not slots.
REGION_START = "\x11"
REGION_END = "\x12"

INDENTATION = " \t\f\v\ufeff"
QUOTED = r'"(?:[^"\\]++|\\.)*+"'


class Masker:
    def __init__(self, patterns: Iterable[str], kinds: Mapping[str, str], number: str) -> None:
        """Each pattern starts with a literal, which lets `re` skip ahead to it.

        `kinds` maps that literal to its mask. `number` is what may follow a number's first digit.
        """
        digits = "0123456789"
        reserved = SLOTS + REGION_START + REGION_END
        numbers = (rf"{digit}(?<![\w.$]{digit}){number}" for digit in digits)
        branches = "|".join((*patterns, *numbers, *reserved))
        self._split = re.compile(f"({branches})", re.ASCII | re.DOTALL).split
        self._kinds = dict.fromkeys(digits, NUMBER) | dict.fromkeys(reserved, ILLEGAL) | dict(kinds)

    def mask(self, line: str) -> tuple[str, list[str]]:
        parts = self._split(line)
        slots = parts[1::2]
        kinds = self._kinds
        parts[1::2] = [kinds[slot[0]] for slot in slots]
        return "".join(parts), slots


def count_slots(shape: str, start: int, end: int) -> int:
    return len(SLOT.findall(shape, start, end))
