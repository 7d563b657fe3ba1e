"""Tells LLVM's phis from the block arguments that MLIR writes in a label or a header."""

from __future__ import annotations

from irls.ir.graph import Value, ValueKind


def is_phi(value: Value) -> bool:
    block = value.block
    if value.kind is not ValueKind.ARGUMENT or block is None or block.index == 0:
        return False
    return value.statement is not block.label
