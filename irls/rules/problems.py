"""Turns what the readers found wrong into findings."""

from __future__ import annotations

from collections.abc import Iterator

from irls.rules.rule import Finding, Related
from irls.semantics.body import Body


def problems_of(body: Body, rule: str) -> Iterator[Finding]:
    # What lies between a dump's functions may be part of a log, such as a quoted operation.
    if body.graph.problems and body.graph.unit.name is None and body.context.in_dump():
        return
    for problem in body.graph.problems:
        if problem.rule == rule:
            related = tuple(Related(span, message) for span, message in problem.related)
            yield Finding(rule, "error", problem.message, problem.span, related)
