"""The places where a function frees an allocation, or hands it to something that may."""

from __future__ import annotations

from functools import cached_property
from typing import NamedTuple

from irls.analysis.budget import Answer
from irls.analysis.memory.access import Access
from irls.analysis.memory.aliasing import READS, STEPS_TO_COMPARE
from irls.analysis.memory.memory import Memory
from irls.analysis.scalar.linear import integer_bits
from irls.analysis.scalar.mem2reg import Term
from irls.analysis.walk import Stop, walk
from irls.dialects import calls, flow
from irls.dialects.promises import joint_promises
from irls.ir.graph import Operation, Use, Value

_HANDING = frozenset({"free", "capture", "unknown", "return"})


class Handover(NamedTuple):
    op: Operation
    base: Term
    """Of the pointer that is handed over."""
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
            if self._hands_on(access, target) and not self._is_only_rounded(access, target):
                found.append(Handover(access.op, access.address.base, self._new_pointer(access)))
        return found

    def _hands_on(self, access: Access, target: Value) -> bool:
        return access.kind in _HANDING and not self._is_followed(access, target)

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
        for use in (*memory.ownership.unseen_frees(), *self._not_passed_on()):
            base = memory.origins.address(use.value).base
            for target in memory.origins.of_base(base).objects:
                found.setdefault(target, []).append(Handover(use.op, base))
        return found

    def _not_passed_on(self) -> list[Use]:
        """What goes into an operation's regions by no edge, as the start of a reduction does."""
        uses = (use for op in self._memory.values.cfg.after if op.model.flow for use in op.operands)
        return [use for use in uses if not use.value.type.is_plain and not flow.outgoing(use)]

    def _new_pointer(self, access: Access) -> Value | None:
        summary = self._memory.accesses.calls.get(access.op)
        if access.kind != "free" or (summary and summary.from_body):
            return None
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
        writes = (one for one in self._aliasing.by_op[access.op] if one.kind == "write")
        write = next((one for one in writes if one.value is access.use.value), None)
        if write is None or not self._is_only_loaded(write):
            return False
        self.stored.add(target)
        return True

    def _can_keep_nothing(self, call: Operation) -> bool:
        """Whether it is declared only to read, and its result is too narrow for an address."""
        memory = self._memory
        if call not in memory.accesses.calls or memory.accesses.calls[call].from_body:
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

    def _is_only_loaded(self, write: Access) -> bool:
        """Whether it is to a local variable, and the origins of each load from there are known."""
        aliasing, (base, offset, _) = self._aliasing, write.address
        if not isinstance(base, Value) or offset.terms or not aliasing.is_private(base):
            return False
        if aliasing.allocations.storage(base) != "stack":
            return False
        unknown = (
            read.kind in READS
            and (read.op.model.calls is not None or read.value not in aliasing.accesses.stored)
            and aliasing.may_alias(read, write)
            for read in aliasing.by_object[base]
        )
        return aliasing.values.budget.any(unknown, STEPS_TO_COMPARE) is Answer.NO
