"""The one traversal under all the analyses, after MLIR's `walkSlice`. It does not recurse."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from enum import Enum, auto
from typing import Any, TypeVar

from irls.analysis.budget import FREE_STEPS, Answer, Budget
from irls.text.cancellation import checkpoint

Item = TypeVar("Item", bound=Hashable)


class Stop(Enum):
    INTERRUPT = auto()


def walk(
    roots: Iterable[Item],
    visit: Callable[[Item], Iterable[Item] | Stop],
    budget: Budget | None = None,
    *,
    leave: Callable[[Item], object] | None = None,
    nearest_first: bool = False,
    seen: dict[Item, Item | None] | None = None,
) -> Answer:
    """Visits each item once, depth first unless `nearest_first`. Was the walk interrupted?

    `visit` gives the items to advance to, none to skip, or `Stop.INTERRUPT`. `leave` is called
    after all that an item advanced to. `seen` is filled with each item and the one that led to it;
    what it holds already is not visited. Only a walk that runs once for a body needs no `budget`.
    """
    seen = {} if seen is None else seen
    pending: deque[tuple[Any, Iterator[Item]]] = deque([(None, iter(roots))])
    end, steps = (0 if nearest_first else -1), 0
    while pending:
        source, onward = pending[end]
        for item in onward:
            if item in seen:
                continue
            steps += 1
            if steps > FREE_STEPS:
                if budget is not None and not budget.spend():
                    return Answer.UNKNOWN
                if not steps & 255:
                    checkpoint()
            seen[item] = source
            following = visit(item)
            if following is Stop.INTERRUPT:
                return Answer.YES
            if following or leave:
                pending.append((item, iter(following)))
                if end:
                    break
        else:
            del pending[end]
            if leave is not None and source is not None:
                leave(source)
    return Answer.NO


def closure(roots: Iterable[Item], onward: Callable[[Item], Iterable[Item]]) -> list[Item]:
    """The roots and all that they lead to, in the order of the walk."""
    seen: dict[Item, Item | None] = {}
    walk(roots, onward, seen=seen)
    return list(seen)


def postorder(roots: Iterable[Item], onward: Callable[[Item], Iterable[Item]]) -> list[Item]:
    """The same, each after all that it leads to, but for cycles."""
    order: list[Item] = []
    walk(roots, onward, leave=order.append)
    return order
