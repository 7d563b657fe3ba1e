"""Pointers whose address is a known number."""

from __future__ import annotations

from irls.analysis.pointers.values import Values
from irls.dialects.callees import pick_one
from irls.ir.graph import Value


def fixed_address(values: Values, target: Value) -> int | None:
    """Of an object that is null, or is made from a constant integer."""
    op = target.op
    source = pick_one(op, op.model.memory.at_address) if op and op.model.memory else None
    return values.evaluator.of(source.value if source else target).known
