"""Judges what is outside the bodies: headers, globals, attribute groups, metadata."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Hashable, Iterator

from irls.ir.graph import Graph, Operation
from irls.ir.llvm.form import Kind, LlvmForm
from irls.ir.llvm.forms import form_of
from irls.ir.verify.checking import Surroundings
from irls.ir.verify.llvm import bodies
from irls.ir.verify.llvm.attributes import groups
from irls.ir.verify.llvm.constants import initializer_problem
from irls.ir.verify.llvm.instructions.written import stretch
from irls.ir.verify.llvm.intrinsics.catalog import intrinsic_name
from irls.ir.verify.llvm.metadata.attachments import attachment_problems
from irls.ir.verify.llvm.metadata.definitions import metadata_problems
from irls.ir.verify.llvm.module import directives
from irls.ir.verify.llvm.module.aliasees import check_target
from irls.ir.verify.llvm.module.functions import check_header
from irls.ir.verify.llvm.module.linkage import missing_comdat
from irls.ir.verify.llvm.module.variables import check_global
from irls.ir.verify.llvm.reading import (
    Reader,
    Subject,
    picker,
    remembered,
    slots_within,
)
from irls.syntax.extents import LOOP
from irls.syntax.lines import SHAPES_KEPT
from irls.syntax.masking import ALIAS
from irls.syntax.problem import Problem
from irls.syntax.statement import Statement
from irls.text.cancellation import checkpoint
from irls.text.memos import memo

_DIRECTIVES: dict[str, Callable[[Reader], None]] = {
    "attributes": groups.check_definition,
    "module": directives.check_assembly,
    "source_filename": directives.check_target,
    "target": directives.check_target,
    "type": directives.check_type_definition,
    "uselistorder": directives.check_use_order,
    "uselistorder_bb": directives.check_use_order,
    "^": directives.check_summary,
    ALIAS: directives.check_comdat,
}
_OPENING = ("target", "source_filename")


def verify(graph: Graph, around: Surroundings) -> Iterator[Problem]:
    if graph.unit.name == LOOP:
        return
    yield from attachment_problems(graph, around)
    if (function := graph.function) is not None:
        yield from filter(
            None, [_symbol_problem(function, around), bodies.naked_problem(function, around)]
        )
        yield from bodies.problems(function, around)
    # What stands between the functions of a pass dump is never reported.
    elif not around.in_dump():
        yield from _skeleton_problems(graph, around)


def _skeleton_problems(graph: Graph, around: Surroundings) -> Iterator[Problem]:
    for op in graph.operations:
        if not op.index & 255:
            checkpoint()
        if op.parent is None and (problem := _symbol_problem(op, around)):
            yield problem
    metadata, others = list[Statement](), list[Statement]()
    for one in graph.statements:
        is_metadata = (one.slots[0] if one.shape[0] == ALIAS else one.shape)[0] == "!"
        (metadata if is_metadata else others).append(one)
    yield from _directive_problems(others, around)
    yield from metadata_problems(metadata, around)


def _directive_problems(statements: list[Statement], around: Surroundings) -> Iterator[Problem]:
    first_entity, last_number = None, -1
    for statement in statements:
        form = form_of(statement.shape, around.models)
        if form.error is not None or not form.nodes:
            continue
        head = form.nodes[0].text
        if head not in _OPENING:
            first_entity = first_entity or statement
        elif first_entity is not None:
            related = ((first_entity.head_span, "this comes first"),)
            message = f"`{head}` must come before all that the module defines"
            yield Problem("invalid-operation", message, statement.span_of(form.nodes[0]), related)
            continue
        if form.symbol is not None and (digits := statement.slots[form.symbol][1:19]).isdecimal():
            if int(digits) < last_number:
                message = f"`@{digits}` is out of order: it comes after `@{last_number}`"
                yield Problem("invalid-operation", message, statement.slot_span(form.symbol))
            last_number = int(digits)
        if form.kind is Kind.OTHER and head in _DIRECTIVES:
            key = None if head == "^" else tuple(statement.slots[head in ("type", ALIAS) :])
            yield from filter(None, [remembered(_read_directive, statement, key, around)])


def _read_directive(subject: Subject) -> None:
    _DIRECTIVES[subject.name.text](subject.reader())


@memo(SHAPES_KEPT)
def _key_of(form: LlvmForm) -> Callable[[list[str]], Hashable]:
    """Neither a symbol's name nor its initializer bears on its keywords, nor do attachments."""
    ignored = {form.symbol or 0}
    if "define" in form.words:
        ignored.update(form.parameters)
    for operand in form.operands:
        ignored.update(slots_within(form.shape, stretch(operand.nodes)))
    nodes = form.nodes
    ignored.update(node.slot for kind, node in itertools.pairwise(nodes) if kind.text[0] == "!")
    return picker(form.shape, ignored)


def _symbol_problem(op: Operation, around: Surroundings) -> Problem | None:
    form, statement = op.form, op.statement
    assert isinstance(form, LlvmForm)
    if form.error is not None or form.symbol is None:
        return None
    reserved = intrinsic_name(op.symbol or "")
    key = _key_of(form)(statement.slots), reserved
    is_function = form.kind is Kind.FUNCTION
    problem = remembered(check_header if is_function else check_global, statement, key, around)
    if problem := problem or missing_comdat(op, around):
        return problem
    if not is_function:
        problem = initializer_problem(op, around) or check_target(op, around)
        return problem or bodies.address_problem(statement, range(1, len(statement.slots)), around)
    if reserved is not None:
        from irls.ir.verify.llvm.intrinsics.signatures import check_declaration

        return check_declaration(op, reserved, around)
    return None
