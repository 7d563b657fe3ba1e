"""Runs the checks on each operation of an MLIR unit."""

from __future__ import annotations

from collections.abc import Iterator

from irls.ir.graph import Graph
from irls.ir.verify.checking import Check, Surroundings
from irls.ir.verify.mlir import constraints, shaped, written
from irls.syntax.problem import Problem

_CHECKS: tuple[Check, ...] = (
    written.check,
    constraints.check_alone,
    shaped.check_alone,
    constraints.check_in_place,
    shaped.check_in_place,
)


def verify(graph: Graph, around: Surroundings) -> Iterator[Problem]:
    for op in graph.operations:
        if op.form.error is None:
            found = (check(op, around) for check in _CHECKS)
            if problem := next(filter(None, found), None):
                yield problem
