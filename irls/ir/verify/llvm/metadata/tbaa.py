"""Judges a `!tbaa` tag, and the path of types from its base to its access type."""

from __future__ import annotations

from bisect import bisect_right
from typing import NamedTuple

from irls.ir.attributes import String, Typed
from irls.ir.metadata import Node
from irls.ir.terms import Aliases, Term
from irls.ir.verify.llvm.metadata.scopes import judge
from irls.ir.verify.llvm.metadata.tuples import integer_in, is_node, name_of, node_of, operands_of
from irls.text.memos import memo


class _WrongError(Exception):
    pass


class _Members(NamedTuple):
    offsets: list[int]
    types: tuple[Term, ...]
    widths: frozenset[Term]
    """The types of the offsets."""


def _tag(tag: Term, aliases: Aliases) -> str | None:
    operands = operands_of(tag, aliases)
    # LLVM upgrades a tag that is only a scalar type.
    if len(operands) < 3 or not is_node(operands[0]):
        return None if operands else f"the tag {name_of(tag)} is empty"
    base, access, offset = operands[0], operands[1], integer_in(operands[2])
    if not is_node(access) or offset is None:
        return f"a tag is a base type, an access type and an offset, and {name_of(tag)} is not"
    described = operands_of(access, aliases)
    has_sizes = len(described) >= 3 and is_node(described[0])
    size = 3 + has_sizes
    if len(operands) not in (size, size + 1):
        return f"the tag {name_of(tag)} must have {size} or {size + 1} operands"
    if has_sizes and integer_in(operands[3]) is None:
        return f"the size in the tag {name_of(tag)} must be an integer"
    if operands[size:] and integer_in(operands[size]) not in (0, 1):
        return f"the last operand of the tag {name_of(tag)} must be 0 or 1"
    if not has_sizes and not _is_scalar(access, aliases):
        return f"the access type {name_of(access)} is no scalar type"
    try:
        _follow(base, access, operands[2], has_sizes, aliases)
    except _WrongError as wrong:
        return f"in the tag {name_of(tag)}, {wrong}"
    return None


def _is_scalar(type_: Term, aliases: Aliases) -> bool:
    seen: set[Term] = set()
    while type_ not in seen:
        operands = operands_of(type_, aliases)
        if seen and len(operands) < 2:
            return True
        seen.add(type_)
        is_named = len(operands) in (2, 3) and isinstance(operands[0], String)
        if (
            not is_named
            or not is_node(operands[1])
            or any(integer_in(one) != 0 for one in operands[2:])
        ):
            return False
        type_ = operands[1]
    return False


def _follow(type_: Term, access: Term, stated: Term, has_sizes: bool, aliases: Aliases) -> None:
    offset, seen = integer_in(stated) or 0, set()
    # Equal nodes are one, whatever their numbers. Their names tell well enough.
    name = slice(2, 3) if has_sizes else slice(1)
    wanted = operands_of(access, aliases)[name]
    while len(operands := operands_of(type_, aliases)) >= 2:
        if type_ in seen:
            raise _WrongError(f"{name_of(type_)} contains itself")
        seen.add(type_)
        if (members := _members(node_of(type_, aliases), has_sizes)) is None:
            raise _WrongError(f"{name_of(type_)} is not a name and members at ascending offsets")
        if isinstance(stated, Typed) and members.widths - {stated.type}:
            raise _WrongError(f"the offsets here and in {name_of(type_)} must be of one type")
        if type_ is access and offset:
            raise _WrongError(f"the offset lies {offset} past the start of {name_of(access)}")
        if operands[name] == wanted:
            return
        if (index := bisect_right(members.offsets, offset) - 1) < 0:
            raise _WrongError(f"{name_of(type_)} has no member at the offset {offset}")
        offset, type_ = offset - members.offsets[index], members.types[index]
    raise _WrongError(f"the base type does not hold {name_of(access)} at that offset")


@memo(1024)
def _members(node: Node, has_sizes: bool) -> _Members | None:
    """None if it is malformed. A scalar's parent counts as its member."""
    operands = node.operands
    first, step = (3, 3) if has_sizes else (1, 2)
    types, stated = operands[first::step], operands[first + 1 :: step]
    if len(operands) == 2 or (has_sizes and not types):
        parent = operands[0 if has_sizes and operands[2:] else 1]
        return _Members([0], (parent,), frozenset()) if is_node(parent) else None
    offsets = [offset for one in stated if (offset := integer_in(one)) is not None]
    is_headed = (
        integer_in(operands[1]) is not None if has_sizes else isinstance(operands[0], String)
    )
    is_whole = not (len(operands) - first) % step and len(offsets) == len(types)
    if not (is_headed and is_whole and all(map(is_node, types)) and offsets == sorted(offsets)):
        return None
    return _Members(offsets, types, frozenset(one.type for one in stated if isinstance(one, Typed)))


tag_fault = judge(_tag)
