"""Holds each value that a statement writes to its type, through aggregates and expressions."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from irls.ir.llvm.cursor import is_blanked
from irls.ir.llvm.form import LlvmForm
from irls.ir.llvm.terms import definition
from irls.ir.types import UNKNOWN, Array, Named, Pointer, Shaped, Struct, Type
from irls.ir.verify.llvm.instructions import computations, indexing, kinds, literals
from irls.ir.verify.llvm.instructions.flags import check_flags, check_strays
from irls.ir.verify.llvm.instructions.kinds import lanes, understood
from irls.ir.verify.llvm.instructions.type_syntax import check_type
from irls.ir.verify.llvm.instructions.written import (
    FaultError,
    Typed,
    Written,
    counted,
    mismatch,
    named,
    stretch,
)
from irls.syntax.llvm.lexer import count_members
from irls.syntax.masking import ALIAS, NUMBER, PARAMETERS, SYMBOL, VALUE
from irls.syntax.pieces import words
from irls.syntax.statement import Fragment
from irls.syntax.templates import Node, describe

Rule = Callable[[Written], None]

_EXPRESSIONS = computations.RULES | indexing.RULES
_LAST_RELEASE = {
    **dict.fromkeys(words("extractvalue insertvalue udiv sdiv urem srem"), 14),
    **dict.fromkeys(words("fadd fsub fmul fdiv frem"), 14),
    "fneg": 15,
    "select": 16,
    **dict.fromkeys(words("and or lshr ashr zext sext fptrunc fpext"), 17),
    **dict.fromkeys(words("fptoui fptosi uitofp sitofp"), 17),
    **dict.fromkeys(words("icmp fcmp shl"), 18),
    "mul": 20,
}
_ADDRESSES = words("blockaddress dso_local_equivalent no_cfi ptrauth") | {SYMBOL}
_SIGNING = (kinds.POINTER_TYPE, kinds.INT32, kinds.INT64, kinds.POINTER_TYPE, kinds.POINTER_TYPE)


def check_types(written: Written, is_constant: bool = False) -> None:
    check_strays(written, is_constant)
    for nodes in written.form.types.values():
        check_type(written, nodes)


def apply_rule(written: Written, rule: Rule | None) -> None:
    if rule is not None and all(one.type is not UNKNOWN for one in written.types):
        rule(written)


def check_members(written: Written, nodes: Sequence[Node], around: Node) -> list[Typed]:
    """For a list of constants, each with its type."""
    members = written.members(nodes, around)
    check_types(members)
    for member in members.operands:
        check_value(members, member, is_member=True)
    return members.operands


def check_value(written: Written, found: Typed, is_member: bool = False) -> None:
    """`is_member` is whether it is inside a constant."""
    assert found.operand is not None
    head = found.nodes[0]
    written.demand(found, kinds.FIRST_CLASS, "an operand")
    if head.text == VALUE:
        if is_member:
            refuse_local(written, found)
    elif head.text == "asm":
        raise FaultError("inline assembly can only be called", head)
    elif head.text == ALIAS or head.text[0] == "!":
        raise FaultError("expected a value, not metadata", stretch(found.nodes))
    elif found.operand.expression is not None:
        _check_expression(written, found, found.operand.expression)
    elif found.type is not UNKNOWN:
        _check_literal(written, found, is_member)


def refuse_local(written: Written, found: Typed) -> None:
    if (head := found.nodes[0]).text == VALUE:
        raise FaultError(f"expected a constant, not the local `{written.text(head)}`", head)


def _check_literal(written: Written, found: Typed, is_member: bool) -> None:
    text = found.nodes[0].text
    if text in (NUMBER, "+", "-") or text[1:3] == "0x":
        literals.check_number(written, found)
    elif text == "c":
        literals.check_string(written, found, is_member)
    elif text in ("[", "{", "<", PARAMETERS):
        _check_aggregate(written, found)
    elif text == "splat":
        _check_splat(written, found)
    elif text in _ADDRESSES:
        _check_address(written, found)
    else:
        literals.check_keyword(found)


def _check_expression(outer: Written, found: Typed, form: LlvmForm) -> None:
    written = Written(form, outer.slots, outer.inquiry)
    what = f"`{form.opcode}` as a constant"
    written.require(what, written.name, until=_LAST_RELEASE.get(form.opcode))
    check_flags(written, is_constant=True)
    check_types(written, is_constant=True)
    if form.trailer:
        raise FaultError(f"expected `)`, not {describe(form.trailer[0])}", form.trailer[0])
    for operand in written.operands:
        check_value(written, operand, is_member=True)
    apply_rule(written, _EXPRESSIONS[form.opcode])
    written.demand_same(found, written.result(), f"which this `{form.opcode}` gives")


def _check_address(written: Written, found: Typed) -> None:
    assert found.operand is not None
    head, last = found.nodes[0], found.nodes[-1]
    if not isinstance(found.type, Pointer):
        message = f"`{written.text(head)}` is a pointer, but is written here as {found.quoted}"
        name = written.text(head) if head.text == SYMBOL else None
        raise mismatch(message, found.where, defined=name)
    if head.text == "blockaddress":
        if [node.text for node in last.children] != [SYMBOL, ",", VALUE]:
            raise FaultError("expected `blockaddress(@function, %block)`", stretch(found.nodes))
    elif head.text == "ptrauth":
        written.require("`ptrauth` constants", head, since=19)
        members = check_members(written, last.children, last)
        if not 2 <= len(members) <= len(_SIGNING):
            raise FaultError("`ptrauth` takes a pointer, a key and up to three more operands", last)
        for member, expected in zip(members, _SIGNING, strict=False):
            if expected is kinds.POINTER_TYPE:
                written.demand(member, kinds.POINTER, "`ptrauth`")
            else:
                written.demand_same(member, expected, "as `ptrauth` takes")
    elif last.text != SYMBOL:
        raise FaultError(f"expected a global after `{head.text}`", last)
    elif isinstance(found.where, Fragment) and found.operand.role != "callee":
        written.inquiry.symbols.append((last.slot, found.where))


def _check_splat(written: Written, found: Typed) -> None:
    head, group = found.nodes[0], found.nodes[-1]
    written.require("`splat`", head, since=18)
    written.demand(found, kinds.VECTOR, "`splat`")
    members = check_members(written, group.children, group)
    if len(members) != 1:
        raise FaultError("`splat` takes one value", group)
    written.demand_same(members[0], found.type.scalar, f"the element of {found.quoted}")


def _check_aggregate(written: Written, found: Typed) -> None:
    group = found.nodes[0]
    if group.text == PARAMETERS:
        opener, count = count_members(written.text(group))
        _member_types(written, found, opener, count)
        return
    opener = group.text
    if opener == "<" and [node.text for node in group.children] == ["{"]:
        opener, group = "<{", group.children[0]
    if is_blanked(group):
        return
    _member_types(written, found, opener, None)
    members = check_members(written, group.children, group)
    expected = _member_types(written, found, opener, len(members))
    for number, member in enumerate(members):
        type_ = understood(expected[number % len(expected)], written.inquiry.alias)
        if member.type is not type_ and UNKNOWN not in (member.type, type_):
            message = f"expected {named(type_)}, as {found.quoted} has here, not {member.quoted}"
            raise mismatch(message, member.where, defined=_name_of(found))


def _member_types(written: Written, found: Typed, opener: str, count: int | None) -> Sequence[Type]:
    """Those of a struct's members, or the one of an array's. Raises if the constant has other
    brackets or another count than its type.
    """
    members: Sequence[Type] = ()
    expected, length = "", 0
    match definition(found.type, written.inquiry.alias):
        case Array(length, element):
            expected, members = "[", (element,)
        case Shaped(element=element) if (vector := lanes(found.type)) and not vector[1]:
            expected, length, members = "<", vector[0], (element,)
        case Struct(_, tuple() as members, packed):
            expected, length = "<{" if packed else "{", len(members)
    where, name = stretch(found.nodes), _name_of(found)
    if opener != expected:
        how = f"starts with `{expected}`, not `{opener}`" if expected else "has no list of members"
        raise mismatch(f"a constant of type {found.quoted} {how}", where, defined=name)
    if count is not None and count != length:
        message = f"{found.quoted} has {counted(length, 'member')}, but this constant has {count}"
        raise mismatch(message, found.where, defined=name)
    return members


def _name_of(found: Typed) -> str | None:
    return found.type.name if isinstance(found.type, Named) else None
