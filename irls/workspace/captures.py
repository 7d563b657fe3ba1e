"""Finds the operations around an MLIR section's functions, and the outer values they may use."""

from __future__ import annotations

from irls.analysis.body import Captures
from irls.syntax.mlir.lexer import MLIR
from irls.syntax.tokens import LOCAL
from irls.text.cancellation import checkpoint
from irls.workspace.declarations import Declarations
from irls.workspace.symbols import Definition


def captures_of(module: Declarations) -> Captures:
    tables = module.symbols.function_tables
    captured: set[str] = set()
    for index, unit in enumerate(module.layout.functions):
        checkpoint()
        header = module.symbol(Definition(unit.name or "@", tables[index], index))
        if header is None or not header.op.model.isolated:
            # Not from its graph, which may take a name that it cannot see defined for a definition.
            captured.update(MLIR.texts("\n".join(unit.lines), LOCAL))
    holders = frozenset(table.owner.index for table in tables if table.owner is not None)
    return Captures(holders, frozenset(captured))
