"""The part of a function that bears on its memory: the events, and all that decides them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import cast

from irls.analysis.budget import Budget
from irls.analysis.cfg.graph import Node
from irls.analysis.cfg.trips import Mapped, Stated, Tightest, stated_bounds
from irls.analysis.memory.memory import Memory
from irls.analysis.scalar.induction import Induction
from irls.analysis.scalar.mem2reg import Merge, Term
from irls.analysis.scalar.parts import members
from irls.analysis.usage.costs import CostOf, Given, Parameter, Slot
from irls.analysis.usage.events import (
    Allocate,
    Call,
    Cell,
    Drop,
    Event,
    Free,
    Position,
    Prediction,
    Question,
    Transfer,
    Uncounted,
)
from irls.analysis.usage.formulas import Formulas, is_buffer, is_flag, position_of
from irls.analysis.usage.gathering import holds_cells
from irls.analysis.usage.references import References
from irls.analysis.usage.routes import Loop, Routes
from irls.analysis.walk import closure
from irls.dialects import calls
from irls.dialects.callees import pick_one
from irls.ir.graph import Operation, Value
from irls.ir.models.memory import NO_DETAILS


class Script:
    def __init__(
        self,
        memory: Memory,
        routes: Routes,
        events: Sequence[Event],
        cost_of: CostOf,
        lists: Iterable[Value],
        prediction: Prediction,
    ) -> None:
        """`lists` are the parameters whose cells a caller wants to know."""
        self.memory, self.routes, self.values = memory, routes, memory.values
        self.references = References(memory)
        events, self._copies = [*events, *prediction.events], prediction.copies
        self.allocations = {e.value: e for e in events if isinstance(e, Allocate) and e.value}
        self.formulas = Formulas(memory, self.allocations, prediction.homes)
        self.costs = {e: cost_of(e.op, e.callee, Given()) for e in events if isinstance(e, Call)}
        self.gaps = [one for one in map(self._gap, events) if one and self._node_of(one)]
        self.phis: dict[Node, list[Question]] = defaultdict(list)
        self.branches: set[Node] = set()
        """Any other branch decides nothing that matters."""
        self.inductions: dict[Loop, dict[Term, Induction]] = {}
        self._touching: dict[Term, list[Event]] = defaultdict(list)
        self._results: dict[Operation, Event] = {}
        for event in events:
            if isinstance(event, Call | Cell):
                self._results[event.op] = event
                for buffer in self.lists_of(event):
                    self._touching[memory.origins.address(buffer).base].append(event)
        roots = [event for event in events if self._is_counted(event)]
        ends = self.values.cfg.returns if any(map(_may_outlive, roots)) else []
        self.returned = {node: _returned_by(node, self.values.budget, prediction) for node in ends}
        asked = [one for results in self.returned.values() for one in results.values()]
        wanted: list[object] = [*roots, *asked, *map(_Contents, lists)]
        self.needed = set(closure(wanted, self._needs))
        self.events: dict[Node, list[Event]] = defaultdict(list)
        for event in sorted(events, key=lambda one: (one.op.index, one.is_after)):
            if event in self.needed and (node := self._node_of(event)) is not None:
                self.events[node].append(event)
        inner = filter(None, map(routes.around.get, self.events))
        self.eventful = set(closure(inner, lambda loop: filter(None, [loop.parent])))

    def _is_counted(self, event: Event) -> bool:
        if isinstance(event, Call):
            cost = self.costs[event]
            return cost is None or not cost.is_free
        return not isinstance(event, Cell | Uncounted)

    def _gap(self, event: Event) -> Uncounted | None:
        cost = self.costs[event] if isinstance(event, Call) else None
        if isinstance(event, Call) and cost is not None and cost.has_gaps:
            why = f"the figures of {event.callee} are not exact"
            return Uncounted(event.op, why, cost.is_bounded)
        return event if isinstance(event, Uncounted) else None

    def _node_of(self, event: Event) -> Node | None:
        cfg = self.values.cfg
        node = (event.is_after and cfg.after.get(event.op)) or cfg.node_of[event.op.index]
        return node if node in self.routes.place else None

    def lists_of(self, event: Call | Cell) -> list[Value]:
        if isinstance(event, Cell):
            return [event.buffer]
        passed = (use.value for use in calls.arguments(event.op))
        return [one for one in passed if holds_cells(self.memory, one)]

    def follows(self, buffer: Value) -> bool:
        """Whether anything depends on its cells."""
        return _Contents(self.memory.origins.address(buffer).base) in self.needed

    def _needs(self, item: object) -> Iterable[object]:
        if isinstance(item, Event):
            return [*filter(None, [self._node_of(item)]), *self._asked_by(item)]
        if isinstance(item, Node):
            return [_Branch(one) for one in self.routes.deciders(item)]
        if isinstance(item, _Branch):
            self.branches.add(item.node)
            return [item.node, *self._tested_by(item.node)]
        if isinstance(item, _Contents):
            return self._touching.get(item.object, ())
        assert isinstance(item, Value | Merge | tuple)
        return list(self._inputs(item))

    def _inputs(self, question: Question) -> Iterator[object]:
        if inputs := self.formulas.of(question).inputs:
            yield from inputs
            return
        term = term_of(question)
        if not isinstance(term, Value | Merge):
            return
        if isinstance(term, Value) and term.op in self._results:
            yield self._results[term.op]
            return
        place = self.values.mem2reg.definition(term)
        if place is None or place[1] >= 0 or place[0] not in self.routes.place:
            return
        node = place[0]
        self.phis[node].append(question)
        for source in node.predecessors:
            if source in self.routes.place:
                yield _Branch(source)
        if node in self.routes.loops and (op := self.routes.loops[node].op):
            yield from (_Branch(one) for one in filter(None, [self.values.cfg.node_of[op.index]]))
        for choice in self.values.mem2reg.choices(term) or ():
            yield self.in_place_of(question, choice)

    def in_place_of(self, question: Question, term: Term) -> Question:
        """The same question about a value that is passed to its phi."""
        if not isinstance(question, tuple):
            return self._copies.get((question, term), term)
        return cast(Question, (term, question[1])) if isinstance(term, Value) else term

    def _asked_by(self, event: Event) -> Iterator[object]:
        if isinstance(event, Allocate | Transfer):
            yield from event.size.factors
        elif isinstance(event, Free) and isinstance(event.buffer, Value):
            yield from (event.buffer, *event.retained, *filter(None, [event.condition]))
        elif isinstance(event, Drop):
            yield from (event.buffer, *event.retained)
        elif isinstance(event, Cell):
            yield from (event.buffer, event.index)
            yield event.stored or _Contents(self.memory.origins.address(event.buffer).base)
        elif isinstance(event, Call):
            yield from self.arguments(event).values()
            for buffer in self.lists_of(event):
                yield from (buffer, _Contents(self.memory.origins.address(buffer).base))

    def arguments(self, call: Call) -> dict[Parameter, Question]:
        """Those that the cost of a call may depend on."""
        cost, passed = self.costs[call], [use.value for use in calls.arguments(call.op)]
        asks = set(cost.asks if cost else ())
        lists = self.lists_of(call)
        asks.update((number, 0) for number, value in enumerate(passed) if value in lists)
        return {
            (number, place): passed[number] if place < 0 else (passed[number], place)
            for number, place in sorted(asks)
            if number < len(passed)
        }

    def _tested_by(self, node: Node) -> Iterator[object]:
        if (loop_op := self.routes.counted.get(node)) is not None:
            for bounds in stated_bounds(loop_op, self.values.context.alias):
                yield from (one for bound in bounds for one in _operands(bound))
            return
        if (tested := tested_by(node)) is not None:
            yield tested
        loop = self.routes.around[node]
        if loop is not None and loop.op is None:
            for induction in self.inductions_of(loop).values():
                if induction.test is node and induction.passes is not None:
                    yield from (term for term, _ in induction.passes.terms)

    def inductions_of(self, loop: Loop) -> dict[Term, Induction]:
        """The counters of a loop of branches."""
        if loop not in self.inductions:
            header, found = loop.header, {}
            inputs = next((passed[0] for passed in header.passed if passed[0]), ())
            for term in (*inputs, *self.values.mem2reg.merges.get(header, ())):
                if (induction := self.values.inductions.of(term)) is not None:
                    found[term] = induction
            self.inductions[loop] = found
        return self.inductions[loop]


@dataclass(frozen=True)
class _Branch:
    """Stands for the choice that a node makes, as against the node's running."""

    node: Node


@dataclass(frozen=True)
class _Contents:
    object: Term


def term_of(question: Question) -> Term:
    return question[0] if isinstance(question, tuple) else question


def tested_by(node: Node) -> Value | None:
    """The condition of a branch, or what a switch is on."""
    if not node.operations or len(node.targets) < 2:
        return None
    op = node.operations[-1]
    details = op.model.memory or NO_DETAILS
    use = op.operand(0) if details.cases else pick_one(op, details.condition)
    return use.value if use else None


def _returned_by(node: Node, budget: Budget, prediction: Prediction) -> dict[Slot, Question]:
    """The results that may say which buffers a caller gets, how large, and whether to free them."""
    found: dict[Slot, Question] = {}
    uses = [use for op in node.operations[-1:] if op.model.returns for use in op.operands]
    pending: list[tuple[int, Position, Value]] = [(use.index, (), use.value) for use in uses]
    copies = {use.index: prediction.copies.get(use) for use in uses}
    for number, position, value in budget.some(pending):
        if inserted := members(value, budget):
            pending += [(number, position + position_of(one.op), one.value) for one in inserted]
        elif position or is_buffer(value) or is_flag(value):
            found[number, position] = copies[number] or value
            sizes = enumerate(value.type.dimensions or ())
            found.update(((number, at), (value, at)) for at, size in sizes if size is None)
    return found


def _may_outlive(event: Event) -> bool:
    return isinstance(event, Call) or (isinstance(event, Allocate) and event.pool.storage == "heap")


def _operands(bound: Stated) -> Sequence[Value]:
    if isinstance(bound, Tightest):
        return bound.choices[0].operands
    if isinstance(bound, Mapped):
        return bound.operands
    return [bound] if isinstance(bound, Value) else []
