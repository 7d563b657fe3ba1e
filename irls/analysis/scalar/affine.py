"""Evaluates affine maps, and the subscripts of the affine dialect, as far as they are linear."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from irls.analysis.body import Context
from irls.analysis.scalar.linear import ZERO, Linear, unknown
from irls.ir.graph import Operation
from irls.ir.mlir.types import split_commas
from irls.text.memos import memo

_MAP = re.compile(r"affine_map\s*<\s*\(([^)]*)\)\s*(?:\[([^\]]*)\])?\s*->\s*\(([^>]*)\)\s*>")
_ALIAS = re.compile(r"#[\w.$-]+")
_TOKEN = re.compile(r"%[\w.$#-]+|\w+|\S")
_PRECEDENCE = {"(": 0, "+": 1, "-": 1, "*": 2, "mod": 2, "floordiv": 2, "ceildiv": 2, "negate": 3}


def expanded(text: str, context: Context) -> str:
    """With each `#alias` replaced by what it stands for."""
    if "#" not in text:
        return text
    return _ALIAS.sub(lambda name: context.alias(name[0]) or name[0], text)


def evaluate(text: str, operands: Sequence[Linear]) -> list[Linear | None]:
    """The results of `affine_map<...>` or of `%i + 1, 3`. One that is not linear is None."""
    if found := _MAP.search(text):
        names = dict(
            zip(split_commas(found[1]) + split_commas(found[2] or ""), operands, strict=False)
        )
        return [_expression(result, names.get) for result in split_commas(found[3])]
    remaining = iter(operands)

    def next_operand(name: str) -> Linear | None:
        return next(remaining, None) if name[0] == "%" else None

    return [_expression(result, next_operand) for result in split_commas(text)]


def indexing_maps(op: Operation, context: Context) -> tuple[tuple[Linear | None, ...], ...]:
    """For each operand of a structured operation, its subscripts in the loops' numbers."""
    text = op.attribute("indexing_maps") or op.attribute("trait") or ""
    return _indexing_maps(expanded(expanded(text, context), context))


@memo(1024)
def _indexing_maps(text: str) -> tuple[tuple[Linear | None, ...], ...]:
    return tuple(
        tuple(evaluate(found[0], [unknown(loop) for loop in range(found[1].count(",") + 1)]))
        for found in _MAP.finditer(text)
    )


def _expression(text: str, lookup: Callable[[str], Linear | None]) -> Linear | None:
    values: list[Linear | None] = []
    operators: list[str] = []

    def reduce(precedence: int) -> None:
        while operators and _PRECEDENCE[operators[-1]] >= precedence:
            right, left = (values.pop() if values else None for _ in range(2))
            values.append(left and right and _apply(operators[-1], left, right))
            operators.pop()

    after_value = False
    for token in _TOKEN.findall(text):
        if token == "(":
            operators.append(token)
        elif token == ")":
            reduce(1)
            del operators[-1:]
        elif token == "-" and not after_value:
            values.append(ZERO)
            operators.append("negate")
        elif token in _PRECEDENCE:
            reduce(_PRECEDENCE[token])
            operators.append(token)
        elif token != "symbol":
            values.append(
                Linear(int(token)) if token.isdecimal() and len(token) < 20 else lookup(token)
            )
        after_value = token not in _PRECEDENCE
    reduce(1)
    return values[0] if len(values) == 1 else None


def _apply(operator: str, left: Linear, right: Linear) -> Linear | None:
    if operator == "+":
        return left.plus(right)
    if operator in ("-", "negate"):
        return left.minus(right)
    if operator == "*":
        return left.product(right)
    if left.terms or right.terms or right.constant <= 0:
        return None
    quotient, remainder = divmod(left.constant, right.constant)
    results = {"mod": remainder, "floordiv": quotient, "ceildiv": quotient + bool(remainder)}
    return Linear(results[operator])
