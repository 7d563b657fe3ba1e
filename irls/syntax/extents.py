"""What each language's outliner offers: facts about lines that take no parsing."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from re import Pattern
from typing import NamedTuple

LOOP = "loop"
"""The name of a unit that is the bare blocks of a loop, as LLVM dumps one."""


class Extent(NamedTuple):
    """A function's lines. `body_line` counts from `start`, and a declaration has none."""

    start: int
    stop: int
    name: str
    body_line: int | None


Known = Callable[[int], Extent | None]
"""Given the line where a function starts, its extent if that needs no new scan."""


class Scan(NamedTuple):
    extents: list[Extent]
    balanced: bool = True
    """False if braces do not match, so that a function's end was a guess."""


@dataclass(frozen=True)
class Outliner:
    comment: str
    scan: Callable[[Sequence[str], Known], Scan]
    is_structural: Callable[[str], bool]
    """Whether the line could change an extent if it were inside a body."""
    is_code: Callable[[str], bool]
    """Whether the line reads as IR rather than as a log line."""
    is_printed: Callable[[str], bool]
    """Whether a printer of IR could have written the line outside a function."""
    entry: Pattern[str]
    """A line that defines a name outside the functions. Its last group is that name, if any."""
    label: Pattern[str]
    """A line that is nothing but the label of a block."""
    printed_lines: Callable[[Sequence[str]], Iterable[bool]]
    """`is_printed` for each line, with those that go on from a printed one."""
