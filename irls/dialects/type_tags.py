"""Type-based alias analysis: the `!tbaa` tags by which accesses promise not to overlap."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from irls.ir.attributes import UNIT, Pair, String
from irls.ir.graph import Operation
from irls.ir.llvm.terms import definition
from irls.ir.metadata import Node, Reference
from irls.ir.terms import Aliases, Term
from irls.ir.types import Opaque

KEYS = ("!tbaa", "tbaa")
_BYTES = "omnipotent char"
_DEEPEST = 200
"""Malformed metadata may form a cycle."""


class _Described(NamedTuple):
    name: str
    parent: Term | None
    """In the format without sizes, a struct's first member."""
    members: tuple[tuple[int, Term], ...]
    """Each with its offset. In the format without sizes, a scalar has its parent."""
    is_sized: bool = False


class _Tag(NamedTuple):
    base: Term
    accessed: Term
    offset: int


class Stated(NamedTuple):
    """The tags of one access. They mean the same in every function of its module."""

    term: Term
    is_llvm: bool


def spelled_tag(op: Operation) -> str | None:
    """Tags that are spelt alike are equal, which is known without reading them."""
    return op.spelled(KEYS[not op.is_llvm])


class TypeTags:
    def __init__(self, aliases: Aliases) -> None:
        self._aliases = aliases
        self._types: dict[Term, _Described] = {}
        self._verdicts: dict[tuple[_Tag, _Tag], bool] = {}

    def are_disjoint(self, first: Operation, second: Operation) -> bool:
        return self._are_disjoint(self.stated(first), self.stated(second))

    def stated(self, op: Operation) -> Stated | None:
        term = op.attribute(KEYS[not op.is_llvm], self._aliases)
        return None if term is None else Stated(term, op.is_llvm)

    def _are_disjoint(self, first: Stated | None, second: Stated | None) -> bool:
        pairs = [(one, other) for one in self._tags(first) for other in self._tags(second)]
        for pair in pairs:
            if pair not in self._verdicts:
                self._verdicts[pair] = not self._may_alias(*pair)
        return bool(pairs) and all(self._verdicts[pair] for pair in pairs)

    def forbid_reading(self, write: Stated | None, read: Stated | None) -> bool:
        """Bytes may be copied from and to anything, though clang puts vtable pointers apart."""
        return self._are_disjoint(write, read) and not any(
            self._type(tag.accessed).name == _BYTES
            for one in (write, read)
            for tag in self._tags(one)
        )

    def names(self, op: Operation) -> list[str]:
        return self.names_in(self.stated(op))

    def names_in(self, stated: Stated | None) -> list[str]:
        """Such as "`int`" or "`int` at +4 in `Point`"."""
        return [
            f"`{self._type(accessed).name}`"
            + ("" if base is accessed else f" at +{offset} in `{self._type(base).name}`")
            for base, accessed, offset in self._tags(stated)
        ]

    def _node(self, term: Term) -> Term:
        """Nodes with equal operands are one node, whatever their numbers."""
        return definition(term, self._aliases)

    def _tags(self, stated: Stated | None) -> list[_Tag]:
        if stated is None:
            return []
        if not stated.is_llvm:
            keys = ("base_type", "access_type", "offset")
            parts = [[one.get(key) or UNIT for key in keys] for one in stated.term.listed]
        elif isinstance(node := self._node(stated.term), Node) and node.operands:
            is_scalar = isinstance(node.operands[0], String)
            parts = [[node, node, UNIT] if is_scalar else list(map(self._node, node.operands[:3]))]
        else:
            return []
        if any(len(one) < 3 or UNIT in one[:2] for one in parts):
            return []
        return [_Tag(base, accessed, offset.integer or 0) for base, accessed, offset in parts]

    def _type(self, term: Term) -> _Described:
        if term not in self._types:
            self._types[term] = (
                self._of_node(term) if isinstance(term, Node) else _of_attribute(term)
            )
        return self._types[term]

    def _of_node(self, node: Node) -> _Described:
        parts = node.operands
        is_sized = len(parts) >= 3 and isinstance(parts[0], Reference | Node)
        name = next((one.word for one in parts[:3] if isinstance(one, String)), "")
        places = range(3, len(parts), 3) if is_sized else range(1, len(parts), 2)
        members = tuple(
            ((*parts, UNIT)[place + 1].integer or 0, self._node(parts[place])) for place in places
        )
        first = members[0][1] if members else None
        return _Described(name, self._node(parts[0]) if is_sized else first, members, is_sized)

    def _lineage(self, term: Term | None) -> list[Term]:
        found: list[Term] = []
        while term is not None and len(found) < _DEEPEST:
            found.append(term)
            term = self._type(term).parent
        return found

    def _may_alias(self, first: _Tag, second: _Tag) -> bool:
        theirs = set(self._lineage(second.accessed))
        common = next((one for one in self._lineage(first.accessed) if one in theirs), None)
        if first == second or common is None:
            return True
        for outer, inner in ((first, second), (second, first)):
            if outer.base is outer.accessed is common:
                return True
            if (meets := self._meets_inside(outer, inner)) is not None:
                return meets
        return False

    def _meets_inside(self, outer: _Tag, inner: _Tag) -> bool | None:
        """None if the way to the member that `outer` accesses does not pass `inner`'s base."""
        current, offset = outer.base, outer.offset
        for _ in range(_DEEPEST):
            if current is inner.base:
                is_whole = current is outer.accessed or inner.base is inner.accessed
                return is_whole or offset == inner.offset
            described = self._type(current)
            if described.is_sized and current is outer.accessed:
                # The access is to a whole aggregate, which may hold anything.
                return bool(described.members) or None
            before = [one for one in described.members if one[0] <= offset]
            if not before:
                return None
            offset, current = offset - before[-1][0], before[-1][1]
        return True


def _of_attribute(term: Term) -> _Described:
    """`#llvm.tbaa_type_desc<id = "S", members = {<#int, 0>, <#int, 4>}>`, or a root."""
    leaves = list(_leaves(term.parameters)) if isinstance(term, Opaque) else []
    words = [one.word or "" for one in leaves]
    name = next(
        (
            w.strip('"')
            for one, w in zip(leaves, words, strict=True)
            if isinstance(one, String) or w[:1] == '"'
        ),
        "",
    )
    types = [one for one in leaves if isinstance(one, Opaque)]
    numbers = [
        one.integer or int(word or 0)
        for one, word in zip(leaves, words, strict=True)
        if one.integer is not None or (word.isdecimal() and len(word) < 20)
    ]
    return _Described(name, types[0] if types else None, tuple(zip(numbers, types, strict=False)))


def _leaves(terms: tuple[Term, ...]) -> Iterator[Term]:
    for term in terms:
        if isinstance(term, Pair):
            yield from _leaves((term.value,))
        elif isinstance(term, Opaque) and not term.name:
            yield from _leaves(term.parameters)
        elif term.listed != (term,):
            yield from _leaves(term.listed)
        else:
            yield term
