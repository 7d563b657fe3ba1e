"""Each call that can run, with the function that it certainly calls and the attributes of both."""

from __future__ import annotations

from typing import NamedTuple

from irls.analysis.body import Body
from irls.analysis.memory.memory import Memory
from irls.analysis.memory.summaries import memory_of
from irls.analysis.pointers.objects import aliased
from irls.analysis.scalar.offsets import START
from irls.dialects import calls
from irls.dialects.declarations import Symbol
from irls.dialects.promises import is_replaceable
from irls.ir.attributes import Dictionary
from irls.ir.graph import Operation, Use
from irls.text.cancellation import checkpoint


class Callee(NamedTuple):
    name: str
    symbol: Symbol
    parameters: tuple[Dictionary, ...]


class Call(NamedTuple):
    op: Operation
    arguments: list[Use]
    attributes: tuple[Dictionary, ...]
    callee: Callee | None


def calls_of(body: Body) -> list[Call]:
    memory, found = memory_of(body), []
    known: dict[str, Callee | None] = {}
    for node in memory.values.cfg.nodes:
        checkpoint()
        for op in node.operations:
            if op.model.calls is None:
                continue
            name = calls.callee(op) or _pointed_to(memory, op) or ""
            # In a skeleton, what a name means depends on where it is.
            if name and (name not in known or body.graph.function is None):
                known[name] = _callee(body, name, op)
            found.append(Call(op, calls.arguments(op), op.parameter_attributes(), known.get(name)))
    return found


def _pointed_to(memory: Memory, call: Operation) -> str | None:
    use = calls.callee_operand(call)
    targets = memory.origins.of(use.value) if use else None
    if targets is None or not targets.complete or targets.vague or len(targets.objects) != 1:
        return None
    ((target, offsets),) = targets.objects.items()
    return calls.addressed(target) if offsets == START else None


def _callee(body: Body, name: str, at: Operation) -> Callee | None:
    symbol = body.context.symbol(name, at)
    if symbol and (function := aliased(symbol.op)) and not is_replaceable(symbol.op, body.context):
        name = calls.addressed(function) or name
        symbol = body.context.symbol(name, at)
    if symbol is None or not symbol.op.model.function:
        return None
    return Callee(name, symbol, symbol.op.parameter_attributes())
