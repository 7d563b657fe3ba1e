"""Values that only name a part of another: a member of an aggregate, or a size of a buffer."""

from __future__ import annotations

from collections.abc import Iterator

from irls.analysis.budget import Budget
from irls.ir.attributes import UNIT
from irls.ir.graph import Operation, Use, Value
from irls.ir.terms import Term


def inserted_member(extract: Operation, budget: Budget) -> Value | None:
    """What was inserted where an operation extracts. Lowered memref descriptors are built so."""
    wanted, use = _position(extract), extract.operand("container")
    for op in budget.some(_insertions(use.value)) if use else ():
        position = _position(op)
        if position[: len(wanted)] == wanted[: len(position)]:
            inserted = op.operand("value")
            return inserted.value if inserted and position == wanted else None
    return None


def members(aggregate: Value, budget: Budget) -> list[Use]:
    """What was inserted into an aggregate and is still there."""
    found: dict[tuple[Term, ...], Use] = {}
    for op in budget.some(_insertions(aggregate)):
        position, inserted = _position(op), op.operand("value")
        if inserted and not any(position[: end + 1] in found for end in range(len(position))):
            found[position] = inserted
    return list(found.values())


def _insertions(aggregate: Value) -> Iterator[Operation]:
    """The last first. In unreachable code they may form a cycle."""
    op, seen = aggregate.op, set[Operation]()
    while op and op not in seen and op.model.memory and op.model.memory.member == "insert":
        seen.add(op)
        yield op
        rest = op.operand("container")
        op = rest.value.op if rest else None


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
