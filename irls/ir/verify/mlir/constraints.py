"""Holds an operation to what its ODS says."""

from __future__ import annotations

from irls.ir.graph import Operation
from irls.ir.mlir.forms import MlirForm
from irls.ir.verify.checking import Surroundings
from irls.ir.verify.mlir import shaped
from irls.ir.verify.mlir.ods.attributes import check_attributes
from irls.ir.verify.mlir.ods.counts import check_counts
from irls.ir.verify.mlir.ods.placement import check_position, check_regions, check_symbols
from irls.ir.verify.mlir.ods.requirements import requirements_of
from irls.ir.verify.mlir.ods.values import Values
from irls.syntax.problem import Problem


def check_alone(op: Operation, around: Surroundings) -> Problem | None:
    form = op.form
    # In generic form, the wrong number of operands has cost it its model.
    needs = requirements_of(around.models.op(op.name) if form.generic else op.model)
    if needs is None or not isinstance(form, MlirForm):
        return None
    if problem := check_counts(op, form, needs, around):
        return problem
    has_types = op.model.constraints is not None and bool(needs.types or needs.holds)
    values = Values(op, form, needs, around) if has_types else None
    if values and (problem := values.check_each()):
        return problem
    problem = check_attributes(op, form, needs, around)
    if values and not problem:
        problem = values.check_together()
    # A `shapes` table that objects too can tell which size is wrong.
    return (shaped.check_alone(op, around) or problem) if problem else None


def check_in_place(op: Operation, around: Surroundings) -> Problem | None:
    needs = requirements_of(op.model)
    if needs is None or not needs.looks_around:
        return None
    return (
        check_position(op, needs, around)
        or check_symbols(op, needs, around)
        or (check_regions(op, needs, around) if op.regions else None)
    )
