"""How often a loop runs, and the bounds of counted loops, as operands or attributes hold them."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate, pairwise
from math import prod
from typing import NamedTuple

from irls.analysis.scalar import affine
from irls.analysis.scalar.linear import Linear, integer_bits
from irls.dialects.constants import constant_integer, mixed_list
from irls.ir.attributes import UNIT, AffineMap, Applied, Binary, List, Number, Typed, Variable
from irls.ir.graph import Operation, Value
from irls.ir.terms import Aliases, Term, no_aliases
from irls.ir.types import Opaque

Bound = Value | int | None


class Mapped(NamedTuple):
    """A bound that is an affine expression of some operands."""

    expression: Term
    operands: tuple[Value, ...]


class Tightest(NamedTuple):
    """The least of several ends, or the greatest of several starts."""

    choices: tuple[Mapped, ...]
    is_end: bool


Stated = Bound | Mapped | Tightest

_SUCCESSOR = Binary("+", Variable(0), Number(1))


def loop_bounds(op: Operation) -> list[tuple[Bound, Bound, Bound]]:
    """The start, the exclusive end and the step of each induction variable."""
    return [(_plain(start), _plain(end), _plain(step)) for start, end, step in stated_bounds(op)]


def _plain(bound: Stated) -> Bound:
    return None if isinstance(bound, Mapped | Tightest) else bound


def stated_bounds(
    op: Operation, aliases: Aliases = no_aliases
) -> list[tuple[Stated, Stated, Stated]]:
    """Like `loop_bounds`, with the affine expressions too."""
    details = op.model.memory
    if details is None or details.bounds is None:
        return []
    starts, ends, steps = (
        _listed(op, name, aliases, place == 1) for place, name in enumerate(details.bounds)
    )
    if is_unsigned(op):
        starts, ends = list(map(_unsigned, starts)), list(map(_unsigned, ends))
    if is_inclusive(op):
        ends = [Mapped(_SUCCESSOR, (end,)) if isinstance(end, Value) else None for end in ends]
    return list(zip(starts or [0] * len(ends), ends, steps or [1] * len(ends), strict=False))


def is_inclusive(loop: Operation) -> bool:
    return loop.has("inclusive") or loop.has("loop_inclusive")


def is_unsigned(loop: Operation) -> bool:
    return loop.has("unsigned") or loop.has("unsignedCmp")


def _unsigned(bound: Stated) -> Stated:
    if isinstance(bound, Value) and (number := constant_integer(bound)) is not None:
        return number % (1 << integer_bits(bound.type))
    return bound


def _listed(op: Operation, name: str, aliases: Aliases, is_end: bool) -> Sequence[Stated]:
    if uses := op.group(name):
        return [use.value for use in uses]
    if (stated := op.attribute(name, aliases)) is None:
        return []
    if name.startswith("static"):
        listed = mixed_list(op, name, name.replace("static", "dynamic"))
        return [None] if listed is None else listed
    if use := op.operand_as(name):
        return [use.value]
    if stated.integer is not None:
        return [stated.integer]
    head = stated
    while isinstance(head, Applied):
        head = head.head
    if isinstance(head, AffineMap):
        count = head.dimensions + head.symbols
        groups = _grouped(head.results, op.attribute(name.replace("Map", "Groups"), aliases), op)
    else:
        count = sum(isinstance(one, Variable) for one in affine.leaves(stated))
        is_list = len(stated.listed) == _rank(op) > 0
        groups = list(map(_alternatives, stated.listed if is_list else (stated,)))
    # Where both bounds share one list of operands, the end's come last.
    given = [use.value for use in op.group(name.replace("Map", "Operands")) or op.operands]
    operands = tuple(given[len(given) - count :] if is_end else given[:count])
    return [
        _tightest(group, operands if len(operands) == count else (), is_end) for group in groups
    ]


def _rank(loop: Operation) -> int:
    """How many arguments its body has, less those that it carries."""
    blocks = loop.regions[0].blocks if loop.regions else []
    carried = len(loop.results) if loop.model.flow else 0
    return len(blocks[0].arguments) - carried if blocks else 0


def _grouped(results: Sequence[Term], sizes: Term | None, loop: Operation) -> list[Sequence[Term]]:
    """The results of a map that bound each induction variable."""
    if sizes is None:
        return [results]
    count = _rank(loop)
    dense = sizes.value if isinstance(sizes, Typed) else sizes
    row = dense.parameters[0] if isinstance(dense, Opaque) and dense.parameters else UNIT
    numbers = [
        one.integer or 0 for one in (row.members if isinstance(row, List) else [row] * count)
    ]
    if sum(numbers) != len(results):
        return [()] * count
    return [results[start:end] for start, end in pairwise(accumulate(numbers, initial=0))]


def _alternatives(bound: Term) -> Sequence[Term]:
    is_choice = isinstance(bound, Applied) and bound.head.word in ("min", "max")
    return bound.arguments.members if isinstance(bound, Applied) and is_choice else (bound,)


def _tightest(group: Sequence[Term], operands: tuple[Value, ...], is_end: bool) -> Stated:
    numbers = [one.integer for one in group if one.integer is not None]
    if numbers and len(numbers) == len(group):
        return min(numbers) if is_end else max(numbers)
    if not group or not operands:
        return None
    if len(group) > 1:
        return Tightest(tuple(Mapped(one, operands) for one in group), is_end)
    if isinstance(only := group[0], Variable):
        return operands[only.number] if only.number < len(operands) else None
    return Mapped(only, operands)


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
