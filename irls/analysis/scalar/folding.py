"""The integer operations that are not linear, and so are known only on constants."""

from __future__ import annotations

import operator
from collections.abc import Callable


def _quotient(left: int, right: int) -> int:
    """Rounded towards zero."""
    return abs(left) // abs(right) * (-1 if (left < 0) != (right < 0) else 1)


_OPERATORS: dict[str, Callable[[int, int], int]] = {
    "and": operator.and_,
    "or": operator.or_,
    "div": _quotient,
    "rem": lambda left, right: left - right * _quotient(left, right),
    "floordiv": operator.floordiv,
    "ceildiv": lambda left, right: -(-left // right),
    "shr": operator.rshift,
    "min": min,
    "max": max,
}


def fold(kind: str, left: int, right: int, bits: int) -> int | None:
    """`kind` is a model's `arithmetic`. None if it is another, or if the result is undefined."""
    name = kind.removeprefix("unsigned-")
    if name != kind:
        left, right = left % (1 << bits), right % (1 << bits)
    if (name.endswith(("div", "rem")) and not right) or (name == "shr" and not 0 <= right < bits):
        return None
    return _OPERATORS[name](left, right) if name in _OPERATORS else None
