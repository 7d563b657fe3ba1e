"""Holds the declaration of an intrinsic and its calls to its signature, and to each other.

When the two disagree, the one that also disagrees with the intrinsic or its name gets the error.
"""

from __future__ import annotations

from irls.ir.form import Form
from irls.ir.graph import Operation
from irls.ir.llvm.forms import form_of
from irls.ir.llvm.misspellings import did_you_mean
from irls.ir.llvm.terms import read, spell
from irls.ir.types import VOID
from irls.ir.verify.checking import Surroundings
from irls.ir.verify.llvm.call_parts import parts_of
from irls.ir.verify.llvm.instructions.kinds import understood
from irls.ir.verify.llvm.instructions.written import counted, quoted
from irls.ir.verify.llvm.intrinsics.catalog import (
    PREFIX,
    corrections,
    is_for_target,
    is_replaced,
    judged,
    versions,
    without_dropped,
)
from irls.ir.verify.llvm.intrinsics.patterns import FunctionType, Mismatch
from irls.ir.verify.llvm.reading import differ
from irls.ir.verify.llvm.releases import Release, since
from irls.syntax.lines import SHAPES_KEPT
from irls.syntax.masking import ALIAS
from irls.syntax.problem import Problem, Repair
from irls.syntax.statement import Fragment
from irls.syntax.templates import Node
from irls.text.memos import memo
from irls.text.span import Edit

_DECLARED_BY_USE = since(18)


@memo(SHAPES_KEPT)
def _written_types(form: Form) -> tuple[Fragment | None, list[Fragment], bool]:
    """The result, or None for a header's `void`, the parameters, and whether `...` follows."""
    assert form.signature is not None
    if parts := parts_of(form):
        return parts.returned, parts.parameters, parts.variadic
    result = next((one.type for one in form.signature.results), None)
    parameters = [one.type for one in form.signature.parameters if one.type]
    return result, parameters, form.signature.variadic


def function_type(
    name: str, form: Form, slots: list[str], around: Surroundings
) -> FunctionType | None:
    """Of a function's header, or as a call gives it."""
    if form.signature is None:
        return None
    (returned, written, variadic), alias = _written_types(form), around.alias
    result = understood(read(returned.fill(slots)), alias) if returned else VOID
    parameters = tuple([understood(read(one.fill(slots)), alias) for one in written])
    type_ = FunctionType(result, parameters, variadic)
    return without_dropped(name, type_, Release(around.models.pins.llvm))


def check_declaration(op: Operation, name: str, around: Surroundings) -> Problem | None:
    """LLVM accepts any declaration of an intrinsic that is never called."""
    release, symbol = Release(around.models.pins.llvm), op.symbol or ""
    declared = function_type(name, op.form, op.statement.slots, around)
    if declared is None or is_replaced(name, declared, release):
        return None
    mismatch = judged(name, declared, release).mismatch
    if mismatch is None and _suits_name(name, declared, release) is not False:
        return None
    use = around.first_use(symbol)
    called = use and function_type(name, form_of(use[0], around.models), use[1], around)
    if called is None:
        return None
    difference = _difference(called, declared)
    if mismatch is None:
        mismatch = difference if _suits_name(name, called, release) else None
    elif difference is None and _is_printed(op) and not release.is_known:
        return None
    return mismatch and _problem(op, mismatch, declared, op.form.symbol or 0)


def _is_printed(declaration: Operation) -> bool:
    """LLVM prints an intrinsic with an attribute group. If its calls agree with it, a later
    release has more likely changed the signature than a person."""
    return any(node.text == ALIAS for node in declaration.form.nodes[-2:])


def check_call(
    op: Operation, callee: Node, name: str, called: FunctionType, around: Surroundings
) -> Problem | None:
    release, symbol = Release(around.models.pins.llvm), op.statement.slots[callee.slot]
    mismatch = judged(name, called, release).mismatch
    if (declaration := around.symbol(symbol)) is None:
        if mismatch is not None and not around.in_dump():
            return _problem(op, mismatch, called, callee.slot)
        return _check_undeclared(op, callee.slot, name, around)
    header = declaration.op
    declared = function_type(name, header.form, header.statement.slots, around)
    if declared is None or declaration.has_body:
        return None
    if is_replaced(name, declared, release):
        is_newer = declared == called and _is_printed(header) and not release.is_known
        return _problem(op, mismatch, called, callee.slot) if mismatch and not is_newer else None
    if declared == called:
        return None
    if mismatch is None and judged(name, declared, release).mismatch is not None:
        return None
    suits = [_suits_name(name, one, release) for one in (called, declared)]
    if suits == [True, False] or (difference := _difference(declared, called)) is None:
        return None
    return _problem(op, difference, called, callee.slot)._replace(
        related=((symbol, "declared here"),)
    )


def _check_undeclared(op: Operation, slot: int, name: str, around: Surroundings) -> Problem | None:
    release, symbol = Release(around.models.pins.llvm), op.statement.slots[slot]
    is_known = bool(versions(name, release))
    if is_known and release.may_be(_DECLARED_BY_USE):
        return None
    near = [] if is_known else [PREFIX + one for one in corrections(name, release)]
    is_certain = near or is_known or (release.is_known and not is_for_target(name))
    if not is_certain or not around.is_undefined(symbol):
        return None
    message = f"no intrinsic is named {quoted(symbol)}{did_you_mean(near)}"
    if is_known:
        message = f"LLVM {release.pinned} needs a declaration of {quoted(symbol)}"
    span, repair = op.statement.slot_span(slot), None
    if len(near) == 1:
        repair = Repair(f"Change to {quoted(near[0])}", (Edit(span, near[0]),))
    return Problem("undefined-name", message, span, (), repair)


def _suits_name(name: str, type_: FunctionType, release: Release) -> bool | None:
    for version in judged(name, type_, release).fitting:
        return version.signature.suits_suffix(type_, name[len(version.name) + 1 :])
    return None


def _difference(wanted: FunctionType, found: FunctionType) -> Mismatch | None:
    count = len(wanted.parameters)
    if (count, wanted.variadic) != (len(found.parameters), found.variadic):
        return Mismatch(None, counted(count, "parameter") + " and `...`" * wanted.variadic)
    pairs = zip((wanted.result, *wanted.parameters), (found.result, *found.parameters), strict=True)
    for index, (one, other) in enumerate(pairs, -1):
        if differ(one, other):
            return Mismatch(index, f"`{spell(one)}`" if spell(one) else "another type")
    return None


def _problem(op: Operation, mismatch: Mismatch, found: FunctionType, slot: int) -> Problem:
    subject, name = quoted(op.statement.slots[slot]), op.statement.slot_span(slot)
    index, statement = mismatch.parameter, op.statement
    if index is None:
        count = f"{len(found.parameters)}{' and `...`' * found.variadic}"
        message = f"{subject} has {mismatch.expected}, but this gives it {count}"
        return Problem("invalid-operation", message, name)
    returned, parameters, _ = _written_types(op.form)
    place = returned if index < 0 else parameters[index]
    shown = quoted(statement.text_of(place) if place else "void")
    role = "returns" if index < 0 else "takes"
    where = "" if index < 0 else f" as parameter {index + 1}"
    message = f"{subject} {role} {mismatch.expected}{where}, not {shown}"
    return Problem("type-mismatch", message, statement.span_of(place) if place else name)
