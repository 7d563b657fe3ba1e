"""The `parallel` table of a model: what runs at the same time, and what orders it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from irls.ir.models.keys import Operand, key

Role = Literal[
    "loop", "grid", "team", "worksharing", "single", "exclusive", "barrier", "wrapper", "collective"
]  # fmt: skip


@dataclass(frozen=True)
class ParallelModel:
    role: Role | None = key(
        None,
        "A `loop` whose iterations have no order; a `grid` of groups of threads; a `team` whose "
        "every thread runs its region; `worksharing`, which deals the loop in it out to a team; "
        "a region that a `single` thread runs; an `exclusive` region or atomic access; a "
        "`barrier`; a `wrapper`, which only runs its region; or a `collective`, in which threads "
        "exchange values.",
    )
    groups: tuple[Operand, ...] = key((), "The operands with a grid's groups in each dimension.")
    threads: tuple[Operand, ...] = key(
        (), "The operands with the threads of a team, or of a group in each dimension."
    )
    condition: Operand | None = key(None, "A team has one thread unless this is true.")
    private: tuple[Operand, ...] = key(
        (), "The operands of which each iteration has a copy, under the same name."
    )
    waits: bool = key(False, "It ends in a barrier, unless it is marked `nowait`.")
    index: Literal["thread", "group", "threads", "groups", "global"] | None = key(
        None,
        "In its `dimension` of the grid around it, its result is the number of the `thread` or "
        "the `group`, the count of `threads` or `groups`, or the `global` number of the thread.",
    )


SEQUENTIAL = ParallelModel()
