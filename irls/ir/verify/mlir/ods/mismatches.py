"""Words and places the errors for types that break their conditions."""

from __future__ import annotations

from typing import NamedTuple

from irls.ir.graph import Operation, Use
from irls.ir.mlir.forms import MlirForm
from irls.ir.mlir.result_types import Written
from irls.ir.models.conditions import AGREEMENTS, Node, is_name, spell
from irls.ir.types import Type
from irls.ir.verify.mlir.ods import phrases
from irls.ir.verify.mlir.ods.evaluation import Evaluator
from irls.ir.verify.mlir.ods.requirements import Leeway
from irls.ir.verify.mlir.ods.subjects import dialect_name
from irls.ir.verify.mlir.ods.words import meant_by
from irls.ir.verify.mlir.wording import quoted
from irls.syntax.problem import Problem

_TOGETHER = {
    "compatible": "to have one type",
    "compatible_shapes": "to have one shape",
    "elementwise": "works element by element, so its results need the shape of its operands",
    "broadcasts": "needs operands whose shapes broadcast to that of its result",
}
_MOST_SHOWN = 4


class Typed(NamedTuple):
    """An operand or a result."""

    role: str | None
    type: Type
    spelling: str | None
    label: str
    use: Use | None = None
    place: int = 0


def wrong_type(op: Operation, one: Typed, node: Node, leeway: Leeway) -> Problem:
    evaluator = Evaluator(leeway)
    wanted = phrases.expected(node, lambda kind: evaluator.holds(kind, one.type) is True)
    message = f"{one.label} has type {quoted(one.spelling)}, but `{op.name}` "
    message += f"{'takes' if one.use else 'gives'} {wanted}"
    found, names = dialect_name(one.type.scalar), [p.word for p in node.walk() if is_name(p)]
    if found and found not in names and (meant := meant_by(found, names)):
        message += f"; did you mean `{meant[0]}`?"
    return _problem(op, message, one, [one])


def disagreement(op: Operation, values: list[Typed], node: Node, evaluator: Evaluator) -> Problem:
    def having(part: Node) -> list[Typed]:
        return [one for name in part.names for one in values if one.role == name]

    def label(name: str) -> str:
        group = having(Node(f"${name}"))
        return group[0].label if len(group) == 1 else f"`{name}`"

    shown = having(node) if node.names else values
    wanted, found = _TOGETHER.get(node.word, f"needs `{spell(node)}`"), ""
    if node.word in AGREEMENTS:
        pair = evaluator.clash(node)
        shown = [one for part, place in pair for one in having(part)[place : place + 1]]
        first = pair[0][0]
        noun = phrases.MEASURE_NOUNS.get(first.word, first.word) if first.parts else "type"
        both = " and ".join(one.label for one in shown)
        wanted = f"needs {both} {_TOGETHER.get(node.word, f'to have one {noun}')}"
        wanted = wanted if len(shown) == len(pair) else f"needs `{spell(node)}`"
    elif node.word in ("==", "is"):
        left, right = (phrases.measured(part, label) for part in node.parts)
        wanted = (
            f"needs {left} to be {right if node.word == '==' else phrases.expected(node.parts[1])}"
        )
        numbers = [evaluator.value(part) for part in node.parts if node.word == "=="]
        if numbers and all(isinstance(one, int) for one in numbers):
            found = "they are {} and {}".format(*numbers)
    shown = list({one.label: one for one in shown if one.spelling}.values())[:_MOST_SHOWN]
    found = found or " and ".join(f"{one.label} is {quoted(one.spelling)}" for one in shown)
    uses = [one for one in shown if one.use]
    blamed = uses[-1 if node.word in AGREEMENTS else 0] if uses else next(iter(shown), None)
    return _problem(op, f"`{op.name}` {wanted}" + f", but {found}" * bool(found), blamed, shown)


def _problem(op: Operation, message: str, blamed: Typed | None, shown: list[Typed]) -> Problem:
    span = blamed.use.span if blamed and blamed.use else op.name_span
    if blamed and not blamed.use and isinstance(op.form, MlirForm):
        rule = next(iter(op.form.result_types[blamed.place :]), None)
        span = op.statement.span_of(rule.fragment) if type(rule) is Written else span
    related = [
        (one.use.value.span, f"defined here as {quoted(one.spelling)}") for one in shown if one.use
    ]
    return Problem("type-mismatch", message, span, tuple(related))
