"""Where MLIR's own analysis lets control go: it folds only literal conditions and bounds."""

from __future__ import annotations

from collections.abc import Iterator

from irls.analysis.body import Body
from irls.analysis.cfg.graph import Cfg, Node
from irls.analysis.cfg.trips import constant_trips, loop_bounds
from irls.dialects.constants import constant_integer
from irls.dialects.effects import liveness_model
from irls.dialects.flow import RegionEdge, region_edges
from irls.ir.graph import Block, Operation, Value


def executed_blocks(body: Body) -> set[Block]:
    cfg = body.analysis(Cfg)
    nodes = cfg.executed(_is_taken, _literal_trips)
    blocks = {block for block, node in cfg.first.items() if node in nodes}
    for op in (op for node in nodes for op in node.operations if op.regions):
        # Regions without operations have no nodes.
        if op not in cfg.after and _literal_trips(op) != 0:
            blocks.update(block for region in op.regions for block in region.blocks)
    return blocks.union(body.graph.top.blocks)


def taken_edges(op: Operation) -> Iterator[RegionEdge]:
    trips = _literal_trips(op)
    for edge in region_edges(op):
        passes_over = edge.source is None and edge.target is None
        repeats = edge.source is not None and edge.target is not None
        if trips is None or (passes_over == (trips == 0) and (trips > 1 or not repeats)):
            yield edge


def _literal_trips(op: Operation) -> int | None:
    """MLIR counts the trips only of a sequential loop whose bounds are not operands."""
    repeats = any(edge.source == edge.target != "parent" for edge in op.model.flow)
    has_values = any(isinstance(one, Value) for bounds in loop_bounds(op) for one in bounds)
    return constant_trips(op) if repeats and not has_values else None


def _is_taken(source: Node, target: Node) -> bool:
    if not source.operations:
        return True
    op = source.operations[-1]
    role = liveness_model(op).condition
    ends_region = op.model.terminator and not op.successors
    if ends_region and op.model.memory:
        role = op.model.memory.condition
    condition = None if role is None else op.operand(role)
    value = constant_integer(condition.value) if condition else None
    # What follows a loop is live even if the loop never ends.
    if value is None or (ends_region and value):
        return True
    return target in (source.successors[:1] if value else source.successors[1:])
