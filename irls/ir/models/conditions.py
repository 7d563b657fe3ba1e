"""Reads and writes the language of the conditions in a `constraints` table.

A test, such as `float`, is about the subject: a type, an attribute or a region. A measure, such as
`rank`, is of the subject too, unless it is given another: `rank($source)`.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from operator import eq, ge, gt, le, lt, ne
from typing import NamedTuple

_TOKEN = re.compile(r"-?\d{1,30}|[=!<>]=|[!#][\w.]+\*?|\$?\w+|\S")
_MAX_DEPTH = 40

SCALAR = re.compile(r"[su]?i\d{1,8}|index|none|f(16|32|64|80|128)|bf16|tf32|f[468]E\d\w+")
RELATIONS = {"==": eq, "!=": ne, "<": lt, "<=": le, ">": gt, ">=": ge}
INSIDE = {
    **dict.fromkeys(("tensor", "memref", "vector", "shaped", "container"), "element"),
    **dict.fromkeys(("elements", "array"), "element"),
    **dict.fromkeys(("number", "real"), "type"),
    "complex": "component",
    "typename": "value",
    "list": "members",
}
"""`tensor(float)` is short for `tensor and element is float`."""
ATTRIBUTE_KINDS = frozenset(
    {"number", "real", "boolean", "string", "unit", "symbol", "flat_symbol", "typename", "list"}
    | {"array", "elements", "dictionary", "affine_map", "affine_set"}
)
TESTS = frozenset(
    {"any", "newer", "integer", "signless", "signed", "unsigned", "float", "tuple", "function"}
    | {"ranked", "static", "scalable", "power_of_two", "increasing", "elementwise", "broadcasts"}
    | {*INSIDE, *ATTRIBUTE_KINDS}
)
MEASURES = frozenset(
    {"rank", "shape", "first_size", "last_size", "count", "bits", "space", "bool", "parameter"}
    | {"length", "blocks", "arguments", *INSIDE.values()}
)
AGREEMENTS = frozenset(("same", "compatible", "compatible_shapes"))
WORDS = TESTS | MEASURES | AGREEMENTS
_LEVELS = (("or",), ("and",), ("not",), (*RELATIONS, "in", "is"), ("+", "-"), ("*", "/", "%"))
_LEVEL_OF = {word: level for level, words in enumerate(_LEVELS) for word in words}


class Node(NamedTuple):
    """An operator, a word, a number, a `$name`, or `[` for a list."""

    word: str
    parts: tuple[Node, ...] = ()

    @property
    def number(self) -> int | None:
        return (
            int(self.word) if self.word[-1].isdecimal() and self.word[0] in "-0123456789" else None
        )

    def walk(self) -> Iterator[Node]:
        yield self
        for part in self.parts:
            yield from part.walk()

    def joined(self, word: str) -> tuple[Node, ...]:
        """What `word` joins in it. Without that word, it is the only part."""
        return self.parts if self.word == word else (self,)

    @property
    def names(self) -> list[str]:
        """The operands, results and attributes that it mentions."""
        return list(dict.fromkeys(one.word[1:] for one in self.walk() if one.word[0] == "$"))


ANY = Node("any")
NEVER = Node("not", (ANY,))


class ConditionError(ValueError):
    """`word` is one that the language does not have, if that is the mistake."""

    def __init__(self, message: str, word: str = "") -> None:
        super().__init__(message)
        self.word = word


def parse(text: str) -> Node:
    parser = _Parser(text)
    condition = _tested(parser.expression(0, 0))
    parser.take("")
    return condition


def _is_test(node: Node) -> bool:
    if node.word in _LEVEL_OF:
        return _LEVEL_OF[node.word] <= _LEVEL_OF["is"]
    return node.word in TESTS or node.word in AGREEMENTS or is_name(node)


def is_name(node: Node) -> bool:
    """A scalar type, or a dialect's type or attribute."""
    return bool(SCALAR.fullmatch(node.word)) or (node.word[0] in "!#" and node.word != "!=")


def _tested(node: Node) -> Node:
    if not _is_test(node):
        raise ConditionError(f"`{spell(node)}` is not true or false; compare it with something")
    return node


def _measured(node: Node) -> Node:
    if _is_test(node) and not SCALAR.fullmatch(node.word):
        raise ConditionError(f"`{spell(node)}` is a test, and can only stand after `is`")
    return node


class _Parser:
    def __init__(self, text: str) -> None:
        self._rest = ["", *reversed(_TOKEN.findall(text))]

    def take(self, expected: str) -> None:
        if (found := self._rest.pop()) != expected:
            spelled = [f"`{token}`" if token else "the end" for token in (expected, found)]
            raise ConditionError("expected {}, found {}".format(*spelled))

    def _skip(self, token: str) -> bool:
        return self._rest[-1] == token and bool(self._rest.pop())

    def expression(self, level: int, depth: int) -> Node:
        if depth > _MAX_DEPTH:
            raise ConditionError("the condition nests too deeply")
        if self._skip("not"):
            left = Node("not", (_tested(self.expression(_LEVEL_OF["not"], depth + 1)),))
        else:
            left = self._atom(depth + 1)
        while (word := self._rest[-1]) != "not" and _LEVEL_OF.get(word, -1) >= level:
            self._rest.pop()
            if word in ("and", "or"):
                right = _tested(self.expression(_LEVEL_OF[word] + 1, depth + 1))
                left = Node(word, (*_tested(left).joined(word), *right.joined(word)))
            else:
                depth += 1
                right = self.expression(_LEVEL_OF[word] + 1, depth)
                left = Node(
                    word, (_measured(left), (_tested if word == "is" else _measured)(right))
                )
        return left

    def _listed(self, closer: str, depth: int) -> tuple[Node, ...]:
        members = [] if self._rest[-1] == closer else [self.expression(0, depth)]
        while self._skip(","):
            members.append(self.expression(0, depth))
        self.take(closer)
        return tuple(members)

    def _atom(self, depth: int) -> Node:
        if self._skip("("):
            inner = self.expression(0, depth)
            self.take(")")
            return inner
        if self._skip("["):
            return Node("[", tuple(map(_measured, self._listed("]", depth))))
        if not self._rest[-1]:
            raise ConditionError("the condition ends too soon")
        node = Node(word := self._rest.pop())
        if not (word in MEASURES or word[0] == "$" or node.number is not None or _is_test(node)):
            raise ConditionError(f"unknown word `{word}`", word)
        if word in _LEVEL_OF or word in ("$", "!", "#"):
            raise ConditionError(f"unexpected `{word}`")
        parts = self._listed(")", depth) if self._skip("(") else ()
        if word in AGREEMENTS or (word in MEASURES and len(parts) == 1):
            return Node(word, tuple(map(_measured, parts)))
        if word in INSIDE and len(parts) == 1:
            return Node("and", (node, Node("is", (Node(INSIDE[word]), _tested(parts[0])))))
        if parts:
            raise ConditionError(f"`{word}` does not take {len(parts)} arguments")
        return node


def split_inside(node: Node) -> tuple[Node, Node | None, list[Node]]:
    """For tests joined by `and`: the one for the kind, the one for what it holds, and the rest."""
    rest = list(node.joined("and"))
    kind = next((one for one in rest if one.word in INSIDE), rest[0])
    rest.remove(kind)
    for one in rest:
        if one.word == "is" and one.parts[0] == Node(INSIDE.get(kind.word, "")):
            rest.remove(one)
            return kind, one.parts[1], rest
    return kind, None, rest


def spell(node: Node, level: int = 0) -> str:
    word, parts = node
    if word not in _LEVEL_OF:
        listed = ", ".join(map(spell, parts))
        return f"[{listed}]" if word == "[" else f"{word}({listed})" if parts else word
    own = _LEVEL_OF[word]
    if word == "not":
        text = f"not {spell(parts[0], own)}"
    elif word == "and":
        kind, inside, rest = split_inside(node)
        first = f"{kind.word}({spell(inside)})" if inside else spell(kind, own + 1)
        if not rest:
            return first
        text = " and ".join([first, *(spell(one, own + 1) for one in rest)])
    else:
        text = f" {word} ".join(spell(part, own + 1) for part in parts)
    return f"({text})" if own < level else text
