"""Sizes that may be dynamic, and lists of them."""

from __future__ import annotations

from collections.abc import Iterable

Size = int | None
"""None is dynamic."""
Sizes = tuple[Size, ...]

LARGEST = (1 << 63) - 1
_MOST_SHOWN = 12


class UndecidedError(Exception):
    """What a check needs is not known, so the check passes."""


def product(sizes: Iterable[Size]) -> Size:
    total = 1
    for size in sizes:
        if size is None:
            return None
        total *= size
        if abs(total) > LARGEST:
            raise UndecidedError
    return total


def may_be_equal(first: Size, second: Size) -> bool:
    return first is None or second is None or first == second


def compatible(first: Sizes, second: Sizes) -> bool:
    return len(first) == len(second) and all(map(may_be_equal, first, second))


def static(sizes: Sizes) -> tuple[int, ...]:
    if None in sizes:
        raise UndecidedError
    return tuple(size for size in sizes if size is not None)


def spell_size(size: Size) -> str:
    return "?" if size is None else str(size)


def spell_sizes(sizes: Sizes) -> str:
    shown = [*map(spell_size, sizes[:_MOST_SHOWN]), *["..."] * (len(sizes) > _MOST_SHOWN)]
    return f"[{', '.join(shown)}]"
