"""The work that may be unfinished at each operation: a forward dataflow over masks of work."""

from __future__ import annotations

from collections.abc import Callable
from itertools import zip_longest
from typing import NamedTuple

from irls.analysis.asynchrony.tags import Tags
from irls.analysis.asynchrony.tokens import ANY_WORK, Tokens
from irls.analysis.asynchrony.work import Work, may_synchronize, starts_work, tokens_of
from irls.analysis.cfg.graph import Node
from irls.analysis.cfg.trips import loop_bounds
from irls.analysis.memory.memory import Memory
from irls.analysis.solver import settle
from irls.ir.attributes import UNIT
from irls.ir.graph import Operation, Value
from irls.ir.models.timeline import TimelineModel

_MOST_GROUPS = 16
"""Work that so many commits have followed counts as finished."""


class State(NamedTuple):
    """Each work has two bits: a low one, and a high one for a start in an earlier iteration."""

    queued: tuple[int, ...] = (0,)
    """Unfinished on some path, by how many commits have followed. Only queued work moves on."""
    waited: int = 0
    """Finished on some path."""
    waited_in_loop: int = 0
    """Finished on some path by a wait that a loop repeats, where counts decide what is left."""
    doubted: int = 0
    """Since its start, something has run that might wait for all that a device does."""

    @property
    def pending(self) -> int:
        found = 0
        for works in self.queued:
            found |= works
        return found

    def joined(self, other: State) -> State:
        queued = tuple(a | b for a, b in zip_longest(self.queued, other.queued, fillvalue=0))
        return State(
            queued,
            self.waited | other.waited,
            self.waited_in_loop | other.waited_in_loop,
            self.doubted | other.doubted,
        )

    def mapped(self, change: Callable[[int], int]) -> State:
        return State(tuple(map(change, self.queued)), *map(change, self[1:]))

    def without(self, works: int) -> State:
        return self._replace(queued=tuple(one & ~works for one in self.queued))


class Pending:
    def __init__(
        self, memory: Memory, timed: list[Operation], works: list[Work], repeats: bool = True
    ) -> None:
        """Both lists are in reverse postorder. Unless it `repeats`, counted loops run only once."""
        self._repeats = repeats
        self._memory = memory
        self._cfg = cfg = memory.values.cfg
        self._budget = memory.values.budget
        self._works = works
        self._count = len(works)
        self._low = (1 << len(works)) - 1
        self._numbers = {one.op: number for number, one in enumerate(works)}
        self._tokens = Tokens(timed, works)
        self._tags = Tags(memory.aliasing, works)
        self._queue = self._mask(lambda one: one.timeline.queue is not None)
        self._signalling = self._queue | self._mask(lambda one: one.first_signal is not None)
        self._signalling |= self._tags.shared
        self._on_device = self._mask(lambda one: not one.op.model.flow)
        self._started_before: dict[Operation | Node, int] = {}
        self._count_starts()
        self._exits = {node: op for op, node in cfg.after.items()}
        self._entry: dict[Node, State] = {node: State() for node in cfg.nodes[:1]}
        self._at_start: dict[Operation, State] = {}
        self.seen_by: dict[Operation, State] = {}
        """For each operation that uses memory, what its own work is not ordered after."""
        self._waits: set[Operation] = set()
        if not settle(cfg.nodes, self._update, self._budget):
            self.seen_by = {}

    def both(self, works: int) -> int:
        """From a mask with one bit for each work."""
        works &= self._low
        return works | works << self._count

    def is_gated(self, work: Work) -> bool:
        """Whether it waits for a token that the function may make ready at any later place."""
        return any(self._tokens.stands_for(one) == ANY_WORK for one in tokens_of(work.op))

    def may_wait(self, op: Operation) -> bool:
        return op in self._waits

    def _mask(self, test: Callable[[Work], bool]) -> int:
        return self.both(sum(1 << n for n, one in enumerate(self._works) if test(one)))

    def _count_starts(self) -> None:
        count = 0
        for node in self._cfg.nodes:
            self._started_before[node] = count
            for op in node.operations:
                count += op in self._numbers
                if op.results:
                    self._started_before[op] = count

    def _update(self, node: Node) -> list[Node]:
        if (state := self._entry.get(node)) is None or node.guessed:
            return []
        for op in node.operations:
            state = self._past(op, state)
        changed = []
        for target in node.successors:
            if not self._repeats and target.number <= node.number and self._is_counted(target):
                continue
            before = self._entry.get(target)
            after = self._along(node, target, state)
            after = after if before is None else before.joined(after)
            if after != before:
                self._entry[target] = after
                changed.append(target)
        return changed

    def _is_counted(self, header: Node) -> bool:
        loop = header.operations[0].parent if header.operations else None
        if loop is None or not loop_bounds(loop):
            return False
        return self._cfg.first.get(loop.regions[0].blocks[0]) is header

    def _along(self, source: Node, target: Node, state: State) -> State:
        if target.number <= source.number:
            # Work from before the loop is still of this iteration of any loop around it.
            inside = self._low & -(1 << self._started_before[target])
            return state.mapped(lambda mask: mask & ~inside | (mask & inside) << self._count)
        if (op := self._exits.get(target)) is None:
            return state
        if not op.model.flow:
            # Nothing says what becomes of a kernel's own transfers when it ends.
            state = state.without(self._inside(op) & (self._queue | self._tags.all))
        if op not in self._numbers:
            return state
        # Waits in an asynchronous region hold up only that region.
        kept = self._inside(op) | self._queue | self._tags.all
        outside = self._at_start[op].mapped(lambda mask: mask & ~kept)
        return self._started(op, outside.joined(state.mapped(lambda mask: mask & kept)))

    def _inside(self, op: Operation) -> int:
        node = self._cfg.node_of[op.index]
        assert node is not None
        first = self._started_before[node] + sum(one in self._numbers for one in node.operations)
        last = self._started_before.get(self._cfg.after[op], first)
        return self.both((1 << max(first, last)) - (1 << first))

    def _past(self, op: Operation, state: State) -> State:
        timeline, pending = op.model.timeline, state.pending
        is_start = starts_work(op)
        if not pending and not is_start:
            return state
        awaited = 0
        for token in self._tokens.awaited_by(op):
            awaited |= self._works_of(token)
        if is_start:
            self.seen_by[op] = ordered = state.without(awaited)
            self._at_start[op] = state
            return ordered if op in self._cfg.after else self._started(op, state)
        if timeline is None:
            state = self._finished(op, state, awaited | self._tags.given_to(op))
            if may_synchronize(self._memory, op):
                state = self._finished(op, state, self._signalling)
                state = state._replace(doubted=state.doubted | pending & self._on_device)
        elif timeline.queue is not None:
            state = self._past_queue(op, timeline, state, awaited)
        elif timeline.tag is not None:
            state = self._finished(op, state, self._tags.awaited_by(op, pending))
        elif timeline.adds_to is None or op in self._tokens.leaks:
            state = self._finished(op, state, awaited)
        if op in self._memory.aliasing.by_op:
            self.seen_by[op] = state
        return state

    def _works_of(self, token: Value) -> int:
        works = self._tokens.stands_for(token)
        place = self._cfg.definition(token)
        if works == ANY_WORK or place is None or self._tokens.is_group(token):
            return self.both(works)
        # A token that a loop carries stands for no work that has been started since.
        count = self._started_before[token.op if token.op and place[1] >= 0 else place[0]]
        return self.both(works) & ~(self._low & -(1 << count))

    def _started(self, op: Operation, state: State) -> State:
        if (number := self._numbers.get(op)) is None:
            return state
        forgotten = self.both(1 << number) & ~state.pending
        state = state.mapped(lambda mask: mask & ~forgotten)
        return state._replace(queued=(state.queued[0] | 1 << number, *state.queued[1:]))

    def _finished(self, op: Operation, state: State, works: int) -> State:
        if not (works := works & state.pending):
            return state
        return self._noted(op, state.without(works), works)

    def _noted(self, op: Operation, state: State, works: int) -> State:
        self._waits.add(op)
        is_repeated = op.block is not None and self._cfg.repeats(op.block)
        in_loop = state.waited_in_loop | (works if is_repeated else 0)
        return state._replace(waited=state.waited | works, waited_in_loop=in_loop)

    def _past_queue(self, op: Operation, timeline: TimelineModel, state: State, own: int) -> State:
        first, *older = state.queued
        if timeline.queue == "commit":
            return state._replace(
                queued=(first & ~self._queue, first & self._queue, *older)[:_MOST_GROUPS]
            )
        stated = op.attribute(timeline.leaves) if timeline.leaves else None
        left = max(0, (stated or UNIT).integer or 0)
        done = State(state.queued[left + 1 :]).pending
        state = self._noted(op, state._replace(queued=state.queued[: left + 1]), done)
        return state if left else self._finished(op, state, own)
