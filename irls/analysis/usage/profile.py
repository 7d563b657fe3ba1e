"""The way in: `report_of` gives a function's memory report, and makes the costs of its callees."""

from __future__ import annotations

from functools import partial

from irls.analysis.body import Body, Summarizer
from irls.analysis.budget import Budget
from irls.analysis.bufferization import has_tensors
from irls.analysis.memory.summaries import memory_of
from irls.analysis.scalar.linear import Linear
from irls.analysis.usage.costs import Cost, Given, Token
from irls.analysis.usage.events import NO_PREDICTION, Prediction
from irls.analysis.usage.formulas import Pointer
from irls.analysis.usage.gathering import explicit_events
from irls.analysis.usage.ledger import Ledger
from irls.analysis.usage.outcome import Outcome
from irls.analysis.usage.rehearsal import Rehearsal
from irls.analysis.usage.report import Doubt, Report
from irls.analysis.usage.routes import Routes
from irls.analysis.usage.script import Script
from irls.ir.graph import Operation
from irls.text.memos import memo
from irls.text.span import Span

_STEPS = 200_000
_CALLS_FOLLOWED = 4
"""How far down a chain of calls known arguments are passed."""
_CALLS_SPECIALIZED = 64
"""For so many different arguments in one function."""


def _prediction(body: Body) -> Prediction:
    if not body.analysis(has_tensors):
        return NO_PREDICTION
    from irls.analysis.usage.predicting import predict

    return predict(body)


def report_of(body: Body) -> Report | None:
    """None unless it is a function with a body."""
    function, unit = body.graph.function, body.graph.unit
    last_line = len(unit.lines) - 1
    if function is None and unit.name and body.graph.problems:
        doubt = Doubt(body.graph.problems[0].span, body.graph.problems[0].message)
        return Report(
            unit.name, Span(0, 0, 0, 0), last_line, doubts=(doubt,), failure=doubt.message
        )
    if function is None or not (function.regions and function.regions[0].blocks):
        return None
    empty = Report(function.symbol or "", function.symbol_span, last_line)
    outcome = None if body.graph.damaged else _rehearse(body, _CALLS_FOLLOWED, Given())
    report = outcome.report(empty) if outcome else empty
    if body.graph.damaged:
        failure = Doubt(empty.span, "its braces do not match")
    elif outcome is None:
        failure = Doubt(empty.span, "its control flow is too tangled")
    elif broken := [one for one in body.graph.problems if one.rule == "syntax"]:
        failure = Doubt(broken[0].span, "it has a syntax error")
    else:
        return report
    return report._replace(doubts=(failure, *report.doubts), failure=failure.message)


def _rehearse(body: Body, calls_left: int, given: Given) -> Outcome | None:
    function = body.graph.function
    if function is None or not (function.regions and function.regions[0].blocks):
        return None
    memory, parameters = memory_of(body), function.regions[0].blocks[0].arguments
    budget = Budget.for_operations(len(body.graph.operations))
    routes = Routes(memory.values.cfg, body.context.alias, budget)
    if not routes.is_complete:
        return None
    specialized: set[tuple[str, Given]] = set()

    def cost_of(call: Operation, callee: str, passed: Given) -> Cost | None:
        if passed != Given() and (callee, passed) not in specialized:
            if len(specialized) >= _CALLS_SPECIALIZED:
                return None
            specialized.add((callee, passed))
        return body.context.summary(_summarizer(calls_left, passed), callee, call)

    path, count = Ledger(), len(parameters)
    for (number, place), known in given.numbers:
        if number < count:
            asked = parameters[number] if place < 0 else (parameters[number], place)
            path.bound[asked] = Linear(known)
    for number, index, content in given.cells:
        if number < count:
            held = Pointer(content.number) if isinstance(content, Token) else Linear(content)
            path.cells[Pointer(parameters[number]), index] = held
    lists = [parameters[number] for number in given.lists if number < count]
    events, prediction = explicit_events(memory), body.analysis(_prediction)
    script = Script(memory, routes, events, cost_of, lists, prediction)
    rehearsal = Rehearsal(script, cost_of, function, _STEPS if given == Given() else _STEPS // 10)
    rehearsal.run(path)
    return Outcome(script, rehearsal, parameters, lists)


def _cost(calls_left: int, given: Given, body: Body) -> Cost | None:
    outcome = _rehearse(body, calls_left, given)
    return outcome.cost() if outcome else None


_COSTS: Summarizer[Cost | None] = Summarizer(
    partial(_cost, _CALLS_FOLLOWED, Given()), Cost(cycles=None)
)


@memo(1024)
def _summarizer(calls_left: int, given: Given) -> Summarizer[Cost | None]:
    if given == Given() or not calls_left:
        return _COSTS
    return Summarizer(partial(_cost, calls_left - 1, given), _COSTS.seed, "one call")
