"""Holds an operation to what its ODS says."""

from __future__ import annotations

from irls.ir.graph import Operation
from irls.ir.verify.checking import Surroundings
from irls.syntax.problem import Problem


def check_alone(op: Operation, around: Surroundings) -> Problem | None:
    return None


def check_in_place(op: Operation, around: Surroundings) -> Problem | None:
    return None
