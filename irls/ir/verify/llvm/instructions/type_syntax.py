"""Judges how an LLVM IR type is written, and what it is made of."""

from __future__ import annotations

from collections.abc import Sequence

from irls.ir.llvm.cursor import is_blanked, starts_type
from irls.ir.llvm.misspellings import TYPE_WORDS
from irls.ir.verify.llvm.instructions.written import FaultError, Written, misspelt, quoted, stretch
from irls.syntax.masking import NUMBER, STRING
from irls.syntax.pieces import words
from irls.syntax.templates import Node, describe, split_list

_WIDEST_INTEGER = 1 << 23
_LAST_SPACE = (1 << 24) - 1
_LONGEST_VECTOR = (1 << 32) - 1
_NO_VALUE = words("void label metadata token function")
_FORBIDDEN = {
    "a struct's member": _NO_VALUE,
    "an array's element": _NO_VALUE | {"x86_amx"},
    "a vector's element": _NO_VALUE | words("x86_amx x86_mmx [ { <"),
    "a parameter": words("void function"),
    "a function's result": words("label metadata function"),
}


def check_type(written: Written, nodes: Sequence[Node]) -> str:
    """Returns its keyword or its bracket, or else `function` or `*`."""
    kind, index = _check_head(written, nodes)
    while index < len(nodes):
        node, before = nodes[index], nodes[:index]
        if node.text == "(":
            _demand(written, before, kind, "a function's result")
            _check_parameters(written, node)
            kind, index = "function", index + 1
            continue
        if node.text == "addrspace":
            index = _after_space(written, nodes, index)
        if index == len(nodes) or nodes[index].text != "*":
            expected = "`*` after this" if node.text == "addrspace" else "the end of the type here"
            raise FaultError(f"expected {expected}", node)
        if kind in ("ptr", "void", "label", "metadata", "token"):
            pointer = quoted(written.text(*nodes[: index + 1]))
            only = "ptr" if (kind, index) == ("ptr", 1) else None
            message = f"there is no type {pointer}: a pointer is `ptr`"
            raise FaultError(message, stretch(nodes[: index + 1]), replacement=only)
        kind, index = "*", index + 1
    return kind


def _check_head(written: Written, nodes: Sequence[Node]) -> tuple[str, int]:
    """The kind of the type that the nodes start with, and how many it takes."""
    head, text = nodes[0], nodes[0].text
    following = nodes[1].text if nodes[1:] else ""
    if not starts_type(head) or text == "opaque":
        raise misspelt(f"expected a type, not {describe(head)}", head, TYPE_WORDS)
    if text == "ptr":
        return text, _after_space(written, nodes, 1) if following == "addrspace" else 1
    if text == "target":
        _check_target(written, nodes)
        return text, 2
    if text[1:].isdecimal():
        if len(text) > 9 or not 0 < int(text[1:]) <= _WIDEST_INTEGER:
            raise FaultError(f"a type has from 1 to {_WIDEST_INTEGER} bits", head)
        written.require("byte types", head, since=23 if text[0] == "b" else 0)
    elif text == "x86_mmx":
        written.require("`x86_mmx`", head, until=19)
    elif text == "{":
        for member in split_list(head.children):
            _demand(written, member, check_type(written, member), "a struct's member")
    elif text == "<" and [node.text for node in head.children] == ["{"]:
        return check_type(written, head.children), 1
    elif text in ("[", "<") and not is_blanked(head):
        _check_sequence(written, head)
    return text, 1


def _demand(written: Written, nodes: Sequence[Node], kind: str, place: str) -> None:
    if kind in _FORBIDDEN[place]:
        raise FaultError(f"{quoted(written.text(*nodes))} cannot be {place}", stretch(nodes))


def _check_sequence(written: Written, group: Node) -> None:
    is_vector, inside = group.text == "<", group.children
    if is_vector and [node.text for node in inside[:2]] == ["vscale", "x"]:
        inside = inside[2:]
    # The `x` may touch the length, and is then part of its token.
    is_joined = bool(inside) and inside[0].text == NUMBER and written.text(inside[0])[-1] == "x"
    element = inside[2 - is_joined :]
    if not element or not (is_joined or inside[1].text == "x"):
        example = "<4 x i32>" if is_vector else "[4 x i32]"
        raise FaultError(f"expected a length, `x` and a type, as in `{example}`", group)
    length = 1 if is_joined else written.natural(inside[0])
    if length is None or (is_vector and not 0 < length <= _LONGEST_VECTOR):
        what = "a vector" if is_vector else "an array"
        raise FaultError(f"{quoted(written.text(inside[0]))} is no length of {what}", inside[0])
    place = "a vector's element" if is_vector else "an array's element"
    _demand(written, element, check_type(written, element), place)


def _check_parameters(written: Written, group: Node) -> None:
    members = split_list(group.children)
    if members and [node.text for node in members[-1]] == ["..."]:
        members.pop()
    for member in members:
        _demand(written, member, check_type(written, member), "a parameter")


def _check_target(written: Written, nodes: Sequence[Node]) -> None:
    written.require("target types", nodes[0], since=16)
    members = split_list(nodes[1].children) if nodes[1:] and nodes[1].text == "(" else []
    if not members or [node.text for node in members[0]] != [STRING]:
        raise FaultError('expected a name, as in `target("name")`', nodes[0])
    has_numbers = False
    for member in members[1:]:
        if len(member) == 1 and written.natural(member[0]) is not None:
            has_numbers = True
        elif has_numbers:
            raise FaultError("a target type's numbers come after all its types", stretch(member))
        else:
            check_type(written, member)


def _after_space(written: Written, nodes: Sequence[Node], index: int) -> int:
    check_space(written, nodes[index : index + 2])
    return index + 2


def check_space(written: Written, nodes: Sequence[Node]) -> None:
    """The nodes are `addrspace` and what follows it."""
    inside = nodes[1].children if len(nodes) == 2 and nodes[1].text == "(" else []
    if [node.text for node in inside] == [STRING]:
        return
    number = written.natural(inside[0]) if len(inside) == 1 else None
    if number is None or number > _LAST_SPACE:
        message = f"expected `addrspace(N)` with a number up to {_LAST_SPACE}"
        raise FaultError(message, stretch(nodes))
