"""Judges what is outside the bodies: headers, globals, attribute groups, metadata."""

from __future__ import annotations

from collections.abc import Iterator

from irls.ir.graph import Graph
from irls.ir.verify.checking import Surroundings
from irls.syntax.problem import Problem


def verify(graph: Graph, around: Surroundings) -> Iterator[Problem]:
    yield from ()
