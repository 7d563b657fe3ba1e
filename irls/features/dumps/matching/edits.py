"""Tells how a node differs from its partner: in what it says, or in where it is."""

from __future__ import annotations

from functools import cached_property

from irls.features.dumps.matching.nodes import Kind, Node, Operand
from irls.features.dumps.matching.order import Pair, in_order
from irls.features.dumps.matching.pairing import Pairing


class Edits:
    def __init__(self, pairing: Pairing) -> None:
        self._old, self._new = pairing.old, pairing.new
        self._pairing = pairing

    def is_changed(self, old: int) -> bool:
        one, other = self._old.nodes[old], self._new.nodes[self._old.partners[old]]
        if one.kind is Kind.BLOCK:
            return False
        if one.content != other.content or len(one.operands) != len(other.operands):
            return True
        return bool(self.changed_operands(one, other))

    def changed_operands(self, one: Node, other: Node) -> list[tuple[Operand, Operand]]:
        partners = self._old.partners
        return [
            (mine, theirs)
            for mine, theirs in zip(one.operands, other.operands, strict=False)
            if (partners[mine] if isinstance(mine, int) else mine) != theirs
            # A phi names the same edge by another block once blocks are split or merged.
            and not (one.kind is Kind.PHI and self._is_block(mine))
            # A loop's dump may use a new value from outside it, which only a later dump defines.
            and not self._defines(theirs, mine)
        ]

    def _defines(self, new: Operand, name: Operand) -> bool:
        if isinstance(new, str) or self._new.partners[new] >= 0:
            return False
        return name in self._new.nodes[new].values

    def _is_block(self, operand: Operand) -> bool:
        return isinstance(operand, int) and self._old.nodes[operand].kind is Kind.BLOCK

    def is_moved(self, old: int) -> bool:
        """Splitting, merging or reordering blocks does not move the operations in them."""
        one, other = self._old.nodes[old], self._new.nodes[self._old.partners[old]]
        if one.kind is not Kind.OPERATION or one.parent < 0 or other.parent < 0:
            return False
        home = self._old.partners[one.parent]
        if home < 0 or home == other.parent:
            return old in self._reordered
        end = self._old.partners[self._last_in(one.parent)]
        if end >= 0 and self._new.nodes[end].parent == other.parent:
            return old in self._reordered
        is_split = self._new.partners[other.parent] < 0
        return not is_split or (end >= 0 and self._new.nodes[end].parent == home)

    def _last_in(self, block: int) -> int:
        last = self._old.nodes[block].last
        while self._old.nodes[last].parent != block:
            last = self._old.nodes[last].parent
        return last

    @cached_property
    def _reordered(self) -> set[int]:
        """The operations that left the order of those that share a block with them in both."""
        together: dict[Pair, list[Pair]] = {}
        for old, new in self._pairing.pairs():
            one, other = self._old.nodes[old], self._new.nodes[new]
            if one.kind is Kind.OPERATION:
                together.setdefault((one.parent, other.parent), []).append((old, new))
        return {old for pairs in together.values() for old, _ in set(pairs) - set(in_order(pairs))}
