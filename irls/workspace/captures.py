"""Finds the operations around an MLIR section's functions, and the outer values they may use."""

from __future__ import annotations

import re

from irls.analysis.body import Captures
from irls.syntax.masking import QUOTED
from irls.text.cancellation import checkpoint
from irls.workspace.declarations import Declarations
from irls.workspace.symbols import Definition

_VALUE_NAME = re.compile(rf"(%[-\w$.]+)|{QUOTED}|//.*", re.ASCII)


def captures_of(module: Declarations) -> Captures:
    tables = module.symbols.function_tables
    captured: set[str] = set()
    for index, unit in enumerate(module.layout.functions):
        checkpoint()
        header = module.symbol(Definition(unit.name or "@", tables[index], index))
        if header is None or not header.op.model.isolated:
            # Not from its graph, which may take a name that it cannot see defined for a definition.
            captured.update(_VALUE_NAME.findall("\n".join(unit.lines)))
    holders = frozenset(table.owner.index for table in tables if table.owner is not None)
    return Captures(holders, frozenset(captured - {""}))
