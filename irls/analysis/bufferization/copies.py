"""The copies that bufferization makes of operands that are out of place."""

from __future__ import annotations

from typing import NamedTuple

from irls.analysis.body import Body
from irls.analysis.bufferization.aliasing import Aliasing
from irls.analysis.bufferization.conflicts import Obstacle, ReadOnly
from irls.analysis.bufferization.definitions import Definitions
from irls.analysis.bufferization.inplace import InPlace
from irls.analysis.bufferization.sizes import size_in_bytes
from irls.analysis.solver import components
from irls.dialects.tensors.tables import is_bufferizable, is_like, owner_of
from irls.ir.data_layout import Layout
from irls.ir.graph import Block, Graph, Use, Value


class Copy(NamedTuple):
    use: Use
    obstacle: Obstacle
    copied: Value
    """The operand, or the result of an operation that only takes a view of it."""
    size: int | None
    in_loop: bool
    certain: bool
    """False if it rests on what has to be assumed of something unknown."""


def copies(body: Body) -> dict[Use, Copy]:
    """In the order of the text. An operand that gets an empty buffer of its own is left out."""
    aliasing, decisions = body.analysis(Aliasing), body.analysis(InPlace)
    definitions = body.analysis(Definitions)
    if not decisions.obstacles:
        return {}
    looping, layout = (
        _blocks_in_loops(body.graph),
        Layout(body.context.data_layout(), body.context.alias),
    )
    found = {}
    for use in sorted(decisions.obstacles, key=lambda use: (use.op.index, use.index)):
        access, obstacle = aliasing.accesses[use], decisions.obstacles[use]
        if not aliasing.needs_contents(use) or definitions.of(use.value) == []:
            continue
        copied = use.value
        if len(access.aliases) == 1 and not access.writes:
            view = access.aliases[0].value
            if view.op is not None and len(aliasing.sources(view)) == 1:
                copied = copied if view.type.dimensions is None else view
        certain = decisions.complete and access.known and _is_certain(obstacle, aliasing)
        size = size_in_bytes(copied.type, layout)
        found[use] = Copy(use, obstacle, copied, size, use.op.block in looping, certain)
    return found


def certain_copies(body: Body) -> list[Copy]:
    # Dialects above bufferization have no write that is known, and so need no decisions.
    if not any(one.writes and one.known for one in body.analysis(Aliasing).accesses.values()):
        return []
    return [copy for copy in body.analysis(copies).values() if copy.certain]


def _is_certain(obstacle: Obstacle, aliasing: Aliasing) -> bool:
    if isinstance(obstacle, ReadOnly):
        owner = owner_of(obstacle.value)
        if owner is None or not is_bufferizable(owner):
            return False
        # Upstream refuses such a tensor outright.
        if is_like(owner, "from-buffer") and not owner.has("restrict"):
            return False
    return aliasing.accesses[obstacle.write].known


def _blocks_in_loops(graph: Graph) -> set[Block]:
    looping: set[Block] = set()
    for op in graph.operations:
        for region in op.regions:
            if op.model.loop or op.block in looping:
                looping.update(region.blocks)
            elif len(region.blocks) > 1:
                for cycle in components(region.blocks, lambda block: block.successors):
                    if len(cycle) > 1 or cycle[0] in cycle[0].successors:
                        looping.update(cycle)
    return looping
