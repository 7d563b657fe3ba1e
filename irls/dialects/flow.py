"""How values pass along control flow: through branches, selects, and into and out of regions."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from irls.ir.graph import Operation, Region, Use, Value, ValueKind
from irls.ir.models.operation import FlowPoint


class RegionEdge(NamedTuple):
    """An edge of an operation's model, for one terminator."""

    source: Region | None
    """None on entry to the operation."""
    target: Region | None
    """None on exit from it."""
    operands: Sequence[Use]
    inputs: Sequence[Value]
    """The arguments or results that receive the operands, in order."""


def is_function_argument(value: Value) -> bool:
    block = value.block
    if value.kind is not ValueKind.ARGUMENT or block is None or block.index:
        return False
    return block.region.op is not None and block.region.op.model.function


def forwarded(terminator: Operation) -> list[Use]:
    """The operands that a terminator hands to its parent."""
    forwards = terminator.model.forwards
    return terminator.operands if forwards is None else terminator.group(*forwards)


def exits(region: Region) -> list[Operation]:
    """The operations that end a block of the region and branch to no other."""
    owner = region.op.model if region.op else None
    lasts = (block.operations[-1] for block in region.blocks if block.operations)
    # The last operation of a modelled region ends it, even if nothing says so of that operation.
    implied = owner is not None and bool(owner.flow) and not owner.regions
    return [
        op
        for op in lasts
        if not op.successors and (op.model.terminator or (implied and not op.results))
    ]


def region_edges(op: Operation) -> Iterator[RegionEdge]:
    for edge in op.model.flow:
        if edge.source == "parent":
            for target in _regions(op, edge.target, edge.each):
                yield RegionEdge(
                    None, target, op.group(*edge.operands), _inputs(op, target, edge.skip)
                )
            continue
        for source in filter(None, _regions(op, edge.source, edge.each)):
            for target in _regions(op, edge.target, each=False):
                inputs = _inputs(op, target, edge.skip)
                for operands in list(map(forwarded, exits(source))) or [[]]:
                    yield RegionEdge(source, target, operands, inputs)


def _regions(op: Operation, point: FlowPoint, each: bool) -> list[Region | None]:
    """Control passes over a region that is missing or empty, such as an absent `else`."""
    if point == "parent":
        return [None]
    found = op.regions[point : None if each else point + 1]
    return [region if region.blocks else None for region in found] or [None]


def _inputs(op: Operation, target: Region | None, skip: int) -> Sequence[Value]:
    return (target.blocks[0].arguments if target else op.results)[skip:]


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
