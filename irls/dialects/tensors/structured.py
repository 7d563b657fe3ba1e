"""Structured operations, whose bodies and indexing maps say how they use their operands."""

from __future__ import annotations

from irls.dialects.declarations import Declarations
from irls.dialects.tensors.tables import table_of
from irls.ir.attributes import UNIT, AffineMap
from irls.ir.graph import Operation, Use, Value
from irls.ir.terms import Term
from irls.ir.types import Alias, Opaque, Shaped

_UNREAD = AffineMap(1, 0, (UNIT,))


def body_argument(use: Use) -> Value | None:
    """What stands for an element of the operand in the body. None if no body is written out."""
    regions = use.op.regions
    arguments = regions[0].blocks[0].arguments if regions and regions[0].blocks else []
    return arguments[use.index] if use.index < len(arguments) else None


def has_encoding(value: Value) -> bool:
    """A sparse tensor has one."""
    return isinstance(value.type, Shaped) and value.type.is_tensor and bool(value.type.extras)


def is_elementwise(read: Use, write: Use, context: Declarations) -> bool:
    """Whether an operation reads each element of one operand before it writes it in the other."""
    op = read.op
    table = table_of(op.model)
    if table is None or not (table.elementwise or table.like == "structured"):
        return False
    if any(_is_sparse(use.value) for use in op.operands):
        return False
    if table.like != "structured" or not (maps := indexing_maps(op, context)):
        return table.elementwise
    if any(kind.word != "parallel" for kind in _listed(op, "iterator_types", context)):
        return False
    return all(use.index < len(maps) and maps[use.index].is_identity for use in (read, write))


def indexing_maps(op: Operation, context: Declarations) -> list[AffineMap]:
    """One for each operand. A map that cannot be read has one result, which is unknown."""
    listed = _listed(op, "indexing_maps", context)
    return [one if isinstance(one, AffineMap) else _UNREAD for one in listed]


def _is_sparse(value: Value) -> bool:
    encodings = value.type.extras if isinstance(value.type, Shaped) else ()
    return any(
        isinstance(one, Opaque | Alias) and one.name.startswith("#sparse") for one in encodings
    )


def _listed(op: Operation, name: str, context: Declarations) -> tuple[Term, ...]:
    stated = op.attribute(name, context.alias)
    return (stated or (op.attribute("trait", context.alias) or UNIT).get(name) or UNIT).listed
