"""Builds conditions in their simplest form, so that the tables are short and can be read."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache

from irls.ir.models.conditions import ANY, NEVER, RELATIONS, SCALAR, Node

UNKNOWN = Node("unknown")
"""What C++ says and the language cannot. `assume` takes it out."""
SUBJECT = Node("it")

_WIDER = {
    **dict.fromkeys(("signless", "signed", "unsigned"), ("integer",)),
    "tensor": ("container",),
    "vector": ("container", "ranked"),
    **dict.fromkeys(("memref", "container"), ("shaped",)),
    "static": ("ranked",),
    "flat_symbol": ("symbol",),
    "boolean": ("number",),
}
_RANKED = Node("ranked")
_SIGNS = {"i": "signless", "s": "signed", "u": "unsigned"}
_OPPOSITES = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}


def number(value: int) -> Node:
    return Node(str(value))


def measure(word: str, of: Node) -> Node:
    # An attribute's shape and element are those of its type.
    if of.word == "type" and word in ("element", "shape", "rank", "count"):
        of = of.parts[0] if of.parts else SUBJECT
    return of if of == UNKNOWN else Node(word, () if of == SUBJECT else (of,))


def holds_of(subject: Node, test: Node) -> Node:
    if subject == SUBJECT or test in (ANY, NEVER, UNKNOWN):
        return test
    return UNKNOWN if subject == UNKNOWN else Node("is", (subject, test))


def operation(word: str, *parts: Node) -> Node:
    return UNKNOWN if UNKNOWN in parts or SUBJECT in parts else Node(word, parts)


def negated(node: Node) -> Node:
    if node.word in _OPPOSITES:
        return Node(_OPPOSITES[node.word], node.parts)
    return node.parts[0] if node.word == "not" else operation("not", node)


def assume(node: Node, truth: bool = True) -> Node:
    """Takes each unknown part to be whatever lets the whole hold."""
    if node == UNKNOWN:
        return ANY if truth else NEVER
    if node.word in ("and", "or"):
        return (both if node.word == "and" else either)(assume(one, truth) for one in node.parts)
    if node.word == "not":
        return negated(assume(node.parts[0], not truth))
    return holds_of(node.parts[0], assume(node.parts[1], truth)) if node.word == "is" else node


def both(parts: Iterable[Node]) -> Node:
    flat = list(dict.fromkeys(one for part in parts for one in part.joined("and") if one != ANY))
    choices = [one for one in flat if one.word == "or"]
    if len(choices) == 1 and any(map(_is_on_element, flat)):
        # Each kind of container gets its own elements, to be spelled as `tensor(float)`.
        rest = [one for one in flat if one.word != "or"]
        return either(both((choice, *rest)) for choice in choices[0].parts)
    if any(one.word[0] == "!" and not one.parts for one in flat):
        flat = [one for one in flat if not _is_on_element(one)]  # Only builtin types tell theirs.
    tests: dict[Node, list[Node]] = {}
    for one in flat:
        tests.setdefault(one.parts[0] if one.word == "is" else one, []).append(one)
    flat = [
        holds_of(subject, both(one.parts[1] for one in group)) if group[1:] else group[0]
        for subject, group in tests.items()
    ]
    for one in flat[::-1]:
        if any(other is not one and implies(other, one) for other in flat):
            flat.remove(one)
    return NEVER if NEVER in flat else _joined("and", flat, ANY)


def either(parts: Iterable[Node]) -> Node:
    pending = [one for part in parts for one in part.joined("or") if one != NEVER][::-1]
    kept: list[Node] = []
    while pending:
        one = pending.pop()
        if any(implies(one, other) for other in kept):
            continue
        kept = [other for other in kept if not implies(other, one)]
        if found := next(((o, merged) for o in kept if (merged := _merged(o, one))), None):
            kept.remove(found[0])
            pending += found[1].joined("or")
        else:
            kept.append(one)
    return ANY if ANY in kept else _joined("or", kept, NEVER)


def _is_on_element(node: Node) -> bool:
    return node.word == "is" and node.parts[0] == Node("element")


def _joined(word: str, parts: list[Node], empty: Node) -> Node:
    return Node(word, tuple(parts)) if parts[1:] else parts[0] if parts else empty


def _choices(node: Node) -> tuple[Node, tuple[Node, ...]] | None:
    """For `rank == 1` or `rank in [1, 2]`, the measure and its values."""
    if node.word == "in":
        return node.parts[0], node.parts[1].parts
    if node.word == "==" and not node.parts[1].names:
        return node.parts[0], node.parts[1:]
    return None


def _merged(first: Node, second: Node) -> Node | None:
    """One condition for two that differ only in what they allow of one measure."""
    ones = [one for one in first.joined("and") if one not in second.joined("and")]
    others = [one for one in second.joined("and") if one not in first.joined("and")]
    for unranked, rest, whole in ((ones, others, second), (others, ones, first)):
        # What is unranked has no rank or shape to fail on.
        on_sizes = [one for one in rest if one.parts[:1] in ((Node("rank"),), (Node("shape"),))]
        if unranked == [negated(_RANKED)] and set(rest) == {_RANKED, *on_sizes}:
            return both(one for one in whole.joined("and") if one != _RANKED)
    if len(ones) != 1 or len(others) != 1:
        return None
    (one,), (other,) = ones, others
    if one.word == other.word == "is" and one.parts[0] == other.parts[0]:
        union = holds_of(one.parts[0], either((one.parts[1], other.parts[1])))
    elif (mine := _choices(one)) and (yours := _choices(other)) and mine[0] == yours[0]:
        values = sorted(dict.fromkeys(mine[1] + yours[1]), key=lambda value: value.number or 0)
        union = Node("in", (mine[0], Node("[", tuple(values))))
    elif one == negated(other) != UNKNOWN:
        union = ANY
    else:
        return None
    return both(union if part == one else part for part in first.joined("and"))


@lru_cache(65536)
def implies(first: Node, second: Node) -> bool:
    """False may only mean that it is not plain to see."""
    if first == NEVER or second in (ANY, first):
        return True
    if first.word == "or":
        return all(implies(one, second) for one in first.parts)
    if second.word == "and":
        return all(implies(first, one) for one in second.parts)
    if second.word == "or" and any(implies(first, one) for one in second.parts):
        return True
    if first.word == "and":
        return any(implies(one, second) for one in first.parts)
    if first.word == second.word == "is":
        return first.parts[0] == second.parts[0] and implies(first.parts[1], second.parts[1])
    if first.word in RELATIONS or first.word == "in":
        return _comparison_implies(first, second)
    return any(wider == second or implies(wider, second) for wider in _wider(first.word))


def _comparison_implies(first: Node, second: Node) -> bool:
    if first.word == second.word == "==" and first.parts == second.parts[::-1]:
        return True
    if first.parts[:1] != second.parts[:1] or not (second.word in RELATIONS or _choices(second)):
        return False
    mine, yours = _choices(first), _choices(second)
    if mine and yours:
        return set(mine[1]) <= set(yours[1])
    limit, relation = second.parts[1].number, RELATIONS.get(second.word)
    numbers = [one.number for one in (mine[1] if mine else first.parts[1:])]
    if limit is None or relation is None or None in numbers:
        return False
    if not mine and first.word[0] != second.word[0]:
        return False
    # Of two bounds on one side, the first's nearest value decides.
    step = {"<": -1, ">": 1}.get(first.word, 0)
    is_bound = bool(mine) or first.word != "!="
    return is_bound and all(relation((one or 0) + step, limit) for one in numbers)


def _wider(word: str) -> list[Node]:
    if word in ("index", "none") or not SCALAR.fullmatch(word):
        dialect = word.partition(".")[0]
        is_named = word[0] == "!" and "." in word and word[-1] != "*"
        return [Node(f"{dialect}.*")] if is_named else [*map(Node, _WIDER.get(word, ()))]
    if word[0] not in _SIGNS:
        return [Node("float")]
    bits = Node(word.partition("i")[2])
    return [Node(_SIGNS[word[0]]), Node("==", (Node("bits"), bits))]
