"""Integers that the text spells, and the lists of sizes and indices that mix them with operands."""

from __future__ import annotations

from irls.ir.attributes import Applied, List, Typed
from irls.ir.graph import Operation, Value, ValueKind
from irls.ir.llvm import terms as llvm
from irls.ir.types import UNKNOWN, Opaque

_DYNAMIC = (-(1 << 63), -(1 << 31))


def constant_integer(value: Value) -> int | None:
    """It is not wrapped to its type's width."""
    if not (value.type.is_integer or value.type is UNKNOWN):
        return None
    if value.kind is ValueKind.CONSTANT:
        return 0 if value.name == "zeroinitializer" else llvm.read(value.name).integer
    op = value.op
    literal = op.attribute("value") if op is not None and op.model.constant else None
    return literal.integer if literal else None


def constant_lanes(value: Value) -> list[int | None] | None:
    """The integers of a constant vector, or just one for a splat. None if it is not a constant."""
    op, literal = value.op, None
    if value.kind is ValueKind.CONSTANT and op is None:
        if value.name == "zeroinitializer":
            return [0]
        literal = llvm.read(value.name)
    elif op is not None and op.model.constant:
        literal = op.attribute("value")
    if literal is None:
        return None
    lanes, pending = [], [literal]
    while pending:
        term = pending.pop()
        if isinstance(term, Typed):
            pending.append(term.value)
        elif isinstance(term, Opaque) and term.name == "dense":
            pending += term.parameters
        elif isinstance(term, Applied) and term.head.word == "splat":
            pending.append(term.arguments)
        elif isinstance(term, List):
            pending += reversed(term.members)
        else:
            lanes.append(term.integer)
    return lanes


def mixed_list(op: Operation, attribute: str, role: str) -> list[int | Value] | None:
    """A list such as `[%i, 4]`, from the attribute of its numbers and its group of operands."""
    if (written := op.attribute(attribute)) is None:
        return None
    operands = iter(op.group(role))
    members: list[int | Value] = []
    for member in written.listed:
        if member.integer is not None and member.integer not in _DYNAMIC:
            members.append(member.integer)
        elif (use := next(operands, None)) is not None:
            members.append(use.value)
        else:
            return None
    return members
