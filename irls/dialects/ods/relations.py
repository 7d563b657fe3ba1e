"""What an operation's traits require of its operands and results together: the `holds` key."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from irls.dialects.ods.logic import implies
from irls.dialects.ods.predicates import Predicates
from irls.dialects.ods.records import Definition
from irls.ir.models.conditions import AGREEMENTS, Node

_TRAITS = {
    "SameTypeOperands": ("same", None),
    "SameOperandsElementType": ("same", "element"),
    "SameOperandsShape": ("compatible_shapes", None),
    "SameOperandsAndResultType": ("compatible", None),
    "SameOperandsAndResultElementType": ("same", "element"),
    "SameOperandsAndResultRank": ("same", "rank"),
    "SameOperandsAndResultShape": ("compatible_shapes", None),
}
_WORDS = {"Elementwise": "elementwise", "ResultsBroadcastableShape": "broadcasts"}
_Kind = tuple[str, str | None]
_FOLLOWS: dict[_Kind, tuple[_Kind, ...]] = {
    ("same", None): (("compatible", None), ("same", "shape")),
    ("compatible", None): (("same", "element"), ("compatible_shapes", None)),
    ("same", "shape"): (("compatible_shapes", None), ("same", "count")),
    ("compatible_shapes", None): (("same", "rank"),),
}


def relations(op: Definition, predicates: Predicates) -> list[Node]:
    found = []
    for trait, kind in _TRAITS.items():
        values = op.operands + (op.results if "Result" in trait else [])
        if op.has(trait) and (values[1:] or any(one.marked_name[-1] == "*" for one in values)):
            found.append(_agreement(kind, (one.name for one in values)))
    variadic = {one.name for one in op.operands + op.results if one.marked_name[-1] == "*"}
    for record in op.traits:
        for one in predicates.of_trait(record, op) if record.is_a("PredTrait") else ():
            # Two variadic groups that are equal may still have several types each.
            is_agreement = one.word == "==" and variadic.isdisjoint(one.names)
            same = Node("same", one.parts)
            found.append(same if is_agreement and _parts(same) else one)
    found += [Node(word) for trait, word in _WORDS.items() if op.has(trait)]
    return fewest(found, [one.name for one in op.operands + op.results])


def _agreement(kind: _Kind, names: Iterable[str]) -> Node:
    word, measure = kind
    values = (Node(f"${name}") for name in names)
    return Node(word, tuple(Node(measure, (one,)) if measure else one for one in values))


def _parts(node: Node) -> tuple[_Kind, list[str]] | None:
    """For an agreement of several values in one measure, its kind and their names."""
    measure = node.parts[0].word if node.parts and node.parts[0].parts else None
    kind = (node.word, measure)
    is_uniform = node.word in AGREEMENTS and _agreement(kind, node.names) == node
    return (kind, node.names) if is_uniform else None


def _consequences(kind: _Kind) -> set[_Kind]:
    return {kind}.union(*map(_consequences, _FOLLOWS.get(kind, ())))


def follows(node: Node, known: Iterable[Node]) -> bool:
    if (wanted := _parts(node)) is None:
        return any(implies(one, node) for one in known)
    return any(
        wanted[0] in _consequences(kind) and set(wanted[1]) <= set(names)
        for kind, names in filter(None, map(_parts, known))
    )


def fewest(nodes: Iterable[Node], values: Sequence[str]) -> list[Node]:
    """Joins the agreements that overlap, and drops what the rest implies."""
    kept: list[Node] = []
    for node in dict.fromkeys(nodes):
        joined = node
        for other in kept[:] if node.word == "same" else ():
            mine, yours = _parts(joined), _parts(other)
            if mine and yours and mine[0] == yours[0] and set(mine[1]) & set(yours[1]):
                joined = _agreement(mine[0], dict.fromkeys(yours[1] + mine[1]))
                kept.remove(other)
        kept.append(joined)
    for node in kept[:]:
        is_plain = node.word in _WORDS.values()
        implying = _agreement(("compatible", None), values) if is_plain else node
        if follows(implying, (other for other in kept if other is not node)):
            kept.remove(node)
    return kept
