"""Alias scopes: the metadata by which accesses promise not to overlap."""

from __future__ import annotations

from irls.ir.attributes import UNIT, Pair, String
from irls.ir.graph import Operation
from irls.ir.llvm.terms import definition
from irls.ir.metadata import Reference
from irls.ir.terms import Aliases, Term

_MEMBER_OF = ("!alias.scope", "alias_scopes")
_APART_FROM = ("!noalias", "noalias_scopes")
KEYS = frozenset(_MEMBER_OF + _APART_FROM)


class Scopes:
    def __init__(self, aliases: Aliases) -> None:
        self._aliases = aliases
        self._lists: dict[tuple[Operation, str], dict[Term, set[Term]]] = {}

    def are_disjoint(self, first: Operation, second: Operation) -> bool:
        return bool(self.separating(first, second))

    def separating(self, first: Operation, second: Operation) -> list[Term]:
        """All scopes of one in some domain, if each is among those that the other is apart from."""
        for one, other in ((first, second), (second, first)):
            apart = self._by_domain(other, _APART_FROM)
            for domain, scopes in self._by_domain(one, _MEMBER_OF).items():
                if scopes <= apart.get(domain, set()):
                    return sorted(scopes, key=self.name)
        return []

    def names(self, op: Operation) -> tuple[list[str], list[str]]:
        """Of the scopes that it is in, and of those that it is apart from."""
        member_of, apart = (
            sorted(self.name(one) for group in self._by_domain(op, keys).values() for one in group)
            for keys in (_MEMBER_OF, _APART_FROM)
        )
        return member_of, apart

    def name(self, scope: Term) -> str:
        """Its description, or else its number."""
        if isinstance(scope, Reference):
            parts = definition(scope, self._aliases).listed
            return next((one.word for one in parts[::-1] if isinstance(one, String)), scope.name)
        stated = (scope.get(key) for key in ("description", "id"))
        return next((one.word for one in stated if isinstance(one, String)), "unnamed")

    def _by_domain(self, op: Operation, keys: tuple[str, str]) -> dict[Term, set[Term]]:
        key = keys[not op.is_llvm]
        if (op, key) not in self._lists:
            by_domain = self._lists[op, key] = {}
            listed = definition(op.attribute(key, self._aliases) or UNIT, self._aliases)
            for scope in listed.listed:
                if op.is_llvm:
                    domains = definition(scope, self._aliases).listed[1:2]
                else:
                    domains = _identity(scope.get("domain"))
                for domain in domains:
                    by_domain.setdefault(domain, set()).add(scope)
        return self._lists[op, key]


def _identity(domain: Term | None) -> tuple[Term, ...]:
    """Inside a scope, a domain may be written without its attribute's name."""
    if domain is None:
        return ()
    pairs = (one for one in domain.listed if isinstance(one, Pair) and one.key.word == "id")
    return (stated,) if (stated := domain.get("id")) else tuple(pair.value for pair in pairs)
