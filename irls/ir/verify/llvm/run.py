"""Runs the checks on an LLVM IR function or skeleton."""

from __future__ import annotations

from collections.abc import Iterator

from irls.ir.graph import Graph
from irls.ir.verify.checking import Surroundings
from irls.ir.verify.llvm import callees, entities
from irls.ir.verify.llvm.instructions.body import BodyCheck
from irls.syntax.problem import Problem


def verify(graph: Graph, around: Surroundings) -> Iterator[Problem]:
    function, found = graph.function, list(entities.verify(graph, around))
    blamed: set[int] = set()
    if function is not None and function.regions:
        body = BodyCheck(graph, function, around)
        for problem in found:
            body.doubt_parameter_at(problem.span)
        yield from body.run(callees.check)
        blamed = {line for one in body.blamed for line in range(one.line, one.end_line + 1)}
        blamed.discard(function.statement.line)
    yield from (one for one in found if one.span.line not in blamed)
