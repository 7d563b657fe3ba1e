"""The conditions that hold where an operation runs, and the code that they rule out."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cached_property

from irls.analysis.budget import Answer, Budget
from irls.analysis.cfg.graph import Cfg, Node
from irls.analysis.cfg.trips import constant_trips
from irls.analysis.scalar.comparison import Comparison
from irls.analysis.scalar.evaluator import Evaluator
from irls.ir.graph import Operation


class Conditions:
    def __init__(self, cfg: Cfg, evaluator: Evaluator, budget: Budget) -> None:
        self._cfg = cfg
        self._evaluator = evaluator
        self._budget = budget

    def on_edge(self, source: Node, target: Node) -> Comparison | None:
        """What holds when control takes an edge."""
        if len(source.successors) != 2 or not source.operations:
            return None
        op, (taken, other) = source.operations[-1], source.successors
        name = op.model.memory.condition if op.model.memory else None
        use = op.operand(name) if name is not None and taken is not other else None
        if use is None:
            return None
        holds = self._evaluator.comparison(use.value)
        return holds if target is taken else holds.negated()

    def any_at(self, op: Operation, test: Callable[[Comparison], object]) -> Answer:
        """Whether a condition that has held on every path to an operation passes a test."""
        return self._budget.any(holds is not None and test(holds) for holds in self._above(op))

    def all_at(self, op: Operation) -> set[Comparison] | None:
        """None if the budget ran out."""
        found: set[Comparison] = set()
        return found if self.any_at(op, found.add) is Answer.NO else None

    def _above(self, op: Operation) -> Iterator[Comparison | None]:
        for node in self._cfg.dominators(self._cfg.node_of[op.index]):
            yield self.on_edge(node.predecessors[0], node) if len(node.predecessors) == 1 else None

    def never_runs(self, op: Operation) -> bool:
        return self._cfg.node_of[op.index] not in self._executed

    @cached_property
    def _executed(self) -> set[Node]:
        def is_taken(source: Node, target: Node) -> bool:
            return (holds := self.on_edge(source, target)) is None or not holds.is_false

        return self._cfg.executed(is_taken, constant_trips)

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
        if tested is None or not cfg.dominates(arm.predecessors[0], node):
            return Answer.NO
        return self.any_at(later, lambda holds: holds == tested)
