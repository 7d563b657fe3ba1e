"""Judges a statement by its own text, once for each shape and set of types and constants."""

from __future__ import annotations

from operator import itemgetter
from typing import NamedTuple

from irls.ir.llvm.form import Kind, LlvmForm
from irls.ir.verify.checking import Surroundings
from irls.ir.verify.llvm.instructions import accesses, attachments, computations, control, indexing
from irls.ir.verify.llvm.instructions.calls import check_call
from irls.ir.verify.llvm.instructions.flags import CALLS, check_flags
from irls.ir.verify.llvm.instructions.kinds import POINTER_TYPE, TOKEN
from irls.ir.verify.llvm.instructions.records import check_metadata, check_record
from irls.ir.verify.llvm.instructions.symbols import check_symbol
from irls.ir.verify.llvm.instructions.trailers import check_trailer
from irls.ir.verify.llvm.instructions.values import apply_rule, check_types, check_value
from irls.ir.verify.llvm.instructions.written import FaultError, Inquiry, Typed, Written
from irls.syntax.lines import SHAPES_KEPT
from irls.syntax.masking import ALIAS, SYMBOL, VALUE
from irls.syntax.problem import Problem
from irls.syntax.statement import Fragment, Statement
from irls.syntax.templates import Node, walk
from irls.text.memos import memo

_VERDICTS_KEPT = 1024
_RULES = {
    **computations.RULES,
    **indexing.RULES,
    **accesses.RULES,
    **control.RULES,
    **dict.fromkeys(CALLS, check_call),
}


class _Clean(NamedTuple):
    """What must still hold for a statement with the same key to be free of faults."""

    aliases: tuple[tuple[str, str | None], ...]
    symbols: tuple[tuple[int, Fragment], ...]


class Shape:
    """The verdicts on the statements of one shape, by the slots that bear on them."""

    def __init__(self, form: LlvmForm) -> None:
        self._form = form
        slots = _telling_slots(form)
        self._key = itemgetter(*slots) if slots else _no_key
        self._clean: dict[object, _Clean] = {}

    def problem(self, statement: Statement, around: Surroundings) -> Problem | None:
        slots = statement.slots
        clean = self._clean.get(key := self._key(slots))
        try:
            for name, text in clean.aliases if clean else ():
                if around.alias(name) != text:
                    clean = None
                    break
            if clean is None:
                inquiry = Inquiry(around)
                _check(Written(self._form, slots, inquiry))
                if len(self._clean) >= _VERDICTS_KEPT:
                    self._clean.clear()
                answers = tuple(inquiry.answers.items())
                clean = self._clean[key] = _Clean(answers, tuple(inquiry.symbols))
            for slot, type_ in clean.symbols:
                check_symbol(slots[slot], type_, slots, around)
        except FaultError as fault:
            return fault.problem(statement)
        return None


shape_of = memo(SHAPES_KEPT)(Shape)


def _no_key(_slots: list[str]) -> None:
    return None


def _telling_slots(form: LlvmForm) -> list[int]:
    """All but the names of values, blocks and globals, and of nodes that are not looked up."""
    names = {*form.successors, *form.mentions}
    names.update(operand.where for operand in form.operands if isinstance(operand.where, int))
    looked_up = [form.attributes[name] for name in attachments.READ if name in form.attributes]

    def tells(node: Node) -> bool:
        if node.text == ALIAS:
            return any(one.start <= node.start < one.end for one in looked_up)
        return node.text != SYMBOL and (node.text != VALUE or node.slot not in names)

    return [node.slot for node in walk(form.nodes) if node.slot >= 0 and tells(node)]


def _check(written: Written) -> None:
    if written.form.kind is Kind.OTHER:
        check_record(written)
        return
    check_flags(written, is_constant=False)
    check_types(written)
    check_trailer(written)
    # A type that the instruction does not take is the cause of any literal that does not fit it.
    apply_rule(written, _RULES.get(written.opcode))
    for operand in written.operands:
        _check_operand(written, operand)
    attachments.check_attachments(written)


def _check_operand(written: Written, found: Typed) -> None:
    assert found.operand is not None
    role, head = found.operand.role, found.nodes[0].text if found.nodes else ""
    if role == "callee":
        if head not in (VALUE, SYMBOL, "asm"):
            # It is in whichever address space its expression gives.
            is_expression = found.operand.expression is not None
            pointer = found if is_expression else found._replace(type=POINTER_TYPE, spelling="ptr")
            check_value(written, pointer)
    elif role == "pad":
        check_value(written, found._replace(type=TOKEN, spelling="token"))
    elif role in ("args", "bundles") and found.spelling.startswith(("metadata", "label")):
        if found.spelling == "metadata":
            check_metadata(written, found.nodes, written.name)
    else:
        check_value(written, found)
