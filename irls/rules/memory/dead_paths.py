"""Tells a fault from the undefined behaviour that an optimizer leaves on paths that never run."""

from __future__ import annotations

from functools import cached_property

from irls.analysis.body import Body
from irls.analysis.budget import Answer
from irls.analysis.cfg.graph import Node
from irls.analysis.memory.summaries import memory_of
from irls.analysis.memory.undefined import undefined_uses
from irls.analysis.scalar.mem2reg import Term
from irls.dialects import calls
from irls.dialects.callees import pick_one
from irls.dialects.constants import constant_integer
from irls.dialects.special_values import undefined_kind
from irls.ir.graph import Operation
from irls.ir.types import BOOL


class DeadPaths:
    def __init__(self, body: Body) -> None:
        self._body = body
        self._memory = memory_of(body)
        self._values = self._memory.values

    def is_marked(self, op: Operation) -> bool:
        """Whether it is an optimizer's stand-in for `unreachable`, or comes after one."""
        cfg, marks = self._values.cfg, self._marks
        node = cfg.node_of[op.index]
        if node is None or marks.get(node, op.index + 1) <= op.index:
            return True
        above = (one is not node and one in marks for one in cfg.dominators(node))
        return bool(marks) and self._values.budget.any(above) is not Answer.NO

    def runs_into_unreachable(self, op: Operation) -> bool:
        """With no call in between that might report an error, or might not return."""
        node = self._values.cfg.node_of[op.index]
        if node is None or node.targets:
            return node is None
        last = node.operations[-1]
        if not last.model.terminator or last.model.returns or last.operands:
            return False
        return self._last_calls.get(node, -1) <= op.index

    def may_be_ruled_out(self, op: Operation, since: Operation | None = None) -> bool:
        """Whether the conditions that it runs under, or those `since`, may never hold together."""
        branches = self._memory.branches
        if self.is_marked(op) or branches.is_under_own_state(op, since):
            return True
        tested: set[Term] = set()

        def is_related(guard: Operation | None) -> bool:
            inputs = branches.inputs(guard) if guard else set()
            shares = not tested.isdisjoint(inputs)
            tested.update(inputs)
            return shares

        guards = branches.guards(op, self._values.cfg.node_of[since.index] if since else None)
        return self._values.budget.any(map(is_related, guards)) is not Answer.NO

    def is_conditional(self, op: Operation) -> bool:
        return self._values.budget.any(self._memory.branches.guards(op)) is not Answer.NO

    @cached_property
    def _last_calls(self) -> dict[Node, int]:
        return {
            node: op.index
            for node in self._values.cfg.dead_ends
            for op in node.operations
            if op.model.calls is not None and calls.arguments(op)
        }

    @cached_property
    def _marks(self) -> dict[Node, int]:
        """The first in each node."""
        return {
            node: op.index
            for node in self._values.cfg.nodes
            for op in reversed(node.operations)
            if not op.results and self._is_mark(op)
        }

    def _is_mark(self, op: Operation) -> bool:
        """A pass that may not change the graph stores `true` to poison, or poison to null."""
        model = self._values.callees.model_of(op)
        if model.memory is None:
            return False
        number = self._values.evaluator.of
        if (assumed := pick_one(op, model.memory.assumes)) is not None:
            return number(assumed.value).known == 0 or undefined_kind(assumed.value) is not None
        stored = pick_one(op, model.memory.stores)
        address = pick_one(op, model.writes[0]) if stored and model.writes else None
        if stored is None or address is None:
            return False
        if undefined_kind(stored.value):
            return (
                address in self._body.analysis(undefined_uses) or number(address.value).known == 0
            )
        is_true = stored.value.type is BOOL and bool(constant_integer(stored.value))
        return is_true and undefined_kind(address.value) is not None
