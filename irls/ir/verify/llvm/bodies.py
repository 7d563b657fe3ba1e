"""What a body holds that is no instruction's own: inline metadata, and intrinsics as values."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from irls.ir.graph import Operation
from irls.ir.llvm.form import LlvmForm
from irls.ir.llvm.forms import form_of
from irls.ir.verify.checking import Surroundings
from irls.ir.verify.llvm.instructions.written import quoted
from irls.ir.verify.llvm.intrinsics.catalog import intrinsic_name, versions
from irls.ir.verify.llvm.metadata.grammar import NodeReader, check_once_per_shape
from irls.ir.verify.llvm.module.directives import check_use_order
from irls.ir.verify.llvm.reading import Subject, first_fault
from irls.ir.verify.llvm.releases import Release, since
from irls.syntax.lines import SHAPES_KEPT
from irls.syntax.masking import SYMBOL
from irls.syntax.problem import Problem
from irls.syntax.statement import Statement
from irls.syntax.templates import walk
from irls.text.memos import memo


def problems(function: Operation, around: Surroundings) -> Iterator[Problem]:
    for statement in function.statement.regions[0] if function.statement.regions else ():
        shape, problem = statement.shape, None
        if "!" not in shape and SYMBOL not in shape and shape[0] != "u":
            continue
        if (form := form_of(shape, around.models)).error is not None:
            continue
        if "!DI" in shape or "!{" in shape:
            problem = check_once_per_shape(statement, _read_inline_nodes, around)
        elif shape.startswith("uselistorder"):
            problem = first_fault(_read_use_order, Subject(statement, around), statement)
        if problem is None and SYMBOL in shape:
            slots = _addresses(form)
            problem = address_problem(statement, slots, around) if slots else None
        if problem is not None:
            yield problem


def naked_problem(function: Operation, around: Surroundings) -> Problem | None:
    """Such a function has no prologue, which would put its parameters in place."""
    if not (function.regions and Release(around.models.pins.llvm).must_be(since(20))):
        return None
    written = function.spelled("function_attributes") or ""
    if function.form.read_attributes(written, around.alias).get("naked") is None:
        return None
    for value in (one for block in function.regions[0].blocks[:1] for one in block.arguments):
        for use in value.uses[:1]:
            message = f"a `naked` function cannot use its parameter {quoted(value.name)}"
            return Problem("invalid-operation", message, use.span, ((value.span, "defined here"),))
    return None


def _read_use_order(subject: Subject) -> None:
    check_use_order(subject.reader())


def _read_inline_nodes(nodes: NodeReader) -> None:
    subject, nodes.in_function = nodes.subject, True
    pending = [subject.reader()]
    while pending:
        reader = pending.pop()
        while text := reader.peek():
            if text[0] == "!" and reader.peek(1) == ("{" if text == "!" else "("):
                nodes.node(reader, distinct=reader.last.text == "distinct")
            elif (node := reader.take()).children:
                pending.append(subject.reader(node.children, node))


@memo(SHAPES_KEPT)
def _addresses(form: LlvmForm) -> list[int]:
    """The slots of the symbols that an instruction uses as values."""
    operands = [one for one in form.operands if one.role not in ("callee", "bundles")]
    values = [
        one.nodes
        for one in operands
        if not (one.type and form.shape.startswith("metadata", one.type.start))
    ]
    return [node.slot for nodes in values for node in walk(list(nodes)) if node.text == SYMBOL]


def address_problem(
    statement: Statement, slots: Iterable[int], around: Surroundings
) -> Problem | None:
    for slot in slots:
        symbol = statement.slots[slot]
        if (name := intrinsic_name(symbol)) is None:
            continue
        declared = around.symbol(symbol)
        is_known = bool(versions(name, Release(around.models.pins.llvm)))
        if declared.op.signature is not None if declared else is_known:
            message = f"{quoted(symbol)} is an intrinsic, which can be called but has no address"
            return Problem("invalid-operation", message, statement.slot_span(slot))
    return None
