"""dead-value: a value, result or argument that nothing live needs."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from irls.analysis.body import Body
from irls.analysis.liveness.marking import Liveness
from irls.analysis.liveness.removals import Removal, Removals
from irls.dialects.phis import is_phi
from irls.ir.graph import Operation, Value
from irls.rules.rule import Example, Finding, Rule
from irls.syntax.language import Language
from irls.text.cancellation import checkpoint
from irls.text.span import Span

NAME = "dead-value"


class Hint(NamedTuple):
    span: Span
    message: str
    subject: str
    """What a fix would say that it removes."""
    removal: Removal | None
    """None for a result that has to stay with its operation."""

    @property
    def finding(self) -> Finding:
        return Finding(NAME, "hint", self.message, self.span)


def check(body: Body) -> Iterator[Finding]:
    return (hint.finding for hint in hints(body))


def hints(body: Body) -> Iterator[Hint]:
    function, name = body.graph.function, body.graph.unit.name
    if function is not None and not body.analysis(Liveness).is_called:
        users = set(body.context.users(name or "").functions) - {name}
        how = "only called by dead code" if users else "never called"
        message = f"private function `{name}` is {how}"
        yield Hint(function.symbol_span, message, f"`{name}`", Removal(function))
        return
    removals = body.analysis(Removals)
    for count, removal in enumerate(removals.operations):
        if not count & 63:
            checkpoint()
        yield _operation(removal)
    yield from map(_channel, removals.channels)
    for removal in removals.ports.values():
        yield from _port(removal, removals, function)
    yield from _results_that_stay(body, removals)


def _fate(value: Value) -> str:
    return "only feeds dead code" if value.uses else "is never used"


def _operation(removal: Removal) -> Hint:
    op = removal.op
    assert op is not None
    name = op.name.removeprefix("ll.")
    if len(op.results) == 1:
        subject = f"`{op.results[0].name}`"
        return Hint(op.statement.span, f"{subject} {_fate(op.results[0])}", subject, removal)
    unused = ", and nothing live uses its results" if op.results else ""
    return Hint(op.statement.span, f"`{name}` has no effect{unused}", f"this `{name}`", removal)


def _channel(removal: Removal) -> Hint:
    value = min(removal.values, key=lambda value: (value.op is not None, value.span))
    if value.op is not None:
        kind = "result"
    elif value.block and value.block.index == 0:
        owner = value.block.region.op
        kind = "loop-carried value" if owner and owner.model.loop else "argument"
    else:
        kind = "phi" if is_phi(value) else "block argument"
    subject = f"{kind} `{value.name}`"
    return Hint(value.span, f"{subject} {_fate(value)}", subject, removal)


def _port(removal: Removal, removals: Removals, function: Operation | None) -> Iterator[Hint]:
    port = removal.port
    assert port is not None
    owner = f"`{port.function}`"
    if port.kind == "parameter":
        for value in removal.values:
            subject = f"argument `{value.name}` of {owner}"
            yield Hint(_parameter_span(value), f"{subject} {_fate(value)}", subject, removal)
        return
    signature = function.form.signature if function else None
    if (
        function is not None
        and signature is not None
        and (function, port.place) in removal.result_types
    ):
        which = f"result {port.place}" if len(signature.results) > 1 else "the result"
        type_ = signature.results[port.place].type
        span = function.statement.span_of(type_) if type_ else function.symbol_span
        yield Hint(span, f"no caller needs {which} of {owner}", f"{which} of {owner}", removal)
    for value in removal.values:
        if value.slot >= 0 and value.op not in removals.around:
            subject = f"result `{value.name}` from {owner} and its calls"
            yield Hint(value.span, f"result `{value.name}` {_fate(value)}", subject, removal)


def _parameter_span(value: Value) -> Span:
    """LLVM IR may leave a parameter unnamed; its type stands for it then."""
    function = value.block.region.op if value.block else None
    signature = function.form.signature if function and value.slot < 0 else None
    type_ = signature.parameters[value.index].type if signature else None
    return value.statement.span_of(type_) if type_ else value.span


def _results_that_stay(body: Body, removals: Removals) -> Iterator[Hint]:
    """Only beside a live result. Printers name every result, also of what runs for its effect."""
    marks = body.analysis(Liveness).marks
    hinted = {
        value
        for removal in (*removals.channels, *removals.ports.values())
        for value in removal.values
    }
    for op in body.graph.operations:
        if len(op.results) > 1 and op.model.known and any(one in marks for one in op.results):
            for value in op.results:
                if value not in marks and value not in hinted:
                    yield Hint(value.span, f"result `{value.name}` {_fate(value)}", "", None)


RULE = Rule(
    name=NAME,
    severity="hint",
    summary="A value, result or argument that nothing live needs",
    explanation="""\
A value is live if it reaches a side effect, a branch, or the result of a function that others can
call. Values that only feed each other are dead together. An operation whose effects are unknown is
live, and so is all that it is given.

The hint marks operations, single results of an operation that must stay, loop-carried values, block
arguments and phis, and the arguments and results of private functions. A private function that is
never called gets one hint. `irls check --fix` removes them.
""",
    examples=(
        Example(
            Language.MLIR,
            bad="""\
func.func @twice(%x: i32) -> i32 {
  %square = arith.muli %x, %x : i32
  %sum = arith.addi %x, %x : i32
  return %sum : i32
}
""",
            good="""\
func.func @twice(%x: i32) -> i32 {
  %sum = arith.addi %x, %x : i32
  return %sum : i32
}
""",
        ),
        Example(
            Language.LLVM,
            bad="""\
define void @wait(ptr %flag) {
entry:
  br label %loop
loop:
  %tries = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %tries, 1
  %set = load volatile i1, ptr %flag
  br i1 %set, label %done, label %loop
done:
  ret void
}
""",
            good="""\
define void @wait(ptr %flag) {
entry:
  br label %loop
loop:
  %set = load volatile i1, ptr %flag
  br i1 %set, label %done, label %loop
done:
  ret void
}
""",
        ),
    ),
    check=check,
)
