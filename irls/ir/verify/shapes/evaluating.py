"""Gives the value of an expression of a `shapes` table."""

from __future__ import annotations

import ast
import operator
from collections.abc import Callable, Sequence
from itertools import repeat

from irls.ir.models.equations import members_in
from irls.ir.terms import Term
from irls.ir.types import INDEX, Shaped
from irls.ir.verify.shapes import attributes
from irls.ir.verify.shapes.reading import Reading, groups_of, label_of
from irls.ir.verify.shapes.sizes import LARGEST, Size, Sizes, UndecidedError, product, static
from irls.ir.verify.shapes.subjects import Subject

Quantity = Size | str | Subject | tuple["Quantity", ...]

_ARITHMETIC: dict[type, Callable[[int, int], int]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
}
_INDEX = Subject(INDEX, "index", "", None)


def as_subject(value: Quantity) -> Subject:
    if not isinstance(value, Subject):
        raise UndecidedError
    return value


def as_size(value: Quantity) -> Size:
    if value is not None and not isinstance(value, int):
        raise UndecidedError
    return value


def as_sizes(value: Quantity) -> Sizes:
    """A type stands for its shape, and one number for a list of itself."""
    if isinstance(value, Subject):
        return value.shape
    return tuple(map(as_size, value if isinstance(value, tuple) else (value,)))


def pairs(left: Quantity, right: Quantity) -> list[tuple[Size, Size]]:
    """A number goes with each member of a list."""
    if isinstance(left, tuple) and isinstance(right, tuple) and len(left) != len(right):
        raise UndecidedError
    length = next((len(side) for side in (left, right) if isinstance(side, tuple)), 1)
    first, second = (
        map(as_size, side if isinstance(side, tuple) else repeat(side, length))
        for side in (left, right)
    )
    return list(zip(first, second, strict=True))


class Evaluator:
    """For one member of each variadic group: the first of each, or the second, and so on."""

    def __init__(self, reading: Reading, member: int = 0) -> None:
        self.reading = reading
        self.groups = groups_of(reading.op.model)
        self._member = member

    def each_member(self, names: frozenset[str]) -> list[Evaluator]:
        lengths = (len(self.reading.group(name)) for name in names if self.groups.get(name))
        return [Evaluator(self.reading, member) for member in range(min(lengths, default=1))]

    def value(self, node: ast.expr) -> Quantity:
        match node:
            case ast.Name(name):
                return self._named(name)
            case ast.Call(ast.Name(function), arguments):
                return self._measure(function, arguments)
            case ast.Constant(int(constant) | str(constant)):
                return constant
            case ast.UnaryOp(_, ast.Constant(int(number))):
                return -number
            case ast.BinOp(left, sign, right):
                return _arithmetic(self.value(left), _ARITHMETIC[type(sign)], self.value(right))
            case ast.Subscript(listed, place):
                return self._part(listed, place)
            case ast.List(members):
                return tuple(one for member in members for one in self._spliced(member))
        raise UndecidedError

    def _spliced(self, node: ast.expr) -> tuple[Quantity, ...]:
        is_list = isinstance(node, ast.Starred)
        value = self.value(node.value if isinstance(node, ast.Starred) else node)
        return as_sizes(value) if is_list else (value,)

    def _named(self, name: str) -> Quantity:
        reading = self.reading
        if name in self.groups:
            return _at(reading.group(name), self._member if self.groups[name] else 0)
        if name == "index":
            return _INDEX
        if name == "release":
            return _number(reading.around.models.pins.mlir)
        if name == "addressed":
            return _addressed(reading)
        if name == "loops":
            parent = reading.op.parent
            kinds = Reading(parent, reading.around).attribute("iterator_types") if parent else None
            if kinds is None or kinds.has_alias:
                raise UndecidedError
            return len(kinds.listed)
        return _quantity(reading.stated(name), name, reading)

    def _part(self, listed: ast.expr, place: ast.expr) -> Quantity:
        if isinstance(listed, ast.Name) and listed.id in self.groups:
            return _at(self.reading.group(listed.id), _number(self.value(place)))
        whole = self.value(listed)
        if not isinstance(whole, tuple):
            raise UndecidedError
        if isinstance(place, ast.Slice):
            ends = (place.lower, place.upper)
            start, stop = (_number(self.value(end)) if end else None for end in ends)
            return whole[start:stop]
        chosen = self.value(place)
        found = tuple(_at(whole, number) for number in static(as_sizes(chosen)))
        return found if isinstance(chosen, tuple) else found[0]

    def _measure(self, function: str, arguments: list[ast.expr]) -> Quantity:
        first = arguments[0]
        if function == "count" and isinstance(first, ast.Name) and first.id in self.groups:
            return self.reading.count(first.id)
        if function == "sum":
            each = self.each_member(frozenset(members_in(first)))
            terms = [size for one in each for size in as_sizes(one.value(first))]
            return None if None in terms else sum(filter(None, terms))
        value, *rest = map(self.value, arguments)
        if function in _OF_LISTS:
            return _OF_LISTS[function](as_sizes(value), *map(as_sizes, rest))
        measured: Quantity = getattr(as_subject(value), function)
        return measured


def _replace(sizes: Sizes, places: Sizes, new: Sizes = ()) -> Sizes:
    chosen = set(places)
    return tuple(one for at, size in enumerate(sizes) for one in (new if at in chosen else (size,)))


_OF_LISTS: dict[str, Callable[..., Quantity]] = {
    "count": len,
    "dynamic": lambda sizes: sizes.count(None),
    "product": product,
    "replace": _replace,
    "without": _replace,
}


def _number(value: Quantity) -> int:
    if not isinstance(value, int):
        raise UndecidedError
    return value


def _at(members: Sequence[Quantity], place: int) -> Quantity:
    if not -len(members) <= place < len(members):
        raise UndecidedError
    return members[place]


def _arithmetic(left: Quantity, apply: Callable[[int, int], int], right: Quantity) -> Quantity:
    try:
        found = tuple(
            None if a is None or b is None else apply(a, b) for a, b in pairs(left, right)
        )
    except ZeroDivisionError:
        raise UndecidedError from None
    if any(abs(size or 0) > LARGEST for size in found):
        raise UndecidedError
    return found if isinstance(left, tuple) or isinstance(right, tuple) else found[0]


def _quantity(term: Term, name: str, reading: Reading) -> Quantity:
    if term.integer is not None:
        return attributes.size_of(term)
    if isinstance(term, Shaped):
        spelling = (reading.op.spelled(name) or "").partition(" = ")[0]
        return Subject(term, spelling, label_of(name), name)
    return attributes.word_of(term) or attributes.sizes_of(term)


def _addressed(reading: Reading) -> Subject:
    op, around = reading.op, reading.around
    name = op.spelled(op.model.addresses or "")
    declared = around.symbol(name, op) if name else None
    if declared is None:
        raise UndecidedError
    stated = Reading(declared.op, around)
    found = as_subject(_quantity(stated.stated("type"), "type", stated))
    return Subject(found.type, found.spelling, f"`{name}`", None)
