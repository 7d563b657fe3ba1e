"""Checks the headers of functions and modules, and the labels of blocks."""

from __future__ import annotations

from collections.abc import Iterator

from irls.ir.attributes import Dictionary
from irls.ir.graph import Operation
from irls.ir.mlir.matching import starts_like_an_operation, without_locations
from irls.ir.mlir.terms import read
from irls.ir.terms import Term
from irls.ir.types import INDEX, VOID, Complex, Function, Integer, Shaped
from irls.ir.verify.checking import Surroundings, fault
from irls.ir.verify.mlir.parameters import header_error, label_error
from irls.ir.verify.mlir.site import Blame, Site, invariants_of
from irls.ir.verify.mlir.wording import quoted
from irls.syntax.problem import Problem, Repair
from irls.syntax.statement import Statement
from irls.syntax.templates import ShapeError
from irls.text.span import Edit, Span


def check_header(op: Operation, _around: Surroundings) -> Problem | None:
    """Whether its parameters can be read as what they were meant to be."""
    if op.form.generic or invariants_of(op.model).like is None:
        return None
    return _as_problem(header_error(op.form), op.statement) if op.model.function else None


def check_label(statement: Statement) -> Problem | None:
    return _as_problem(label_error(statement.shape), statement)


def _as_problem(error: ShapeError | None, statement: Statement) -> Problem | None:
    return Problem("invalid-operation", error.message, statement.span_of(error)) if error else None


def check_definition(op: Operation, _site: Site) -> Iterator[Blame]:
    """Only a function with a body can be public."""
    visibility = op.attribute("sym_visibility")
    words = op.form.words | {visibility.word if visibility else None}
    nodes = without_locations(op.form.nodes)
    has_braces = bool(op.regions) or (nodes[-1].text == "{" and nodes[-2].text != "attributes")
    if problem := _check_parameter_attributes(op):
        yield op, problem
    is_inline = has_braces and starts_like_an_operation(nodes[-1])
    if op.symbol is None or is_inline or any(region.blocks for region in op.regions):
        return
    if has_braces and not op.form.generic:
        yield op, fault(op, f"the body of `{op.symbol}` is empty, but needs at least a `return`")
    elif not words & {"private", "nested"}:
        line, column = op.symbol_span.start
        repair = Repair("Make it `private`", (Edit(Span(line, column, line, column), "private "),))
        message = f"`{op.symbol}` has no body, so it must be `private`"
        is_plain = not (op.form.generic or "public" in words)
        yield (
            op,
            Problem("invalid-operation", message, op.symbol_span, (), repair if is_plain else None),
        )


def _check_parameter_attributes(op: Operation) -> Problem | None:
    for attributes in (*op.parameter_attributes(), *op.parameter_attributes(results=True)):
        if name := next(_without_dialect(attributes), None):
            message = (
                f"an attribute of an argument or a result needs a dialect, as in `acme.{name}`"
            )
            return fault(op, message)
    return None


def _without_dialect(attributes: Dictionary) -> Iterator[str]:
    return (name for name, _ in attributes.entries if "." not in name)


def check_module(op: Operation, _around: Surroundings) -> Problem | None:
    for name in op.form.attributes:
        if "." not in name and name not in ("sym_name", "sym_visibility"):
            return fault(op, f"an attribute of a module needs a dialect, as in `acme.{name}`")
    return None


def check_llvm_function(op: Operation, around: Surroundings) -> Problem | None:
    if (signature := op.signature) is None or op.form.generic:
        return None
    if len(signature.results) > 1:
        return fault(
            op, f"`{op.name}` has one result or none, but this has {len(signature.results)}"
        )
    for text in filter(None, (*signature.parameters, *signature.results)):
        type_ = read(text, around.alias)
        if not is_llvm_type(type_) or (type_ is VOID and text in signature.parameters):
            message = f"`{op.name}` takes only types that LLVM has, and not {quoted(text)}"
            return fault(op, message, "type-mismatch")
    return _check_parameter_attributes(op)


def is_llvm_type(type_: Term) -> bool:
    """False only for the builtin types that LLVM certainly has no counterpart of."""
    if isinstance(type_, Shaped):
        return (
            type_.kind == "vector" and len(type_.shape or ()) == 1 and is_llvm_type(type_.element)
        )
    is_signed = isinstance(type_, Integer) and bool(type_.sign)
    return not (is_signed or type_ is INDEX or isinstance(type_, Complex | Function))
