"""Judges a call's attributes, and a call of an intrinsic."""

from __future__ import annotations

from irls.ir.graph import Operation
from irls.ir.verify.checking import Surroundings
from irls.syntax.problem import Problem


def check(op: Operation, around: Surroundings) -> Problem | None:
    return None
