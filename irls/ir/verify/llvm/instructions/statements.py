"""Judges a statement by its own text, once for each shape and set of types and constants."""

from __future__ import annotations

from collections.abc import Sequence
from operator import itemgetter
from typing import NamedTuple

from irls.ir.llvm.form import Kind, LlvmForm, Source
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


class Verdict(NamedTuple):
    problem: Problem | None
    spellings: tuple[tuple[int, str], ...]
    """The index and the written type of each operand that is a local."""
    aliases: tuple[str, ...] = ()
    answers: Sequence[str | None] = ()
    """What those names stood for."""
    symbols: tuple[tuple[int, Fragment], ...] = ()
    """The uses of globals, which are judged anew in each statement."""


class Shape:
    """The clean verdicts on the statements of one shape, by the slots that bear on them."""

    def __init__(self, form: LlvmForm) -> None:
        self._form = form
        slots = _telling_slots(form)
        self._key = itemgetter(*slots) if slots else _no_key
        self._clean: dict[object, Verdict] = {}

    def judge(self, statement: Statement, around: Surroundings) -> Verdict:
        slots = statement.slots
        verdict = self._clean.get(self._key(slots))
        if verdict is not None and not (verdict.aliases or verdict.symbols):
            return verdict
        try:
            if verdict is None or not _still_holds(verdict, around):
                verdict = self._judge_anew(slots, around)
            for slot, type_ in verdict.symbols:
                check_symbol(slots[slot], type_, slots, around)
        except FaultError as fault:
            return Verdict(fault.problem(statement), self._spellings(slots))
        return verdict

    def _judge_anew(self, slots: list[str], around: Surroundings) -> Verdict:
        inquiry = Inquiry(around)
        _check(Written(self._form, slots, inquiry))
        if len(self._clean) >= _VERDICTS_KEPT:
            self._clean.clear()
        aliases, answers = tuple(inquiry.answers), list(inquiry.answers.values())
        verdict = Verdict(None, self._spellings(slots), aliases, answers, tuple(inquiry.symbols))
        self._clean[self._key(slots)] = verdict
        return verdict

    def _spellings(self, slots: list[str]) -> tuple[tuple[int, str], ...]:
        return tuple(
            [
                (index, operand.type.fill(slots))
                for index, operand in enumerate(self._form.operands)
                if operand.source is Source.LOCAL and operand.type
            ]
        )


shape_of = memo(SHAPES_KEPT)(Shape)


def _still_holds(verdict: Verdict, around: Surroundings) -> bool:
    return list(map(around.alias, verdict.aliases)) == verdict.answers


def _no_key(_slots: list[str]) -> None:
    return None


def _telling_slots(form: LlvmForm) -> list[int]:
    """Those in types, constants and options. Names of values and attributes are left out."""
    nodes = [node for written in form.types.values() for node in written]
    nodes += [node for one in form.operands if one.source is Source.CONSTANT for node in one.nodes]
    nodes += (
        form.nodes if form.kind is Kind.OTHER or "position" in form.attributes else form.trailer
    )
    nodes += form.bundles.children if form.bundles else ()
    looked_up = [fragment for name, fragment in form.attributes.items() if name in attachments.READ]
    names = {*form.mentions, *(one.where for one in form.operands)}

    def tells(node: Node) -> bool:
        if node.text == ALIAS:
            return any(one.start <= node.start < one.end for one in looked_up)
        return node.text != SYMBOL and node.slot not in names

    return sorted({node.slot for node in walk(nodes) if node.slot >= 0 and tells(node)})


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
