"""Finds the builtin types and attributes in a statement, and reports the first malformed one."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from irls.ir.form import Form
from irls.ir.graph import Operation
from irls.ir.mlir.forms import MlirForm
from irls.ir.mlir.result_types import Guess, Written, read_type
from irls.ir.mlir.terms import read, shaped_spelling
from irls.ir.terms import Aliases
from irls.ir.types import Alias
from irls.ir.verify.checking import Surroundings
from irls.ir.verify.mlir.annotations import annotations_of
from irls.ir.verify.mlir.builtin_terms import Flaw, affine_flaw, type_flaw
from irls.ir.verify.mlir.literals import dense_fault, number_fault
from irls.syntax.lines import SHAPES_KEPT
from irls.syntax.masking import ALIAS, COMMENT, NUMBER, PARAMETERS
from irls.syntax.mlir.lexer import MLIR
from irls.syntax.problem import Problem, Repair
from irls.syntax.statement import Fragment, Statement
from irls.syntax.templates import Node, split_list
from irls.text.memos import memo
from irls.text.span import Edit

_Kind = Literal["type", "affine", "dense", "array", "number"]
_KINDS: dict[str, _Kind] = {
    **dict.fromkeys(("tensor", "memref", "vector", "complex", "tuple"), "type"),
    **dict.fromkeys(("affine_map", "affine_set"), "affine"),
    "dense": "dense",
    "array": "array",
}
_AGGREGATES = ("!llvm.struct", "!llvm.array")
_INNER_AFFINE = re.compile(r"affine_map<(?:->|[^<>])*+>")
_DIMENSIONS_FIRST = re.compile(r"\w+\s*<\s*[\d?*\[]")


class _Spot(NamedTuple):
    kind: _Kind
    text: Fragment
    type: Fragment | None = None
    is_sure: bool = True
    """False where a dialect's own syntax may only look like a builtin type."""


def check_operation(op: Operation, around: Surroundings) -> Problem | None:
    return check_statement(op.statement, op.form, around.alias)


def check_statement(statement: Statement, form: Form, aliases: Aliases) -> Problem | None:
    for spot in _spots(form):
        text = spot.text.fill(statement.slots)
        type_ = spot.type.fill(statement.slots) if spot.type else ""
        if not spot.is_sure and not _DIMENSIONS_FIRST.match(text):
            continue
        if flaw := _flaw(spot.kind, text, type_, aliases):
            span, repair = statement.span_of(spot.text), None
            if flaw.word and flaw.meant:
                mended = re.sub(rf"(?<![a-wyzA-Z_]){re.escape(flaw.word)}\b", flaw.meant, text)
                repair = Repair(f"Change `{flaw.word}` to `{flaw.meant}`", (Edit(span, mended),))
            rule: Literal["type-mismatch", "invalid-operation"]
            rule = "type-mismatch" if spot.type else "invalid-operation"
            return Problem(rule, flaw.message, span, repair=repair)
    return None


def _flaw(kind: _Kind, text: str, type_: str, aliases: Aliases) -> Flaw | None:
    if kind == "type":
        return _type_flaw(text, aliases)
    if kind == "affine":
        return affine_flaw(read(text))
    body = text.partition("<")[2][:-1]
    if kind == "array":
        type_, _, body = body.partition(":")
        term = read(type_, aliases)
        numbers = dict.fromkeys(map(str.strip, body.split(",")))
        message = next(
            filter(None, (number_fault(one, term, type_) for one in numbers if one)), None
        )
    elif type_flaw(term := read(type_, aliases)):
        return None
    elif kind == "number":
        message = number_fault(text, term, type_)
    else:
        shaped = shaped_spelling(read_type(type_, aliases)[1] or "")
        message = dense_fault(body, term, type_, shaped.element if shaped else "")
    return Flaw(message) if message else None


def _type_flaw(text: str, aliases: Aliases) -> Flaw | None:
    term = read(text)
    inner = (affine_flaw(read(one)) for one in _INNER_AFFINE.findall(text) if term.depth > 1)
    if flaw := type_flaw(term) or next(filter(None, inner), None):
        return flaw
    if not term.has_alias or isinstance(term, Alias):
        return None
    # An alias that is malformed by itself is reported where it is defined.
    flaw = type_flaw(read(text, aliases))
    names = MLIR.texts(text, ALIAS) if flaw else ()
    return None if any(type_flaw(read(name, aliases)) for name in names) else flaw


@memo(SHAPES_KEPT)
def _spots(form: Form) -> list[_Spot]:
    assert isinstance(form, MlirForm)
    shape, is_operation = form.shape, form.kind == "operation"
    is_sure = not is_operation or form.generic or form.model.known
    found = list(_among(form.nodes, shape, is_sure, in_attributes=form.kind == "alias"))
    taken = {spot.text.start for spot in found}
    declared = {one.start: one for one in _declared_types(form) if one.start not in taken}
    found += [_Spot("type", one) for one in declared.values() if _is_named(one, shape)]
    if form.model.constant and (value := form.attributes.get("value")) and not form.generic:
        inside = [node for node in _flat(form.nodes) if value.start <= node.start < value.end]
        found += _number(inside, shape)
    return [
        one for one in found if COMMENT not in shape[one.text.start : (one.type or one.text).end]
    ]


def _is_named(type_: Fragment, shape: str) -> bool:
    return shape[type_.start].isalpha() or shape.startswith(_AGGREGATES, type_.start)


def _flat(nodes: list[Node]) -> list[Node]:
    return [one for node in nodes for one in (node.children if node.text == "(" else [node])]


def _declared_types(form: MlirForm) -> Iterator[Fragment]:
    """The places where nothing but a type can stand."""
    if form.kind == "label":
        yield from (name.type for name in form.names if name.type)
    if form.kind == "alias" and (
        type_ := _type_after([Node(":", 0, 0), *form.nodes[2:]], form.shape)
    ):
        yield type_
    signature = annotations_of(form).signature if form.generic else None
    signature = form.signature if form.model.function and not form.generic else signature
    if signature is not None:
        yield from (one.type for one in (*signature.parameters, *signature.results) if one.type)
    if form.explained:
        yield from (one.type for one in annotations_of(form).uses.values() if one.firm)
        rules = (rule for rule in form.result_types if not isinstance(rule, Guess))
        yield from (rule.fragment for rule in rules if isinstance(rule, Written))


def _among(nodes: list[Node], shape: str, is_sure: bool, in_attributes: bool) -> Iterator[_Spot]:
    """Groups nest no deeper than the parser allows."""
    texts = [*(node.text for node in nodes), "", ""]
    for index, node in enumerate(nodes):
        if node.text in _KINDS and texts[index + 1] in (PARAMETERS, "<"):
            kind, text = _KINDS[node.text], Fragment(shape, node.start, nodes[index + 1].end)
            if kind == "dense":
                if type_ := _type_after(nodes[index + 2 : index + 5], shape):
                    yield _Spot(kind, text, type_)
            elif kind != "array" or in_attributes:
                yield _Spot(kind, text, is_sure=is_sure or in_attributes or kind == "affine")
        elif node.text == "=" and in_attributes:
            yield from _number(nodes[index + 1 : index + 7], shape)
        elif node.text == "<" and texts[index - 1][:1] in (
            "!",
            "#",
            ALIAS,
            *"abcdefghijklmnopqrstuvwxyz",
        ):
            continue
        elif node.children:
            is_value = in_attributes and node.text == "[" and texts[index - 1] == "="
            for member in split_list(node.children) if is_value else ():
                yield from _number(member, shape)
            yield from _among(node.children, shape, is_sure, in_attributes or node.text == "{")


def _number(nodes: list[Node], shape: str) -> Iterator[_Spot]:
    """If the nodes start with a number and its type."""
    digits = int(bool(nodes) and nodes[0].text == "-")
    is_number = nodes[digits:] and nodes[digits].text == NUMBER
    if is_number and (type_ := _type_after(nodes[digits + 1 :], shape)):
        yield _Spot("number", Fragment(shape, nodes[0].start, nodes[digits].end), type_)
        yield _Spot("type", type_)


def _type_after(nodes: list[Node], shape: str) -> Fragment | None:
    if len(nodes) < 2 or nodes[0].text != ":" or nodes[1].text == "(":
        return None
    last = nodes[2] if nodes[2:] and nodes[2].text in (PARAMETERS, "<") else nodes[1]
    return Fragment(shape, nodes[1].start, last.end)
