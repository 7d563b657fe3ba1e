"""Integers that the text spells, and the lists of sizes and indices that mix them with operands."""

from __future__ import annotations

import re

from irls.ir.graph import Operation, Value, ValueKind
from irls.ir.mlir.types import split_commas

_INTEGER = re.compile(r"(-?)\s*(?:0x([0-9a-fA-F]{1,64})|(\d{1,78}))\s*(?::\s*(?:index|[su]?i\d+))?")
_DYNAMIC = (-(1 << 63), -(1 << 31))


def parse_integer(text: str) -> int | None:
    """Reads `-3`, `0x10`, `true` and `4 : index`. A value is not wrapped to its type's width."""
    if len(text) < 20 and text.isdecimal() and text.isascii():
        return int(text)
    match = _INTEGER.fullmatch(text)
    if match is None:
        return {"true": 1, "false": 0}.get(text)
    magnitude = int(match[2], 16) if match[2] else int(match[3])
    return -magnitude if match[1] else magnitude


def constant_integer(value: Value) -> int | None:
    type_ = value.type or "i"
    if type_[0] not in "isu":
        return None
    if value.kind is ValueKind.CONSTANT:
        return 0 if value.name == "zeroinitializer" else parse_integer(value.name)
    op = value.op
    text = op.attribute("value") if op is not None and op.model.constant else None
    return parse_integer(text) if text else None


def mixed_list(op: Operation, attribute: str, role: str) -> list[int | Value] | None:
    """A list such as `[%i, 4]`, from the attribute of its numbers and its group of operands."""
    text = op.attribute(attribute)
    if text is None:
        return None
    inside = text.partition(":")[2].rstrip(">") if text.startswith("array") else text.strip("[]() ")
    operands = iter(op.group(role))
    members: list[int | Value] = []
    for member in split_commas(inside):
        number = parse_integer(member)
        if number is not None and number not in _DYNAMIC:
            members.append(number)
        elif (use := next(operands, None)) is not None:
            members.append(use.value)
        else:
            return None
    return members
