"""Turns what the readers found wrong into findings."""

from __future__ import annotations

from collections.abc import Iterator

from irls.analysis.body import Body
from irls.rules.rule import Finding, Related
from irls.syntax.unit import Unit


def problems_of(body: Body, rule: str) -> Iterator[Finding]:
    if body.graph.problems and body.context.in_dump() and _may_hold_log(body.graph.unit):
        return
    for problem in body.graph.problems:
        if problem.rule == rule:
            related = tuple(Related(span, message) for span, message in problem.related)
            yield Finding(rule, "error", problem.message, problem.span, related)


def _may_hold_log(unit: Unit) -> bool:
    """Logs quote operations between a dump's functions, and under `2>&1` a timing report lands in
    the middle of the buffered output."""
    return unit.name is None or any("===-------" in line for line in unit.lines)
