"""What a function does with pointers, as plain data. A node is the place of one of its values."""

from __future__ import annotations

from typing import NamedTuple

from irls.analysis.scalar.offsets import ANY, START, Offsets

RETURNED, ESCAPED = -1, -2
"""The nodes for what it returns, and for what code that irls cannot see gets hold of."""
NULL, UNKNOWN = "null", "unknown"
"""`UNKNOWN` is any object that has escaped, or that was made outside the program."""

Pointers = tuple[tuple[int | str, Offsets], ...]
"""Offsets from what a node points to, from a symbol, or from `NULL` or `UNKNOWN`."""

NOWHERE: Pointers = ((NULL, START),)
ANYWHERE: Pointers = ((UNKNOWN, ANY),)


class Allocate(NamedTuple):
    node: int
    repeats: bool


class Assign(NamedTuple):
    node: int
    source: Pointers


class Load(NamedTuple):
    node: int
    address: Pointers
    size: int | None


class Store(NamedTuple):
    address: Pointers
    source: Pointers
    size: int | None


class Copy(NamedTuple):
    address: Pointers
    source: Pointers
    size: int | None


class Call(NamedTuple):
    callee: Pointers
    arguments: tuple[Pointers, ...]
    result: int
    repeats: bool
    only_read: frozenset[int]
    """The arguments that a callee without a body promises neither to write nor to keep."""


Constraint = Allocate | Assign | Load | Store | Copy | Call


class Constraints(NamedTuple):
    listed: tuple[Constraint, ...]
    parameters: tuple[int, ...] = ()
    """The node of each, which is `ESCAPED` for one that is no pointer."""
    is_variadic: bool = False


def shifted(pointers: Pointers, shift: Offsets) -> Pointers:
    return tuple((source, offsets.plus(shift)) for source, offsets in pointers)
