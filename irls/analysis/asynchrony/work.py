"""The operations that start asynchronous work, each with the memory that its work uses."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from irls.analysis.asynchrony.transfers import moved_by, tag_of
from irls.analysis.memory.access import Access
from irls.analysis.memory.memory import Memory
from irls.analysis.memory.threads import TEAMWORK
from irls.dialects.launches import kernels
from irls.dialects.promises import orderings
from irls.ir.graph import Operation, Value
from irls.ir.models.memory import NO_DETAILS
from irls.ir.models.timeline import TimelineModel

USES = frozenset({"read", "write", "free", "unknown"})
_BLOCKING = TimelineModel()


class Work(NamedTuple):
    op: Operation
    timeline: TimelineModel
    accesses: list[Access]
    tag: Access | None
    first_signal: int | None
    """The index of the first operation in its regions that may synchronize by other means."""


def bits(mask: int) -> Iterator[int]:
    """The members of a set of work, the latest first."""
    while mask:
        yield (bit := mask.bit_length() - 1)
        mask ^= 1 << bit


def timeline_of(op: Operation) -> TimelineModel:
    return op.model.timeline or _BLOCKING


def tokens_of(op: Operation) -> list[Value]:
    place = timeline_of(op).token
    return [] if place is None else list(op.results[place:])


def starts_work(op: Operation) -> bool:
    timeline = op.model.timeline
    if timeline is None or timeline.queue == "commit":
        return False
    return "start" in (timeline.tag, timeline.queue) or bool(tokens_of(op))


def is_atomic(op: Operation) -> bool:
    model = op.model
    updates = model.reads and model.reads == model.writes
    return bool(orderings(op) or (updates and not (model.memory or NO_DETAILS).structured))


def may_be_atomic(memory: Memory, op: Operation) -> bool:
    """A kernel's summary does not say which of its accesses are."""
    teams = (memory.values.context.summary(TEAMWORK, name, op) for name in kernels(op))
    return is_atomic(op) or any(team and team.has_atomics for team in teams)


def may_synchronize(memory: Memory, op: Operation) -> bool:
    """Whether it may wait or signal in a way that no model describes, as a lock does."""
    if op.model.timeline is not None:
        return False
    return op in memory.accesses.writes_elsewhere or (op in memory.aliasing.by_op and is_atomic(op))


def accesses_of(memory: Memory, op: Operation) -> list[Access]:
    """What one operation does to memory, not counting its regions."""
    timeline = op.model.timeline
    if timeline is not None and "start" in (timeline.tag, timeline.queue):
        return moved_by(memory.aliasing, op, timeline)
    own = memory.aliasing.by_op.get(op, ())
    return [one for one in own if one.kind in USES and not _frees_if_owned(memory, one)]


def _frees_if_owned(memory: Memory, access: Access) -> bool:
    if access.kind != "free" or access.certain:
        return False
    return access.op.model.calls is None or memory.lifetimes.is_doubtful(access)


def work_of(memory: Memory, op: Operation) -> Work:
    timeline, node_of = timeline_of(op), memory.values.cfg.node_of
    inside = memory.values.graph.operations[op.index : op.last + 1]
    inside = [one for one in inside if node_of[one.index] is not None]
    accesses = [access for one in inside for access in accesses_of(memory, one)]
    tag = tag_of(memory.aliasing, op, timeline) if timeline.tag else None
    signal = next((one.index for one in inside if may_synchronize(memory, one)), None)
    return Work(op, timeline, [*accesses, tag] if tag else accesses, tag, signal)
