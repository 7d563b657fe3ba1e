"""Pairs the nodes that something unique identifies: a location, a name, or their surroundings."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence

from irls.features.dumps.matching.nodes import Node
from irls.features.dumps.matching.order import Pair, unique_pairs
from irls.features.dumps.matching.pairing import Pairing, Side
from irls.text.cancellation import checkpoint

_USERS_HASHED = 4
_INNER_NODES_HASHED = 12


def seed(pairing: Pairing, by_name: bool) -> None:
    old, new = pairing.old, pairing.new
    alike = [
        pair
        for deep in (True, False)
        for pair in unique_pairs(_surroundings(old, deep), _surroundings(new, deep))
    ]
    pairing.trusts_locations = _locations_agree(old.nodes, new.nodes, alike)
    if by_name:
        _join_unique(pairing, lambda node: node.given_name and (node.given_name, node.name))
    if pairing.trusts_locations:
        _join_unique(pairing, lambda node: node.location and (node.location, node.name))
        _join_unique(pairing, lambda node: node.location and (node.location[0], node.content))
    pairing.identified = {one for one, _ in pairing.pairs()}
    for one, other in alike:
        is_apart = pairing.trusts_locations and are_apart(old.nodes[one], new.nodes[other])
        if pairing.are_free(one, other) and not is_apart:
            pairing.join(one, other)


def are_apart(old: Node, new: Node) -> bool:
    """Whether their locations tell that they come from different source code."""
    if not (old.location and new.location):
        return False
    return old.location[0] not in new.location and new.location[0] not in old.location


def _locations_agree(old: Sequence[Node], new: Sequence[Node], alike: list[Pair]) -> bool:
    """They do not after an edit of the source, or a pass that gives out new locations."""
    located = [(old[a], new[b]) for a, b in alike if old[a].location and new[b].location]
    return 2 * sum(are_apart(one, other) for one, other in located) <= len(located)


def _join_unique(pairing: Pairing, key_of: Callable[[Node], Hashable]) -> None:
    def keyed(side: Side) -> Iterator[tuple[int, Hashable]]:
        checkpoint()
        return ((index, key) for index in side.free() if (key := key_of(side.nodes[index])))

    for old, new in unique_pairs(keyed(pairing.old), keyed(pairing.new)):
        pairing.join(old, new)


def _surroundings(side: Side, deep: bool) -> Iterator[tuple[int, Hashable]]:
    """Each node with its operands, users and neighbours. `deep` takes in its whole expression."""
    contents = [hash(node.content) for node in side.nodes]
    inputs = contents.copy()
    sources = inputs if deep else contents
    for index, node in enumerate(side.nodes):
        if not index & 1023:
            checkpoint()
        operands = [sources[one] for one in node.operands if isinstance(one, int)]
        inputs[index] = hash((contents[index], *operands))
    contents.append(0)
    for index in side.free():
        node = side.nodes[index]
        users = [contents[user] for user in node.users[:_USERS_HASHED]]
        if node.last > index:
            users += contents[index + 1 : min(node.last, index + _INNER_NODES_HASHED) + 1]
        yield index, (inputs[index], contents[index - 1], contents[index + 1], *users)
