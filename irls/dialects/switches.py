"""The case values of a switch, in each of the ways that they are written."""

from __future__ import annotations

from irls.dialects.constants import constant_integer
from irls.ir.attributes import Typed
from irls.ir.graph import Operation
from irls.ir.terms import Term
from irls.ir.types import Opaque


def case_values(op: Operation, name: str) -> list[int | None]:
    """For each successor or region, with None for the default. Empty if they cannot be read."""
    if op.is_llvm:
        numbers = [constant_integer(use.value) for use in op.group(name)]
    elif (stated := op.attribute(name)) is None:
        return []
    elif isinstance(stated, Opaque) and not stated.name:
        numbers = [*_numbers_among(stated.parameters)]
        if op.regions:
            return [*numbers, None]
    else:
        if isinstance(stated, Typed) and isinstance(dense := stated.value, Opaque):
            stated = next(iter(dense.parameters), dense)
        numbers = [one.integer for one in stated.listed]
    return [] if None in numbers else [None, *numbers]


def _numbers_among(tokens: tuple[Term, ...]) -> list[int]:
    """A custom form has each number after `case`, `[` or a comma."""
    words = [token.word or "" for token in tokens]
    numbers = []
    for before, word, after in zip(["", *words], words, [*words[1:], ""], strict=False):
        digits = after if word == "-" else word
        if before in ("case", "[", ",") and digits.isdecimal() and len(digits) < 80:
            numbers.append(-int(digits) if word == "-" else int(digits))
    return numbers
