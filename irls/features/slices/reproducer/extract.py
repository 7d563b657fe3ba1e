"""Extracts a reproducer, and reads it back so that a broken one is never handed out."""

from __future__ import annotations

from irls.features.slices.reproducer.excerpt import NoReproducerError
from irls.features.slices.reproducer.llvm_module import llvm_reproducer
from irls.features.slices.reproducer.mlir_module import mlir_reproducer
from irls.features.slices.reproducer.options import Options
from irls.features.slices.subject import Subject
from irls.rules.registry import ERROR_RULES
from irls.syntax.language import Language
from irls.workspace.findings import place, unit_findings
from irls.workspace.snapshot import Snapshot


def reproducer(subject: Subject, calls: bool = False, strip_debug: bool = False) -> str:
    """With `calls`, the functions that it names come whole rather than as declarations."""
    view, graph = subject.view, subject.body.graph
    if graph.problems:
        first = min(graph.problems, key=lambda problem: problem.span)
        raise NoReproducerError(
            f"line {view.line(first.span.line) + 1} has an error: {first.message}"
        )
    extract = llvm_reproducer if graph.language is Language.LLVM else mlir_reproducer
    text = extract(subject, Options(calls, strip_debug))
    snapshot = Snapshot.of(text, graph.language, view.snapshot.configuration)
    for unit in snapshot.views():
        for report in place(unit, unit_findings(unit, ERROR_RULES)):
            raise NoReproducerError(f"the slice would not be valid on its own: {report.message}")
    return text
