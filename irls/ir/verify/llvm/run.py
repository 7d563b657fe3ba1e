"""Runs the checks on an LLVM IR function or skeleton."""

from __future__ import annotations

from collections.abc import Iterator

from irls.ir.graph import Graph
from irls.ir.verify.checking import Surroundings
from irls.ir.verify.llvm import callees, entities
from irls.syntax.problem import Problem


def verify(graph: Graph, around: Surroundings) -> Iterator[Problem]:
    yield from entities.verify(graph, around)
    yield from filter(None, (callees.check(op, around) for op in graph.operations))
