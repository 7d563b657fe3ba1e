"""The conditions that hold where an operation runs."""

from __future__ import annotations

import operator
from collections.abc import Iterator
from typing import NamedTuple

from irls.analysis.cfg.graph import Node, Order
from irls.analysis.cfg.trips import constant_trips
from irls.analysis.scalar.evaluator import Integers
from irls.analysis.scalar.linear import ZERO, Linear
from irls.analysis.scalar.mem2reg import Slots, Term
from irls.ir.attributes import UNIT
from irls.ir.graph import Operation, Value

_DOMINATORS_SEARCHED = 64
_WRAPPERS_REMOVED = 8

# In the order of their numbers in MLIR's generic form.
_PREDICATES = ("eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge")
_OPPOSITE = {"eq": "ne", "ne": "eq", "lt": "ge", "ge": "lt", "gt": "le", "le": "gt"}
_MIRRORED = {"eq": "eq", "ne": "ne", "lt": "gt", "gt": "lt", "le": "ge", "ge": "le"}


class Comparison(NamedTuple):
    relation: str
    """`eq`, `ne`, `lt`, `le`, `gt` or `ge`."""
    left: Linear
    right: Linear
    unsigned: bool = False

    def negated(self) -> Comparison:
        return self._replace(relation=_OPPOSITE[self.relation])

    def mirrored(self) -> Comparison:
        return Comparison(_MIRRORED[self.relation], self.right, self.left, self.unsigned)

    @property
    def is_false(self) -> bool:
        if self.left.terms or self.right.terms:
            return False
        sides = (self.left.constant, self.right.constant)
        return not getattr(operator, self.relation)(
            *(n % (1 << 64) if self.unsigned else n for n in sides)
        )

    @property
    def unknowns(self) -> list[Term]:
        return [term for term, _ in self.left.terms | self.right.terms]

    @property
    def null_tested(self) -> Term | None:
        """The value that it says is, or is not, null."""
        unknowns = self.unknowns
        tests = self.relation in ("eq", "ne") and ZERO in (self.left, self.right)
        return unknowns[0] if tests and len(unknowns) == 1 else None


class Guards:
    def __init__(self, order: Order, slots: Slots, integers: Integers) -> None:
        self._order = order
        self._slots = slots
        self._integers = integers

    def on_edge(self, source: Node, target: Node) -> Comparison | None:
        """What holds when control takes an edge."""
        if len(source.successors) != 2 or not source.operations:
            return None
        op, (taken, other) = source.operations[-1], source.successors
        name = op.model.memory.condition if op.model.memory else None
        use = op.operand(name) if name is not None and taken is not other else None
        if use is None:
            return None
        holds = self._comparison(use.value)
        return holds if target is taken else holds.negated()

    def at(self, op: Operation) -> Iterator[Comparison]:
        """The nearest of the conditions that have held on every path to an operation."""
        order = self._order
        node = order.node_of[op.index]
        for _ in range(_DOMINATORS_SEARCHED):
            if node is None or node.number == 0:
                return
            above = order.nodes[order.dominators[node.number]]
            if len(node.predecessors) == 1 and (holds := self.on_edge(above, node)):
                yield holds
            node = above

    def never_runs(self, op: Operation) -> bool:
        around = zip(op.ancestors(), range(_DOMINATORS_SEARCHED), strict=False)
        if any(constant_trips(owner) == 0 for owner, _ in around):
            return True
        return any(holds.is_false for holds in self.at(op))

    def exclude(self, first: Operation, second: Operation) -> bool:
        """Whether the two run under opposite conditions."""
        return not set(self.at(first)).isdisjoint(holds.negated() for holds in self.at(second))

    def implies(self, later: Operation, earlier: Operation) -> bool:
        """Whether `earlier` has run, since its own branch tested what holds at `later`."""
        order = self._order
        arm, node = order.node_of[earlier.index], order.node_of[later.index]
        if arm is None or node is None or len(arm.predecessors) != 1 or order.dominates(arm, node):
            return False
        branch = arm.predecessors[0]
        return order.dominates(branch, node) and self.on_edge(branch, arm) in set(self.at(later))

    def _comparison(self, condition: Value) -> Comparison:
        negated = False
        for _ in range(_WRAPPERS_REMOVED):
            op = condition.op
            kind = op.model.memory.arithmetic if op and op.model.memory else None
            sides = [self._integers.of(use.value) for use in op.operands] if op and kind else []
            if op and kind == "compare" and len(sides) == 2 and (predicate := _predicate(op)):
                found = Comparison(predicate[-2:], sides[0], sides[1], predicate[0] == "u")
                break
            if op and kind == "xor" and len(sides) == 2 and sides[1].known == -1:
                condition, negated = op.operands[0].value, not negated
            elif op and kind in ("cast", "zero-extend") and sides and sides[0].terms:
                condition = op.operands[0].value
            elif isinstance(loaded := self._slots.loaded(condition), Value):
                condition = loaded
            else:
                found = Comparison("ne", self._integers.of(condition), ZERO)
                break
        else:
            found = Comparison("ne", self._integers.of(condition), ZERO)
        return found.negated() if negated else found


def _predicate(op: Operation) -> str | None:
    stated = op.attribute("predicate") or op.attribute("pred") or UNIT
    if (number := stated.integer) is not None:
        return _PREDICATES[number] if 0 <= number < len(_PREDICATES) else None
    return next(
        (word for word in _PREDICATES if word == stated.word or word in op.form.words), None
    )
