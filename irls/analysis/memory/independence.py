"""Which ways of a branch some input can take, whatever the path that led there."""

from __future__ import annotations

from collections.abc import Hashable
from functools import cached_property

from irls.analysis.budget import Answer
from irls.analysis.cfg.graph import Node
from irls.analysis.memory.access import Access
from irls.analysis.memory.aliasing import STEPS_TO_COMPARE, WRITES
from irls.analysis.memory.memory import Memory
from irls.analysis.memory.repeating import Repeating
from irls.analysis.scalar.mem2reg import Merge, Term
from irls.dialects import calls
from irls.ir.graph import Operation, Value


class Independence:
    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self._values = memory.values
        self._cfg = memory.values.cfg
        self.loops = Repeating(memory)

    def branch_of(self, node: Node) -> Operation | None:
        ops = self._memory.branches.deciders.get(node, ())
        return ops[-1] if ops and ops[-1] is node.operations[-1] else None

    def is_open(self, node: Node, inputs: set[Term], after_loops: bool) -> bool:
        """Whether these inputs of a node's branch are as good as new when it is reached.

        With `after_loops`, it does not matter that an earlier loop has counted up to one of them.
        """
        if not inputs or any(map(self._is_own, inputs)):
            return False
        ties = (
            other is not node
            and not (after_loops and self.loops.is_counting(other))
            and self._is_tied(node, other, key)
            for term in inputs
            for key in self._keys(term)
            for other in self._testing.get(key, ())
        )
        return self._values.budget.any(ties) is Answer.NO

    def _is_tied(self, node: Node, other: Node, key: Hashable) -> bool:
        cfg = self._cfg
        if cfg.in_one_cycle(node, other):
            return True
        if other.number > node.number or cfg.leads_to(other, node) is Answer.NO:
            return False
        # Where one way of a test against a constant leads to another, pruning has compared them.
        is_below = any(
            one.predecessors == [other] and cfg.dominates(one, node) for one in other.successors
        )
        return not (is_below and self._tests_only(node, key) and self._tests_only(other, key))

    def _tests_only(self, node: Node, key: Hashable) -> bool:
        ways = self._values.conditions.of_targets(node)
        return bool(ways) and all(holds.unknowns == [key] for facts in ways for holds in facts)

    @cached_property
    def _testing(self) -> dict[Hashable, list[Node]]:
        branches, found = self._memory.branches, dict[Hashable, list[Node]]()
        for node, ops in branches.deciders.items():
            inputs = {term for op in ops for term in branches.inputs(op)}
            for key in {key for term in inputs for key in self._keys(term)}:
                found.setdefault(key, []).append(node)
        return found

    def _keys(self, term: Term) -> list[Hashable]:
        """Two inputs that may be equal, or follow from each other, have a key in common."""
        op = None if isinstance(term, Merge) else term.op
        if op is None or self._is_allocated(term):
            return [term]
        memory = self._memory
        reads = [one for one in memory.aliasing.by_op.get(op, ()) if one.kind == "read"]
        summary = memory.accesses.calls.get(op)
        if op.model.calls is None:
            return [term, *map(self._place, reads)]
        given = [use.value for use in calls.arguments(op)]
        if summary and not summary.from_body and summary.writes_elsewhere:
            return [term, (calls.callee(op), *map(self._values.evaluator.of, given))]
        numbers = (one for one in given if one.type.is_plain)
        inputs = [one for value in numbers for one in memory.branches.inputs_of(value)]
        return [term, calls.callee(op), *inputs, *map(self._place, reads)]

    def _place(self, read: Access) -> Hashable:
        base, offset, _ = read.address
        is_named = isinstance(base, Value) and self._storage(base) != "unknown"
        return base if is_named else None, offset.known

    def _storage(self, value: Value) -> str:
        return self._memory.allocations.storage(value)

    def _is_allocated(self, term: Term) -> bool:
        return isinstance(term, Value) and self._storage(term) == "heap"

    def _is_own(self, term: Term) -> bool:
        """Whether the function itself may have set it, as it sets a flag or a count."""
        if isinstance(term, Merge) or self._memory.origins.choices(term) is not None:
            return True
        if term.op is None:
            return self._storage(term) != "argument"
        if self._is_allocated(term):
            return False
        op, memory = term.op, self._memory
        own = memory.aliasing.by_op.get(op, ())
        if op.regions or any(one.kind == "free" for one in own):
            return True
        if op.model.calls is None and op.model.states_effects and not own:
            return True
        return any(self._reads_own(one) for one in own if one.kind == "read")

    def _reads_own(self, read: Access) -> bool:
        """A callee that reads what the library has written, such as a string, reads no flag."""
        aliasing, summaries = self._memory.aliasing, self._memory.accesses.calls
        is_load, objects = read.op.model.calls is None, aliasing.objects(read)

        def may_set(write: Access) -> bool:
            if (summary := summaries.get(write.op)) is not None:
                return summary.from_body and write.op is not read.op
            return is_load or write.op.model.calls is None

        if is_load and any(
            self._storage(one) == "heap" and not aliasing.allocations.starts_undefined(one)
            for one in objects
        ):
            return True
        writes = (
            one.kind in WRITES and may_set(one) and aliasing.may_alias(read, one)
            for target in objects
            for one in aliasing.by_object.get(target, ())
        )
        return self._values.budget.any(writes, STEPS_TO_COMPARE) is not Answer.NO
