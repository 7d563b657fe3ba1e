"""The `timeline` table of a model: when an operation's work is done, and what waits for it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from irls.ir.models.keys import Operand, key


@dataclass(frozen=True)
class TimelineModel:
    """An operation that has this table, even an empty one, waits for nothing that it omits."""

    awaits: tuple[Operand, ...] = key(
        (), "The tokens that its work comes after. Unless it gives a `token`, it blocks until then."
    )
    token: int | None = key(
        None,
        "The result, counted from 0 or back from -1, that is ready when its work is done. Any "
        "later results are too. With that result, its accesses and regions run asynchronously.",
    )
    adds_to: Operand | None = key(
        None, "It does not block, but makes this group wait for what it `awaits`."
    )
    tag: Literal["start", "wait"] | None = key(
        None,
        "It starts a transfer that signals an element of its last buffer, or waits on one. The "
        "operands that are no buffer or index are the count of elements, and then any strides.",
    )
    queue: Literal["start", "commit", "wait"] | None = key(
        None, "It starts a transfer, closes a group of those started, or waits for all groups."
    )
    leaves: str | None = key(
        None, "The attribute with how many of the latest groups a `queue` wait leaves unfinished."
    )
    elements: str | None = key(None, "The attribute with how many elements a transfer moves.")
    maps: tuple[str, ...] = key(
        (), "For each buffer of a transfer or a wait, the affine map that its indices go through."
    )
