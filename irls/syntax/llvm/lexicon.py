"""LLVM IR's slots, and the rules that find its statements and function bodies."""

from __future__ import annotations

import re
from functools import cache

from irls.syntax import masking
from irls.syntax.llvm import keywords
from irls.syntax.llvm.keywords import NAME, QUOTED
from irls.syntax.masking import ALIAS, BLOCK, NUMBER, STRING, SYMBOL, VALUE, Masker, nested
from irls.syntax.pieces import Lexicon, Opening, Piece, Role, Tokens

_NUMBER_TAIL = r"[\w.]*+(?:(?<=[eE])[+-]\d+)?"
_PATTERNS = (
    f"%{NAME}",
    f"@{NAME}",
    r"!\d++",
    r"#\d++",
    rf"\$(?<![\w.]\$){NAME}",
    QUOTED,
    rf"-(?<![\w.]-)\d{_NUMBER_TAIL}",
    ";.*",
    r"/\*.*?(?:\*/|$)",
)
_KINDS = {
    "%": VALUE,
    "@": SYMBOL,
    **dict.fromkeys("!#$", ALIAS),
    '"': STRING,
    "-": NUMBER,
    **dict.fromkeys(";/", masking.COMMENT),
    **dict.fromkeys("[{<", masking.PARAMETERS),
}
_MASKER = Masker(_PATTERNS, _KINDS, _NUMBER_TAIL)
_LONG_GLOBAL = 1000
_LABEL = re.compile(rf"{NAME}(?=:)", re.ASCII)
_TOKEN = re.compile(r'[!#]?[A-Za-z_.][-\w$.\\]*|".*[^{\s]|[^\s\x0f]|\r', re.ASCII | re.DOTALL)
_FLAGS = frozenset(("inbounds", "nuw", "nusw", "nsw", "exact", "inrange"))
_STATEMENT_WORDS = keywords.OPCODES | keywords.CALL_MARKERS


@cache
def _data_masker() -> Masker:
    """Masks whole aggregates: a long initializer is data, and not worth a parse."""
    inside = nested("[{<[]", "[]}>]", rf'[^][{{}}<>";]++|{QUOTED}', 12)
    return Masker((*_PATTERNS, *(re.escape(one) + inside for one in "[{<")), _KINDS, _NUMBER_TAIL)


def _mask(line: str) -> tuple[str, list[str]]:
    if len(line) > _LONG_GLOBAL and line[0] == "@":
        return _data_masker().mask(line)
    label = _LABEL.match(line)
    if label is None:
        return _MASKER.mask(line)
    shape, slots = _MASKER.mask(line[label.end() :])
    return BLOCK + shape, [label[0], *slots]


def _at(tokens: Tokens, index: int) -> str:
    return tokens[index] if index < len(tokens) else ""


def _is_instruction(tokens: Tokens, index: int) -> bool:
    """An opcode that a parenthesis follows is a constant expression."""
    token = _at(tokens, index)
    if token not in _STATEMENT_WORDS:
        return token.startswith("#dbg_")
    if token not in keywords.CONSTANT_OPCODES:
        return True
    index += 2 if token in ("icmp", "fcmp") else 1
    while _at(tokens, index) in _FLAGS:
        index += 1
    return _at(tokens, index) != "("


def _is_label(tokens: Tokens, index: int) -> bool:
    return _at(tokens, index + 1) == ":" and (
        tokens[index] in (BLOCK, NUMBER, STRING) or tokens[index][0].isalpha()
    )


def _classify(tokens: Tokens) -> Opening:
    first, second = tokens[0], _at(tokens, 1)
    if _is_label(tokens, 0):
        # Inside brackets, it is the name of a metadata field.
        return Opening(Role.STARTS_OUTSIDE_BRACKETS, label=True)
    if second == "=" and (first in (VALUE, SYMBOL, ALIAS) or first[0] == "!"):
        return Opening(Role.STARTS)
    if first == "^" and _at(tokens, 2) == "=":
        return Opening(Role.STARTS)
    if _is_instruction(tokens, 0):
        return Opening(Role.STARTS, takes_results=first not in keywords.VOID_OPCODES)
    if first in keywords.TOP_LEVEL and second != "(":
        return Opening(Role.STARTS)
    continues = (
        first in keywords.CONTINUATIONS
        or first in keywords.CONSTANT_OPCODES
        or keywords.TYPE_WORD.match(first)
    )
    if (first[0].isalpha() and not continues) or (first in (VALUE, "%") and not second):
        return Opening(Role.STARTS_AFTER_COMPLETE, takes_results=True)
    return Opening(Role.CONTINUES)


def _brace_role(tokens: Tokens, index: int) -> Role | None:
    if index + 1 == len(tokens):
        return Role.MAY_OPEN
    assigns = tokens[index + 1] == VALUE and _at(tokens, index + 2) == "="
    starts = assigns or _is_instruction(tokens, index + 1) or _is_label(tokens, index + 1)
    return Role.OPENS if starts else None


def _splits(tokens: Tokens, first: int, index: int, _inline: bool) -> bool:
    token, before = tokens[index], tokens[index - 1]
    if before == ":":
        return index == first + 2 and _is_label(tokens, first)
    if token in (VALUE, SYMBOL, ALIAS):
        return _at(tokens, index + 1) == "=" and before != "attributes"
    if before in ("=", "atomicrmw", "volatile") or before in keywords.CALL_MARKERS:
        return False
    if token in ("define", "declare") or (token in _STATEMENT_WORDS and before != "("):
        return token in keywords.TOP_LEVEL or _is_instruction(tokens, index)
    return (
        tokens[first] != BLOCK and _is_label(tokens, index) and _is_instruction(tokens, index + 2)
    )


def _confirms_region(head: str, in_brackets: bool, following: Piece | None) -> bool:
    if not head.startswith("define"):
        return False
    starts = following is not None and (following.role is Role.STARTS or following.opening.label)
    return starts or not in_brackets


LEXICON = Lexicon(_mask, _TOKEN, _classify, _brace_role, _splits, _confirms_region)
