"""Judges a call's attributes, and a call of an intrinsic."""

from __future__ import annotations

from irls.ir.graph import Operation
from irls.ir.verify.checking import Surroundings
from irls.ir.verify.llvm.attributes.calls import check_attributes, check_marked_arguments
from irls.ir.verify.llvm.call_parts import parts_of
from irls.ir.verify.llvm.intrinsics.catalog import intrinsic_name
from irls.ir.verify.llvm.reading import remembered
from irls.syntax.masking import SYMBOL
from irls.syntax.problem import Problem


def check(op: Operation, around: Surroundings) -> Problem | None:
    if op.form.signature is None or (parts := parts_of(op.form)) is None:
        return None
    statement, callee = op.statement, parts.callee
    name = intrinsic_name(statement.slots[callee.slot]) if callee.text == SYMBOL else None
    if problem := remembered(
        check_attributes, statement, (parts.key(statement.slots), name), around
    ):
        return problem
    if name is not None:
        # Many files call none, and need not pay for importing their rules.
        from irls.ir.verify.llvm.intrinsics.calls import check_intrinsic

        return check_intrinsic(op, parts, name, around)
    return check_marked_arguments(op, parts) if parts.is_marked else None
