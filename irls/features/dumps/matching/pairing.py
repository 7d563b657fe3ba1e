"""The pairs that are known so far, and the stretches of text that lie between them."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence

from irls.features.dumps.matching.nodes import NONE, Node
from irls.features.dumps.matching.order import in_order

LEFT_OUT = -2
"""In place of the partner of a node that takes no part."""


class Side:
    def __init__(self, nodes: Sequence[Node], among: Collection[int] | None) -> None:
        self.nodes = nodes
        self.partners = [NONE if among is None else LEFT_OUT] * len(nodes)
        for index in among or ():
            self.partners[index] = NONE
        self.gaps = [0] * len(nodes)
        """For each node, how many of the pairs that kept their order come before it."""

    def free(self) -> list[int]:
        return [index for index, partner in enumerate(self.partners) if partner == NONE]

    def free_by_gap(self) -> dict[int, list[int]]:
        found: dict[int, list[int]] = {}
        for index in self.free():
            found.setdefault(self.gaps[index], []).append(index)
        return found

    def by_content(self, indices: Iterable[int]) -> dict[str, list[int]]:
        groups: dict[str, list[int]] = {}
        for index in indices:
            groups.setdefault(self.nodes[index].content, []).append(index)
        return groups

    def cut_at(self, anchors: list[int]) -> None:
        self.gaps = []
        for number, anchor in enumerate([*anchors, len(self.nodes) - 1]):
            self.gaps += [number] * (anchor + 1 - len(self.gaps))


class Pairing:
    def __init__(self, old: Side, new: Side) -> None:
        self.old = old
        self.new = new
        self.guesses: set[int] = set()
        """The old nodes whose partner rests on little evidence."""
        self.identified: set[int] = set()
        """The old nodes that a name or a location paired."""
        self.trusts_locations = False

    def are_free(self, old: int, new: int) -> bool:
        return self.old.partners[old] == NONE and self.new.partners[new] == NONE

    def join(self, old: int, new: int) -> None:
        self.old.partners[old], self.new.partners[new] = new, old

    def part(self, old: int, new: int) -> None:
        self.old.partners[old] = self.new.partners[new] = NONE
        self.guesses.discard(old)

    def pairs(self) -> list[tuple[int, int]]:
        return [(old, new) for old, new in enumerate(self.old.partners) if new >= 0]

    def find_gaps(self) -> None:
        anchors = in_order(self.pairs())
        self.old.cut_at([old for old, _ in anchors])
        self.new.cut_at([new for _, new in anchors])
