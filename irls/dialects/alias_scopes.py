"""Alias scopes: the metadata by which accesses promise not to overlap."""

from __future__ import annotations

from irls.ir.attributes import UNIT, Pair
from irls.ir.graph import Operation
from irls.ir.llvm.terms import definition
from irls.ir.terms import Aliases, Term

_MEMBER_OF = ("!alias.scope", "alias_scopes")
_APART_FROM = ("!noalias", "noalias_scopes")
KEYS = frozenset(_MEMBER_OF + _APART_FROM)


class Scopes:
    def __init__(self, aliases: Aliases) -> None:
        self._aliases = aliases
        self._lists: dict[tuple[Operation, str], dict[Term, set[Term]]] = {}

    def are_disjoint(self, first: Operation, second: Operation) -> bool:
        """In some domain, every scope of one is among those that the other is apart from."""
        for one, other in ((first, second), (second, first)):
            apart = self._by_domain(other, _APART_FROM)
            member_of = self._by_domain(one, _MEMBER_OF).items()
            if any(scopes <= apart.get(domain, set()) for domain, scopes in member_of):
                return True
        return False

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
