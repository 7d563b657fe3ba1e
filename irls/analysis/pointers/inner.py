"""Pointers that no value of the text holds: those that a callee or a copy handles on its way."""

from __future__ import annotations

from irls.analysis.scalar.linear import Linear
from irls.ir.graph import Operation, Value, ValueKind
from irls.ir.types import Pointer, Type

POINTER = Pointer(0)

_NO_RESULT = 1 << 20
_NAME_LENGTH = 40


class Inner(Value):
    """It is defined at its operation, but is none of its results."""

    __slots__ = ("is_fresh", "root", "size")

    def __init__(self, name: str, op: Operation, type_: Type = POINTER) -> None:
        super().__init__(ValueKind.RESULT, name, op.statement, -1, op, op.block, _NO_RESULT)
        self.type = type_
        self.is_fresh = False
        """It is a heap object that the callee allocates."""
        self.root = _NO_RESULT
        """Its number in the callee's summary."""
        self.size: Linear | None = None


def name_behind(pointer: Value, offset: Linear) -> str:
    """Of what is loaded at an offset from a pointer: `%s→[+8]`."""
    name = pointer.name if len(pointer.name) <= _NAME_LENGTH else pointer.name[:_NAME_LENGTH] + "…"
    return f"{name}→[{'+?' if offset.terms else format(offset.constant, '+')}]"


def literal(kind: ValueKind, name: str, op: Operation) -> Value:
    """A global or null, where the unit's own text may not name it."""
    value = Value(kind, name, op.statement)
    value.type, value.spelling = POINTER, "ptr"
    return value
