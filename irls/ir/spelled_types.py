"""The types of a graph's values, from the text that spells them."""

from __future__ import annotations

from collections.abc import Callable

from irls.ir.graph import Use
from irls.ir.terms import Aliases
from irls.ir.types import UNKNOWN, Type
from irls.syntax.statement import Fragment

Spelled = tuple[Type, "str | None"]


class SpelledTypes(dict["str | None", Spelled]):
    """One lookup gives a value's `type` and `spelling`. It lasts while one graph is built."""

    def __init__(self, read: Callable[[str, Aliases], Spelled], aliases: Aliases) -> None:
        self[None] = UNKNOWN, None
        self._read = read
        self.aliases = aliases

    def __missing__(self, text: str) -> Spelled:
        found = self[text] = self._read(text, self.aliases)
        return found


TypeRule = Callable[[list[str], list[Use], SpelledTypes], "str | None"]
"""Spells a result's type, from its statement's slots and its operation's operands."""


def written(fragment: Fragment) -> TypeRule:
    return lambda slots, _operands, _types: fragment.fill(slots)


def fixed(text: str | None) -> TypeRule:
    return lambda _slots, _operands, _types: text
