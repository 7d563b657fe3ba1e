"""Which integers are zero and which pointers are null, by their values or by a test above."""

from __future__ import annotations

from typing import NamedTuple

from irls.analysis.body import Body
from irls.analysis.budget import Answer
from irls.analysis.cfg.graph import Node
from irls.analysis.memory.summaries import memory_of
from irls.analysis.memory.unrolling import may_be_unswitched
from irls.analysis.pointers.addresses import fixed_address
from irls.analysis.scalar.linear import ZERO, Linear, integer_bits, signed, unknown
from irls.analysis.scalar.mem2reg import Merge, Term
from irls.dialects.demands import allows_null
from irls.ir.graph import Operation, Value, ValueKind
from irls.ir.types import UNKNOWN, Pointer

_DEFAULT_POINTER = Pointer(0)


class Zero(NamedTuple):
    sources: tuple[Value, ...] = ()
    """The constants that it comes from."""
    test: Operation | None = None
    """Or else the branch that found it to be zero."""


class Zeros:
    def __init__(self, body: Body) -> None:
        self._memory = memory = memory_of(body)
        self._values = memory.values
        self._nulls: dict[Term, tuple[Value, ...]] = {}
        self._tested: dict[Term, list[tuple[Operation, Node]]] = {}
        for node in memory.branches.deciders:
            if len(node.successors) > 1:
                self._note_tests(node)

    def _note_tests(self, node: Node) -> None:
        for arm, facts in zip(node.targets, self._values.conditions.of_targets(node), strict=False):
            for holds in facts if len(arm.predecessors) == 1 else ():
                term = holds.null_tested if holds.relation == "eq" and not holds.bits else None
                if isinstance(term, Value | Merge) and unknown(term) in (holds.left, holds.right):
                    base, offset, _ = self._memory.origins.address(term)
                    tested = base if offset == ZERO else term
                    self._tested.setdefault(tested, []).append((node.operations[-1], arm))

    def number(self, value: Value) -> int | None:
        """An integer's value, also if it comes from memory or from a callee."""
        memory, number = self._memory, self._values.evaluator.of(value)

        def fetched(term: object) -> Linear | None:
            if not isinstance(term, Value) or term.op is None or not term.type.is_integer:
                return None
            if (summary := memory.accesses.calls.get(term.op)) is not None:
                found = summary.number if len(term.op.results) == 1 else None
            else:
                reads = (one for one in memory.aliasing.by_op.get(term.op, ()) if one.value is term)
                found = next(map(memory.forwarding.number, reads), None)
            return None if found is None else Linear(signed(found, integer_bits(term.type)))

        known = number.substituted(fetched)
        return None if known is None else signed(known.constant, integer_bits(value.type))

    def integer(self, value: Value, at: Operation) -> Zero | None:
        if self.number(value) == 0:
            return Zero((value,))
        number = self._values.evaluator.of(value)
        if number.constant or len(number.terms) != 1:
            return None
        ((term, _),) = number.terms
        if not isinstance(term, Value | Merge):
            return None
        return self._by_test(self._memory.origins.address(term).base, at)

    def pointer(self, base: Term, at: Operation) -> Zero | None:
        """`base` is that of an address."""
        if (sources := self._nulls.get(base)) is None:
            targets = self._memory.origins.of_base(base)
            is_null = targets.complete and not targets.vague
            is_null = is_null and all(
                self.is_null(one) and offsets.single == 0
                for one, offsets in targets.objects.items()
            )
            sources = self._nulls[base] = tuple(targets.objects) if is_null else ()
        if sources:
            return Zero(sources)
        return self._by_test(base, at) if base in self._tested else None

    def is_tested(self, base: Term) -> bool:
        """Whether any branch finds it to be zero."""
        return base in self._tested

    def is_null(self, target: Value) -> bool:
        """The null of another address space need not be that of the default one."""
        if target.op is None and target.kind is not ValueKind.CONSTANT:
            return False
        if target.op is not None and not target.op.model.pure:
            return False
        # The callee of an LLVM IR call has no type.
        is_default = target.type is _DEFAULT_POINTER or (target.type is UNKNOWN and not target.op)
        return is_default and fixed_address(self._values, target) == 0

    def _by_test(self, term: Term, at: Operation) -> Zero | None:
        """Not under a further condition, which may well imply that the test went the other way."""
        cfg, branches = self._values.cfg, self._memory.branches
        node = cfg.node_of[at.index]
        for test, arm in self._values.budget.some(self._tested.get(term, ())):
            if node is None or not cfg.dominates(arm, node):
                continue
            is_guarded = self._values.budget.any(branches.guards(at, since=arm)) is not Answer.NO
            if not (is_guarded or may_be_unswitched(self._memory, test, at)):
                return Zero(test=test)
        return None

    def is_invalid(self, pointer: Value | None) -> bool:
        """Whether no memory can be at this pointer if it is null. None stands for a callee."""
        function = self._values.graph.function
        if function is not None and allows_null(function, self._values.context):
            return False
        return pointer is None or pointer.type is _DEFAULT_POINTER
