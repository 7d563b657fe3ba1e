"""Finds the pairs of a finished matching that deserve a second look."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator, Sequence

from irls.features.dumps.matching.nodes import Kind
from irls.features.dumps.matching.order import Pair, in_order
from irls.features.dumps.matching.pairing import Pairing

_RIVALS_ON_EACH_SIDE = 2


def disturbed(pairing: Pairing) -> list[Pair]:
    """Those that differ in text, operands or order, unless a name or a location made them."""
    pairs, partners = pairing.pairs(), pairing.old.partners
    ordered = set(in_order(pairs))

    def differ(old: int, new: int) -> bool:
        one, other = pairing.old.nodes[old], pairing.new.nodes[new]
        if (old, new) not in ordered or one.content != other.content:
            return True
        return [partners[n] if isinstance(n, int) else n for n in one.operands] != other.operands

    found = {old for old, new in pairs if differ(old, new)}
    found.update([loop for old in found for loop in _doubted_loops(pairing, old)])
    found -= pairing.identified
    return [pair for pair in pairs if pair[0] in found]


def _doubted_loops(pairing: Pairing, old: int) -> Iterator[int]:
    """A loop, its block and its counter vouch for each other, so they are parted together."""
    nodes, partners = pairing.old.nodes, pairing.old.partners
    theirs = pairing.new.nodes[partners[old]].operands
    for mine, facing in zip(nodes[old].operands, theirs, strict=False):
        if isinstance(mine, int) and nodes[mine].kind is Kind.ARGUMENT and partners[mine] != facing:
            block = nodes[mine].parent
            if partners[mine] >= 0 and nodes[block].parent > 0:
                yield from (mine, block, nodes[block].parent)


def rivalled(pairing: Pairing) -> Iterator[tuple[Pair, list[Pair]]]:
    """Each pair for which a node without a partner has the same text, with the pairs it offers."""
    lost, made = (side.by_content(side.free()) for side in (pairing.old, pairing.new))
    for old, new in pairing.pairs():
        ones = _nearest(lost.get(pairing.new.nodes[new].content, ()), old)
        others = _nearest(made.get(pairing.old.nodes[old].content, ()), new)
        if (ones or others) and old not in pairing.identified:
            yield (old, new), [*((one, new) for one in ones), *((old, one) for one in others)]


def _nearest(indices: Sequence[int], index: int) -> Sequence[int]:
    at = bisect_left(indices, index)
    return indices[max(at - _RIVALS_ON_EACH_SIDE, 0) : at + _RIVALS_ON_EACH_SIDE]
