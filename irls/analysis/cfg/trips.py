"""How often a loop runs, and the bounds of counted loops, as operands or attributes hold them."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod

from irls.analysis.scalar.linear import Linear, integer_bits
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
    if is_unsigned(op):
        starts, ends = list(map(_unsigned, starts)), list(map(_unsigned, ends))
    return list(zip(starts or [0] * len(ends), ends, steps or [1] * len(ends), strict=False))


def is_unsigned(loop: Operation) -> bool:
    return loop.has("unsigned") or loop.has("unsignedCmp")


def _unsigned(bound: Bound) -> Bound:
    if isinstance(bound, Value) and (number := constant_integer(bound)) is not None:
        return number % (1 << integer_bits(bound.type))
    return bound


def _listed(op: Operation, name: str) -> Sequence[Bound]:
    if uses := op.group(name):
        return [use.value for use in uses]
    if (stated := op.attribute(name)) is None:
        return []
    if name.startswith("static"):
        listed = mixed_list(op, name, name.replace("static", "dynamic"))
        return [None] if listed is None else listed
    if use := op.operand_as(name):
        return [use.value]
    is_constant = isinstance(stated, AffineMap) and len(stated.results) == 1
    return [
        stated.results[0].integer
        if isinstance(stated, AffineMap) and is_constant
        else stated.integer
    ]


def trips_over(distance: Linear, step: int) -> Linear | None:
    """How many steps it takes to reach or pass a distance."""
    if step <= 0:
        return None
    if distance.terms:
        return distance if step == 1 else None
    return Linear(max(0, -(-distance.constant // step)))


def trip_counts(op: Operation) -> list[int | None]:
    """For each induction variable of a counted loop, if its bounds are literals."""
    counts: list[int | None] = []
    for bounds in loop_bounds(op):
        start, end, step = (constant_integer(b) if isinstance(b, Value) else b for b in bounds)
        if start is None or end is None or step is None:
            counts.append(None)
        else:
            trips = trips_over(Linear(end - start), step)
            counts.append(trips.constant if trips else None)
    return counts


def constant_trips(op: Operation) -> int | None:
    """How often the body of a counted loop runs."""
    counts = trip_counts(op)
    return prod(count or 0 for count in counts) if counts and None not in counts else None
