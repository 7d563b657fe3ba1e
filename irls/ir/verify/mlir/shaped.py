"""Holds an operation on tensors, buffers or vectors to the shapes that its model gives."""

from __future__ import annotations

from collections.abc import Hashable

from irls.ir.graph import Operation
from irls.ir.mlir.forms import MlirForm
from irls.ir.models.equations import Reach, Requirement, parse_requirement
from irls.ir.models.operation import OpModel
from irls.ir.verify.checking import Surroundings
from irls.ir.verify.mlir.verdicts import Verdicts, slots_that_matter
from irls.syntax.problem import Problem
from irls.text.memos import memo


def check_alone(op: Operation, around: Surroundings) -> Problem | None:
    return _check(op, around, Reach.ALONE) if op.model.shapes else None


def check_in_place(op: Operation, around: Surroundings) -> Problem | None:
    if op.model.shapes is None:
        return None
    requirements = _requirements(op.model)
    if requirements[Reach.FARTHER] and (problem := _check(op, around, Reach.FARTHER)):
        return problem
    if not (op.regions and requirements[Reach.REGION]):
        return None
    # Checking each body of an exported model anew would take twice as long as building its graph.
    is_known = Verdicts(around, _region_passes).passes(op, _region_key(op))
    return None if is_known else _check(op, around, Reach.REGION)


def _region_passes(op: Operation, around: Surroundings) -> bool:
    return _check(op, around, Reach.REGION) is None


def _region_key(op: Operation) -> Hashable:
    values = [[use.value for use in op.operands], op.results]
    for block in op.regions[0].blocks:
        values.append(block.arguments)
        if (terminator := block.terminator) is not None:
            values.append([use.value for use in terminator.operands])
    types = [tuple([value.type for value in group]) for group in values]
    return (
        op.form,
        slots_that_matter(op.form.shape)(op.statement.slots),
        len(op.regions[0].blocks),
        *types,
    )


@memo(1024)
def _requirements(model: OpModel) -> dict[Reach, list[Requirement]]:
    # A file without shaped operations, such as one in the `llvm` dialect, imports none of this.
    from irls.ir.verify.shapes.structured import body_requirements

    assert model.shapes is not None
    implied = body_requirements(model) if model.shapes.maps is not None else []
    parsed = [parse_requirement(text) for text in (*model.shapes.requires, *implied)]
    return {reach: [one for one in parsed if one.reach is reach] for reach in Reach}


def _check(op: Operation, around: Surroundings, reach: Reach) -> Problem | None:
    from irls.ir.verify.shapes import structured
    from irls.ir.verify.shapes.reading import FaultError, Reading
    from irls.ir.verify.shapes.requiring import require

    if op.model.shapes is None or not _has_certain_roles(op):
        return None
    reading = Reading(op, around)
    try:
        for requirement in _requirements(op.model)[reach]:
            require(requirement, reading)
        if reach is Reach.ALONE and op.model.shapes.maps is not None:
            structured.check(reading, op.model.shapes.maps)
    except FaultError as fault:
        return fault.problem
    return None


def _has_certain_roles(op: Operation) -> bool:
    groups = op.model.operands
    if groups and any(use.role is None for use in op.operands):
        return False
    is_guess = op.form.generic and isinstance(op.form, MlirForm) and op.form.segments is None
    return not (is_guess and op.operands and sum(name[-1] in "*?" for name in groups) > 1)
