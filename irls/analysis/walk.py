"""The one worklist walk under the backward analyses, after MLIR's `walkSlice`."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from enum import Enum, auto
from typing import TypeVar

from irls.text.cancellation import checkpoint

Item = TypeVar("Item", bound=Hashable)


class Stop(Enum):
    SKIP = auto()
    """Go no further from this item."""
    INTERRUPT = auto()
    """End the whole walk."""


def walk(roots: Iterable[Item], visit: Callable[[Item], Iterable[Item] | Stop]) -> bool:
    """Visits each item once, depth first and in order. False if it was interrupted."""
    pending = list(roots)[::-1]
    seen: set[Item] = set()
    while pending:
        item = pending.pop()
        if item in seen:
            continue
        seen.add(item)
        if not len(seen) & 255:
            checkpoint()
        continuation = visit(item)
        if continuation is Stop.INTERRUPT:
            return False
        if continuation is not Stop.SKIP:
            pending += list(continuation)[::-1]
    return True
