"""The blocks that control can reach, when branches on constants go only one way."""

from __future__ import annotations

from collections.abc import Sequence

from irls.ir.graph import Block, Graph, Operation
from irls.semantics.constants import constant_integer
from irls.semantics.liveness.effects import liveness_model
from irls.text.cancellation import checkpoint


def executed_blocks(graph: Graph) -> set[Block]:
    pending = graph.top.blocks.copy()
    executed = set(pending)
    while pending:
        checkpoint()
        for op in pending.pop().operations:
            if op.regions or op.successors:
                for block in _entered(op):
                    if block is not None and block not in executed:
                        executed.add(block)
                        pending.append(block)
    return executed


def _entered(op: Operation) -> Sequence[Block | None]:
    blocks = [region.blocks[0] if region.blocks else None for region in op.regions]
    blocks += (edge.block for edge in op.successors)
    role = liveness_model(op).condition
    condition = None if role is None else op.operand(role)
    value = constant_integer(condition.value) if condition else None
    if value is None:
        return blocks
    return blocks[:1] if value else blocks[1:]
