"""Holds an operation to one requirement of its `shapes` table."""

from __future__ import annotations

import ast
import operator
from collections.abc import Callable
from contextlib import suppress

from irls.ir.models.equations import Requirement
from irls.ir.verify.mlir.comparing import differ
from irls.ir.verify.shapes import casts, masks, packing, regrouping, slices, structured, transfers
from irls.ir.verify.shapes.contraction import contracts
from irls.ir.verify.shapes.evaluating import Evaluator, Quantity, as_sizes, as_subject, pairs
from irls.ir.verify.shapes.initial_values import initializes
from irls.ir.verify.shapes.reading import FaultError, Reading, retyped
from irls.ir.verify.shapes.sizes import UndecidedError, static
from irls.ir.verify.shapes.subjects import Subject
from irls.ir.verify.shapes.wording import Wording, spell

OF_TYPES: dict[str, Callable[..., None]] = {
    "applies": structured.applies,
    "broadcasts": casts.broadcasts,
    "casts": casts.casts,
    "collapses": regrouping.collapses,
    "contiguous": casts.contiguous,
    "contracts": contracts,
    "expands": regrouping.expands,
    "initializes": initializes,
    "masks": masks.masks,
    "packs": packing.packs,
    "slices": slices.slices,
    "transfers": transfers.transfers,
    "unpacks": packing.unpacks,
}
"""The relations between operands and results. Each raises `FaultError` if it does not hold."""

_ORDERS: dict[type, tuple[Callable[[int, int], bool], str]] = {
    ast.NotEq: (operator.ne, "other than "),
    ast.Lt: (operator.lt, "less than "),
    ast.LtE: (operator.le, "at most "),
    ast.Gt: (operator.gt, "more than "),
    ast.GtE: (operator.ge, "at least "),
}


def require(requirement: Requirement, reading: Reading) -> None:
    """Raises `FaultError` if it certainly does not hold."""
    with suppress(UndecidedError):
        for evaluator in Evaluator(reading).each_member(requirement.members):
            with suppress(UndecidedError):
                condition = requirement.condition
                if condition is None or _is_true(condition, evaluator):
                    _claim(requirement.claim, evaluator)


def _is_true(node: ast.expr, evaluator: Evaluator) -> bool:
    match node:
        case ast.Compare(left, [sign], [right]):
            return _holds(evaluator.value(left), sign, evaluator.value(right))
        case ast.BoolOp(junction, parts):
            combined = all if isinstance(junction, ast.And) else any
            return combined(_is_true(part, evaluator) for part in parts)
    try:
        _claim(node, evaluator)
    except FaultError:
        return False
    return True


def _claim(node: ast.expr, evaluator: Evaluator) -> None:
    match node:
        case ast.BoolOp(ast.And(), parts):
            for part in parts:
                with suppress(UndecidedError):
                    _claim(part, evaluator)
        case ast.BoolOp(_, [first, *others]):
            if not any(_is_true(other, evaluator) for other in others):
                _claim(first, evaluator)
        case ast.Compare(left, [sign], [right]):
            if not _is_true(node, evaluator):
                raise _unequal(left, sign, right, evaluator)
        case ast.Call(ast.Name(relation), arguments) if relation in OF_TYPES:
            subjects = (as_subject(evaluator.value(argument)) for argument in arguments)
            OF_TYPES[relation](evaluator.reading, *subjects)
        case ast.Call(ast.Name("has" | "lacks" as relation), [ast.Name(name)]):
            reading = evaluator.reading
            if (reading.attribute(name) is not None) != (relation == "has"):
                verb = "expected" if relation == "has" else "did not expect"
                raise reading.fault(f"{verb} `{name}` with operands of these types", name)
        case ast.Call(ast.Name("dimensions"), [listed, shaped]):
            numbers, owner = as_sizes(evaluator.value(listed)), as_subject(evaluator.value(shaped))
            if not packing.are_dimensions(static(numbers), owner.rank):
                expected = f"distinct dimensions of {owner.label}, whose rank is {owner.rank}"
                raise _unexpected(listed, expected, shaped, evaluator)
        case ast.Call(ast.Name("power_of_two"), [number]):
            if any(one.bit_count() != 1 for one in static(as_sizes(evaluator.value(number)))):
                raise _unexpected(number, "a power of two", number, evaluator)


def _holds(left: Quantity, sign: ast.cmpop, right: Quantity) -> bool:
    if isinstance(sign, ast.In):
        if not isinstance(right, tuple):
            raise UndecidedError
        return any(_are_equal(left, member, exactly=False) for member in right)
    if isinstance(sign, ast.Eq | ast.Is):
        return _are_equal(left, right, exactly=isinstance(sign, ast.Is))
    if isinstance(sign, ast.NotEq) and isinstance(left, str):
        return left != right
    is_ordered = _ORDERS[type(sign)][0]
    return all(a is None or b is None or is_ordered(a, b) for a, b in pairs(left, right))


def _are_equal(left: Quantity, right: Quantity, exactly: bool) -> bool:
    if isinstance(left, Subject) or isinstance(right, Subject):
        return not differ(as_subject(left).type, as_subject(right).type)
    if isinstance(left, tuple) and isinstance(right, tuple):
        both = zip(left, right, strict=False)
        return len(left) == len(right) and all(_are_equal(a, b, exactly) for a, b in both)
    if isinstance(left, tuple):
        return all(_are_equal(member, right, exactly) for member in left)
    if isinstance(right, tuple):
        raise UndecidedError
    return left == right or (not exactly and None in (left, right))


def _unequal(left: ast.expr, sign: ast.cmpop, right: ast.expr, evaluator: Evaluator) -> FaultError:
    found, expected = evaluator.value(left), evaluator.value(right)
    order = _ORDERS[type(sign)][1] if type(sign) in _ORDERS else ""
    each = "all " if isinstance(found, tuple) and not isinstance(expected, tuple) else ""
    text = f"{each}{order}{spell(expected)}{Wording(evaluator).reason(right)}"
    if isinstance(sign, ast.In) and isinstance(expected, tuple):
        text = " or ".join(map(spell, expected))
    corrected = _corrected(left, expected, evaluator) if isinstance(sign, ast.Is) else None
    return _unexpected(left, text, right, evaluator, corrected)


def _corrected(left: ast.expr, expected: Quantity, evaluator: Evaluator) -> str | None:
    """The type that would make an equation hold."""
    measure, owner = None, left
    if isinstance(left, ast.Call) and ast.unparse(left.func) in ("element", "shape"):
        measure, owner = ast.unparse(left.func), left.args[0]
    if not isinstance(owner, ast.Name) or owner.id not in evaluator.groups:
        return None
    subject = as_subject(evaluator.value(owner))
    match measure, expected:
        case None, Subject(spelling=spelling):
            return spelling
        case "element", Subject(spelling=spelling):
            return retyped(subject, element=spelling)
        case "shape", tuple():
            return retyped(subject, as_sizes(expected))
    return None


def _unexpected(
    node: ast.expr,
    expected: str,
    source: ast.expr,
    evaluator: Evaluator,
    corrected: str | None = None,
) -> FaultError:
    words = Wording(evaluator)
    message = (
        f"expected {words.phrase(node)} to be {expected}, found {spell(evaluator.value(node))}"
    )
    blamed = next(iter(words.mentioned(node)), None)
    sources = [one for one in words.mentioned(source) if isinstance(one, Subject)]
    return evaluator.reading.fault(message, blamed, sources, isinstance(blamed, Subject), corrected)
