"""Tells what took the place of a lost value from what its users use now."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from irls.analysis.walk import Stop, walk
from irls.features.dumps.matching.evidence import dialect, family
from irls.features.dumps.matching.leftovers import NEIGHBOURS_SEARCHED
from irls.features.dumps.matching.nodes import NONE, Kind, Node, Operand
from irls.features.dumps.matching.pairing import Pairing
from irls.text.cancellation import checkpoint

_USERS_ASKED = 16
_INPUTS_SEARCHED = 32
_EXTENTS = re.compile(r"<\[?((?:[\d?]+[x,\]])+)")


class Link(NamedTuple):
    target: Operand
    is_guess: bool


class Heirs:
    def __init__(self, pairing: Pairing) -> None:
        self._pairing = pairing
        self._old, self._new = pairing.old, pairing.new
        self.links: dict[int, Link] = {}
        # A lost user is asked too, so it is settled before its operands.
        for old in reversed(self._old.free()):
            checkpoint()
            if votes := Counter(self._votes(old)):
                target, is_guess = min(votes, key=lambda link: (link.is_guess, -votes[link]))
                is_guess |= any(one.target != target and not one.is_guess for one in votes)
                self.links[old] = Link(self._behind_casts(old, target), is_guess)

    def _votes(self, old: int) -> Iterator[Link]:
        node = self._old.nodes[old]
        for user in node.users[:_USERS_ASKED] if node.kind is not Kind.BLOCK else ():
            before, partner = self._old.nodes[user], self._old.partners[user]
            if partner >= 0:
                yield from self._vote_of_kept(old, user, self._new.nodes[partner])
            elif (link := self.links.get(user)) and isinstance(heir := link.target, int):
                target = self._input_of(old, before, heir) if self._is_new(heir) else None
                if target is not None:
                    yield Link(target, is_guess=True)

    def _vote_of_kept(self, old: int, user: int, after: Node) -> Iterator[Link]:
        node, before = self._old.nodes[old], self._old.nodes[user]
        target, is_guess = self._in_place_of(old, before, after), user in self._pairing.guesses
        if isinstance(target, int) and not self._is_new(target):
            # If the user changed too, it may have absorbed the value, as a fold does.
            if self._new.nodes[target].type == node.type:
                yield Link(target, is_guess or before.content != after.content)
        elif target is not None:
            yield Link(target, is_guess)

    def _input_of(self, old: int, user: Node, heir: int) -> Operand | None:
        """The user became several operations. Lowering changes a type, but keeps its extents."""
        nodes, extents = self._new.nodes, _extents(self._old.nodes[old])
        if not extents:
            target = self._in_place_of(old, user, nodes[heir])
            is_plain = isinstance(target, int) and self._is_new(target)
            return target if is_plain and family(user.name) == family(nodes[heir].name) else None
        found: list[int] = []
        rank = [one for one in user.operands if self._has(one, extents)].index(old)

        def visit(index: int) -> list[int] | Stop:
            if index != heir and _extents(nodes[index]) == extents:
                found.append(index)
                return Stop.INTERRUPT if len(found) > rank else []
            inputs = [one for one in nodes[index].operands if isinstance(one, int)]
            return inputs if self._is_new(index) and len(seen) < _INPUTS_SEARCHED else []

        seen: dict[int, int | None] = {}
        walk([heir], visit, nearest_first=True, seen=seen)
        return found[rank] if len(found) > rank and self._is_new(found[rank]) else None

    def _has(self, operand: Operand, extents: str) -> bool:
        return isinstance(operand, int) and _extents(self._old.nodes[operand]) == extents

    def _behind_casts(self, old: int, target: Operand) -> Operand:
        """A lowering often ends in a cast back to the type that the users expect."""
        name = self._old.nodes[old].name
        while isinstance(target, int) and self._is_new(target):
            node = self._new.nodes[target]
            source = node.operands[0] if len(node.operands) == 1 else NONE
            is_other = dialect(node.name) != dialect(name) and family(node.name) != family(name)
            is_made = isinstance(source, int) and 0 <= source < target and self._is_new(source)
            if not (is_other and is_made and self._is_only_used_by(source, target)):
                break
            target = source
        return target

    def _is_only_used_by(self, source: Operand, user: int) -> bool:
        node = self._new.nodes[source] if isinstance(source, int) else None
        return node is not None and node.kind is Kind.OPERATION and node.users == [user]

    def _is_new(self, index: int) -> bool:
        return self._new.partners[index] < 0

    def _in_place_of(self, old: int, before: Node, after: Node) -> Operand | None:
        if max(len(before.operands), len(after.operands)) > NEIGHBOURS_SEARCHED:
            return None
        kept = [self._old.partners[one] if isinstance(one, int) else one for one in before.operands]
        if len(kept) == len(after.operands):
            facing = after.operands[before.operands.index(old)]
            is_swapped = facing in kept and after.operands[kept.index(facing)] != facing
            if not is_swapped:
                return facing if self._is_value(facing) else None
        if before.name != after.name:
            return None
        gained = [one for one in after.operands if one not in kept and self._is_value(one)]
        return gained[0] if len(gained) == 1 and kept.count(NONE) == 1 else None

    def _is_value(self, operand: Operand) -> bool:
        return isinstance(operand, str) or self._new.nodes[operand].kind is not Kind.BLOCK


def _extents(node: Node) -> str:
    """`2x?x` for both `tensor<2x?xf32>` and `!torch.vtensor<[2,?],f32>`."""
    found = _EXTENTS.search(node.type or "")
    return found[1].replace(",", "x").replace("]", "x") if found else ""
