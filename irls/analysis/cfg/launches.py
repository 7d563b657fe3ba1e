"""Regions that run asynchronously, and what waits for them."""

from __future__ import annotations

from collections.abc import Callable

from irls.analysis.budget import Answer, Budget
from irls.analysis.walk import Stop, walk
from irls.ir.graph import Operation


def _launches(op: Operation) -> bool:
    return op.model.memory is not None and op.model.memory.asynchronous


def launch_around(op: Operation) -> Operation | None:
    parent = op.parent
    while parent is not None and not _launches(parent):
        parent = parent.parent
    return parent


def is_awaited(
    launch: Operation,
    op: Operation,
    precedes: Callable[[Operation, Operation], bool],
    budget: Budget,
) -> Answer:
    """Whether something that takes its results, or those of a launch that does, comes first."""

    def visit(user: Operation) -> list[Operation] | Stop:
        if user is not launch and (user.contains(op) if _launches(user) else precedes(user, op)):
            return Stop.INTERRUPT
        return [use.op for result in user.results for use in result.uses if _launches(user)]

    return walk([launch], visit, budget)
