"""Judges the constants and the types that stand outside any function's body."""

from __future__ import annotations

from irls.ir.graph import Operation
from irls.ir.llvm.form import LlvmForm
from irls.ir.llvm.forms import form_of
from irls.ir.verify.checking import Surroundings
from irls.ir.verify.llvm.instructions.symbols import check_symbol
from irls.ir.verify.llvm.instructions.values import check_types, check_value, refuse_local
from irls.ir.verify.llvm.instructions.written import FaultError, Inquiry, Written
from irls.syntax.llvm.lexer import mask
from irls.syntax.problem import Problem


def initializer_problem(op: Operation, around: Surroundings) -> Problem | None:
    """For the type and the initializer of a global, or the target of an alias or an ifunc."""
    assert isinstance(op.form, LlvmForm)
    fault = _first_fault(op.form, op.statement.slots, around) if op.form.error is None else None
    return fault.problem(op.statement) if fault else None


def constant_fault(type_: str, text: str, around: Surroundings) -> str | None:
    """What is wrong with a constant of a type, or with that type. Both are given as written."""
    return _fault_in_global(f"global {type_} {text}", around)


def type_fault(text: str, around: Surroundings) -> str | None:
    """What is wrong with a type in itself, wherever it stands."""
    return _fault_in_global(f"external global {text}", around)


def _fault_in_global(definition: str, around: Surroundings) -> str | None:
    shape, slots = mask(f"@g = {definition}")
    form = form_of(shape, around.models)
    fault = form.error or _first_fault(form, slots, around)
    return fault.message if fault else None


def _first_fault(form: LlvmForm, slots: list[str], around: Surroundings) -> FaultError | None:
    written = Written(form, slots, Inquiry(around))
    try:
        check_types(written)
        for operand in written.operands:
            refuse_local(written, operand)
            check_value(written, operand)
        for slot, type_ in written.inquiry.symbols:
            check_symbol(slots[slot], type_, slots, around)
    except FaultError as fault:
        return fault
    return None
