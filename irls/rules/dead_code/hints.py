"""Words the plan of what is dead in a unit."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from irls.analysis.body import Body
from irls.analysis.liveness.dependencies import Port
from irls.analysis.liveness.marking import Liveness
from irls.analysis.liveness.plan import Plan
from irls.dialects.phis import is_phi
from irls.ir.graph import Operation, Value
from irls.ir.removal import Removal
from irls.text.cancellation import checkpoint
from irls.text.span import Span

NAME = "dead-value"


class Hint(NamedTuple):
    span: Span
    message: str
    subject: str = ""
    """What a fix would say that it removes."""
    removal: Removal | None = None
    """None for a result that has to stay with its operation."""


def hints(body: Body) -> Iterator[Hint]:
    function, name, liveness = body.graph.function, body.graph.unit.name, body.analysis(Liveness)
    if function is not None and not liveness.is_called:
        users = set(body.context.users(name or "").functions) - {name}
        how = "only called by dead code" if users else "never called"
        message = f"private function `{name}` is {how}"
        yield Hint(function.symbol_span, message, f"`{name}`", Removal(operations=(function,)))
        return
    plan, marks = body.analysis(Plan), liveness.marks
    for count, (removal, port) in enumerate(plan.removals.items()):
        if not count & 63:
            checkpoint()
        if removal.operations:
            yield from (_operation(op, removal) for op in removal.operations)
        elif port:
            yield from _signature(removal, port, plan)
        else:
            yield _channel(removal)
    # Only beside a live result: printers name every result, also of what runs for its effect.
    planned = {result for removal in plan.removals for result in removal.results}
    for op in body.graph.operations:
        if len(op.results) > 1 and op.model.known and any(one in marks for one in op.results):
            for value in op.results:
                if value not in marks and (op, value.index) not in planned:
                    yield Hint(value.span, f"result `{value.name}` {_fate(value)}")


def _fate(value: Value) -> str:
    return "only feeds dead code" if value.uses else "is never used"


def _operation(op: Operation, removal: Removal) -> Hint:
    if len(op.results) == 1:
        subject = f"`{op.results[0].name}`"
        return Hint(op.statement.span, f"{subject} {_fate(op.results[0])}", subject, removal)
    name = op.name.removeprefix("ll.")
    unused = ", and nothing live uses its results" if op.results else ""
    return Hint(op.statement.span, f"`{name}` has no effect{unused}", f"this `{name}`", removal)


def _channel(removal: Removal) -> Hint:
    value = min(removal.block_arguments or removal.values, key=lambda value: value.span)
    if not removal.block_arguments:
        kind = "result"
    elif value.block and value.block.index == 0:
        owner = value.block.region.op
        kind = "loop-carried value" if owner and owner.model.loop else "argument"
    else:
        kind = "phi" if is_phi(value) else "block argument"
    subject = f"{kind} `{value.name}`"
    return Hint(value.span, f"{subject} {_fate(value)}", subject, removal)


def _signature(removal: Removal, port: Port, plan: Plan) -> Iterator[Hint]:
    owner = f"`{port.function}`"
    for part in removal.signatures:
        if isinstance(part, Value):
            subject = f"argument `{part.name}` of {owner}"
            yield Hint(_parameter_span(part), f"{subject} {_fate(part)}", subject, removal)
        elif signature := (function := part[0]).form.signature:
            which = f"result {port.place}" if len(signature.results) > 1 else "the result"
            type_ = signature.results[port.place].type
            span = function.statement.span_of(type_) if type_ else function.symbol_span
            yield Hint(span, f"no caller needs {which} of {owner}", f"{which} of {owner}", removal)
    for call, place in removal.results:
        if call.results and call not in plan.around and (value := call.results[place]).slot >= 0:
            subject = f"result `{value.name}` from {owner} and its calls"
            yield Hint(value.span, f"result `{value.name}` {_fate(value)}", subject, removal)


def _parameter_span(value: Value) -> Span:
    """LLVM IR may leave a parameter unnamed; its type stands for it then."""
    function = value.block.region.op if value.block else None
    signature = function.form.signature if function and value.slot < 0 else None
    type_ = signature.parameters[value.index].type if signature else None
    return value.statement.span_of(type_) if type_ else value.span
