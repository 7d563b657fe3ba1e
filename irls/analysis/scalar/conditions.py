"""The conditions that hold on an edge, and where an operation runs."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from irls.analysis.budget import FREE_STEPS, Answer, Budget
from irls.analysis.cfg.graph import Cfg, Node
from irls.analysis.scalar.comparison import Comparison
from irls.analysis.scalar.evaluator import Evaluator
from irls.analysis.scalar.linear import Linear, integer_bits, signed
from irls.dialects.switches import case_values
from irls.ir.graph import Operation, Value

Facts = list[Comparison]
"""All of them hold."""


class Conditions:
    def __init__(self, cfg: Cfg, evaluator: Evaluator, budget: Budget) -> None:
        self._cfg = cfg
        self._evaluator = evaluator
        self._budget = budget
        self._ways: dict[Node, list[Facts]] = {}
        self._by_target: dict[Node, dict[Node, Facts]] = {}

    def of_targets(self, source: Node) -> list[Facts]:
        """For each of a node's `targets`, just when it is taken. Empty if that is not known."""
        if source not in self._ways:
            self._ways[source] = self._find_ways(source)
        return self._ways[source]

    def _find_ways(self, source: Node) -> list[Facts]:
        op = source.operations[-1] if source.operations else None
        if op is None or (details := op.model.memory) is None or len(source.targets) < 2:
            return []
        if (tested := _condition(source)) is not None:
            return [self._evaluator.facts(tested, holds) for holds in (True, False)]
        cases = case_values(op, details.cases) if details.cases and op.operands else []
        if len(cases) != len(source.targets):
            return []
        value = op.operands[0].value
        number, bits = self._evaluator.of(value), integer_bits(value.type)
        equal = {
            case: Comparison("eq", number, Linear(signed(case, bits))).at_width_of(value)
            for case in cases
            if case is not None
        }
        default = [one.negated() for one in equal.values()]
        return [default if case is None else [equal[case]] for case in cases]

    def on_edge(self, source: Node, target: Node) -> Comparison | None:
        """The whole condition under which a two-way branch takes an edge."""
        tested = _condition(source)
        if tested is None or source.targets[0] is source.targets[1]:
            return None
        holds = self._evaluator.comparison(tested)
        return holds if target is source.targets[0] else holds.negated()

    def facts_on(self, source: Node, target: Node) -> Facts:
        if len(source.targets) < 2:
            return []
        if (found := self._by_target.get(source)) is None:
            found = self._by_target[source] = {}
            for one, facts in zip(source.targets, self.of_targets(source), strict=False):
                whole = self.on_edge(source, one)
                more = [whole] if whole and whole not in facts else []
                found[one] = [] if one in found else facts + more
        return found.get(target, [])

    def any_at(self, op: Operation, test: Callable[[Comparison], object]) -> Answer:
        """Whether a condition that has held on every path to an operation passes a test."""
        return self._budget.any(holds is not None and test(holds) for holds in self._above(op))

    def all_at(self, op: Operation) -> set[Comparison] | None:
        """None if the budget ran out."""
        found: set[Comparison] = set()
        return found if self.any_at(op, found.add) is Answer.NO else None

    def _above(self, op: Operation) -> Iterator[Comparison | None]:
        for node in self._cfg.dominators(self._cfg.node_of[op.index]):
            facts = self.facts_on(node.predecessors[0], node) if len(node.predecessors) == 1 else []
            yield None
            yield from facts

    def with_way_to(self, node: Node, facts: Facts) -> Facts:
        """Adds just when a node runs. Empty unless one short way of known tests leads there."""
        for _ in range(FREE_STEPS if facts else 0):
            if not node.number:
                return facts
            source, *others = node.predecessors
            tested = self.facts_on(source, node)
            if others or (len(source.successors) > 1 and not tested):
                break
            node, facts = source, facts + tested
        return []

    def exclude(self, first: Operation, second: Operation) -> Answer:
        """Whether the two run under opposite conditions."""
        if (ours := self.all_at(first)) is None:
            return Answer.UNKNOWN
        return self.any_at(second, lambda holds: holds.negated() in ours)

    def implies(self, later: Operation, earlier: Operation) -> Answer:
        """Whether `earlier` has run, since its own branch tested what holds at `later`."""
        cfg = self._cfg
        arm, node = cfg.node_of[earlier.index], cfg.node_of[later.index]
        if arm is None or node is None or len(arm.predecessors) != 1 or cfg.dominates(arm, node):
            return Answer.NO
        tested = self.on_edge(arm.predecessors[0], arm)
        if (
            tested is None
            or arm.number > node.number
            or not cfg.dominates(arm.predecessors[0], node)
        ):
            return Answer.NO
        return self.any_at(later, lambda holds: holds == tested)


def _condition(source: Node) -> Value | None:
    if len(source.targets) != 2 or not source.operations:
        return None
    op = source.operations[-1]
    name = op.model.memory.condition if op.model.memory else None
    use = None if name is None else op.operand(name)
    return use.value if use else None
