"""The bounds of counted loops, whether operands or attributes hold them."""

from __future__ import annotations

from collections.abc import Sequence

from irls.dialects.constants import constant_integer, mixed_list
from irls.ir.attributes import AffineMap
from irls.ir.graph import Operation, Value

Bound = Value | int | None


def loop_bounds(op: Operation) -> list[tuple[Bound, Bound, Bound]]:
    """The start, the exclusive end and the step of each induction variable."""
    details = op.model.memory
    if details is None or details.bounds is None:
        return []
    starts, ends, steps = (_listed(op, name) for name in details.bounds)
    return list(zip(starts or [0] * len(ends), ends, steps or [1] * len(ends), strict=False))


def _listed(op: Operation, name: str) -> Sequence[Bound]:
    if uses := op.group(name):
        return [use.value for use in uses]
    if (stated := op.attribute(name)) is None:
        return []
    if name.startswith("static"):
        return mixed_list(op, name, name.replace("static", "dynamic")) or [None]
    if use := op.operand_as(name):
        return [use.value]
    is_constant = isinstance(stated, AffineMap) and len(stated.results) == 1
    return [
        stated.results[0].integer
        if isinstance(stated, AffineMap) and is_constant
        else stated.integer
    ]


def constant_trips(op: Operation) -> int | None:
    trips = None
    for bounds in loop_bounds(op):
        start, end, step = (
            constant_integer(one) if isinstance(one, Value) else one for one in bounds
        )
        if start is None or end is None or step is None or step <= 0:
            return None
        trips = (1 if trips is None else trips) * max(0, -((start - end) // step))
    return trips
