"""Weighs the evidence that two nodes are one: text, location, operands, users and position."""

from __future__ import annotations

from collections.abc import Sequence

from irls.features.dumps.matching.nodes import Kind, Node
from irls.features.dumps.matching.pairing import Pairing
from irls.features.dumps.matching.seeds import are_apart
from irls.text.memos import memo

IMPOSSIBLE = -100.0

_SAME_CONTENT = 3.0
_SAME_OPERATION = 1.0
_SAME_TYPE = 0.5
_OTHER_SYMBOL = -5.0
_OTHER_CALLEE = -9.0
_SAME_NAME = 3.0
_SAME_LOCATION = 3.0
_OTHER_LOCATION = -6.0
_SAME_OPERAND = 2.0
_COMMON_OPERAND = 1.0
_SIMILAR_NEIGHBOUR = 0.5
_OTHER_OPERAND = -1.5
_MOST_FOR_OPERANDS = 4.0
_SHARED_USER = 1.5
_SAME_FIRST_USER = 1.0
_LOST_USERS = -1.0
_SAME_PARENT = 1.5
_OTHER_PARENT = -1.0
_SAME_TERMINATOR = 2.0
_SAME_GAP = 1.5
_SAME_PREVIOUS = 1.5
_SAME_NEXT = 1.0
_SAME_END = 1.0
_SAME_INSIDE = 3.0
_SIMILAR_INSIDE = 1.5
_OTHER_OWNER = -4.0

# These bound the work for one pair, so that a value with 10,000 users costs no more than another.
_OPERANDS_WEIGHED = 8
_USERS_WEIGHED = 6
_MANY_USERS = 8
_INNER_NODES_WEIGHED = 24


@memo(4096)
def family(name: str) -> str:
    """What an operation is likely to share with its form in another dialect, such as `arith.addf`
    with `llvm.fadd`: the letters of its mnemonic, but for those that stand for a type."""
    mnemonic = name.rpartition(".")[2]
    return "".join(sorted(mnemonic.replace("i", "").replace("f", ""))) or mnemonic


def weigh(pairing: Pairing, old: int, new: int) -> float:
    one, other = pairing.old.nodes[old], pairing.new.nodes[new]
    if one.content == other.content:
        weight = _SAME_CONTENT
    elif one.name == other.name:
        weight = _SAME_OPERATION + _SAME_TYPE * (one.type == other.type)
        if one.is_call and (symbols := one.symbols) != other.symbols:
            weight += _OTHER_SYMBOL if symbols[:1] == other.symbols[:1] else _OTHER_CALLEE
    elif may_lower_to(one.name, other.name):
        weight = _SAME_TYPE * (one.type == other.type)
    else:
        return IMPOSSIBLE
    if one.given_name and other.given_name:
        # Inlining and cloning add to a name.
        weight += _SAME_NAME * other.given_name.startswith(one.given_name)
    if pairing.trusts_locations and one.location and other.location:
        weight += _OTHER_LOCATION if are_apart(one, other) else _SAME_LOCATION
    weight += _operands(pairing, one, other) + _users(pairing, one, other, new)
    if one.last > old:
        weight += _inside(pairing, old, new)
    return weight + _position(pairing, old, new)


def may_lower_to(old: str, new: str) -> bool:
    return family(old) == family(new) and dialect(old) != dialect(new)


def dialect(name: str) -> str:
    return name.partition(".")[0]


def _operands(pairing: Pairing, one: Node, other: Node) -> float:
    old, new, weight = pairing.old, pairing.new, 0.0
    theirs = other.operands[:_OPERANDS_WEIGHED]
    # A keyword makes `zip` much slower to call, and this is the matcher's hottest line.
    for mine, facing in zip(one.operands, theirs):  # noqa: B905
        if isinstance(mine, str):
            weight += _SIMILAR_NEIGHBOUR * (mine == facing)
        elif (partner := old.partners[mine]) == facing:
            is_common = len(old.nodes[mine].users) > _MANY_USERS
            weight += _COMMON_OPERAND if is_common else _SAME_OPERAND
        elif partner >= 0:
            # A pass may have put something new between the two.
            is_wrapped = isinstance(facing, int) and new.partners[facing] < 0
            conflict = _OTHER_OPERAND / 2 if is_wrapped else _OTHER_OPERAND
            weight += _COMMON_OPERAND if partner in theirs else conflict
        elif isinstance(facing, int) and new.partners[facing] < 0:
            weight += _SIMILAR_NEIGHBOUR * (old.nodes[mine].content == new.nodes[facing].content)
    return weight if weight < _MOST_FOR_OPERANDS else _MOST_FOR_OPERANDS


def _users(pairing: Pairing, one: Node, other: Node, new: int) -> float:
    if not (one.users and other.users):
        return 0.0
    partners, nodes = pairing.old.partners, pairing.new.nodes
    weight, shared = 0.0, 0
    for user in one.users[:_USERS_WEIGHED]:
        if (partner := partners[user]) >= 0:
            weight = _LOST_USERS
            shared += new in nodes[partner].operands[: 8 * _OPERANDS_WEIGHED]
    if shared:
        weight = _SHARED_USER * min(shared, 1.5)
    # Of equal operations, a pass keeps the first, and it takes over the users of the others.
    first, facing = one.users[0], other.users[0]
    if partners[first] == facing:
        return weight + _SAME_FIRST_USER
    is_similar = pairing.old.nodes[first].content == nodes[facing].content
    return weight + _SIMILAR_NEIGHBOUR * (partners[first] < 0 and is_similar)


def _position(pairing: Pairing, old: int, new: int) -> float:
    partners, one, other = pairing.old.partners, pairing.old.nodes[old], pairing.new.nodes[new]
    weight = _SAME_GAP * (pairing.old.gaps[old] == pairing.new.gaps[new])
    if one.parent >= 0 and other.parent >= 0:
        if partners[one.parent] == other.parent:
            is_same_end = one.is_terminator and one.name == other.name
            weight += _SAME_PARENT + _SAME_TERMINATOR * (is_same_end and not one.is_branch)
        elif partners[one.parent] >= 0 and pairing.new.partners[other.parent] >= 0:
            weight += _OTHER_PARENT if one.kind is Kind.OPERATION else 3 * _OTHER_PARENT
    if old and new and partners[old - 1] == new - 1:
        weight += _SAME_PREVIOUS
    if old + 1 < len(partners) and partners[old + 1] == new + 1:
        weight += _SAME_NEXT
    return weight


def _inside(pairing: Pairing, old: int, new: int) -> float:
    """Loops and blocks look alike, and are told apart by what is in them."""
    ones, others, partners = pairing.old.nodes, pairing.new.nodes, pairing.old.partners
    one, other = ones[old], others[new]
    weight = _SAME_END * (partners[one.last] == other.last)
    if one.kind is Kind.BLOCK and family(ones[one.parent].name) != family(
        others[other.parent].name
    ):
        weight += _OTHER_OWNER
    mine, theirs = _first_inside(ones, old), _first_inside(others, new)
    if known := [partners[inner] for inner in mine if partners[inner] >= 0]:
        within = sum([new < inner <= other.last for inner in known])
        weight += _SAME_INSIDE * (2 * within / len(known) - 1)
    if mine and theirs and ones[mine[0]].content == others[theirs[0]].content:
        weight += _SIMILAR_INSIDE
    return weight


def _first_inside(nodes: Sequence[Node], index: int) -> list[int]:
    """The first few operations in it that do some work themselves."""
    inner = range(index + 1, min(nodes[index].last, index + _INNER_NODES_WEIGHED) + 1)
    return [
        n
        for n in inner
        if (node := nodes[n]).kind is Kind.OPERATION and node.last == n and not node.is_terminator
    ]
