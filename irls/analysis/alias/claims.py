"""What the metadata of two operations promises about their accesses."""

from __future__ import annotations

from irls.analysis.alias.verdict import Reason
from irls.dialects.alias_scopes import Scopes
from irls.dialects.type_tags import TypeTags
from irls.ir.graph import Operation
from irls.ir.terms import Aliases


class Claims:
    def __init__(self, aliases: Aliases) -> None:
        self.scopes = Scopes(aliases)
        self.tags = TypeTags(aliases)

    def of(self, first: Operation, second: Operation) -> list[Reason]:
        """Each way in which they are declared not to alias."""
        found, places = [], (first.span, second.span)
        if self.tags.are_disjoint(first, second):
            names = " and ".join(" or ".join(self.tags.names(op)) for op in (first, second))
            message = f"their type tags, {names}, do not alias"
            found.append(Reason("tbaa", message, places, is_claim=True))
        if scopes := self.scopes.separating(first, second):
            names = ", ".join(f"`{self.scopes.name(scope)}`" for scope in scopes)
            message = f"one is in the alias scope {names}, which the other is apart from"
            found.append(Reason("scope", message, places, is_claim=True))
        return found
