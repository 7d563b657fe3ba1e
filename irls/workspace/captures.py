"""What the functions of an MLIR section need of the skeleton that they were cut out of."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from irls.analysis.body import Holes
from irls.syntax.masking import QUOTED
from irls.text.cancellation import checkpoint
from irls.workspace.symbols import Definition

if TYPE_CHECKING:
    from irls.workspace.module import Module

_VALUE_NAME = re.compile(rf"(%[-\w$.]+)|{QUOTED}|//.*", re.ASCII)


def holes_of(module: Module) -> Holes:
    tables = module.symbols.function_tables
    captured: set[str] = set()
    for index, unit in enumerate(module.layout.functions):
        checkpoint()
        header = module.symbol(Definition(unit.name or "@", tables[index], index))
        if header is None or not header.op.model.isolated:
            # Not from its graph, which may take a name that it cannot see defined for a definition.
            captured.update(_VALUE_NAME.findall("\n".join(unit.lines)))
    holders = frozenset(table.owner.index for table in tables if table.owner is not None)
    return Holes(holders, frozenset(captured - {""}))
