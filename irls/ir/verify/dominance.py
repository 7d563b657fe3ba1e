"""Dominance as validity goes by it: between the blocks of one region, whatever values are known."""

from __future__ import annotations

from irls.ir.dominance import DominatorTree
from irls.ir.graph import Block, Operation, Region, Value, ValueKind


class Dominance:
    """Answers for one graph, building each region's tree when it is first needed."""

    def __init__(self) -> None:
        self._trees: dict[Region, DominatorTree] = {}

    def tree(self, region: Region) -> DominatorTree:
        """Its nodes are the blocks' indices."""
        if region not in self._trees:
            edges = [[target.index for target in block.successors] for block in region.blocks]
            self._trees[region] = DominatorTree(edges)
        return self._trees[region]

    def reachable(self, block: Block) -> bool:
        """From the entry of its own region."""
        return block.index == 0 or self.tree(block.region).reachable(block.index)

    def block_dominates(self, above: Block, below: Block) -> bool:
        """`below` may be in a region nested in that of `above`."""
        while below.region is not above.region:
            owner = below.region.op
            if owner is None or owner.block is None:
                return False
            below = owner.block
        if above is below or above.index == 0:
            return True
        return self.tree(above.region).dominates(above.index, below.index)

    def precedes(self, first: Operation, second: Operation) -> bool:
        """Whether `first` has run to its end whenever `second` starts."""
        if first.block is None or second.block is None or first.contains(second):
            return False
        outer = second
        while outer.block is not None and outer.block.region is not first.block.region:
            if (parent := outer.parent) is None:
                return False
            outer = parent
        if outer.block is first.block:
            return first.index < outer.index
        return self.block_dominates(first.block, second.block)

    def available(self, value: Value, op: Operation) -> bool:
        """Whether `op` may use `value`."""
        if value.kind is ValueKind.RESULT and value.op is not None:
            return self.precedes(value.op, op)
        return (
            value.block is None or op.block is None or self.block_dominates(value.block, op.block)
        )
