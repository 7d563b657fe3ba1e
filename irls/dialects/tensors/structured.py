"""Structured operations, whose bodies and indexing maps say how they use their operands."""

from __future__ import annotations

import re

from irls.analysis.body import Context
from irls.dialects.tensors.tables import table_of
from irls.ir.graph import Operation, Use, Value
from irls.ir.mlir.types import shaped, split_commas

_IDENTITY = re.compile(r"affine_map<(\([\w,]*\))->\1>")
_ALIAS = re.compile(r"#[\w$-]+")


def body_argument(use: Use) -> Value | None:
    """What stands for an element of the operand in the body. None if no body is written out."""
    regions = use.op.regions
    arguments = regions[0].blocks[0].arguments if regions and regions[0].blocks else []
    return arguments[use.index] if use.index < len(arguments) else None


def has_encoding(value: Value) -> bool:
    """A sparse tensor has one."""
    type_ = shaped(value.type)
    return type_ is not None and type_.kind == "tensor" and bool(type_.extras)


def is_elementwise(read: Use, write: Use, context: Context) -> bool:
    """Whether an operation reads each element of one operand before it writes it in the other."""
    op = read.op
    table = table_of(op.model)
    if table is None or not (table.elementwise or table.like == "structured"):
        return False
    if any(_is_sparse(use.value, context) for use in op.operands):
        return False
    maps = _listed(op, "indexing_maps", context) if table.like == "structured" else None
    if maps is None:
        return table.elementwise
    if any("parallel" not in kind for kind in _listed(op, "iterator_types", context) or ()):
        return False
    return all(
        use.index < len(maps)
        and _IDENTITY.fullmatch("".join(_resolved(maps[use.index], context).split()))
        for use in (read, write)
    )


def _is_sparse(value: Value, context: Context) -> bool:
    type_ = shaped(value.type)
    return type_ is not None and any("sparse" in _resolved(e, context) for e in type_.extras)


def _resolved(text: str, context: Context) -> str:
    return (context.alias(text) or text).strip() if _ALIAS.fullmatch(text) else text


def _listed(op: Operation, name: str, context: Context) -> list[str] | None:
    text = op.attribute(name)
    if text is None and (trait := op.attribute("trait")):
        dictionary = _resolved(trait, context)
        entries = (entry.partition("=") for entry in split_commas(dictionary[1:-1]))
        text = next((value.strip() for key, _, value in entries if key.strip() == name), None)
    return None if text is None else split_commas(_resolved(text, context)[1:-1])
