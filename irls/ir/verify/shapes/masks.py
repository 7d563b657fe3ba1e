"""An operation that masks the one in its region."""

from __future__ import annotations

import ast
from contextlib import suppress

from irls.ir.models.equations import parse_expression, parse_requirement
from irls.ir.verify.mlir.comparing import differ
from irls.ir.verify.shapes import contraction, transfers
from irls.ir.verify.shapes.evaluating import Evaluator, as_sizes, as_subject
from irls.ir.verify.shapes.reading import FaultError, Reading
from irls.ir.verify.shapes.sizes import Sizes, UndecidedError
from irls.ir.verify.shapes.subjects import Subject
from irls.syntax.problem import Problem


def masks(reading: Reading, mask: Subject) -> None:
    block = reading.block
    inside = [op for op in block.operations if op is not block.terminator]
    if len(inside) > 1:
        message = f"expected one operation in `{reading.op.name}`, found {len(inside)}"
        raise FaultError(Problem("invalid-operation", message, inside[1].name_span))
    if not inside or not inside[0].model.known:
        return
    masked = Reading(inside[0], reading.around)
    # Its own faults have their own errors.
    try:
        lanes = _lanes(masked)
    except FaultError:
        return
    if lanes and mask.shape != lanes:
        raise reading.wrong_shape(mask, lanes, f"the lanes of `{inside[0].name}`")
    with suppress(UndecidedError):
        _check_results(reading, masked)


def _lanes(masked: Reading) -> Sizes:
    table, evaluator = masked.op.model.shapes, Evaluator(masked)
    with suppress(UndecidedError):
        if table and table.mask is not None:
            return as_sizes(evaluator.value(parse_expression(table.mask)))
        for text in table.requires if table else ():
            match parse_requirement(text).claim:
                case ast.Call(ast.Name("transfers" | "contracts" as relation), arguments):
                    subjects = [as_subject(evaluator.value(one)) for one in arguments]
                    if relation == "transfers":
                        return transfers.mask_shape(masked, *subjects)
                    return tuple(loop.size for loop in contraction.loops(masked, *subjects))
    return ()


def _check_results(reading: Reading, masked: Reading) -> None:
    made = masked.group("results")
    if masked.op.model.destinations and not made:
        outputs = masked.op.group(*masked.op.model.destinations)
        operands = masked.group("operands")
        made = [one for one in operands if one.place in outputs and one.kind == "tensor"]
    for result, source in zip(reading.group("results"), made, strict=False):
        if differ(result.type, source.type):
            message = (
                f"expected the type of {result.label} to be {source.quoted} "
                f"(that of the masked `{masked.op.name}`), found {result.quoted}"
            )
            raise reading.fault(message, result, (), True, source.spelling)
