"""The general rules for which names in an operation's header are uses, and which definitions."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, auto

from irls.ir.mlir.matching import Range, Tokens
from irls.ir.spelled_types import TypeRule
from irls.syntax.masking import BLOCK, REGION_START, VALUE
from irls.syntax.statement import Fragment


class Binding(Enum):
    USE = auto()
    DEFINITION = auto()
    EITHER = auto()
    """A definition unless a visible one explains it."""


@dataclass(slots=True)
class Name:
    slot: int
    binding: Binding
    offset: int
    region: int = 0
    """The region that a definition is an argument of."""
    role: str | None = None
    type: Fragment | None = None
    """The type that the text gives it."""
    annotation: Range | None = None
    """A type that follows it after a colon."""
    source: int | None = None
    """The slot of the operand that a definition is bound to."""
    default_type: TypeRule | None = None
    successor: int | None = None
    """The successor that a use is passed to."""


def read_names(tokens: Tokens, has_parameters: bool) -> tuple[list[Name], list[int]]:
    """The names, and the slots of the successors."""
    texts = tokens.texts
    total = texts.count(REGION_START)
    names: list[Name] = []
    successors: list[int] = []
    regions = successor_end = 0
    for index, node in enumerate(tokens.nodes):
        if node.text == REGION_START:
            regions += 1
        elif node.text == BLOCK:
            successors.append(node.slot)
            successor_end = tokens.after[index + 1] if texts[index + 1] == "(" else 0
        elif node.text == VALUE:
            name = Name(node.slot, Binding.USE, node.start, min(regions, max(total - 1, 0)))
            names.append(name)
            if index < successor_end:
                name.successor = len(successors) - 1
                continue
            if texts[index + 1] == ":" and (end := tokens.type_end(index + 2)) > 0:
                name.annotation = tokens.range(index + 2, end)
            if regions < total or has_parameters:
                _bind(name, tokens, index, has_parameters)
    return names, successors


def _bind(name: Name, tokens: Tokens, index: int, declares: bool) -> None:
    texts = tokens.texts
    before = texts[index - 1] if index else ""
    if before == "->" and texts[index + 1] == "=" and texts[index + 2] != VALUE:
        return  # A result that is tied to an operand: `-> %operand = (...) {`.
    if texts[index + 1] == "=":
        name.binding = Binding.DEFINITION
        name.source = tokens.nodes[index + 2].slot if texts[index + 2] == VALUE else None
    elif before == "as":
        name.binding = Binding.DEFINITION
        name.source = tokens.nodes[index - 2].slot if texts[index - 2] == VALUE else None
    elif texts[index + 1] != "as" and (before != "=" or (declares and name.annotation)):
        name.binding = Binding.EITHER
