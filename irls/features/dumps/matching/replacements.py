"""Links the nodes that a matching leaves over: what took one's place, or what it came from."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property

from irls.features.dumps.matching.effects import merged_effects
from irls.features.dumps.matching.evidence import dialect, family
from irls.features.dumps.matching.heirs import Heirs, Link
from irls.features.dumps.matching.leftovers import NEIGHBOURS_SEARCHED, Leftovers
from irls.features.dumps.matching.nodes import Kind, Node, Operand
from irls.features.dumps.matching.pairing import Pairing
from irls.features.navigation.sources import SourcePlace
from irls.text.cancellation import checkpoint


class Replacements:
    def __init__(self, pairing: Pairing) -> None:
        self._pairing = pairing
        self._old, self._new = pairing.old, pairing.new
        self._gone, self._made = Leftovers(pairing.old), Leftovers(pairing.new)
        self._heirs = Heirs(pairing).links
        self._known: dict[int, Link | None] = {}

    def of(self, old: int) -> Link | None:
        """What took the place of a node that has no partner. None if it was just deleted."""
        if old not in self._known:
            checkpoint()
            heir = self._heirs.get(old)
            is_sure = heir is not None and not heir.is_guess
            located = None if is_sure else self._by_location(old)
            self._known[old] = located or heir or self._by_position(old)
        return self._known[old]

    def replaced_by(self, new: int) -> Link | None:
        """The node whose place a new one took."""
        merged = (old for old, made in self._merged_effects.items() if made == new)
        suspects = [*self._testators.get(new, ()), *self._located_like(new), *merged]
        for old in (*suspects, *self._gone.facing(self._new, new)):
            link = self.of(old) if self._old.partners[old] < 0 else None
            if link and link.target == new:
                return Link(old, link.is_guess)
        return None

    def source_of(self, new: int) -> Link | None:
        """The node that a new one is a copy of, or a part of the expansion of."""
        node, old_nodes = self._new.nodes[new], self._old.nodes
        if located := self._located_like(new):
            copied = [old for old in located if old_nodes[old].name == node.name]
            gone = [old for old in located if self._old.partners[old] < 0]
            lowered = [old for old in located if self._is_lowered(old_nodes[old], node)]
            if found := copied or gone or lowered:
                return Link(found[0], len(found) > 1)
        outermost = self._made.outermost(new)
        if outermost != new and (link := self.replaced_by(outermost)):
            return Link(link.target, is_guess=True)
        # An expansion ends in the operation that stands for the whole.
        ends = {
            link.target: old
            for old in self._gone.facing(self._new, new)
            if (link := self.of(old)) is not None
        }
        following = range(new + 1, min(new + NEIGHBOURS_SEARCHED, len(self._new.nodes)))
        for fed in self._fed_by([new], following):
            old = ends.get(fed, self._new.partners[fed])
            if old >= 0:
                return Link(old, True) if self._is_lowered(old_nodes[old], node) else None
        return None

    def _fed_by(self, sources: Iterable[int], among: Iterable[int]) -> list[int]:
        fed = set(sources)
        for new in among:
            if not fed.isdisjoint(self._new.nodes[new].operands):
                fed.add(new)
        return sorted(fed)

    @cached_property
    def _testators(self) -> dict[Operand, list[int]]:
        found: dict[Operand, list[int]] = {}
        for old, link in self._heirs.items():
            found.setdefault(link.target, []).append(old)
        return found

    @cached_property
    def _made_at(self) -> dict[SourcePlace, list[int]]:
        """By each place in their locations, so an inlined operation is also under its call's."""
        found: dict[SourcePlace, list[int]] = {}
        for new in self._made.all if self._pairing.trusts_locations else ():
            for place in self._new.nodes[new].location:
                found.setdefault(place, []).append(new)
        return found

    @cached_property
    def _old_at(self) -> dict[SourcePlace, list[int]]:
        found: dict[SourcePlace, list[int]] = {}
        for old, node in enumerate(self._old.nodes) if self._pairing.trusts_locations else ():
            if old and node.location:
                found.setdefault(node.location[0], []).append(old)
        return found

    def _located_like(self, new: int) -> list[int]:
        places = self._new.nodes[new].location
        near = [old for place in places for old in self._old_at.get(place, ())]
        return [old for old in near if self._old.nodes[old].location == places] or near

    def _by_location(self, old: int) -> Link | None:
        node = self._old.nodes[old]
        made = self._made_at.get(node.location[0], []) if node.location else []
        if not made:
            return None
        if self._sharing[node.location] == 1:
            return Link(self._principal(node, made), is_guess=False)
        # One line of source is often many operations, which a pass may treat differently.
        near = set(made).intersection(self._made.facing(self._old, old))
        lowered = [new for new in near if self._is_lowered(node, self._new.nodes[new])]
        if not lowered or old in self._heirs:
            return None
        return Link(self._principal(node, lowered), is_guess=True)

    @cached_property
    def _sharing(self) -> Counter[tuple[SourcePlace, ...]]:
        return Counter(node.location for node in self._old.nodes)

    def _by_position(self, old: int) -> Link | None:
        node = self._old.nodes[old]
        if node.kind is not Kind.OPERATION:
            return None
        ways = (
            self._around_its_body,
            self._end_of_header,
            self._same_effect,
            self._user_of_its_inputs,
            self._user_of_its_condition,
            self._merged_effects.get,
        )
        for way in ways:
            if (new := way(old)) is not None:
                return Link(new, is_guess=True)
        outermost = self._gone.outermost(old)
        if outermost != old and node.is_terminator:
            return self.of(outermost)
        lowered = [
            new for new in self._stretch(old) if self._is_lowered(node, self._new.nodes[new])
        ]
        return Link(self._principal(node, lowered), is_guess=True) if lowered else None

    def _around_its_body(self, old: int) -> int | None:
        stop = min(self._old.nodes[old].last, old + NEIGHBOURS_SEARCHED) + 1
        for kept in self._old.partners[old + 1 : stop]:
            if kept >= 0 and (outer := self._made.outermost(kept)) != kept:
                return outer
        return None

    def _end_of_header(self, old: int) -> int | None:
        """A loop that became blocks is the branch of the block that has its counter."""
        counter, nodes = old + 2, self._new.nodes
        if (
            counter > self._old.nodes[old].last
            or self._old.nodes[counter].kind is not Kind.ARGUMENT
        ):
            return None
        heir = self._heir(counter)
        if isinstance(heir, str) or heir < 0 or nodes[heir].kind is not Kind.ARGUMENT:
            return None
        end = nodes[nodes[heir].parent].last
        is_branch = nodes[end].is_terminator and self._new.partners[end] < 0
        return end if is_branch and self._is_lowered(self._old.nodes[old], nodes[end]) else None

    def _same_effect(self, old: int) -> int | None:
        """A lowering keeps the order of effects, so as many of them pair up one by one."""
        gap, nodes = self._old.gaps[old], self._new.nodes
        gone, made = self._gone.effects_in(gap), self._made.effects_in(gap)
        rank = bisect_left(gone, old)
        if gone[rank : rank + 1] != [old]:
            return None
        if len(made) != len(gone):
            made = [new for new in made if nodes[new].is_call or nodes[new].last > new]
        if len(made) == len(gone) and self._is_lowered(self._old.nodes[old], nodes[made[rank]]):
            return made[rank]
        return None

    def _user_of_its_inputs(self, old: int) -> int | None:
        node, nodes = self._old.nodes[old], self._new.nodes
        if node.users and not node.is_call and node.last == old:
            return None
        made = [new for new in self._made.facing(self._old, old) if new not in self._testators]
        inputs = {self._heir(one) for one in node.operands if isinstance(one, int)}
        using = [new for new in made if not inputs.isdisjoint(nodes[new].operands)]
        used = inputs.intersection(one for new in using for one in nodes[new].operands)
        if 2 * len(used) <= len(inputs):
            return None
        return self._made.outermost(self._principal(node, self._fed_by(using, made)))

    def _user_of_its_condition(self, old: int) -> int | None:
        """A branch that became a `select`, or a part of a wider condition."""
        node = self._old.nodes[old]
        tested = node.operands[0] if node.is_branch and not node.is_call else None
        if not isinstance(tested, int) or self._old.nodes[tested].kind is Kind.BLOCK:
            return None
        heir = self._heir(tested)
        users = self._new.nodes[heir].users if isinstance(heir, int) and heir >= 0 else []
        made = (new for new in users[:NEIGHBOURS_SEARCHED] if self._new.partners[new] < 0)
        return next((new for new in made if self._new.nodes[new].kind is Kind.OPERATION), None)

    @cached_property
    def _merged_effects(self) -> dict[int, int]:
        return merged_effects(self._gone, self._made, self._pairing)

    def _heir(self, old: int) -> Operand:
        link = self._heirs.get(old)
        return link.target if link else self._old.partners[old]

    def _stretch(self, old: int) -> list[int]:
        """The new operations between those that took the places of a lost one's neighbours."""
        made = self._made.facing(self._old, old)
        if not made:
            return made
        gone = self._gone.facing(self._new, made[len(made) // 2])
        low, high, before, after = -1, len(self._new.nodes), 0, 0
        for other in gone:
            link = self._heirs.get(other)
            end = link.target if link else self._same_effect(other)
            is_placed = isinstance(end, int) and made[0] <= end <= made[-1]
            if other < old:
                low, before = (end, 0) if is_placed and isinstance(end, int) else (low, before + 1)
            elif other > old and is_placed and isinstance(end, int):
                high = end
                break
            elif other > old:
                after += 1
        made = [new for new in made if low < new < high] or made
        # Those that share the stretch are taken to have equal parts of it.
        share = len(made) / (before + 1 + after)
        return made[int(before * share) : int((before + 1) * share) + 1]

    def _is_lowered(self, old: Node, new: Node) -> bool:
        """A pass that lowers an operation to another dialect leaves none of its kind."""
        return old.name not in self._names_left and dialect(old.name) != dialect(new.name)

    @cached_property
    def _names_left(self) -> set[str]:
        return {node.name for node in self._new.nodes}

    def _principal(self, old: Node, made: Sequence[int]) -> int:
        """Of the operations that one became, that which does its work."""

        def rank(new: int) -> tuple[bool, int, bool, bool, int]:
            node = self._new.nodes[new]
            is_kin = family(node.name) == family(old.name)
            return is_kin, node.last - new, node.is_call, bool(node.users) == bool(old.users), new

        return max(made, key=rank)
