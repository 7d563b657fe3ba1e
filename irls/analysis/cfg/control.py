"""Post-dominators, and the branches that decide whether each block runs."""

from __future__ import annotations

from irls.analysis.budget import Budget
from irls.analysis.walk import walk
from irls.ir.dominance import DominatorTree
from irls.ir.graph import Block, Operation, Region


class ControlDependence:
    """Of one region. In its tree, node 0 is the way out and node N + 1 is block N."""

    def __init__(self, region: Region, budget: Budget) -> None:
        self._blocks = region.blocks
        self._successors = _successors(region)
        predecessors: list[list[int]] = [[] for _ in self._successors]
        for node, targets in enumerate(self._successors):
            for target in targets:
                predecessors[target].append(node)
        self._parents = [parent or 0 for parent in DominatorTree(predecessors).immediate]
        self._deciders: list[list[Operation]] = [[] for _ in self._successors]
        self.complete = self._find_deciders(budget)

    def deciders(self, block: Block) -> list[Operation]:
        return self._deciders[block.index + 1]

    def post_dominator(self, block: Block) -> Block | None:
        """The first block that every way out from this one passes."""
        parent = self._parents[block.index + 1]
        return self._blocks[parent - 1] if parent else None

    def _find_deciders(self, budget: Budget) -> bool:
        """A ladder of N clean-ups that fall into one another has N * N / 2 dependences."""
        for node, targets in enumerate(self._successors):
            if len(targets) < 2:
                continue
            branch = self._blocks[node - 1].operations[-1]
            for runner in targets:
                while runner != self._parents[node] and self._deciders[runner][-1:] != [branch]:
                    self._deciders[runner].append(branch)
                    runner = self._parents[runner]
                    if not budget.spend():
                        return False
        return True


def _successors(region: Region) -> list[set[int]]:
    """A loop that never ends is given a way out, so that every block has a post-dominator."""
    blocks = region.blocks
    successors = [set(), *({target.index + 1 for target in b.successors} for b in blocks)]
    leaves: dict[Block, Block | None] = {}
    for block in (*(block for block in blocks if not block.successors), *reversed(blocks)):
        if block in leaves:
            continue
        successors[block.index + 1].add(0)
        walk([block], lambda one: [e.op.block for e in one.predecessors if e.op.block], seen=leaves)
    return successors
