"""Finds a misspelt keyword of a builtin attribute, such as `dens<1>` or `fals`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from irls.ir.verify.spelling import near_misses
from irls.syntax.masking import PARAMETERS
from irls.syntax.templates import Node, split_list, walk

_WITH_PARAMETERS = ("affine_map", "affine_set", "array", "dense", "dense_resource", "strided")
_ALONE = ("true", "false")


class Misspelling(NamedTuple):
    word: Node
    meant: str

    @property
    def message(self) -> str:
        return f"there is no attribute `{self.word.text}`; did you mean `{self.meant}`?"


def in_dictionaries(nodes: list[Node]) -> Misspelling | None:
    entries = (split_list(node.children) for node in walk(nodes) if node.text == "{")
    values = [one[2:] for some in entries for one in some if len(one) > 2 and one[1].text == "="]
    return next(_misspellings(values), None)


def in_value(nodes: list[Node]) -> Misspelling | None:
    """`nodes` are one attribute."""
    return next(_misspellings([nodes]), None) or in_dictionaries(nodes)


def _misspellings(values: list[list[Node]]) -> Iterator[Misspelling]:
    for value in values:  # The list grows as it is read.
        if value and value[0].text == "[":
            values += split_list(value[0].children)
        elif value and value[0].text[0].isalpha():
            has_parameters = len(value) > 1 and value[1].text in (PARAMETERS, "<")
            keywords = _WITH_PARAMETERS if has_parameters else _ALONE if len(value) == 1 else ()
            for meant in near_misses(value[0].text, keywords):
                yield Misspelling(value[0], meant)
