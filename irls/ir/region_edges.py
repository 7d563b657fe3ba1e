"""The edges that a model's `flow` gives an operation and its regions."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from irls.ir.graph import Operation, Region, Use, Value
from irls.ir.models.operation import FlowEdge, FlowPoint


class RegionEdge(NamedTuple):
    """An edge of an operation's model, for one terminator."""

    source: Region | None
    """None on entry to the operation."""
    target: Region | None
    """None on exit from it."""
    operands: Sequence[Use]
    inputs: Sequence[Value]
    """The arguments or results that receive the operands, in order."""
    skip: int
    """How many come before `inputs`."""
    terminator: Operation | None = None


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
                yield RegionEdge(None, target, *_passed(op, edge, target, op.group(*edge.operands)))
            continue
        for source in filter(None, _regions(op, edge.source, edge.each)):
            for target in _regions(op, edge.target, each=False):
                lasts: Sequence[Operation | None] = exits(source)
                for last in lasts or [None]:
                    operands = forwarded(last) if last else []
                    yield RegionEdge(source, target, *_passed(op, edge, target, operands), last)


def _regions(op: Operation, point: FlowPoint, each: bool) -> list[Region | None]:
    """Control passes over a region that is missing or empty, such as an absent `else`."""
    if point == "parent":
        return [None]
    found = op.regions[point : None if each else point + 1]
    return [region if region.blocks else None for region in found] or [None]


def _passed(
    op: Operation, edge: FlowEdge, target: Region | None, operands: Sequence[Use]
) -> tuple[Sequence[Use], Sequence[Value], int]:
    inputs, skip = target.blocks[0].arguments if target else op.results, edge.skip
    if edge.from_last:
        skip = max(skip, len(inputs) - len(operands))
        operands = operands[len(operands) - len(inputs[skip:]) :]
    return operands, inputs[skip:], skip
