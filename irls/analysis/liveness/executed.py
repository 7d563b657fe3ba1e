"""Where control can go, when branches on constants go only one way."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from irls.analysis.cfg.trips import constant_trips, loop_bounds
from irls.dialects.constants import constant_integer
from irls.dialects.effects import liveness_model
from irls.dialects.flow import RegionEdge, exits, region_edges
from irls.ir.graph import Block, Graph, Operation, Value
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


def taken_edges(op: Operation) -> Iterator[RegionEdge]:
    trips = _literal_trips(op)
    for edge in region_edges(op):
        passes_over = edge.source is None and edge.target is None
        repeats = edge.source is not None and edge.target is not None
        if trips is None or (passes_over == (trips == 0) and (trips > 1 or not repeats)):
            yield edge


def _literal_trips(op: Operation) -> int | None:
    """MLIR counts the trips only of a sequential loop whose bounds are not operands."""
    model = op.model
    if model.memory is None or model.memory.bounds is None:
        return None
    repeats = any(edge.source == edge.target != "parent" for edge in model.flow)
    has_values = any(isinstance(one, Value) for bounds in loop_bounds(op) for one in bounds)
    return constant_trips(op) if repeats and not has_values else None


def _never_goes_on(terminator: Operation) -> bool:
    role = terminator.model.memory.condition if terminator.model.memory else None
    condition = None if role is None else terminator.operand(role)
    return condition is not None and constant_integer(condition.value) == 0


def _entered(op: Operation) -> Sequence[Block | None]:
    blocks = [region.blocks[0] if region.blocks else None for region in op.regions]
    blocks += (edge.block for edge in op.successors)
    if op.model.loop and op.regions:
        if _literal_trips(op) == 0:
            return ()
        if (ends := exits(op.regions[0])) and all(map(_never_goes_on, ends)):
            return blocks[:1]
    role = liveness_model(op).condition
    condition = None if role is None else op.operand(role)
    value = constant_integer(condition.value) if condition else None
    if value is None:
        return blocks
    return blocks[:1] if value else blocks[1:]
