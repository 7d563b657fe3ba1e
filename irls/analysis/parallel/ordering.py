"""What may put an access of one iteration or thread before that of another."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Hashable, Iterable

from irls.analysis.body import Body, Summarizer
from irls.analysis.memory.memory import Memory
from irls.analysis.parallel.grids import parallel_of, role_of
from irls.analysis.parallel.levels import Level
from irls.dialects import calls
from irls.dialects.effects import is_atomic
from irls.ir.graph import Operation


def _uses_atomics(body: Body) -> bool:
    operations = body.graph.operations
    names = {(name, op) for op in operations if op.model.calls and (name := calls.callee(op))}
    return any(map(is_atomic, operations)) or any(
        body.context.summary(_USES_ATOMICS, name, op) for name, op in names
    )


_USES_ATOMICS: Summarizer[bool] = Summarizer(_uses_atomics, False, nameless=True)


def may_hide_atomics(memory: Memory, op: Operation) -> bool:
    """Whether it is a call whose accesses may be atomic, or be made under a lock."""
    if op not in memory.accesses.calls:
        return False
    name = calls.callee(op)
    if name is None or op in memory.accesses.writes_elsewhere:
        return True
    return memory.values.context.summary(_USES_ATOMICS, name, op) is not False


class Ordering:
    """Places are indices of operations, in the order of the text."""

    def __init__(self, memory: Memory, level: Level) -> None:
        self._level = level
        self._barriers: list[float] = []
        self._signals: list[float] = []
        """Where it may take or release a lock, or wait for another member."""
        self._exchanges: list[int] = []
        has_barriers = level.members == "threads"
        inside = memory.values.graph.operations[level.op.index + 1 : level.op.last + 1]
        for op in inside:
            table = parallel_of(op)
            if self._may_exchange(memory, op):
                self._exchanges.append(op.index)
            if table.role == "barrier" and level.members != "groups":
                (self._barriers if has_barriers else self._signals).append(op.index)
            elif table.waits and has_barriers and not op.has("nowait"):
                self._barriers.append(op.last + 0.5)
            elif self._may_signal(memory, op) or op.index in self._exchanges[-1:]:
                self._signals.append(op.index)
        self._barriers.sort()
        self.is_known = not (self._barriers and any(op.successors for op in inside))
        """False if the order of the text may not be the order in which the barriers run."""
        self._cycles = _cycles(inside) if self._signals else []

    def _may_exchange(self, memory: Memory, op: Operation) -> bool:
        """On a GPU, an operation without a model may be a shuffle or a reduction."""
        level = self._level
        if level.members == "groups":
            return False
        is_unknown = role_of(level.op) == "grid" and op in memory.accesses.writes_elsewhere
        return role_of(op) == "collective" or (is_unknown and bool(op.operands and op.results))

    def may_agree(self, op: Operation) -> bool:
        """Whether the members may have exchanged values before it, and so have equal ones."""
        return bool(self._exchanges) and self._exchanges[0] < self._span(op)[1]

    def _may_signal(self, memory: Memory, op: Operation) -> bool:
        role, summary = role_of(op), memory.accesses.calls.get(op)
        if is_atomic(op) or (summary and summary.from_body and may_hide_atomics(memory, op)):
            return True
        return role is None and not op.model.terminator and op in memory.accesses.writes_elsewhere

    def may_order(self, first: Operation, second: Operation) -> bool:
        """Whether one may signal after its access, and the other wait before its own."""
        if not self._signals:
            return False
        spans = [self._span(first), self._span(second)]
        return any(
            self._signals[-1] > start and self._signals[0] < end
            for (start, _), (_, end) in (spans, spans[::-1])
        )

    def _span(self, op: Operation) -> tuple[int, int]:
        """What comes after the first place may run after it, and the reverse for the second."""
        place = bisect_left(self._cycles, op.index, key=lambda cycle: cycle[1])
        start, last = self._cycles[place] if place < len(self._cycles) else (op.index + 1, 0)
        return (start - 1, last + 1) if start <= op.index else (op.index, op.index)

    def has_barrier(self, loop: Operation | None) -> bool:
        if loop is None or loop.index <= self._level.op.index:
            return False
        return self._passed(loop.index) != self._passed(loop.last + 1)

    def epoch(self, op: Operation, loops: Iterable[tuple[Operation, int, int]]) -> Hashable:
        """Equal for accesses between the same two barriers. `loops` are those that have a barrier,
        innermost first, each with the number of its iteration and the count of them.
        """
        passed, rounds, is_settled = self._passed(op.index), [], False
        for loop, number, count in loops:
            first, last = self._passed(loop.index), self._passed(loop.last + 1)
            if not is_settled and passed == last and number + 1 < count:
                # The end of an iteration runs on into the start of the next.
                passed, number = first, number + 1
            is_settled |= not (passed == last or (passed == first and number == 0))
            if is_settled:
                rounds.append((loop, number))
        return passed, tuple(rounds)

    def _passed(self, place: int) -> int:
        return bisect_left(self._barriers, place)


def _cycles(operations: list[Operation]) -> list[tuple[int, int]]:
    """The first and the last place of each stretch in which control may go back."""
    stretches = []
    for op in operations:
        if op.regions and (op.model.loop or (op.model.memory and op.model.memory.bounds)):
            stretches.append((op.index, op.last))
        targets = (edge.block.operations[:1] for edge in op.successors)
        stretches += ((one.index, op.index) for first in targets for one in first)
    merged: list[tuple[int, int]] = []
    for start, last in sorted(one for one in stretches if one[0] <= one[1]):
        if merged and start <= merged[-1][1]:
            start, last = merged[-1][0], max(last, merged.pop()[1])
        merged.append((start, last))
    return merged
