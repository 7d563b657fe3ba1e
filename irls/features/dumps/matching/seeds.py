"""Pairs the nodes that something unique identifies: a location, a name, or their surroundings."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence

from irls.features.dumps.matching.nodes import Node
from irls.features.dumps.matching.order import Pair, unique_pairs, unique_runs
from irls.features.dumps.matching.pairing import Pairing, Side
from irls.text.cancellation import checkpoint

_NODES_WORTH_RUNS = 500
_RUN_LENGTH, _RUN_END = 24, 4
_USERS_HASHED = 4
_INNER_NODES_HASHED = 12


def seed(pairing: Pairing, by_name: bool) -> None:
    old, new = pairing.old, pairing.new
    is_long = by_name and len(old.nodes) >= _NODES_WORTH_RUNS
    alike = _equal_runs(old.nodes, new.nodes) if is_long else []
    if 2 * len(alike) <= len(old.nodes):
        alike += _alike(old, new)
    pairing.trusts_locations = _locations_agree(old.nodes, new.nodes, alike)
    if by_name:
        _join_unique(pairing, lambda node: node.given_name and (node.given_name, node.name))
    if pairing.trusts_locations:
        _join_unique(pairing, lambda node: node.location and (node.location, node.name))
        _join_unique(pairing, lambda node: node.location and (node.location[0], node.content))
    pairing.identified = {one for one, _ in pairing.pairs()}
    _join_alike(pairing, alike)


def _alike(old: Side, new: Side) -> list[Pair]:
    return [
        pair
        for deep in (True, False)
        for pair in unique_pairs(_surroundings(old, deep), _surroundings(new, deep))
    ]


def _equal_runs(old: Sequence[Node], new: Sequence[Node]) -> list[Pair]:
    """The insides of stretches whose text both sides have once. Their ends may be coincidences."""
    ones, others = ([node.content for node in nodes] for nodes in (old, new))
    pairs: list[Pair] = []
    for one, other in unique_runs(ones, others, range(len(ones)), range(len(others)), _RUN_LENGTH):
        first = _RUN_END
        if pairs:
            last, facing = pairs[-1]
            done = max(last - one, facing - other) + 1
            goes_on = last - facing == one - other and ones[last:one] == others[facing:other]
            first = done if goes_on else max(done, first)
        pairs += ((one + step, other + step) for step in range(first, _RUN_LENGTH - _RUN_END))
    return pairs


def _join_alike(pairing: Pairing, alike: list[Pair]) -> None:
    old, new = pairing.old.nodes, pairing.new.nodes
    for one, other in alike:
        is_apart = pairing.trusts_locations and are_apart(old[one], new[other])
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
