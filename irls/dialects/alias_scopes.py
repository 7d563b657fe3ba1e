"""Alias scopes: the metadata by which accesses promise not to overlap."""

from __future__ import annotations

import re
from collections.abc import Iterator

from irls.analysis.body import Context
from irls.analysis.scalar.affine import expanded
from irls.ir.graph import Operation
from irls.ir.mlir.types import split_commas

_MEMBER_OF = ("!alias.scope", "alias_scopes")
_APART_FROM = ("!noalias", "noalias_scopes")
KEYS = frozenset(_MEMBER_OF + _APART_FROM)

_IDENTITY = re.compile(r'\bid\s*=\s*(distinct\[\d+\]|"[^"]*")')


class Scopes:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._lists: dict[str, dict[str, set[str]]] = {}

    def are_disjoint(self, first: Operation, second: Operation) -> bool:
        """In some domain, every scope of one is among those that the other is apart from."""
        for one, other in ((first, second), (second, first)):
            apart = self._listed(other, _APART_FROM)
            member_of = self._listed(one, _MEMBER_OF).items()
            if any(scopes <= apart.get(domain, set()) for domain, scopes in member_of):
                return True
        return False

    def _listed(self, op: Operation, keys: tuple[str, str]) -> dict[str, set[str]]:
        text = op.attribute(keys[0]) or op.attribute(keys[1]) or ""
        if text not in self._lists:
            by_domain = self._lists[text] = {}
            for scope, domain in self._llvm(text) if text[:1] == "!" else self._mlir(text):
                by_domain.setdefault(domain, set()).add(scope)
        return self._lists[text]

    def _llvm(self, text: str) -> Iterator[tuple[str, str]]:
        for scope in self._members(text):
            if len(members := self._members(scope)) > 1:
                yield scope, members[1]

    def _members(self, node: str) -> list[str]:
        text = node if "{" in node else self._context.alias(node) or ""
        return split_commas(text[text.find("{") + 1 : text.rfind("}")])

    def _mlir(self, text: str) -> Iterator[tuple[str, str]]:
        for _ in ("the list", "its scopes", "their domains"):
            text = expanded(text, self._context)
        for scope in split_commas(text.strip()[1:-1]):
            if len(identities := _IDENTITY.findall(scope)) == 2:
                yield identities[0], identities[1]
