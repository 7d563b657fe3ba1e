"""Branches that no input of the program can change, but whose outcome was not computed.

One of their ways never runs, and it may be the one with the fault.
"""

from __future__ import annotations

from collections.abc import Callable

from irls.analysis.budget import Answer
from irls.analysis.cfg.graph import Node
from irls.analysis.memory.accesses import Access
from irls.analysis.memory.aliasing import STEPS_TO_COMPARE, WRITES, Aliasing
from irls.analysis.memory.branches import Branches
from irls.analysis.scalar.comparison import Comparison
from irls.analysis.scalar.mem2reg import Term
from irls.dialects import calls
from irls.dialects.promises import is_volatile
from irls.ir.graph import Operation, Value


class Foregone:
    def __init__(self, aliasing: Aliasing, branches: Branches) -> None:
        self._aliasing = aliasing
        self._values = aliasing.values
        self._branches = branches
        self._fixed: dict[Node | Operation, bool] = {}
        """For each guard, and for each node whether it is under such a guard."""
        self._counted: dict[Node | Operation, bool] = {}

    def by_constants(self, op: Operation) -> bool:
        """Whether literals, constant memory and the addresses of objects decide if it runs."""
        return self._is_under(op, self._is_fixed, self._fixed)

    def by_counters(self, op: Operation) -> bool:
        """Whether loop counters decide it, through a mask, an affine set or the like."""
        return self._is_under(op, self._is_counted, self._counted)

    def _is_under(
        self, op: Operation, test: Callable[[Operation], bool], known: dict[Node | Operation, bool]
    ) -> bool:
        cfg, passed, found = self._values.cfg, [], False
        for node in cfg.dominators(cfg.node_of[op.index]):
            passed.append(node)
            found = (
                known[node] if node in known else any(map(test, self._branches.guards_into(node)))
            )
            if found or node in known:
                break
        known.update(dict.fromkeys(passed, found))
        return found

    def _tested(self, guard: Operation) -> list[Comparison]:
        node = self._values.cfg.node_of[guard.index]
        ways = self._values.conditions.of_targets(node) if node else []
        return [holds for facts in ways for holds in facts]

    def _is_fixed(self, guard: Operation) -> bool:
        if guard not in self._fixed:
            tested = (holds.null_tested for holds in self._tested(guard))
            inputs = self._branches.inputs(guard)
            if any(map(self._hides_sizes, inputs)):
                inputs = {one for one in inputs if not self._values.inductions.of(one)}
            self._fixed[guard] = (
                bool(guard.operands)
                and not guard.model.returns
                and all(self._is_object(one) or self._is_constant(one) for one in inputs)
                # Any allocation may fail.
                and not any(map(self._is_allocated, tested))
            )
        return self._fixed[guard]

    def _is_counted(self, guard: Operation) -> bool:
        if guard not in self._counted:
            induction = self._values.inductions.of
            counters = [induction(one) for one in self._branches.inputs(guard)]
            if bounds := self._values.evaluator.bounds(guard):
                is_read = all(None not in one for one in bounds)
            else:
                terms = [term for holds in self._tested(guard) for term in holds.unknowns]
                is_read = any(map(induction, terms))
            are_known = all(one and not one.start.terms for one in counters)
            self._counted[guard] = bool(counters) and are_known and not is_read
        return self._counted[guard]

    def _is_allocated(self, tested: object) -> bool:
        """Whether it is a pointer, or the address of a heap object as an integer."""
        if not isinstance(tested, Value):
            return False
        if (op := tested.op) is not None and op.model.pure and len(op.operands) == 1:
            source = op.operands[0].value
            if source.type.is_pointer and self._aliasing.allocations.storage(source) == "heap":
                return True
        return tested.type.is_pointer

    def _is_object(self, term: Term) -> bool:
        if not isinstance(term, Value) or term.type.is_plain:
            return False
        return self._is_sized_object(term) or self._hides_sizes(term)

    def _hides_sizes(self, term: Term) -> bool:
        """Whether it is a choice between buffers of static sizes, with a dynamic type."""
        if not isinstance(term, Value) or None not in (term.type.dimensions or ()):
            return False
        targets = self._aliasing.origins.of(term)
        return targets.complete and all(map(self._is_sized_object, targets.objects))

    def _is_sized_object(self, value: Value) -> bool:
        is_sized = None not in (value.type.dimensions or ())
        return is_sized and self._aliasing.allocations.storage(value) in ("stack", "heap", "global")

    def _is_constant(self, term: Term) -> bool:
        """Whether it is a load or a call that is given only constants, and reads only constants."""
        if not isinstance(term, Value) or (op := term.op) is None or not term.type.is_plain:
            return False
        accesses, own = self._aliasing.accesses, self._aliasing.by_op.get(op, [])
        if op in accesses.reads_elsewhere or op in accesses.writes_elsewhere or is_volatile(op):
            return False
        summary = accesses.calls.get(op)
        if not (summary.from_body if summary else own):
            return False
        return self._takes_constants(op) and all(map(self._reads_constant, own))

    def _takes_constants(self, op: Operation) -> bool:
        uses = op.operands if op.model.calls is None else calls.arguments(op)
        inputs = (one for use in uses for one in self._branches.inputs_of(use.value))
        return all(map(self._is_object, inputs))

    def _reads_constant(self, read: Access) -> bool:
        """A local counts if it was filled from constants, as an initializer does it."""
        aliasing, base = self._aliasing, read.address.base
        if read.kind != "read" or not isinstance(base, Value):
            return False
        if aliasing.allocations.is_constant(base):
            return True
        if not aliasing.is_private(base):
            return False
        varies = (
            one.kind in WRITES
            and not (self._values.cfg.precedes(one.op, read.op) and self._writes_constant(one.op))
            and aliasing.may_alias(read, one)
            for one in aliasing.by_object.get(base, ())
        )
        return self._values.budget.any(varies, STEPS_TO_COMPARE) is not Answer.YES

    def _writes_constant(self, op: Operation) -> bool:
        aliasing = self._aliasing
        sources = (one.address.base for one in aliasing.by_op[op] if one.kind == "read")
        return (
            op not in aliasing.accesses.reads_elsewhere
            and self._takes_constants(op)
            and all(isinstance(v, Value) and aliasing.allocations.is_constant(v) for v in sources)
        )
