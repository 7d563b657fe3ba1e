"""How values pass along control flow: through branches, selects, and into and out of regions."""

from __future__ import annotations

from irls.ir.graph import Operation, Use, Value, ValueKind
from irls.ir.region_edges import RegionEdge as RegionEdge
from irls.ir.region_edges import exits as exits
from irls.ir.region_edges import forwarded as forwarded
from irls.ir.region_edges import region_edges as region_edges


def is_function_argument(value: Value) -> bool:
    block = value.block
    if value.kind is not ValueKind.ARGUMENT or block is None or block.index:
        return False
    return block.region.op is not None and block.region.op.model.function


def incoming(value: Value) -> list[Use] | None:
    """The uses whose value this one takes on: its control-flow predecessors.

    None if control flow does not explain the value, or if what flows in is not known. An empty
    list is an answer: nothing flows in, as in a block without predecessors.
    """
    op, block = value.op, value.block
    if op is not None:
        if op.model.selects:
            return op.group(*op.model.selects)
        return _from_regions(op, value) if op.model.flow else None
    if block is None:
        return None
    if block.index == 0:
        owner = block.region.op
        return _from_regions(owner, value) if owner is not None and owner.model.flow else None
    found = []
    for edge in block.predecessors:
        use = edge.operands[value.index] if value.index < len(edge.operands) else None
        if use is None or not edge.op.model.branch:
            return None
        found.append(use)
    return found


def _from_regions(op: Operation, value: Value) -> list[Use] | None:
    found: dict[Use, None] = {}
    for edge in region_edges(op):
        place = value.index - edge.inputs[0].index if edge.inputs else -1
        if 0 <= place < len(edge.inputs) and edge.inputs[place] is value:
            if place >= len(edge.operands):
                return None
            found[edge.operands[place]] = None
    return list(found) or None


def outgoing(use: Use) -> list[Value] | None:
    """The values that take on this use's value. None if control flow does not hand it on."""
    op = use.op
    if op.model.selects:
        return list(op.results[:1]) if use in op.group(*op.model.selects) else None
    if op.successors:
        if not op.model.branch:
            return None
        pairs = (zip(edge.operands, edge.block.arguments, strict=False) for edge in op.successors)
        return [value for pair in pairs for passed, value in pair if passed is use] or None
    owner = op if op.model.flow else op.parent
    if owner is None or not owner.model.flow:
        return None
    pairs = (zip(edge.operands, edge.inputs, strict=False) for edge in region_edges(owner))
    found = {value: None for pair in pairs for passed, value in pair if passed is use}
    return list(found) or None
