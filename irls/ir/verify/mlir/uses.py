"""Holds the type that an operation writes or implies for an operand to the operand's definition."""

from __future__ import annotations

from collections.abc import Callable

from irls.ir.graph import Operation, Use
from irls.ir.mlir.forms import MlirForm
from irls.ir.verify.checking import Surroundings, fault
from irls.ir.verify.mlir.annotations import annotations_of
from irls.ir.verify.mlir.certainty import Certainty, Known
from irls.ir.verify.mlir.comparing import are_akin, differ
from irls.ir.verify.mlir.expectations import Expected, expectations
from irls.ir.verify.mlir.wording import counted, quoted
from irls.syntax.problem import Problem, Repair
from irls.text.span import Edit, Span


def check_counts(op: Operation, _around: Surroundings) -> Problem | None:
    """The generic form has a type for each operand and result, in any dialect."""
    form = op.form
    if not (isinstance(form, MlirForm) and form.generic):
        return None
    if (signature := annotations_of(form).signature) is None:
        return None
    operands = sum(name.successor is None for name in form.names)
    for noun, count, types in (
        ("operand", operands, signature.parameters),
        ("result", len(op.results) or len(signature.results), signature.results),
    ):
        if count != len(types):
            found = counted(len(types), f"{noun} type")
            return fault(op, f"the operation has {counted(count, noun)}, but its type has {found}")
    return None


def agree(op: Operation, around: Surroundings) -> bool:
    """By the graph's types, guessed or not. Only if they disagree does it matter which are sure."""
    expected = expectations(op, around.alias)
    return not any(differ(one.type, use.value.type) for use, one in expected.items())


def blame(
    op: Operation, certainty: Certainty, check: Callable[[Operation], Problem | None]
) -> Problem | None:
    """`check` tells whether the operation could take its operands as they are defined."""
    expected = {use: one for use in op.operands if (one := certainty.expected(use))}
    # A dialect may list its operands' types in another order than the operands.
    unordered = {one.type for one in expected.values() if not one.firm}
    wrong: list[tuple[Use, Expected, Known]] = []
    for use, one in expected.items():
        known = certainty.known(use.value, one.type)
        if known is None or not differ(one.type, known.type) or certainty.may_be_another(use):
            continue
        is_customary = are_akin(one.type, known.type) and (one.firm or known.type not in unordered)
        if (one.firm and known.firm) or is_customary:
            wrong.append((use, one, known))
    if not wrong:
        return None
    for use, one, _ in wrong:
        certainty.doubt(use.value, one.type)
    use, one, known = wrong[0]
    name, actual = quoted(use.value.name), quoted(known.spelling)
    verb = "is used here as" if one.written else f"`{op.name}` takes it as"
    message = f"{name} has type {actual}, but {verb} {quoted(one.spelling)}"
    repair = None
    sharing = (other for other, its in expected.items() if its.written is one.written)
    is_for_all = not any(differ(other.value.type, known.type) for other in sharing)
    is_the_mistake = is_for_all and not certainty.is_outvoted(use, known.type)
    if one.written and is_the_mistake and not check(certainty.as_defined(op, one.written)):
        edit = Edit(op.statement.span_of(one.written), known.spelling)
        repair = Repair(f"Change the type to {actual}", (edit,))
    return Problem("type-mismatch", message, use.span, (origin(use, known),), repair)


def origin(use: Use, known: Known) -> tuple[Span, str]:
    """The related place that tells an operand's type."""
    if known.witness is not None and known.witness is not use:
        return known.witness.span, f"used here as {quoted(known.spelling)}"
    return use.value.span, f"defined here as {quoted(known.spelling)}"
