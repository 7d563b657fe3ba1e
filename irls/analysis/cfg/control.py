"""Post-dominators, and the branches that decide whether each block runs."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from irls.analysis.budget import Budget
from irls.analysis.walk import walk
from irls.ir.dominance import DominatorTree
from irls.ir.graph import Block, Operation, Region


class Dependence:
    """Over the nodes 0 to N-1 of any graph. In its tree, 0 is the way out and N + 1 is node N."""

    def __init__(self, successors: Sequence[Iterable[int]], budget: Budget) -> None:
        self._successors = [set(), *({one + 1 for one in targets} for targets in successors)]
        predecessors: list[list[int]] = [[] for _ in self._successors]
        for node, targets in enumerate(self._successors):
            for target in targets:
                predecessors[target].append(node)
        self._add_ways_out(predecessors)
        self._parents = [parent or 0 for parent in DominatorTree(predecessors).immediate]
        self.deciders: list[list[int]] = [[] for _ in successors]
        self.complete = self._find_deciders(budget)

    def post_dominator(self, node: int) -> int | None:
        """The first node that every way out from this one passes."""
        parent = self._parents[node + 1]
        return parent - 1 if parent else None

    def _add_ways_out(self, predecessors: list[list[int]]) -> None:
        """A loop that never ends is given one, so that every node has a post-dominator."""
        nodes = range(1, len(predecessors))
        leaves: dict[int, int | None] = {}
        for node in [*(one for one in nodes if not self._successors[one]), *reversed(nodes)]:
            if node not in leaves:
                self._successors[node].add(0)
                predecessors[0].append(node)
                walk([node], predecessors.__getitem__, seen=leaves)

    def _find_deciders(self, budget: Budget) -> bool:
        """A ladder of N clean-ups that fall into one another has N * N / 2 dependences."""
        for node, targets in enumerate(self._successors):
            for runner in targets if len(targets) > 1 else ():
                while runner != self._parents[node]:
                    deciders = self.deciders[runner - 1]
                    if deciders[-1:] == [node - 1]:
                        break
                    deciders.append(node - 1)
                    runner = self._parents[runner]
                    if not budget.spend():
                        return False
        return True


class ControlDependence:
    """Of the blocks of one region."""

    def __init__(self, region: Region, budget: Budget) -> None:
        self._blocks = blocks = region.blocks
        self._graph = Dependence([[one.index for one in b.successors] for b in blocks], budget)
        self.complete = self._graph.complete

    def deciders(self, block: Block) -> list[Operation]:
        return [self._blocks[one].operations[-1] for one in self._graph.deciders[block.index]]

    def post_dominator(self, block: Block) -> Block | None:
        found = self._graph.post_dominator(block.index)
        return None if found is None else self._blocks[found]
