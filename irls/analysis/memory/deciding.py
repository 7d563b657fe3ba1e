"""Decides branches, switches, loops and selects from known values and known addresses."""

from __future__ import annotations

from functools import cached_property

from irls.analysis.cfg.graph import Node
from irls.analysis.cfg.pruning import Pruning
from irls.analysis.cfg.trips import is_unsigned, loop_bounds
from irls.analysis.memory.aliasing import Aliasing
from irls.analysis.memory.branches import Branches
from irls.analysis.memory.forwarding import Forwarding
from irls.analysis.memory.reaching import stored_value
from irls.analysis.scalar.comparison import Comparison
from irls.analysis.scalar.conditions import Facts
from irls.analysis.scalar.induction import passed_to
from irls.analysis.scalar.intervals import Intervals
from irls.analysis.scalar.linear import ZERO, Linear, integer_bits, signed, unknown
from irls.analysis.scalar.mem2reg import Merge, Term
from irls.dialects.callees import pick_one
from irls.dialects.promises import is_replaceable
from irls.ir.graph import Operation, Use, Value


class Deciding:
    def __init__(self, aliasing: Aliasing, forwarding: Forwarding, branches: Branches) -> None:
        self._aliasing = aliasing
        self._forwarding = forwarding
        self._branches = branches
        self._values = values = aliasing.values
        self._intervals = Intervals(values.cfg, values.evaluator, values.inductions)

    def pruning(self) -> Pruning:
        """All that is decided, which may be no more than the graph was built with."""
        values, summaries = self._values, self._aliasing.accesses.calls
        edges: set[tuple[Operation, int]] = set()
        ends = {op for op, one in summaries.items() if one.never_returns and not op.successors}
        ends.update(op for op in values.inductions.exits if self._fails_check(op))
        # Nothing is gained by cutting off an `unreachable`, and it would take another round.
        ends.difference_update(
            op
            for end in values.cfg.dead_ends
            for op in end.operations[-2:-1]
            if not end.operations[-1].operands
        )
        selected: dict[Operation, Use] = {}
        if self._branches.deciders:
            self._take_assumptions()
        for node, ops in self._branches.deciders.items():
            for op in ops:
                if op.model.selects:
                    if (use := self._selected(op, node)) is not None:
                        selected[op] = use
                elif op.model.memory and (name := op.model.memory.asserts) is not None:
                    for use in op.group(name):
                        if self._is_refuted(values.evaluator.facts(use.value, True), node):
                            ends.add(op)
                        self._assume(use.value, node)
                elif op is node.operations[-1]:
                    edges.update((op, place) for place in self._dead_targets(op, node))
        edges.update(
            (op, 0) for op, one in summaries.items() if one.never_returns and op.successors
        )
        found = ((value, self._number(value)) for value in self._branches.computed_inputs())
        numbers = {value: number for value, number in found if number is not None}
        return Pruning(frozenset(edges), frozenset(ends), selected=selected, numbers=numbers)

    def _take_assumptions(self) -> None:
        for node in self._values.cfg.nodes:
            for op in (op for op in node.operations if not op.results):
                details = self._values.callees.model_of(op).memory
                if details is not None and (use := pick_one(op, details.assumes)):
                    self._assume(use.value, node)

    def _assume(self, condition: Value, node: Node) -> None:
        for holds in self._values.evaluator.facts(condition, True):
            self._intervals.assume(holds, node)

    def _fails_check(self, call: Operation) -> bool:
        return not call.successors and any(
            facts and all(holds.negated().is_false for holds in facts)
            for _, facts in self._branches.open_checks(call)
        )

    def _dead_targets(self, op: Operation, node: Node) -> list[int]:
        values = self._values
        if op.regions and self._never_starts(op, node):
            after = values.cfg.after.get(op)
            return [place for place, target in enumerate(node.targets) if target is not after]
        if op.regions and values.cfg.pruning.numbers and self._always_starts(op):
            after = values.cfg.after.get(op)
            return [place for place, target in enumerate(node.targets) if target is after]
        ways = values.conditions.of_targets(node)
        dead = self._dead_ways(ways, node)
        for place, target in enumerate(node.targets if len(ways) == 2 and not dead else ()):
            whole = values.conditions.on_edge(node, target)
            if whole is not None and whole not in ways[place] and self._refutes(whole, node):
                dead.append(place)
        dead += (place for place, facts in enumerate(ways) if self._fails_first(node, place, facts))
        for target in node.successors:
            if len(target.predecessors) == 1:
                for holds in values.conditions.facts_on(node, target):
                    self._intervals.assume(holds, target)
        return dead

    def _fails_first(self, header: Node, place: int, facts: Facts) -> bool:
        """Whether a loop's test keeps control from its body on entry, and so for good."""
        values, body = self._values, header.targets[place]
        if len(header.predecessors) != 2 or len(body.predecessors) != 1:
            return False
        entry, latch = sorted(header.predecessors, key=lambda node: node.number)
        if body.number <= header.number or not values.cfg.dominates(body, latch):
            return False

        def on_entry(term: object) -> Linear | None:
            if not isinstance(term, Value | Merge):
                return None
            if values.mem2reg.definition(term) != (header, -1):
                return unknown(term)
            first = passed_to(term, header, entry)
            return values.evaluator.of(first) if first else None

        firsts = (holds.substituted(lambda side: side.substituted(on_entry)) for holds in facts)
        return any(holds and self._intervals.refutes(holds, entry) for holds in firsts)

    def _never_starts(self, loop: Operation, node: Node) -> bool:
        number = self._values.evaluator.of
        return any(
            self._refutes(Comparison("lt", number(start), number(end), is_unsigned(loop)), node)
            for start, end, _ in loop_bounds(loop)
            if start is not None and end is not None
        )

    def _always_starts(self, loop: Operation) -> bool:
        """The graph itself sees only bounds that are constants in the text."""
        number, bounds = self._values.evaluator.of, loop_bounds(loop)
        known = [[None if one is None else number(one).known for one in b[:2]] for b in bounds]
        return bool(known) and all(
            start is not None and end is not None and 0 <= start < end for start, end in known
        )

    def _selected(self, op: Operation, node: Node) -> Use | None:
        arms, condition = op.group(*op.model.selects), op.operands[0]
        if len(arms) != 2 or condition in arms:
            return None
        facts = self._values.evaluator.facts
        dead = self._dead_ways([facts(condition.value, holds) for holds in (True, False)], node)
        return arms[1 - dead[0]] if len(dead) == 1 else None

    def _dead_ways(self, ways: list[Facts], node: Node) -> list[int]:
        dead = [place for place, facts in enumerate(ways) if self._is_refuted(facts, node)]
        for place, facts in enumerate(ways if len(ways) == 2 and not dead else ()):
            if len(facts) > 1 and all(self._refutes(one.negated(), node) for one in facts):
                return [1 - place]
        return dead

    def _is_refuted(self, facts: Facts, node: Node) -> bool:
        return any(self._refutes(holds, node) for holds in facts)

    def _refutes(self, holds: Comparison, node: Node) -> bool:
        if self._intervals.refutes(holds, node):
            return True
        left, right = self._address(holds.left), self._address(holds.right)
        if left is None or right is None:
            return False
        if left[0] is right[0]:
            difference = left[1].minus(right[1])
            return self._intervals.refutes(Comparison(holds.relation, difference, ZERO), node)
        return holds.relation == "eq" and self._are_apart(left, right)

    def _address(self, number: Linear) -> tuple[Term | None, Linear] | None:
        """The base and the offset of a pointer. Null has no base."""
        if not number.terms:
            return None if number.constant else (None, ZERO)
        pointers = [
            one for one, _ in number.terms if isinstance(one, Value) and one.type.is_pointer
        ]
        if len(pointers) != 1 or (pointers[0], 1) not in number.terms:
            return None
        base, offset, _ = self._aliasing.origins.address(pointers[0])
        is_null = isinstance(base, Value) and self._values.evaluator.of(base) == ZERO
        return None if is_null else base, offset.plus(number.minus(unknown(pointers[0])))

    def _are_apart(self, *addresses: tuple[Term | None, Linear]) -> bool:
        """Two heap objects may both be null, and the end of one object may be another's start."""
        allocations, kinds = self._aliasing.allocations, []
        for base, offset in addresses:
            kind = "null" if base is None else isinstance(base, Value) and allocations.storage(base)
            if kind not in ("null", "stack", "heap", "global") or offset.terms:
                return False
            if isinstance(base, Value):
                symbol, size = allocations.symbol(base), allocations.size(base)
                if kind == "global" and (
                    symbol is None or is_replaceable(symbol, self._values.context)
                ):
                    return False
                if offset.constant and not 0 < offset.constant < ((size and size.known) or 0):
                    return False
            kinds.append(kind)
        return "stack" in kinds or (kinds.count("global") == 1)

    def _number(self, value: Value) -> int | None:
        """What a call always returns, or what a load certainly reads."""
        aliasing, op = self._aliasing, value.op
        assert op is not None
        if (summary := aliasing.accesses.calls.get(op)) is not None:
            return summary.number if len(op.results) == 1 else None
        reads = aliasing.by_op.get(op, [])
        if len(reads) != 1 or reads[0].value is not value:
            return None
        base = reads[0].address.base
        is_fixed = isinstance(base, Value) and self._forwarding.initializers.fixed(base)
        if not is_fixed and reads[0].address[:2] not in self._places:
            return None
        number = self._forwarding.number(reads[0])
        return None if number is None else signed(number, integer_bits(value.type))

    @cached_property
    def _places(self) -> set[tuple[Term, Linear]]:
        return {one.address[:2] for one in self._aliasing.accesses.all if stored_value(one)}
