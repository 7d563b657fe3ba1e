"""Puts conditions into words."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from irls.ir.models.conditions import INSIDE, RELATIONS, Node, is_name, spell, split_inside

_MOST_CHOICES = 8
_NOUNS = {
    "integer": "an integer",
    "signless": "a signless integer",
    "signed": "a signed integer",
    "unsigned": "an unsigned integer",
    "shaped": "a tensor, memref or vector",
    "container": "a tensor or vector",
    "complex": "a complex number",
    "function": "a function type",
    "number": "an integer",
    "real": "a float",
    "boolean": "`true` or `false`",
    "unit": "no value",
    "flat_symbol": "a symbol without `::`",
    "typename": "a type",
    "array": "an `array<...>`",
    "elements": "a `dense<...>` value",
    "affine_map": "an affine map",
    "affine_set": "an affine set",
    **{word: f"a {word}" for word in ("float", "tensor", "memref", "vector", "tuple", "string")},
    **{word: f"a {word}" for word in ("symbol", "list", "dictionary")},
}
_QUALITIES = {
    "ranked": "with a rank",
    "not ranked": "without a rank",
    "static": "with a static shape",
    "scalable": "that is scalable",
    "not scalable": "that is not scalable",
    "power_of_two": "that is a power of two",
    "increasing": "in increasing order",
}
_BOUNDS = {"<": "below ", "<=": "at most ", ">": "above ", ">=": "at least ", "!=": "other than "}
_COUNTED = {"count": "element", "length": "member", "bits": "bit"}
_COUNTED |= {"blocks": "block", "arguments": "argument"}
MEASURE_NOUNS = {
    "element": "element type",
    "component": "component type",
    "count": "number of elements",
    "length": "number",
    "bits": "width",
    "space": "address space",
    "bool": "`i1` counterpart",
    "parameter": "inner type",
    "first_size": "first size",
    "last_size": "last size",
}


def _listed(phrases: Sequence[str]) -> str:
    *others, last = dict.fromkeys(phrases)
    if len(others) >= _MOST_CHOICES:
        others, last = others[: _MOST_CHOICES - 1], "the like"
    comma = "," * any(" or " in one for one in (*others, last))
    return f"{', '.join(others)}{comma} or {last}" if others else last


def expected(node: Node, is_of_kind: Callable[[Node], bool] = lambda _kind: False) -> str:
    """Of several choices, only those of the kind that was found are worth their details."""
    choices = [one for one in node.joined("or") if one.word != "newer"] or [node]
    near = [one for one in choices if is_of_kind(split_inside(one)[0])]
    if not near and len(choices) > 3:
        return _listed([_choice(split_inside(one)[0]) for one in choices])
    return _listed([_choice(one) for one in near or choices])


def _choice(node: Node) -> str:
    kind, inside, rest = split_inside(node)
    if is_name(kind):
        words = [f"a `{kind.word[:-2]}` type" if kind.word[-1] == "*" else f"`{kind.word}`"]
    elif kind.word in _NOUNS:
        words = [_NOUNS[kind.word]]
    else:
        words, rest = ["one"], [kind, *rest]
    qualities = " and ".join(map(_quality, rest))
    if inside:
        link = {"type": "of type", "value": "that is"}.get(INSIDE[kind.word], "of")
        described = expected(inside)
        words += [link, f"({described})" if inside.word == "or" and qualities else described]
    return " ".join([*words, qualities] if qualities else words)


def _quality(node: Node) -> str:
    if node.word in ("or", "and") and (parts := [p for p in node.parts if p.word != "newer"]):
        return f" {node.word} ".join(map(_quality, parts))
    if (text := spell(node)) in _QUALITIES:
        return _QUALITIES[text]
    if node.word == "is" and node.parts[0].word == "members":
        return f"whose members are each {expected(node.parts[1])}"
    if node.word not in (*RELATIONS, "in") or node.parts[0].parts:
        return f"that meets `{text}`"
    measured, limit = node.parts
    amounts = list(map(spell, limit.parts if node.word == "in" else (limit,)))
    amount = _BOUNDS.get(node.word, "") + _listed(amounts or ["nothing"])
    if noun := _COUNTED.get(measured.word):
        return f"with {amount} {noun}{'s' * (amounts != ['1'])}"
    return f"whose {MEASURE_NOUNS.get(measured.word, measured.word)} is {amount}"


def measured(node: Node, name: Callable[[str], str]) -> str:
    """Such as: the element type of `%x`."""
    word, parts = node
    if word[0] == "$":
        return f"the type of {name(word[1:])}"
    if len(parts) != 1 or word == "[":
        return f"`{spell(node)}`"
    (inner,) = parts
    whole = name(inner.word[1:]) if inner.word[0] == "$" else measured(inner, name)
    return f"the {MEASURE_NOUNS.get(word, word)} of {whole}"
