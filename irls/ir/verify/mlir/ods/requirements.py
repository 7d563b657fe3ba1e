"""A model's constraints, made ready for checking when an operation first needs them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from enum import Enum, auto
from functools import cached_property

from irls.ir.models.conditions import ANY, ConditionError, Node, parse
from irls.ir.models.constraints import ConstraintModel
from irls.ir.models.operation import OpModel
from irls.ir.verify.checking import Surroundings
from irls.ir.verify.mlir.ods.words import Words
from irls.text.memos import memo


@memo(4096)
def condition(text: str) -> Node:
    try:
        return parse(text)
    except ConditionError:
        return ANY  # A later irls may have imported the model.


class Leeway(Enum):
    """How much of what the tables do not have may be from a newer release."""

    NONE = auto()
    NEW_WORDS = auto()
    """Cases of enumerations, and small floats."""
    AKIN = auto()
    """Also other widths and sizes of the same kind of type, and other spellings of a list."""


def _by_name(table: Mapping[str, str]) -> dict[str, str]:
    return {name: text for names, text in table.items() for name in names.split() if text}


class Requirements:
    def __init__(self, model: OpModel, stated: ConstraintModel) -> None:
        self.model = model
        self.stated = stated
        self.types = _by_name(stated.types)
        self.attributes = _by_name(stated.attributes)
        self.regions = _by_name(stated.regions)
        self.cases = _by_name(stated.cases)
        self._parameters = _by_name(stated.parameters)
        self._worded = {*self.attributes, *self.cases, *self._parameters}
        self._words: dict[str, Words | None] = {}
        is_agreed = not stated.sometimes_terminator
        self.must_be_last = is_agreed and model.terminator
        self.cannot_end = is_agreed and not model.terminator
        # The rule for undefined names reports callees and globals.
        self.symbols = () if model.calls or model.addresses else stated.symbols
        self.looks_around = bool(
            model.regions or self.must_be_last or stated.parents or self.symbols or model.symbol
        )

    @cached_property
    def holds(self) -> list[Node]:
        return [condition(text) for text in self.stated.holds]

    def words(self, attribute: str) -> Words | None:
        if attribute not in self._words and attribute in self._worded:
            self._words[attribute] = self._read_words(attribute)
        return self._words.get(attribute)

    def _read_words(self, attribute: str) -> Words | None:
        text = self.attributes.get(attribute, "")
        named = condition(text).walk() if "#" in text else ()
        words = Words(
            [one.word for one in named if one.word[0] == "#"],
            self.cases.get(attribute, "").split(),
            self._parameters.get(attribute, "").split(),
        )
        return words if any(words) else None

    def leeway(self, around: Surroundings) -> Leeway:
        if around.models.pins.mlir is not None:
            return Leeway.NONE
        return Leeway.AKIN if self.stated.evolving else Leeway.NEW_WORDS

    def signatures(self, part: str, around: Surroundings) -> Iterator[tuple[str, ...]]:
        """Its `operands`, say, in each release. Few checks get past the first, the model's own."""
        yield getattr(self.model, part)
        history = around.models.history(self.model.name)
        yield from (getattr(one.model, part) for one in (history.layouts if history else ()))


@memo(4096)
def requirements_of(model: OpModel) -> Requirements | None:
    """What is only like another operation need not keep that one's rules."""
    if model.constraints is None or model.same_as is not None:
        return None
    return Requirements(model, model.constraints)
