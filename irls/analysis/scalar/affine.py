"""Evaluates affine maps, and the subscripts of the affine dialect, as far as they are linear."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from irls.analysis.scalar.linear import Linear, binary, unknown
from irls.ir.attributes import AffineMap, Applied, Binary, Variable
from irls.ir.terms import Term
from irls.text.memos import memo


def evaluate(term: Term, operands: Sequence[Linear]) -> list[Linear | None]:
    """The results of a map, or of subscripts such as `%i + 1, 3`. None is not linear."""
    return [expression(result, operands) for result in results_of(term)]


def results_of(term: Term) -> tuple[Term, ...]:
    while isinstance(term, Applied):
        term = term.head
    return term.results if isinstance(term, AffineMap) else term.listed


def leaves(term: Term) -> Iterator[Term]:
    """The variables and the numbers in an expression, or in a list of them."""
    parts = term.arguments.members if isinstance(term, Applied) else term.listed
    if isinstance(term, Binary):
        parts = term.left, term.right
    if not parts or parts[0] is term:
        yield term
        return
    for part in parts:
        yield from leaves(part)


def hull(term: Term, operands: Sequence[tuple[int, int]]) -> tuple[int, int] | None:
    """The least and the greatest that an expression may be, given those of its operands."""
    if isinstance(term, Variable):
        return operands[term.number] if term.number < len(operands) else None
    if not isinstance(term, Binary):
        return None if term.integer is None else (term.integer, term.integer)
    left, right = hull(term.left, operands), hull(term.right, operands)
    if right is not None and term.operator == "mod":
        return 0, right[1] - 1
    if left is None or right is None:
        return None
    corners = [binary(term.operator, Linear(a), Linear(b)) for a in left for b in right]
    numbers = [one.constant for one in corners if one is not None]
    return (min(numbers), max(numbers)) if len(numbers) == len(corners) else None


def literals(term: Term) -> list[int]:
    return [one.integer for one in leaves(term) if one.integer is not None]


@memo(1024)
def subscripts_of(affine_map: AffineMap) -> tuple[Linear | None, ...]:
    """Its results, with the number of each dimension as an unknown."""
    return tuple(evaluate(affine_map, list(map(unknown, range(affine_map.dimensions)))))


def expression(term: Term, operands: Sequence[Linear]) -> Linear | None:
    if isinstance(term, Variable):
        return operands[term.number] if term.number < len(operands) else None
    if isinstance(term, Binary):
        left, right = expression(term.left, operands), expression(term.right, operands)
        return left and right and binary(term.operator, left, right)
    if len(inside := term.listed) == 1 and inside[0] is not term:
        return expression(inside[0], operands)
    return None if term.integer is None else Linear(term.integer)
