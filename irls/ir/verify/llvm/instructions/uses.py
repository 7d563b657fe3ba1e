"""Holds each use of a local to the type that its definition gives it."""

from __future__ import annotations

from collections import Counter
from itertools import pairwise

from irls.ir.graph import Graph, Operation, Value, ValueKind
from irls.ir.llvm.form import LlvmForm, OperandForm
from irls.ir.llvm.terms import read
from irls.ir.types import UNKNOWN, Function, Pointer, Type
from irls.ir.verify.checking import Surroundings
from irls.ir.verify.llvm.instructions.kinds import understood
from irls.ir.verify.llvm.instructions.written import quoted
from irls.syntax.lines import SHAPES_KEPT
from irls.syntax.problem import Problem, Repair
from irls.syntax.statement import Fragment, Statement
from irls.syntax.templates import split_list, walk
from irls.text.memos import memo
from irls.text.span import Edit


@memo(SHAPES_KEPT)
def typed_mentions(form: LlvmForm) -> dict[int, Fragment]:
    """The written type of each local that metadata wraps, by the slot of its name."""
    found = {}
    for group in walk(form.nodes):
        for member in split_list(group.children):
            first = member[0].text == "metadata"
            if member[-1].slot in form.mentions and len(member) > first + 1:
                found[member[-1].slot] = Fragment(form.shape, member[first].start, member[-2].end)
    return found


class Uses:
    """Reports a value once, and never one whose own definition has an error."""

    def __init__(self, graph: Graph, around: Surroundings) -> None:
        self._alias = around.alias
        self.blamed: set[Statement] = set()
        self.doubtful: set[Value] = set()
        if graph.problems:
            # A name may then stand for another value than was meant.
            counts = Counter(value.name for value in graph.values)
            misplaced = {one.related[0][0] for one in graph.problems if one.rule == "dominance"}
            self.doubtful = {
                value
                for value in graph.values
                if value.slot < 0
                or counts[value.name] > 1
                or (misplaced and value.span in misplaced)
            }

    def type_of(self, value: Value) -> Type:
        if value in self.doubtful or value.kind not in (ValueKind.RESULT, ValueKind.ARGUMENT):
            return UNKNOWN
        if value.statement in self.blamed and not value.statement.regions:
            return UNKNOWN
        type_ = understood(value.type, self._alias)
        return UNKNOWN if isinstance(type_, Function) else type_

    def problem(
        self, value: Value, statement: Statement, slot: int, written: Fragment
    ) -> Problem | None:
        text, type_ = written.fill(statement.slots), self.type_of(value)
        if type_ is UNKNOWN or understood(read(text), self._alias) in (type_, UNKNOWN):
            return None
        self.doubtful.add(value)
        spelling, span = value.spelling or "", statement.slot_span(slot)
        subject = f"`{value.name}` has type {quoted(spelling)}"
        if value.span > span and not self._has_agreeing_use(value, type_):
            message = f"{subject}, but an earlier line uses it as {quoted(text)}"
            return Problem("type-mismatch", message, value.span, ((span, "used here"),))
        repair = Repair(
            f"Change the type to {quoted(spelling)}", (Edit(statement.span_of(written), spelling),)
        )
        message = f"{subject}, but is used here as {quoted(text)}"
        return Problem("type-mismatch", message, span, ((value.span, "defined here"),), repair)

    def operand_problem(
        self, value: Value, statement: Statement, operand: OperandForm
    ) -> Problem | None:
        assert isinstance(operand.where, int) and operand.type is not None
        return self.problem(value, statement, operand.where, operand.type)

    def _has_agreeing_use(self, value: Value, type_: Type) -> bool:
        return any(
            understood(use.written_type(self._alias), self._alias) is type_ for use in value.uses
        )

    def callee_problem(self, value: Value, call: Operation, slot: int) -> Problem | None:
        type_ = self.type_of(value)
        if type_ is UNKNOWN:
            return None
        if not isinstance(type_, Pointer):
            expected = "a callee is a pointer"
        elif (space := self._space_of(call, type_)) not in (None, type_.space):
            expected = f"this call is in address space {space}"
        else:
            return None
        self.doubtful.add(value)
        message = f"`{value.name}` has type {quoted(value.spelling or '')}, but {expected}"
        related = ((value.span, "defined here"),)
        return Problem("type-mismatch", message, call.statement.slot_span(slot), related)

    def _space_of(self, call: Operation, callee: Pointer) -> int | None:
        """None if the target may keep its code in another than 0."""
        assert isinstance(call.form, LlvmForm)
        for word, group in pairwise(call.form.flags):
            if word.text == "addrspace":
                return read(call.statement.text_of(group)[1:-1]).integer
        if not callee.space:
            return None
        layout = self._alias("target")
        return None if (self._alias("triple") if layout is None else "P" in layout) else 0
