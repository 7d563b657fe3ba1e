"""Where in the text a value can be named. Spans are the unit's own."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator

from irls.ir.graph import Block, Graph, Operation, Region, Value
from irls.ir.verify.dominance import Dominance
from irls.text.span import Position, Span


def reserved_span(graph: Graph, value: Value) -> Span:
    """The text in which MLIR lets no other value be defined with this value's name."""
    statement, region = value.statement, value.block.region if value.block else None
    if region is None:
        return statement.span
    inside = Span(0, 0, len(graph.unit.lines), 0)
    if (owner := region.op) is not None:
        # An unknown operation may share the arguments in its header among all of its regions.
        shared = statement is owner.statement and not owner.model.known
        inside = statement.span if shared else owner.statement.region_spans()[region.index]
    # Results are defined once their operation's regions have ended.
    start = statement.span.end if value.op else value.span.start
    members = value.op.results if value.op else (value,)
    uses = (use.span.start for one in members for use in one.uses)
    return Span(*min([start, *uses]), *inside.end)


def regions_around(graph: Graph, position: Position) -> list[Region]:
    """Innermost first."""
    regions = [graph.top]
    while (block := block_at(regions[-1], position)) and (op := _last_begun(block, position)):
        spans = op.statement.region_spans()
        inner = [
            one for one, span in zip(op.regions, spans, strict=False) if span.touches(position)
        ]
        if not inner:
            break
        regions.append(inner[0])
    return regions[::-1]


def block_at(region: Region, position: Position) -> Block | None:
    def start(block: Block) -> Position:
        span = block.span
        return span.start if span and block.index else Position(0, 0)

    blocks = region.blocks
    return blocks[bisect_right(blocks, position, key=start) - 1] if blocks else None


def values_at(graph: Graph, position: Position, anywhere: bool = False) -> Iterator[Value]:
    """The values that can be used here, nearest first. A `phi` may use one from `anywhere`."""
    dominance = Dominance()
    for region in regions_around(graph, position):
        owner, block = region.op, block_at(region, position)
        if block is not None:
            unordered = anywhere or (owner is not None and _may_be_graph(owner))
            begun = _begun(block, position)
            for op in reversed(block.operations[:begun]):
                if op.statement.end_line < position.line or op.statement.span.end < position:
                    yield from op.results
            yield from block.arguments
            if unordered:
                yield from (result for op in block.operations[begun:] for result in op.results)
            for other in reversed(region.blocks):
                if other is not block and (unordered or dominance.block_dominates(other, block)):
                    yield from (one for op in reversed(other.operations) for one in op.results)
                    yield from other.arguments
        if owner is not None and owner.model.isolated:
            return


def _may_be_graph(owner: Operation) -> bool:
    """An unknown operation with a symbol is often a hardware module, whose order means nothing."""
    return owner.model.graph or (not owner.model.known and owner.form.symbol is not None)


def _begun(block: Block, position: Position) -> int:
    """How many of its operations start before a position."""
    return bisect_right(block.operations, position, key=lambda op: op.span.start)


def _last_begun(block: Block, position: Position) -> Operation | None:
    begun = _begun(block, position)
    return block.operations[begun - 1] if begun else None
