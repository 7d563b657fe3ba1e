"""Parses the expressions of a `shapes` table. They are written like Python's, and never run."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from enum import Enum
from functools import lru_cache
from typing import NamedTuple

_LONGEST = 300

MEASURES = {
    "bits": 1, "count": 1, "dynamic": 1, "element": 1, "kind": 1, "offset": 1, "product": 1,
    "rank": 1, "replace": 3, "scalable": 1, "shape": 1, "space": 1, "strides": 1, "sum": 1,
    "symbols": 1, "without": 2,
}  # fmt: skip
"""The functions that give a value, each with its number of arguments."""
RELATIONS = {
    "applies": 1, "broadcasts": 2, "casts": 2, "collapses": 2, "contiguous": 1, "contracts": 3,
    "dimensions": 2, "expands": 2, "has": 1, "initializes": 1, "lacks": 1, "masks": 1, "packs": 2,
    "power_of_two": 1, "slices": 2, "transfers": 2, "unpacks": 2,
}  # fmt: skip
"""The functions that hold or do not."""

_COMPARISONS = (ast.Eq, ast.NotEq, ast.Is, ast.In, ast.Lt, ast.LtE, ast.Gt, ast.GtE)
_ARITHMETIC = (ast.Add, ast.Sub, ast.Mult, ast.FloorDiv, ast.Mod)


class Reach(Enum):
    """What a requirement looks at, by the names that make it do so."""

    FARTHER = ("addressed", "loops", "masks")
    REGION = ("arguments", "yielded")
    ALONE = ()


class Requirement(NamedTuple):
    claim: ast.expr
    condition: ast.expr | None
    members: frozenset[str]
    """The names that, if they are of variadic groups, stand for each member in turn."""
    reach: Reach


@lru_cache(2048)
def parse_requirement(text: str) -> Requirement:
    trees = [_tree(part, text) for part in text.split(" if ", 1)]
    for tree in trees:
        _check_claim(tree, text)
    names = {node.id for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Name)}
    members = frozenset(name for tree in trees for name in members_in(tree))
    reach = next((one for one in Reach if names.intersection(one.value)), Reach.ALONE)
    return Requirement(trees[0], trees[1] if trees[1:] else None, members, reach)


@lru_cache(256)
def parse_expression(text: str) -> ast.expr:
    tree = _tree(text, text)
    _check_value(tree, text)
    return tree


@lru_cache(512)
def parse_map(text: str) -> list[ast.expr] | None:
    """The subscripts of one operand. None is `...`."""
    if text == "...":
        return None
    tree = _tree(f"[{text}]", text)
    if not isinstance(tree, ast.List):
        raise ValueError(f"cannot read `{text}`")
    for subscript in tree.elts:
        _check_subscript(subscript, text)
    return tree.elts


def members_in(node: ast.AST) -> Iterator[str]:
    match node:
        case ast.Name(name):
            yield name
        case ast.Call(ast.Name("sum")) | ast.Call(ast.Name("count"), [ast.Name()]):
            pass
        case ast.Subscript(ast.Name(), inside):
            yield from members_in(inside)
        case _:
            for child in node.args if isinstance(node, ast.Call) else ast.iter_child_nodes(node):
                yield from members_in(child)


def _tree(part: str, text: str) -> ast.expr:
    if len(text) > _LONGEST:
        raise ValueError(f"`{text[:40]}...` is longer than {_LONGEST} characters")
    try:
        return ast.parse(part.strip(), mode="eval").body
    except (SyntaxError, ValueError, MemoryError) as error:
        raise ValueError(f"cannot read `{text}`") from error


def _unexpected(expected: str, node: ast.AST, text: str) -> ValueError:
    return ValueError(f"expected {expected} in `{text}`, found `{ast.unparse(node)}`")


def _check_claim(node: ast.expr, text: str) -> None:
    match node:
        case ast.BoolOp(_, claims):
            for claim in claims:
                _check_claim(claim, text)
        case ast.Compare(left, [operator], [right]) if isinstance(operator, _COMPARISONS):
            _check_value(left, text)
            _check_value(right, text)
        case ast.Call(ast.Name(name)) if name not in MEASURES:
            _check_call(node, name, RELATIONS, text)
        case _:
            raise _unexpected("one comparison or a relation", node, text)


def _check_call(call: ast.Call, name: str, known: dict[str, int], text: str) -> None:
    if name not in known:
        raise _unexpected(f"one of {', '.join(known)}", call.func, text)
    if call.keywords or len(call.args) != known[name]:
        raise _unexpected(f"{known[name]} argument{'s' * (known[name] > 1)}", call, text)
    for argument in call.args:
        _check_value(argument, text)


def _check_value(node: ast.expr, text: str) -> None:
    parts: list[ast.expr | None] = []
    match node:
        case (
            ast.Name() | ast.Constant(int() | str()) | ast.UnaryOp(ast.USub(), ast.Constant(int()))
        ):
            pass
        case ast.Call(ast.Name(name)):
            _check_call(node, name, MEASURES, text)
        case ast.BinOp(left, operator, right) if isinstance(operator, _ARITHMETIC):
            parts = [left, right]
        case ast.Subscript(listed, ast.Slice(start, stop, None)):
            parts = [listed, start, stop]
        case ast.Subscript(listed, place):
            parts = [listed, place]
        case ast.List(members):
            parts = [one.value if isinstance(one, ast.Starred) else one for one in members]
        case _:
            raise _unexpected("a name, a number, a list or a function's value", node, text)
    for part in filter(None, parts):
        _check_value(part, text)


def _check_subscript(node: ast.expr, text: str) -> None:
    match node:
        case ast.Name() | ast.Constant(int()) | ast.Subscript(ast.Name(), ast.Constant(int())):
            pass
        case ast.BinOp(left, ast.Add() | ast.Mult(), right):
            _check_subscript(left, text)
            _check_subscript(right, text)
        case _:
            raise _unexpected("sums and products of loops, numbers and `name[N]`", node, text)
