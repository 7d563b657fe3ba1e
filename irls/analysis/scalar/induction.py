"""The counters of loops, and the values that an integer can take."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from irls.analysis.cfg.graph import Node, Order
from irls.analysis.cfg.trips import Bound, loop_bounds
from irls.analysis.scalar.conditions import Comparison, Guards
from irls.analysis.scalar.evaluator import Integers, integer_bits
from irls.analysis.scalar.extents import Extent, extent_of
from irls.analysis.scalar.linear import Linear, unknown
from irls.analysis.scalar.mem2reg import Merge, Slots, Term
from irls.analysis.scalar.offsets import (
    ANY,
    UNBOUNDED,
    Offsets,
    Spread,
    exactly,
    offsets_of,
    strided,
)
from irls.ir.graph import Block, Use, Value

_LOOP_NODES = 400
_LOOPS_SWEPT = 8
_DOMINATORS_SEARCHED = 64
_ONE = Linear(1)


class Counter(NamedTuple):
    start: Linear
    step: int
    header: Node
    latch: Node
    passes: Linear | None = None
    """How often the loop's only test lets it go on, or how often a counted loop runs its body."""
    test: Node | None = None
    """None in a counted loop."""


class Counters:
    def __init__(self, order: Order, slots: Slots, integers: Integers, guards: Guards) -> None:
        self._order = order
        self._slots = slots
        self._integers = integers
        self._guards = guards
        self._counters: dict[Term, Counter | None] = {}
        self._ranges: dict[Term, Offsets] = {}

    def values(self, number: Linear) -> Offsets:
        total = exactly(number.constant)
        for term, factor in number.terms:
            total = total.plus(self._range(term).times(factor))
        return total

    def of(self, term: object) -> Counter | None:
        if not isinstance(term, Value | Merge):
            return None
        if term not in self._counters:
            self._counters[term] = self._find(term)
        return self._counters[term]

    def trips(self, counter: Counter, node: Node) -> Linear | None:
        """How often a node runs in the loop, if it does so in every iteration."""
        order = self._order
        if counter.passes is None:
            return None
        if not (order.dominates(counter.header, node) and order.dominates(node, counter.latch)):
            return None
        before_test = counter.test is not None and order.dominates(node, counter.test)
        return counter.passes.plus(_ONE) if before_test else counter.passes

    def around(self, node: Node) -> Iterator[Counter]:
        """The counters of the nearest loops that start before a node, which may be in them."""
        order = self._order
        for _ in range(_DOMINATORS_SEARCHED):
            if any(source.number >= node.number for source in node.predecessors):
                inputs = node.passed[0][0]
                block = (
                    inputs[0].block
                    if inputs
                    else node.operations[0].block
                    if node.operations
                    else None
                )
                terms = [*(block.arguments if block else ()), *self._slots.merges.get(node, ())]
                yield from filter(None, map(self.of, terms))
            if node.number == 0:
                return
            node = order.nodes[order.dominators[node.number]]

    def swept(self, offset: Linear, extent: Extent, node: Node) -> tuple[Linear, Extent, Node]:
        """All that an access covers over the loops in whose every iteration it runs.

        The node that comes back is where the outermost of those loops starts.
        """
        inside, header = node, None
        for _ in range(_LOOPS_SWEPT):
            counted = [
                (one, term, factor) for term, factor in offset.terms if (one := self.of(term))
            ]
            if not counted or extent.size.terms:
                break
            counter, term, factor = max(counted, key=lambda found: found[0].header.number)
            if counter.header is header and counter.test is not None:
                break  # Two counters of one such loop move together, not in every combination.
            if counter.header is not header:
                inside, header = node, counter.header
            trips = self.trips(counter, inside)
            size, stride = extent.size.constant, factor * counter.step
            if trips is None:
                break
            if not trips.terms:
                extent = extent_of(size, [*extent.repeats, (trips.constant, stride)])
            elif stride == size and not extent.repeats:
                extent = Extent(trips.times(size))
            else:
                break
            offset = offset.minus(unknown(term, factor)).plus(counter.start.times(factor))
            entry = min(counter.header.predecessors, key=lambda source: source.number)
            node = entry if entry.number >= 0 else counter.header
        return offset, extent, node

    def _range(self, term: object) -> Offsets:
        if not isinstance(term, Value | Merge):
            return term.offsets if isinstance(term, Spread) else ANY
        if term not in self._ranges:
            self._ranges[term] = self._compute_range(term)
        return self._ranges[term]

    def _compute_range(self, term: Term) -> Offsets:
        counter = self.of(term)
        if counter is None:
            numbers = [
                self._integers.of(choice).known for choice in self._slots.choices(term) or ()
            ]
            known = [number for number in numbers if number is not None]
            return offsets_of(known) if known and len(known) == len(numbers) else ANY
        start, step, passes = counter.start.known, counter.step, counter.passes
        if start is None:
            return ANY
        last = UNBOUNDED if step > 0 else -UNBOUNDED
        if passes is not None and not passes.terms:
            last = start + step * max(0, passes.constant - (counter.test is None))
        return strided(min(start, last), max(start, last), abs(step) * (last != start), start)

    def _find(self, term: Term) -> Counter | None:
        if isinstance(term, Value) and term.op is None and (block := term.block):
            bounds = loop_bounds(block.region.op) if block.region.op and not block.index else []
            if term.index < len(bounds):
                return self._counted(block, bounds[term.index])
        place = self._slots.definition(term)
        if place is None or place[1] >= 0 or len(place[0].predecessors) != 2:
            return None
        header = place[0]
        entry, latch = sorted(header.predecessors, key=lambda node: node.number)
        first, following = (passed_to(term, header, source) for source in (entry, latch))
        if first is None or following is None or not self._order.dominates(header, latch):
            return None
        step = self._integers.of(following).minus(unknown(term)).known
        if not step or (isinstance(term, Value) and integer_bits(term.type) < 32):
            return None
        counter = Counter(self._integers.of(first), step, header, latch)
        exits = _exits(header, latch)
        if len(exits) != 1 or not self._order.dominates(exits[0][0], latch):
            return counter
        leaves = self._guards.on_edge(*exits[0])
        passes = _passes(term, counter, leaves.negated()) if leaves else None
        if passes is not None and any(self._varies(one, header) for one, _ in passes.terms):
            return counter
        return counter._replace(passes=passes, test=exits[0][0])

    def _varies(self, term: Term | tuple[Value, int], header: Node) -> bool:
        place = self._slots.definition(term[0] if isinstance(term, tuple) else term)
        return place is not None and place[0].number >= header.number

    def _counted(self, block: Block, bounds: tuple[Bound, ...]) -> Counter | None:
        start, end, step = (None if one is None else self._integers.of(one) for one in bounds)
        if start is None or step is None or step.terms or step.constant <= 0:
            return None
        if block not in self._order.first:
            return None
        passes = _steps(end.minus(start), step.constant) if end else None
        return Counter(
            start, step.constant, self._order.first[block], self._order.last[block], passes
        )


def passed_to(term: Term, node: Node, source: Node) -> Term | None:
    """What a phi or a merge of `node` receives from one predecessor."""
    if isinstance(term, Merge):
        content = term.inputs.get(source)
        return content.value if isinstance(content, Use) else content
    return passed_on(term, node, node.predecessors.index(source))


def passed_on(value: Value, node: Node, edge: int) -> Value | None:
    inputs, operands = node.passed[edge]
    place = value.index - inputs[0].index if inputs else -1
    if 0 <= place < min(len(inputs), len(operands)) and inputs[place] is value:
        use = operands[place]
        return use.value if use else None
    return None


def _exits(header: Node, latch: Node) -> list[tuple[Node, Node]]:
    """The edges that leave a natural loop. Empty also for a very large one."""
    members, pending = {header}, [latch]
    while pending:
        node = pending.pop()
        if node not in members and node.number >= 0:
            if len(members) > _LOOP_NODES:
                return []
            members.add(node)
            pending += node.predecessors
    return [
        (node, target) for node in members for target in node.successors if target not in members
    ]


def _passes(term: Term, counter: Counter, goes_on: Comparison) -> Linear | None:
    if goes_on.left.terms != unknown(term).terms:
        goes_on = goes_on.mirrored()
    if goes_on.left.terms != unknown(term).terms:
        return None
    distance = goes_on.right.minus(counter.start.plus(Linear(goes_on.left.constant)))
    step, relation = counter.step, goes_on.relation
    if step < 0:
        distance, step, relation = distance.times(-1), -step, goes_on.mirrored().relation
    if goes_on.unsigned and (counter.start.constant < 0 or goes_on.right.constant < 0):
        return None
    if relation == "ne":
        return (
            None
            if distance.constant % step or (distance.known or 0) < 0
            else _steps(distance, step)
        )
    if relation == "le":
        return _steps(distance.plus(_ONE), step)
    return _steps(distance, step) if relation == "lt" else None


def _steps(distance: Linear, step: int) -> Linear | None:
    if distance.terms:
        return distance if step == 1 else None
    return Linear(max(0, -(-distance.constant // step)))
