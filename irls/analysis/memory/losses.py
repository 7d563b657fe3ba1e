"""Finds a path on which an allocation is neither freed nor handed on, and which can run.

It follows one allocation forward, with the phis that hold it and the flags that are known. A branch
that may depend on the path so far, as one on an ownership flag does, is taken to choose the way
that frees.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from irls.analysis.budget import FREE_STEPS, Answer
from irls.analysis.cfg.graph import Node
from irls.analysis.memory.handovers import Handover, Handovers
from irls.analysis.memory.independence import Independence
from irls.analysis.memory.memory import Memory
from irls.analysis.memory.repeating import Loop
from irls.analysis.scalar.comparison import Comparison
from irls.analysis.scalar.induction import passed_to
from irls.analysis.scalar.linear import Linear, unknown
from irls.analysis.scalar.mem2reg import Merge, Term
from irls.analysis.solver import settle
from irls.analysis.walk import Stop, walk
from irls.dialects.switches import case_values
from irls.ir.graph import Operation, Value

_FLAGS_KEPT = 2
_STEPS_OF_A_STATE = 10


class Loss(NamedTuple):
    end: Operation | None
    """The return. None if a loop comes around and drops the last pointer."""
    branch: Operation | None
    """The last one that could have gone another way, to a free."""
    reallocation: Operation | None
    """One that fails on the way."""
    is_ever_handed_over: bool


class _State(NamedTuple):
    """On entry to a node."""

    node: Node
    holders: frozenset[Term]
    """The bases that point into the allocation. It is not among them once it is made anew."""
    flags: tuple[tuple[Term, int], ...] = ()
    pending: Value | None = None
    """It has been reallocated, unless this is null."""
    failed: Operation | None = None
    is_start: bool = False
    """It is just after the allocation, and not on entry."""


class Losses:
    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self.handovers = Handovers(memory)
        self.independence = Independence(memory)
        self._edges: dict[Node, dict[Node, list[int]]] = {}
        self._phis: dict[tuple[Node, Node], list[tuple[Term, Term | None]]] = {}

    def among(self, allocations: list[Operation]) -> Iterator[tuple[Operation, Loss]]:
        handovers = {op: self.handovers.of(op.results[0]) for op in allocations}
        for op, home in self._suspects(handovers):
            if (loss := _Search(self, op, home, handovers[op]).loss()) is not None:
                yield op, loss

    def _suspects(self, handovers: dict[Operation, list[Handover]]) -> list[tuple[Operation, Node]]:
        """Those that some path does not hand over by their own name. Most need no search."""
        values = self.memory.values
        cfg, bits = values.cfg, {op.results[0]: 1 << n for n, op in enumerate(handovers)}
        homes = {op: node for op in handovers if (node := cfg.node_of[op.index])}
        made, handed = defaultdict[Node, int](int), defaultdict[Node, int](int)
        for op, home in homes.items():
            made[home] |= bits[op.results[0]]
            for one in handovers[op]:
                node = cfg.node_of[one.op.index]
                if node and one.base in (op.results[0], None) and one.unless_null is None:
                    handed[node] |= bits[op.results[0]]
        losing: dict[Node, int] = {}

        def after(node: Node) -> int:
            found = -1 if _return_of(node) else 0
            for target in node.successors:
                facts = values.conditions.facts_on(node, target)
                null = {self.tested(holds) for holds in facts if holds.relation == "eq"}
                found |= losing.get(target, 0) & ~sum(bits[one] for one in bits.keys() & null)
            return found & ~handed[node]

        def update(node: Node) -> list[Node]:
            before, losing[node] = losing.get(node), after(node) | made[node]
            changed = before != losing[node]
            return [one for one in node.predecessors if one.number >= 0] if changed else []

        if not settle(cfg.nodes[::-1], update, values.budget):
            return []
        lost = {node: after(node) for node in made}
        return [(op, home) for op, home in homes.items() if lost[home] & bits[op.results[0]]]

    def tested(self, holds: Comparison) -> Term | None:
        """The base of the pointer that is compared with null."""
        tested = holds.null_tested
        if isinstance(tested, Value | Merge) and unknown(tested) in (holds.left, holds.right):
            return self.memory.origins.address(tested).base
        return None

    def phis(self, source: Node, target: Node) -> list[tuple[Term, Term | None]]:
        """What an edge defines, each with what it passes."""
        if (source, target) not in self._phis:
            found: list[tuple[Term, Term | None]] = []
            for edge in self._edges_into(target)[source]:
                found += [(one, target.passed_to(one, edge)) for one in target.passed[edge][0]]
            merges = self.memory.values.mem2reg.merges.get(target, ())
            found += [(one, passed_to(one, target, source)) for one in merges]
            self._phis[source, target] = found
        return self._phis[source, target]

    def _edges_into(self, target: Node) -> dict[Node, list[int]]:
        if target not in self._edges:
            found = self._edges[target] = {}
            for edge, source in enumerate(target.predecessors):
                found.setdefault(source, []).append(edge)
        return self._edges[target]


def _return_of(node: Node) -> Operation | None:
    last = node.operations[-1] if node.operations and not node.targets else None
    return last if last and last.model.returns else None


class _Search:
    def __init__(
        self, losses: Losses, op: Operation, home: Node, handovers: list[Handover]
    ) -> None:
        self._losses = losses
        self._memory = losses.memory
        self._values = losses.memory.values
        self._cfg = self._values.cfg
        self._target = op.results[0]
        self._op = op
        self._home = home
        self._handovers: dict[Node, list[Handover]] = {}
        for one in sorted(handovers, key=lambda one: one.op.index):
            if (node := self._cfg.node_of[one.op.index]) is not None:
                self._handovers.setdefault(node, []).append(one)
        self._is_stored = self._target in losses.handovers.stored
        self._onward: dict[_State, list[_State]] = {}
        self._lost: dict[_State, Operation | None] = {}
        self._handed: list[_State] = []
        self._safe: set[_State] = set()
        self._open: dict[tuple[Node, Node], bool] = {}

    def loss(self) -> Loss | None:
        start = _State(self._home, frozenset([self._target]), is_start=True)
        if walk([start], self._visit, self._values.budget) is Answer.UNKNOWN or not self._lost:
            return None
        if (path := self._unavoidable_path(start)) is None:
            return None
        forks = [one for one in path if self._safe.intersection(self._onward.get(one, ()))]
        branch = self._losses.independence.branch_of(forks[-1].node) if forks else None
        return Loss(self._lost[path[-1]], branch, path[-1].failed, bool(self._handovers))

    # The graph of states.

    def _visit(self, state: _State) -> list[_State] | Stop:
        if len(self._onward) > FREE_STEPS and not self._values.budget.spend(_STEPS_OF_A_STATE):
            self._lost.clear()
            return Stop.INTERRUPT
        node, after = state.node, self._run(state)
        if after is None:
            self._handed.append(state)
            return []
        end = _return_of(node)
        if end or not (after.holders or self._is_stored):
            if after.pending is not None:
                self._handed.append(state)
                return []
            self._lost[state] = end if self._target in after.holders else None
            return [] if self._handovers else Stop.INTERRUPT
        ways = (self._along(after, one) for one in dict.fromkeys(node.successors))
        self._onward[state] = [one for one in ways if one is not None]
        return self._onward[state]

    def _run(self, state: _State) -> _State | None:
        """The state at the end of the node. None if the allocation is handed over in it."""
        is_home, index = state.node is self._home, self._op.index
        renews = is_home and not state.is_start
        older = state.holders - {self._target}
        pending = state.pending.op if state.pending else None
        if pending and self._cfg.node_of[pending.index] is state.node:
            return None  # A later test is of the next reallocation.
        for op, base, unless_null in self._handovers.get(state.node, ()):
            if state.is_start and op.index <= index:
                continue
            if base is None:
                return None
            if self._may_hold(base, older if renews and op.index > index else state.holders):
                if unless_null is None or state.pending is not None or base not in state.holders:
                    return None
                state = state._replace(pending=unless_null)
        if state.pending is not None and not state.is_start and self._is_stale(state):
            return None
        return state._replace(holders=older) if renews else state

    def _is_stale(self, state: _State) -> bool:
        """Whether the result of the reallocation can no longer be tested."""
        place = self._cfg.definition(state.pending) if state.pending else None
        return place is None or not self._cfg.dominates(place[0], state.node)

    def _may_hold(self, base: Term, holders: frozenset[Term]) -> bool:
        if base in holders:
            return True
        if base is self._target or self._target not in self._memory.origins.of_base(base).objects:
            return False
        place = self._values.mem2reg.definition(base)
        return place is None or place[1] >= 0  # A select or a load, and no phi.

    def _base(self, pointer: Term) -> Term:
        return self._memory.origins.address(pointer).base

    def _along(self, state: _State, target: Node) -> _State | None:
        """None if the edge is not taken while the allocation is held."""
        source, pending, failed = state.node, state.pending, state.failed
        if source.unwinds_to(target):
            summary = self._memory.accesses.calls.get(call := source.operations[-1])
            if call is self._op or summary is None or not summary.throws:
                return None
        facts = self._values.conditions.facts_on(source, target)
        for holds in facts:
            if self._is_refuted(holds, state):
                return None
            if (
                pending is not None
                and holds.relation == "eq"
                and self._losses.tested(holds) is pending
            ):
                failed, pending = pending.op, None
        holders, flags = self._entering(state, target)
        return _State(target, holders, flags, pending, failed)

    def _is_refuted(self, holds: Comparison, state: _State) -> bool:
        if holds.relation == "eq" and self._losses.tested(holds) in state.holders:
            return True
        if holds.negated() in self._at_allocation:
            return True
        return any(
            holds.unknowns == [flag] and not holds.bits and holds.is_false_for(Linear(number))
            for flag, number in state.flags
        )

    @cached_property
    def _at_allocation(self) -> set[Comparison]:
        """What held when it was made, of values that are computed only once."""
        cfg, definition = self._cfg, self._values.mem2reg.definition

        def is_fixed(term: object) -> bool:
            if not isinstance(term, Value | Merge):
                return False
            place = definition(term)
            return place is None or not cfg.in_one_cycle(place[0], place[0])

        held = self._values.conditions.all_at(self._op) if self._handovers else None
        return {holds for holds in held or () if all(map(is_fixed, holds.unknowns))}

    def _entering(
        self, state: _State, target: Node
    ) -> tuple[frozenset[Term], tuple[tuple[Term, int], ...]]:
        holders = {one for one in state.holders if self._is_visible(one, target)}
        flags = {flag: number for flag, number in state.flags if self._is_visible(flag, target)}
        tests, known = self._memory.branches.tests, dict(state.flags)
        set_twice = len(set(state.node.successors)) < len(state.node.successors)
        for phi, passed in self._losses.phis(state.node, target):
            if passed is None:
                continue
            is_number = isinstance(passed, Value) and passed.type.is_plain
            if not is_number and self._may_hold(self._base(passed), state.holders):
                holders.add(phi)
            if phi in tests and self._handovers and not set_twice:
                number = self._values.evaluator.of(passed)
                value = next((known[one] for one in known if number == unknown(one)), number.known)
                if value is not None and not self._values.inductions.of(phi):
                    flags[phi] = value
        return frozenset(holders), tuple(flags.items())[-_FLAGS_KEPT:]

    def _is_visible(self, term: Term, node: Node) -> bool:
        place = self._values.mem2reg.definition(term)
        if term is self._target or place is None:
            return True
        return place[0] is not node and self._cfg.dominates(place[0], node)

    # The choice among its paths.

    def _unavoidable_path(self, start: _State) -> list[_State] | None:
        """To a loss. A state is safe if it leads to a handover, and no longer to a loss."""
        budget, sources = self._values.budget, dict[_State, list[_State]]()
        for state, onward in self._onward.items():
            for one in onward:
                sources.setdefault(one, []).append(state)
        handing: dict[_State, _State | None] = {}
        ended = walk(self._handed, lambda one: sources.get(one, ()), budget, seen=handing)
        if ended is Answer.UNKNOWN:
            return None
        while True:
            losing: dict[_State, _State | None] = {}
            ended = walk(
                self._lost,
                lambda to: [one for one in sources.get(to, ()) if self._may_go(one, to)],
                budget,
                nearest_first=True,
                seen=losing,
            )
            if ended is Answer.UNKNOWN or start not in losing:
                return None
            if (safe := handing.keys() - losing.keys()) == self._safe:
                break
            self._safe = safe
        path = [start]
        while (following := losing[path[-1]]) is not None:
            path.append(following)
        return path

    def _may_go(self, state: _State, to: _State) -> bool:
        others = [one for one in self._onward[state] if one is not to]
        if not others or not any(one in self._safe or self._may_end(state, one) for one in others):
            return True
        if self._may_be_last(state, to):
            return True
        if (state.node, to.node) not in self._open:
            self._open[state.node, to.node] = self._is_open(state.node, to.node)
        return self._open[state.node, to.node] and not self._tests_pointer(state)

    def _may_be_last(self, state: _State, to: _State) -> bool:
        """Whether it leaves a counting loop with a buffer that the loop only reallocates."""
        loops = self._losses.independence.loops
        loop = loops.tested_at(state.node) if self._target in to.holders else None
        if loop is None or to.node in loop.members or self._home not in loop.members:
            return False
        inside = (one.op for node in loop.members for one in self._handovers.get(node, ()))
        return loops.is_counting(state.node) and set(inside) == {self._op}

    def _may_end(self, state: _State, other: _State) -> bool:
        """Whether it goes on with a loop that may well run until it hands the allocation over."""
        loops = self._losses.independence.loops
        loop = loops.tested_at(state.node) if self._handovers else None
        if loop is None or other.node not in loop.members or loops.is_counting(state.node):
            return False
        return not loop.members.isdisjoint(self._handovers)

    def _is_open(self, source: Node, target: Node) -> bool:
        """Whether some input takes an edge, whichever way control came."""
        memory, independence = self._memory, self._losses.independence
        if source.operations and source.operations[-1].model.calls is not None:
            return True
        loops = independence.loops
        if (loop := loops.tested_at(source)) is not None and loops.is_counting(source):
            return target in loop.members and self._may_go_on(loop)
        if (branch := independence.branch_of(source)) is None:
            return False
        if self._is_past_all_cases(branch, source, target):
            return False
        if any(map(memory.foregone.by_constants, target.operations[:1])):
            return False
        inputs = {one for one in memory.branches.inputs(branch) if not self._may_be_it(one)}
        is_below = self._cfg.dominates(self._home, source)
        # If there may be no allocation, the inputs may record whether there is.
        is_optional = not is_below or memory.ownership.may_be_skipped(self._target)
        if is_optional and not all(self._is_external(one, is_below) for one in inputs):
            return False
        return independence.is_open(source, inputs, is_below)

    def _is_past_all_cases(self, branch: Operation, source: Node, target: Node) -> bool:
        """A switch without a default of its own may list all the values of an enumeration."""
        name = branch.model.memory.cases if branch.model.memory else None
        cases = case_values(branch, name) if name else []
        return (
            len(cases) == len(source.targets) > 2
            and [case for case, to in zip(cases, source.targets, strict=True) if to is target]
            == [None]
            and len(target.predecessors) > 1
        )

    def _may_go_on(self, loop: Loop) -> bool:
        """Iterations are not counted, so two pointers that take turns must not outlast them."""
        if self._home not in loop.members:
            return loop.may_repeat
        loops = self._losses.independence.loops
        return not (loops.is_short(loop) or loops.may_run_once(self._op, self._home, loop))

    def _is_external(self, term: Term, only_calls: bool) -> bool:
        if isinstance(term, Merge) or term.op is None:
            return not only_calls
        summary = self._memory.accesses.calls.get(term.op)
        if self._memory.allocations.storage(term) == "heap":
            return True
        return summary is not None and not summary.from_body and summary.writes_elsewhere

    def _may_be_it(self, term: Term) -> bool:
        return self._target in self._memory.origins.of(term).objects

    def _tests_pointer(self, state: _State) -> bool:
        """Other than as `!p || …` does, which leaves the choice to the rest."""
        branch = self._losses.independence.branch_of(state.node)
        inputs = self._memory.branches.inputs(branch) if branch else ()
        tested = {self._base(one) for one in inputs if self._may_be_it(one)}
        for other in state.node.successors:
            facts = self._values.conditions.facts_on(state.node, other)
            not_null = {self._losses.tested(holds) for holds in facts if holds.relation == "ne"}
            tested -= {one for one in not_null if one in state.holders}
        return bool(tested)
