"""Links the nodes that a matching leaves over: what took one's place, or what it came from."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from irls.features.dumps.matching.evidence import dialect, family
from irls.features.dumps.matching.nodes import NONE, Kind, Node, Operand
from irls.features.dumps.matching.pairing import Pairing, Side
from irls.features.navigation.sources import SourcePlace
from irls.text.cancellation import checkpoint

_USERS_ASKED = 16
_NEIGHBOURS_SEARCHED = 200


class Link(NamedTuple):
    target: Operand
    is_guess: bool


class Leftovers:
    """One side's operations that have no partner."""

    def __init__(self, side: Side) -> None:
        self._side = side
        self.all = [index for index in side.free() if side.nodes[index].kind is Kind.OPERATION]
        self._gaps = [side.gaps[index] for index in self.all]

    def facing(self, other: Side, index: int) -> list[int]:
        """Those that stand where a node of the other side does, with all that is inside it."""
        last = other.nodes[index].last
        first = bisect_left(self._gaps, other.gaps[index])
        stop = bisect_right(self._gaps, other.gaps[last] + (other.partners[last] >= 0))
        if stop - first > _NEIGHBOURS_SEARCHED:
            # Where a pass rewrote a long stretch, the place is about as far along it.
            start = bisect_left(other.gaps, other.gaps[index])
            share = (index - start) / (bisect_right(other.gaps, other.gaps[last]) - start)
            first += int(share * (stop - first - _NEIGHBOURS_SEARCHED))
            stop = first + _NEIGHBOURS_SEARCHED
        return self.all[first:stop]


class Replacements:
    def __init__(self, pairing: Pairing) -> None:
        self._pairing = pairing
        self._old, self._new = pairing.old, pairing.new
        self.gone, self.made = Leftovers(pairing.old), Leftovers(pairing.new)

    def of(self, old: int) -> Link | None:
        """What took the place of a node that has no partner. None if it was just deleted."""
        return self._of_values.get(old) or self._by_location(old) or self._by_position(old)

    def of_value(self, old: int) -> Link | None:
        """What its users use now."""
        return self._of_values.get(old)

    def replaced_by(self, new: int) -> Link | None:
        """The node whose place a new one took."""
        suspects = [old for old, link in self._of_values.items() if link.target == new]
        suspects += (old for old in self._located_like(new) if self._old.partners[old] < 0)
        suspects += self.gone.facing(self._new, new)
        for old in suspects:
            checkpoint()
            if (link := self.of(old)) and link.target == new:
                return Link(old, link.is_guess)
        return None

    def source_of(self, new: int) -> Link | None:
        """The node that a new one is a copy of, or a part of the expansion of."""
        node, old_nodes = self._new.nodes[new], self._old.nodes
        if located := self._located_like(new):
            gone = [old for old in located if self._old.partners[old] < 0]
            copied = [old for old in located if old_nodes[old].name == node.name]
            if found := copied or gone:
                return Link(found[0], len(found) > 1)
        outermost = self._outermost_new(new)
        if outermost != new and (link := self.replaced_by(outermost)):
            return Link(link.target, is_guess=True)
        # An expansion ends in the operation that stands for the whole.
        following = self.made.all[bisect_left(self.made.all, new) :][:_NEIGHBOURS_SEARCHED]
        feeds = {new}
        for later in following:
            if later in feeds or not feeds.isdisjoint(self._new.nodes[later].operands):
                feeds.add(later)
        for old in self.gone.facing(self._new, new):
            link = self.of(old) if self._is_lowered(old_nodes[old], node) else None
            if link and link.target in feeds:
                return Link(old, is_guess=True)
        return None

    @cached_property
    def _of_values(self) -> dict[int, Link]:
        """What the users of each lost value use now. Users are settled before their operands."""
        links: dict[int, Link] = {}
        for old in reversed(self._old.free()):
            checkpoint()
            if votes := Counter(self._votes(old, links)):
                target, is_guess = min(votes, key=lambda link: (link.is_guess, -votes[link]))
                links[old] = Link(target, is_guess or any(one.target != target for one in votes))
        return links

    def _votes(self, old: int, links: dict[int, Link]) -> Iterator[Link]:
        node = self._old.nodes[old]
        for user in node.users[:_USERS_ASKED] if node.kind is not Kind.BLOCK else ():
            heir: Operand = self._old.partners[user]
            is_guess = heir == NONE or user in self._pairing.guesses
            if heir == NONE and user in links and self._is_new(links[user].target):
                heir = links[user].target
            if isinstance(heir, str) or heir < 0:
                continue
            before, after = self._old.nodes[user], self._new.nodes[heir]
            target = self._in_place_of(old, before, after)
            if target is None:
                continue
            if isinstance(target, int) and not self._is_new(target):
                # If the user changed too, it may have absorbed the value, as a fold does.
                is_alike = self._new.nodes[target].type == node.type
                if not is_alike or self._old.partners[user] < 0:
                    continue
                is_guess |= before.content != after.content
            yield Link(target, is_guess)

    def _is_new(self, operand: Operand) -> bool:
        return isinstance(operand, int) and self._new.partners[operand] < 0

    def _in_place_of(self, old: int, before: Node, after: Node) -> Operand | None:
        if max(len(before.operands), len(after.operands)) > _NEIGHBOURS_SEARCHED:
            return None
        kept = [self._old.partners[one] if isinstance(one, int) else one for one in before.operands]
        place = before.operands.index(old)
        if len(kept) == len(after.operands):
            facing = after.operands[place]
            is_swapped = facing in kept and after.operands[kept.index(facing)] != facing
            if not is_swapped:
                return facing if self._is_value(facing) else None
        gained = [one for one in after.operands if one not in kept and self._is_value(one)]
        return gained[0] if len(gained) == 1 and kept.count(NONE) == 1 else None

    def _is_value(self, operand: Operand) -> bool:
        return isinstance(operand, str) or self._new.nodes[operand].kind is not Kind.BLOCK

    @cached_property
    def _made_at(self) -> dict[SourcePlace, list[int]]:
        """By each place in their locations, so an inlined operation is also under its call's."""
        found: dict[SourcePlace, list[int]] = {}
        for new in self.made.all if self._pairing.trusts_locations else ():
            for place in self._new.nodes[new].location:
                found.setdefault(place, []).append(new)
        return found

    def _located_like(self, new: int) -> list[int]:
        places = self._new.nodes[new].location
        if not (places and self._pairing.trusts_locations):
            return []
        located = [(old, node.location) for old, node in enumerate(self._old.nodes) if old]
        exact = [old for old, location in located if location == places]
        return exact or [old for old, location in located if location and location[0] in places]

    def _by_location(self, old: int) -> Link | None:
        node = self._old.nodes[old]
        made = self._made_at.get(node.location[0], []) if node.location else []
        if len(made) > 1:
            made = sorted(set(made).intersection(self.made.facing(self._old, old))) or made
        # One line of source is often many operations, which a pass may treat differently.
        is_shared = bool(made) and self._sharing[node.location] > 1
        if is_shared and not self._is_lowered(node, self._new.nodes[made[0]]):
            return None
        return Link(self._principal(node, made), is_shared) if made else None

    @cached_property
    def _sharing(self) -> Counter[tuple[SourcePlace, ...]]:
        return Counter(node.location for node in self._old.nodes)

    def _by_position(self, old: int) -> Link | None:
        node, nodes = self._old.nodes[old], self._new.nodes
        if node.kind is not Kind.OPERATION:
            return None
        for inner in range(old + 1, min(node.last, old + _NEIGHBOURS_SEARCHED) + 1):
            kept = self._old.partners[inner]
            if kept >= 0 and (outer := self._outermost_new(kept)) != kept:
                return Link(outer, is_guess=True)
        made = [new for new in self.made.facing(self._old, old) if new not in self._taken]
        inputs = {self._heir(one) for one in node.operands if isinstance(one, int)}
        using = [new for new in made if not inputs.isdisjoint(nodes[new].operands)]
        used = inputs.intersection(one for new in using for one in nodes[new].operands)
        is_effect = not node.users or node.is_call or node.last > old
        if is_effect and 2 * len(used) > len(inputs):
            fed = set(using)
            for new in made:
                if not fed.isdisjoint(nodes[new].operands):
                    fed.add(new)
            return Link(self._outermost_new(self._principal(node, sorted(fed))), is_guess=True)
        lowered = [new for new in made if self._is_lowered(node, nodes[new])]
        return Link(self._principal(node, lowered), is_guess=True) if lowered else None

    @cached_property
    def _taken(self) -> set[Operand]:
        return {link.target for link in self._of_values.values() if not link.is_guess}

    def _heir(self, old: int) -> Operand:
        link = self._of_values.get(old)
        return link.target if link else self._old.partners[old]

    def _is_lowered(self, old: Node, new: Node) -> bool:
        """A pass that lowers an operation to another dialect leaves none of its kind."""
        return old.name not in self._names_left and dialect(old.name) != dialect(new.name)

    @cached_property
    def _names_left(self) -> set[str]:
        return {node.name for node in self._new.nodes}

    def _outermost_new(self, new: int) -> int:
        """The outermost of the new operations that directly enclose a node, or else the node."""
        nodes = self._new.nodes
        while (block := nodes[new].parent) >= 0:
            owner = block if nodes[new].kind is Kind.BLOCK else nodes[block].parent
            if owner < 0 or self._new.partners[owner] >= 0:
                break
            new = owner
        return new

    def _principal(self, old: Node, made: Sequence[int]) -> int:
        """Of the operations that one became, that which does its work."""

        def rank(new: int) -> tuple[bool, int, bool, bool, int]:
            node = self._new.nodes[new]
            is_kin = family(node.name) == family(old.name)
            return is_kin, node.last - new, node.is_call, bool(node.users) == bool(old.users), new

        return max(made, key=rank)
