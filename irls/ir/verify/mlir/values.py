"""The rules of casts, constants and indirect calls."""

from __future__ import annotations

from irls.ir.attributes import Dictionary, List, String, Symbol, Typed
from irls.ir.graph import Operation
from irls.ir.models.invariants import Conversion
from irls.ir.types import INDEX, Float, Function, Integer, Opaque, Pointer, Shaped, Type
from irls.ir.verify.checking import Surroundings, fault
from irls.ir.verify.mlir.annotations import annotations_of
from irls.ir.verify.mlir.comparing import differ, is_builtin, kind_of
from irls.ir.verify.mlir.expectations import Expected, result_types
from irls.ir.verify.mlir.passing import of_texts, related
from irls.ir.verify.mlir.site import invariants_of
from irls.ir.verify.mlir.wording import quoted
from irls.syntax.problem import Problem


def only_result(op: Operation, around: Surroundings) -> Expected | None:
    types = result_types(op, around.alias)
    return types[0] if types and len(types) == 1 else None


def at_result(op: Operation, result: Expected, message: str) -> Problem:
    span = op.statement.span_of(result.written) if result.written else op.name_span
    return Problem("type-mismatch", message, span)


def check_cast(op: Operation, around: Surroundings) -> Problem | None:
    conversion, result = invariants_of(op.model).converts, only_result(op, around)
    if conversion is None or result is None or len(op.operands) != 1:
        return None
    source = op.operands[0].value
    if None in (kind_of(source.type.scalar), kind_of(result.type.scalar)):
        return None
    if needed := _unmet(conversion, source.type, result.type):
        found = f"{quoted(source.spelling)} to {quoted(result.spelling)}"
        return at_result(op, result, f"`{op.name}` {needed}, so it cannot convert {found}")
    return None


def _unmet(conversion: Conversion, source: Type, result: Type) -> str | None:
    first, second = source.scalar, result.scalar
    if conversion == "pointers-kept":
        if isinstance(first, Pointer) and isinstance(second, Pointer):
            return "keeps the address space" if first.space != second.space else None
        is_mixed = isinstance(first, Pointer) != isinstance(second, Pointer)
        return "converts pointers only to pointers" if is_mixed else None
    if not (is_builtin(source) and is_builtin(result)):
        return None
    if _shapes_differ(source, result):
        return "keeps the shape"
    if conversion == "index":
        is_one = (first is INDEX) != (second is INDEX)
        return None if is_one else "converts between `index` and an integer type"
    if not (isinstance(first, Integer | Float) and isinstance(second, Integer | Float)):
        return None
    if "tf32" in (kind_of(first), kind_of(second)):
        return None  # It has 19 bits.
    if conversion == "same-width":
        return "keeps the width" if first.bits != second.bits else None
    growth = second.bits - first.bits if conversion == "wider" else first.bits - second.bits
    return f"gives a {conversion} type" if growth <= 0 else None


def _shapes_differ(source: Type, result: Type) -> bool:
    if not (isinstance(source, Shaped) and isinstance(result, Shaped)):
        return isinstance(source, Shaped) != isinstance(result, Shaped)
    if source.kind != result.kind or source.shape is None or result.shape is None:
        return source.kind != result.kind
    if len(source.shape) != len(result.shape) or source.scalable != result.scalable:
        return True
    pairs = zip(source.shape, result.shape, strict=True)
    return any(None not in pair and pair[0] != pair[1] for pair in pairs)


def check_constant(op: Operation, around: Surroundings) -> Problem | None:
    value, result = op.attribute("value", around.alias), only_result(op, around)
    literal = value.value if isinstance(value, Typed) else value
    is_untyped = isinstance(literal, Opaque) and literal.name == "dense" and literal is value
    is_list = isinstance(literal, List) and literal.bracket == "["
    if is_untyped or is_list or isinstance(literal, String | Symbol | Dictionary):
        expected = "a number, or elements with their type as in `dense<0> : tensor<4xi32>`"
        return fault(op, f"expected {expected}, but found {quoted(op.spelled('value'))}")
    if result is not None and isinstance(result.type, Integer) and result.type.sign:
        message = f"`{op.name}` gives signless integers, and not {quoted(result.spelling)}"
        return at_result(op, result, message)
    return None


def check_excluded(op: Operation, around: Surroundings) -> Problem | None:
    for attribute, cases in invariants_of(op.model).excludes.items():
        if (
            term := op.attribute(attribute, around.alias)
        ) is not None and term.word in cases.split():
            span = op.statement.span_of(op.form.attributes[attribute])
            return Problem("invalid-operation", f"`{op.name}` cannot be `{term.word}`", span)
    return None


def check_indirect_call(op: Operation, around: Surroundings) -> Problem | None:
    signature, callee = annotations_of(op.form).signature, op.operand("callee")
    if signature is None or callee is None:
        return None
    sides = [
        [one.type.fill(op.statement.slots) for one in side if one.type]
        for side in (signature.parameters[op.form.generic :], signature.results)
    ]
    written = Function(*(tuple(one.type for one in of_texts(side, around.alias)) for side in sides))
    if not differ(written, (value := callee.value).type):
        return None
    called = quoted(f"({', '.join(sides[0])}) -> ({', '.join(sides[1])})")
    message = f"`{value.name}` has type {quoted(value.spelling)}, but is called as {called}"
    return Problem("type-mismatch", message, callee.span, related(value.span))
