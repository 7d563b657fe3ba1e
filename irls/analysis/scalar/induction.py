"""The induction variables of loops, and the values that an integer can take."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from irls.analysis.budget import Answer, Budget
from irls.analysis.cfg.graph import Cfg, Node
from irls.analysis.cfg.trips import trips_over
from irls.analysis.scalar.comparison import Comparison
from irls.analysis.scalar.conditions import Conditions
from irls.analysis.scalar.evaluator import Evaluator
from irls.analysis.scalar.extents import Extent, extent_of
from irls.analysis.scalar.linear import ZERO, Linear, integer_bits, unknown
from irls.analysis.scalar.mem2reg import Mem2Reg, Merge, Term
from irls.analysis.scalar.offsets import (
    ANY,
    UNBOUNDED,
    Offsets,
    Spread,
    exactly,
    offsets_of,
    strided,
)
from irls.ir.graph import Block, Operation, Use, Value

_ONE = Linear(1)


class Induction(NamedTuple):
    start: Linear
    step: int
    header: Node
    latch: Node
    passes: Linear | None = None
    """How often the loop's only test lets it go on, or how often a counted loop runs its body."""
    test: Node | None = None
    """None in a counted loop."""
    is_dimension: bool = False
    """It is a counted loop's own counter, and so runs through its values for each of another's."""
    may_be_skipped: bool = False
    """Another dimension of its loop may be empty in only some iterations of a loop around it."""


class Inductions:
    def __init__(
        self,
        cfg: Cfg,
        mem2reg: Mem2Reg,
        evaluator: Evaluator,
        conditions: Conditions,
        budget: Budget,
    ) -> None:
        self._budget = budget
        self._cfg = cfg
        self._mem2reg = mem2reg
        self._evaluator = evaluator
        self._conditions = conditions
        self._inductions: dict[Term, Induction | None] = {}
        self._ranges: dict[Term, Offsets] = {}
        self.exits: list[Operation] = []
        """Calls and assertions that may end the program, and so any loop around them."""
        self._may_exit: dict[Node, bool] = {}

    def values(self, number: Linear) -> Offsets:
        total = exactly(number.constant)
        for term, factor in number.terms:
            total = total.plus(self._range(term).times(factor))
        return total

    def of(self, term: object) -> Induction | None:
        if not isinstance(term, Value | Merge):
            return None
        if term not in self._inductions:
            self._inductions[term] = self._find(term)
        return self._inductions[term]

    def with_count(self, induction: Induction) -> Induction:
        """With the `passes` of the counter that its loop tests, if that is another."""
        if induction.passes is None and induction.test is not None:
            for other in self.around(induction.header):
                if other.header is not induction.header:
                    break
                if other.passes is not None:
                    return induction._replace(passes=other.passes)
        return induction

    def trips(self, induction: Induction, node: Node) -> Linear | None:
        """How often a node runs in the loop, if it does so in every iteration."""
        cfg = self._cfg
        if induction.passes is None:
            return None
        if not (cfg.dominates(induction.header, node) and cfg.dominates(node, induction.latch)):
            return None
        if self.exits and self._holds_exit(induction):
            return None
        before_test = induction.test is not None and cfg.dominates(node, induction.test)
        return induction.passes.plus(_ONE) if before_test else induction.passes

    def _holds_exit(self, induction: Induction) -> bool:
        cfg, header, latch = self._cfg, induction.header, induction.latch
        if header not in self._may_exit:
            inside = (
                node is not None
                and cfg.dominates(header, node)
                and (node is latch or cfg.leads_to(node, latch, header) is not Answer.NO)
                for node in (cfg.node_of[op.index] for op in self.exits)
            )
            self._may_exit[header] = self._budget.any(inside) is not Answer.NO
        return self._may_exit[header]

    def around(self, start: Node) -> Iterator[Induction]:
        """Those of the loops that start before a node, nearest first. It may be in them."""
        for node in self._budget.some(self._cfg.dominators(start)):
            if any(source.number >= node.number for source in node.predecessors):
                inputs = node.passed[0][0]
                first = inputs[0] if inputs else next(iter(node.operations), None)
                block = first.block if first else None
                terms = [*(block.arguments if block else ()), *self._mem2reg.merges.get(node, ())]
                yield from filter(None, map(self.of, terms))

    def swept(self, offset: Linear, extent: Extent, node: Node) -> tuple[Linear, Extent, Node]:
        """All that an access covers over the loops in whose every iteration it runs.

        The node that comes back is where the outermost of those loops starts.
        """
        inside, header = node, None
        for _ in self._budget.some(count()):
            counted = [
                (one, term, factor) for term, factor in offset.terms if (one := self.of(term))
            ]
            if not counted or extent.size.terms:
                break
            induction, term, factor = max(counted, key=lambda found: found[0].header.number)
            if any(self._moves_with(one, induction) for one, _ in offset.terms if one is not term):
                break
            if induction.header is not header:
                inside, header = node, induction.header
            trips = self.trips(induction, inside)
            size, stride = extent.size.constant, factor * induction.step
            if trips is None:
                break
            if not trips.terms:
                extent = extent_of(size, [*extent.repeats, (trips.constant, stride)])
            elif stride == size and not extent.repeats:
                extent = Extent(trips.times(size))
            else:
                break
            offset = offset.minus(unknown(term, factor)).plus(induction.start.times(factor))
            entry = min(induction.header.predecessors, key=lambda source: source.number)
            is_counted = entry.number >= 0 and induction.test is None
            is_counted = is_counted and not induction.may_be_skipped
            node = entry if is_counted or self._skips_if_empty(entry, trips) else induction.header
        return offset, extent, node

    def _moves_with(self, term: object, counter: Induction) -> bool:
        """Whether a value changes along with a counter, so that not every combination occurs."""
        if (other := self.of(term)) is not None:
            return other.header is counter.header and counter.test is not None
        return isinstance(term, Value | Merge) and self._varies(term, counter.header)

    def _skips_if_empty(self, entry: Node, trips: Linear) -> bool:
        """Whether the branch before a loop tests just its count. Another loop's test does not."""
        holds = self._conditions.on_edge(entry, entry.targets[0])
        counts = {term for term, _ in trips.terms}
        return (
            holds is not None
            and bool(counts)
            and counts == set(holds.unknowns)
            and not any(map(self.of, counts))
        )

    def _range(self, term: object) -> Offsets:
        if not isinstance(term, Value | Merge):
            return term.offsets if isinstance(term, Spread) else ANY
        if term not in self._ranges:
            self._ranges[term] = self._compute_range(term)
        return self._ranges[term]

    def _compute_range(self, term: Term) -> Offsets:
        induction = self.of(term)
        if induction is None:
            numbers = [
                self._evaluator.of(choice).known for choice in self._mem2reg.choices(term) or ()
            ]
            known = [number for number in numbers if number is not None]
            return offsets_of(known) if known and len(known) == len(numbers) else ANY
        start, step, passes = induction.start.known, induction.step, induction.passes
        if start is None:
            return ANY
        last = UNBOUNDED if step > 0 else -UNBOUNDED
        if passes is not None and not passes.terms:
            last = start + step * max(0, passes.constant - (induction.test is None))
        return strided(min(start, last), max(start, last), abs(step) * (last != start), start)

    def _find(self, term: Term) -> Induction | None:
        if isinstance(term, Value) and term.op is None and (block := term.block):
            loop = block.region.op
            bounds = self._evaluator.bounds(loop) if loop and not block.index else []
            if term.index < len(bounds):
                return self._counted(block, bounds, term.index)
        place = self._mem2reg.definition(term)
        if place is None or place[1] >= 0 or len(place[0].predecessors) != 2:
            return None
        header = place[0]
        entry, latch = sorted(header.predecessors, key=lambda node: node.number)
        first, following = (passed_to(term, header, source) for source in (entry, latch))
        if first is None or following is None or not self._cfg.dominates(header, latch):
            return None
        step = self._evaluator.of(following).minus(unknown(term)).known
        if not step or (isinstance(term, Value) and integer_bits(term.type) < 32):
            return None
        induction = Induction(self._evaluator.of(first), step, header, latch)
        exits = self._cfg.loop_exits(header, latch) or []
        if len(exits) != 1 or not self._cfg.dominates(exits[0][0], latch):
            return induction
        leaves = self._conditions.on_edge(*exits[0])
        passes = _passes(term, induction, leaves.negated()) if leaves else None
        if passes is not None and any(self._varies(one, header) for one, _ in passes.terms):
            return induction
        return induction._replace(passes=passes, test=exits[0][0])

    def _varies(self, term: Term | tuple[Value, int], header: Node) -> bool:
        place = self._mem2reg.definition(term[0] if isinstance(term, tuple) else term)
        return place is not None and place[0].number >= header.number

    def _counted(
        self, block: Block, bounds: list[tuple[Linear | None, ...]], dimension: int
    ) -> Induction | None:
        start, end, step = bounds[dimension]
        if start is None or step is None or step.terms or step.constant <= 0:
            return None
        if block not in self._cfg.first:
            return None
        passes = trips_over(end.minus(start), step.constant) if end else None
        header, latch = self._cfg.first[block], self._cfg.last[block]
        others = bounds[:dimension] + bounds[dimension + 1 :]
        widths = [high.minus(low) if low and high else None for low, high, _ in others]
        if any(one and not one.terms and one.constant <= 0 for one in widths):
            passes = ZERO
        is_even = all(one and self._is_known_on_entry(one) for one in widths)
        return Induction(start, step.constant, header, latch, passes, None, True, not is_even)

    def _is_known_on_entry(self, number: Linear) -> bool:
        terms = (term[0] if isinstance(term, tuple) else term for term, _ in number.terms)
        return all(
            place is None or not place[0].number for place in map(self._mem2reg.definition, terms)
        )


def passed_to(term: Term, node: Node, source: Node) -> Term | None:
    """What a phi or a merge of `node` receives from one predecessor."""
    if isinstance(term, Merge):
        content = term.inputs.get(source)
        return content.value if isinstance(content, Use) else content
    return node.passed_to(term, node.predecessors.index(source))


def _passes(term: Term, induction: Induction, goes_on: Comparison) -> Linear | None:
    if goes_on.left.terms != unknown(term).terms:
        goes_on = goes_on.mirrored()
    if goes_on.left.terms != unknown(term).terms:
        return None
    distance = goes_on.right.minus(induction.start.plus(Linear(goes_on.left.constant)))
    step, relation = induction.step, goes_on.relation
    if step < 0:
        distance, step, relation = distance.times(-1), -step, goes_on.mirrored().relation
    if goes_on.unsigned and (induction.start.constant < 0 or goes_on.right.constant < 0):
        return None
    if relation == "ne":
        return (
            None
            if distance.constant % step or (distance.known or 0) < 0
            else trips_over(distance, step)
        )
    if relation == "le":
        return trips_over(distance.plus(_ONE), step)
    return trips_over(distance, step) if relation == "lt" else None
