"""Runs the checks on an LLVM IR function or skeleton."""

from __future__ import annotations

from collections.abc import Iterator

from irls.ir.graph import Graph
from irls.ir.verify.checking import Surroundings
from irls.ir.verify.llvm import callees, entities
from irls.ir.verify.llvm.instructions.body import BodyCheck
from irls.syntax.problem import Problem


def verify(graph: Graph, around: Surroundings) -> Iterator[Problem]:
    yield from entities.verify(graph, around)
    function = graph.function
    if function is not None and function.regions:
        yield from BodyCheck(graph, function, around).run(callees.check)
