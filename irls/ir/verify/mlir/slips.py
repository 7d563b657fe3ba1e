"""Finds the one slip of a hand edit that keeps an operation from fitting a format.

The matcher says how far the format fits and what it expected there. Each edit that this suggests is
made on the tokens, and counts only if the whole operation then fits.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Iterator
from enum import IntEnum, auto
from typing import NamedTuple

from irls.ir.mlir.fitting import miscount, programs
from irls.ir.mlir.matching import (
    A_TYPE,
    AN_ATTRIBUTE,
    AN_OPERAND,
    CONNECTIVES,
    NOWHERE,
    Expectations,
    Tokens,
    resumes,
    run,
)
from irls.ir.mlir.steps import Code, Instruction, Step
from irls.ir.models.operation import OpModel
from irls.ir.verify.spelling import near_misses

_JOINERS = (",", ":", "=", "->")
_MOST_WORDS_TRIED = 8


class Kind(IntEnum):
    """The likelier and the more telling come first."""

    MISSPELT = auto()
    REPEATED = auto()
    LOST_LITERAL = auto()
    LOST_OPERAND = auto()
    LOST_TYPE = auto()
    EXTRA_COMMA = auto()
    EXTRA_OPERAND = auto()
    EXTRA_TYPE = auto()
    WRONG_CONNECTIVE = auto()
    LOST_ATTRIBUTE = auto()
    LOST_LINE = auto()
    STRAY_LINE = auto()
    """What is left of the next operation, whose first line is gone."""


class Slip(NamedTuple):
    """The tokens from `first` to `stop` should be `wanted`."""

    kind: Kind
    first: int
    stop: int
    wanted: tuple[str, ...] = ()


class Failure(NamedTuple):
    """The token that no format gets past, and what they have there."""

    token: int
    expected: list[Instruction]


def slips(forms: list[OpModel], tokens: Tokens, kinds: Container[Kind], shape: str) -> list[Slip]:
    """Those of the likeliest kind that there is."""
    tries = []
    for model, code in programs(forms):
        expected: Expectations = defaultdict(list)
        if run(code, tokens, expected) is None:
            edits = dict.fromkeys(_edits(expected, tokens, shape))
            tries += [(slip, model, code) for slip in edits if slip.kind in kinds]
    found: list[Slip] = []
    for slip, model, code in sorted(tries, key=lambda one: one[0].kind):
        if found and slip.kind > found[0].kind:
            break
        if slip not in found and _mends(slip, model, code, tokens):
            found.append(slip)
    return found


def failure(forms: list[OpModel], tokens: Tokens) -> Failure | None:
    expected: Expectations = defaultdict(list)
    for _, code in programs(forms):
        run(code, tokens, expected)
    return Failure(max(expected), expected[max(expected)]) if expected else None


def _mends(slip: Slip, model: OpModel, code: Code, tokens: Tokens) -> bool:
    if slip.kind is Kind.LOST_LINE:
        return resumes(code, tokens, slip.first)
    if slip.kind is Kind.STRAY_LINE:
        return True  # The format could have ended there.
    edited = tokens.edited(slip.first, slip.stop, slip.wanted)
    match = run(code, edited)
    if match is None or (slip.kind is not Kind.MISSPELT and miscount(match, model, edited)):
        return False
    # A type could also pass for an attribute, and anything for part of a custom directive.
    if A_TYPE in slip.wanted:
        return any(NOWHERE in ranges for ranges in match.types.values())
    return AN_OPERAND not in slip.wanted or -1 in match.operands or -1 in match.arguments


def _literals(expected: list[Instruction]) -> list[str]:
    texts = (text for step, text in expected if step is Step.LITERAL)
    return [text for text in dict.fromkeys(texts) if text in _JOINERS or text[0].isalpha()]


def _edits(expected: Expectations, tokens: Tokens, shape: str) -> Iterator[Slip]:
    at, texts = max(expected), tokens.texts
    # An attribute or a type may have taken a misspelt keyword, so that the format fails later.
    words = [index for index in sorted(expected) if tokens.is_bare_word(index)]
    for index in words[-_MOST_WORDS_TRIED:]:
        for keyword in near_misses(texts[index], _literals(expected[index])):
            if keyword[0].isalpha():
                yield Slip(Kind.MISSPELT, index, index + 1, (keyword,))
    literals = _literals(expected[at])
    if texts[at] in CONNECTIVES:
        for keyword in filter(CONNECTIVES.__contains__, literals):
            yield Slip(Kind.WRONG_CONNECTIVE, at, at + 1, (keyword,))
    yield from _insertions(at, literals)
    yield from _removals(at, tokens)
    nodes = tokens.nodes
    if at and (at == len(nodes) or "\n" in shape[nodes[at - 1].start : nodes[at].start]):
        yield Slip(Kind.LOST_LINE, at, at)
        is_no_new_clause = texts[at] in _JOINERS or texts[at] in texts[:at]
        if is_no_new_clause and (Step.DONE, None) in expected[at]:
            yield Slip(Kind.STRAY_LINE, at, len(nodes))


def _insertions(at: int, literals: list[str]) -> Iterator[Slip]:
    for text in literals:
        yield Slip(Kind.LOST_LITERAL, at, at, (text,))
    for kind, item in (
        (Kind.LOST_OPERAND, AN_OPERAND),
        (Kind.LOST_TYPE, A_TYPE),
        (Kind.LOST_ATTRIBUTE, AN_ATTRIBUTE),
    ):
        for wanted in ((item,), (item, ","), *((text, item) for text in literals)):
            yield Slip(kind, at, at, wanted)


def _removals(at: int, tokens: Tokens) -> Iterator[Slip]:
    texts = tokens.texts
    if at and tokens.is_bare_word(at) and texts[at] == texts[at - 1]:
        yield Slip(Kind.REPEATED, at, at + 1)
    # The format may have taken the comma for one of its own.
    for first in (at, at - 1) if at else (at,):
        has_comma = texts[first] == ","
        if has_comma:
            yield Slip(Kind.EXTRA_COMMA, first, first + 1)
        item = first + has_comma
        if texts[item] == AN_OPERAND:
            yield Slip(Kind.EXTRA_OPERAND, first, item + 1)
            if not has_comma and texts[item + 1] == ",":
                yield Slip(Kind.EXTRA_OPERAND, first, item + 2)
        elif has_comma and not tokens.is_bare_word(item) and (end := tokens.type_end(item)) > 0:
            yield Slip(Kind.EXTRA_TYPE, first, end)
