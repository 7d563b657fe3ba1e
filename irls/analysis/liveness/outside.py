"""What must stay outside the functions of a section, for the sake of those functions."""

from __future__ import annotations

from irls.analysis.body import Body
from irls.ir.graph import Operation, Value
from irls.syntax.language import Language


def needed_by_functions(body: Body) -> list[Operation | Value]:
    graph = body.graph
    if graph.unit.name is not None or graph.language is not Language.MLIR:
        return []
    if not _has_loose_code(graph.operations):
        return []
    captures = body.context.captures()
    captured = (value for value in graph.values if value.name.partition("#")[0] in captures.names)
    return [*(graph.operations[index] for index in sorted(captures.parents)), *captured]


def _has_loose_code(operations: list[Operation]) -> bool:
    """Modules of symbols alone are the rule, and they are spared reading every function."""
    index = 0
    while index < len(operations):
        op = operations[index]
        model = op.model
        if op.results or (op.regions and not (model.symbol or model.symbol_table)):
            return True
        index = 1 + (op.last if model.isolated and not model.symbol_table else index)
    return False
