"""Values that only name a part of another: a member of an aggregate, or a size of a buffer."""

from __future__ import annotations

from irls.ir.attributes import UNIT
from irls.ir.graph import Operation, Use, Value
from irls.ir.terms import Term

_OPERATIONS_SEARCHED = 64


def inserted_member(extract: Operation) -> Value | None:
    """What was inserted where an operation extracts. Lowered memref descriptors are built so."""
    wanted, use = _position(extract), extract.operand("container")
    for _ in range(_OPERATIONS_SEARCHED):
        op = use.value.op if use else None
        if op is None or op.model.memory is None or op.model.memory.member != "insert":
            return None
        position = _position(op)
        if position[: len(wanted)] == wanted[: len(position)]:
            inserted = op.operand("value")
            return inserted.value if inserted and position == wanted else None
        use = op.operand("container")
    return None


def members(aggregate: Value) -> list[Use]:
    """What was inserted into an aggregate and is still there."""
    found: dict[tuple[Term, ...], Use] = {}
    op = aggregate.op
    for _ in range(_OPERATIONS_SEARCHED):
        if op is None or op.model.memory is None or op.model.memory.member != "insert":
            break
        position, inserted, rest = (
            _position(op),
            op.operand("value"),
            op.operand("container"),
        )
        if inserted is not None and not any(position[: len(later)] == later for later in found):
            found[position] = inserted
        op = rest.value.op if rest else None
    return list(found.values())


def _position(op: Operation) -> tuple[Term, ...]:
    return (op.attribute("position") or UNIT).listed


def dimension_size(buffer: Value, dimension: int) -> int | Value | tuple[Value, int]:
    """A number, the operand that it was allocated with, or else a name for the unknown."""
    sizes, op = buffer.type.dimensions or (), buffer.op
    if not 0 <= dimension < len(sizes):
        return buffer, dimension
    if (size := sizes[dimension]) is not None:
        return size
    given = op.group("dynamicSizes") if op is not None and op.model.allocates else []
    number = sizes[:dimension].count(None)
    return given[number].value if number < len(given) else (buffer, dimension)
