"""The places where a function frees an allocation, or hands it to something that may."""

from __future__ import annotations

from functools import cached_property
from typing import NamedTuple

from irls.analysis.budget import Answer
from irls.analysis.memory.access import Access
from irls.analysis.memory.aliasing import ESCAPES, STEPS_TO_COMPARE
from irls.analysis.memory.formats import takes_format
from irls.analysis.memory.memory import Memory
from irls.analysis.memory.ownership import HANDING
from irls.analysis.scalar.linear import integer_bits
from irls.analysis.scalar.mem2reg import Term
from irls.analysis.walk import Stop, walk
from irls.dialects import calls, flow
from irls.dialects.promises import joint_promises
from irls.ir.graph import Operation, Use, Value


class Handover(NamedTuple):
    op: Operation
    base: Term | None
    """Of the pointer that is handed over. None for whatever a local variable holds."""
    unless_null: Value | None = None
    """The result of a reallocation, which has freed nothing if that is null."""


class Handovers:
    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self._aliasing = memory.aliasing
        self.stored: set[Value] = set()
        """The objects that `of` has found to be kept in a member of a local variable."""

    def of(self, target: Value) -> list[Handover]:
        found = list(self._unseen.get(target, ()))
        for access in self._aliasing.by_object.get(target, ()):
            if (takers := self._takers(access)) is not None:
                self.stored.add(target)
                found += (Handover(op, None) for op in takers)
            elif self._hands_on(access, target) and not self._is_only_rounded(access, target):
                found.append(Handover(access.op, access.address.base, self._new_pointer(access)))
        return found

    def _hands_on(self, access: Access, target: Value) -> bool:
        return access.kind in HANDING and not self._is_followed(access, target)

    def _is_only_rounded(self, access: Access, target: Value) -> bool:
        """Whether its address is taken only to make pointers that are read and written through, as
        the aligned pointer of a lowered `memref.alloc` is.
        """
        evaluator, pointers = self._memory.values.evaluator, list[Value]()
        start = access.op.results[:1]
        if not start or evaluator.arithmetic(start[0])[0] != "address":
            return False

        def visit(number: Value) -> list[Value] | Stop:
            computed = []
            for op in (use.op for use in number.uses):
                details = op.model.memory if len(op.results) == 1 else None
                if details and details.at_address is not None:
                    pointers.append(op.results[0])
                elif details and details.arithmetic not in (None, "compare"):
                    computed.append(op.results[0])
                else:
                    return Stop.INTERRUPT
            return computed

        budget = self._memory.values.budget
        if walk(start, visit, budget) is not Answer.NO or not pointers:
            return False
        accesses = (one for made in pointers for one in self._aliasing.by_object.get(made, ()))
        return (
            self._unseen.keys().isdisjoint(pointers)
            and budget.any(self._hands_on(one, target) for one in accesses) is Answer.NO
        )

    @cached_property
    def _unseen(self) -> dict[Value, list[Handover]]:
        memory, found = self._memory, dict[Value, list[Handover]]()
        entering = ((use.op, use.value) for use in self._not_passed_on())
        for op, pointer in (*memory.ownership.unseen_frees(), *entering):
            base = memory.origins.address(pointer).base
            for target in memory.origins.of_base(base).objects:
                found.setdefault(target, []).append(Handover(op, base))
        return found

    def _not_passed_on(self) -> list[Use]:
        """What goes into an operation's regions by no edge, as the start of a reduction does."""
        uses = (use for op in self._memory.values.cfg.after if op.model.flow for use in op.operands)
        return [use for use in uses if not use.value.type.is_plain and not flow.outgoing(use)]

    def _new_pointer(self, access: Access) -> Value | None:
        """A wrapper that may free it in another way is also among the unseen frees."""
        return access.op.results[0] if self._memory.lifetimes.reallocates(access) else None

    def _is_followed(self, access: Access, target: Value) -> bool:
        """Whether all that may become of the pointer is seen, though it counts as escaped."""
        if access.kind == "unknown":
            return self._is_lent(access, target)
        if access.kind == "capture" and self._can_keep_nothing(access.op):
            return True
        details = access.op.model.memory
        if access.kind != "capture" or details is None:
            return False
        if details.member == "insert" and access.op.results:
            is_managed = self._memory.ownership.is_managed(target)
            return is_managed and self._is_only_taken_apart(access.op.results[0])
        if self._takers(access) != []:
            return False
        self.stored.add(target)
        return True

    def _can_keep_nothing(self, call: Operation) -> bool:
        """Whether it prints, or is declared only to read and returns too little for an address."""
        memory = self._memory
        if call not in memory.accesses.calls:
            model = memory.values.callees.model_of(call)
            return call.model.calls is not None and takes_format(memory.values, call, model)
        if memory.accesses.calls[call].from_body:
            return False
        stating = [op for op in (call, memory.values.callees.header(call)) if op]
        return not joint_promises(stating, memory.values.context)[1].writes and all(
            one.type.is_integer and integer_bits(one.type) < 8 * memory.forwarding.word
            for one in call.results
        )

    def _is_lent(self, access: Access, target: Value) -> bool:
        """By MLIR's convention a callee does not own a memref. A later free shows that it holds."""
        op, values = access.op, self._memory.values
        if calls.callee(op) is None or access.use.value.type.dimensions is None:
            return False
        if op.results or self._memory.accesses.calls[op].from_body:
            return False
        freed_later = (
            one.kind == "free" and one.address.base is target and values.cfg.precedes(op, one.op)
            for one in self._aliasing.by_object[target]
        )
        return values.budget.any(freed_later) is Answer.YES

    def _is_only_taken_apart(self, aggregate: Value) -> bool:
        origins = self._memory.origins

        def visit(value: Value) -> list[Value] | Stop:
            larger = []
            for op in (use.op for use in value.uses):
                member = op.model.memory.member if op.model.memory and op.results else None
                if member == "insert":
                    larger.append(op.results[0])
                elif member is None or not (
                    op.results[0].type.is_plain or origins.step(op.results[0])
                ):
                    return Stop.INTERRUPT
            return larger

        return walk([aggregate], visit, self._memory.values.budget) is Answer.NO

    def _takers(self, capture: Access) -> list[Operation] | None:
        """Of a pointer that is stored in a local variable: where it may leave that unseen.

        None if it is stored elsewhere, or if other code may already know the variable.
        """
        if capture.kind != "capture" or capture.op.model.calls is not None:
            return None
        aliasing, values = self._aliasing, self._memory.values
        writes = (one for one in aliasing.by_op[capture.op] if one.kind == "write")
        write = next((one for one in writes if one.value is capture.use.value), None)
        if write is None or aliasing.origins.exhausted:
            return None
        base, offset, _ = write.address
        if not isinstance(base, Value) or base.op is None or base.type.is_plain or offset.terms:
            return None
        if aliasing.allocations.storage(base) != "stack":
            return None
        accesses, found = aliasing.by_object[base], []
        if not values.budget.affords(len(accesses), STEPS_TO_COMPARE):
            return None
        for access in accesses:
            if access.kind in ESCAPES:
                comes_first = values.cfg.reaches(access.op, write.op) is not Answer.NO
                if comes_first or access.op is write.op:
                    return None
                found.append(access.op)
            elif self._reads_unseen(access) and aliasing.may_alias(access, write):
                found.append(access.op)
        return found

    def _reads_unseen(self, read: Access) -> bool:
        accesses = self._aliasing.accesses
        if read.kind != "read":
            return False
        if read.value not in accesses.stored:
            return True
        if read.op.model.calls is None:
            return False
        summary, size = accesses.calls.get(read.op), read.extent and read.extent.size.known
        return not (summary and summary.from_body and size == self._memory.forwarding.word)
