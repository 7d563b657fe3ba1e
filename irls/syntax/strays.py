"""Tells punctuation that continues the statement above from what a merge or a paste left there."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from string import ascii_letters

from irls.syntax.language import Language
from irls.syntax.lines import Line, lexicon_of
from irls.syntax.llvm.lexer import NAME_CHARACTER
from irls.syntax.masking import BLOCK, NUMBER, SLOTS, STRING, STRING_END, SYMBOL, VALUE
from irls.syntax.pieces import OPENER_OF, OPENERS, Opening, Piece, Role, cut
from irls.syntax.statement import Statement
from irls.syntax.templates import Node, describe

CONFLICT_MARKER = re.compile(r"([<>|])\1{6,}+(?:\s|$)|={7,}+\s*+$")
CONFLICT = "this is a conflict marker; finish the merge and remove it"
ORDINARY_STARTS = frozenset(("", *ascii_letters, *SLOTS, *'_"%([{}', STRING_END))

# What follows one of these is a remark or a command, and is not read.
_REMARK = re.compile(
    rf"//|/\*|[;`'\\@$~]|\.(?![A-Za-z_])|\^(?!{NUMBER})|#(?![A-Za-z_{NUMBER}]|-\}})"
    rf"|!(?!{NAME_CHARACTER}|=|\s*+[{{{STRING}])"
)
_MARK = re.compile(r"[-=]>|<-|[<>!]=|([-+*/<>=|&?:])\1*+|[,)\]]|[^\0-\x7f]++")
_JOINERS = frozenset(("->", "=>", "=", ":", "::", ",", "<"))
_OPERANDS = (VALUE, NUMBER, ")", "]")
_SURE_STARTS = (Role.STARTS, Role.STARTS_OUTSIDE_BRACKETS)
_PARTS_TO_LOOK_BACK = 200
_RESULTS = re.compile(rf"(?:{VALUE}\s*+(?::\s*+{NUMBER}\s*+)?,?\s*+)++")

Stray = tuple[str, int, tuple[Piece, ...]]
"""The message, the width of the punctuation, and what is still to be read of the line."""


def with_results_marked(lines: list[Line], filled: list[int]) -> list[Line]:
    """In MLIR, a line of values starts an operation if `= op` is on the next one."""
    marked = list(lines)
    for number in [number for number in filled if lines[number][3][0] == "="]:
        rest = cut(" " + lines[number][3][1:], lexicon_of(Language.MLIR))
        if not rest or rest[0].role not in _SURE_STARTS:
            continue
        role = Role.STARTS_OUTSIDE_BRACKETS
        for count, above in enumerate(n for n in reversed(range(number)) if lines[n][0]):
            pieces, slots, indent, shape = lines[above]
            if not _RESULTS.fullmatch(shape) or (count and not pieces[0].awaits_name):
                break
            results = replace(pieces[0], role=role, opening=Opening(role), awaits_name=True)
            marked[above] = ((results,), slots, indent, shape)
    return marked


def find_stray(
    line: Line,
    language: Language,
    above: Statement | None,
    brackets: list[str],
    following: Callable[[], Piece | None],
) -> Stray | None:
    """`brackets` are those that the statement above has left open."""
    shape = line[3]
    if (marker := CONFLICT_MARKER.match(shape)) and not _closes(marker[0].strip(), brackets):
        return CONFLICT, len(marker[0].strip()), ()
    if remark := _REMARK.match(shape):
        if brackets and remark[0] in ".$~":
            return None
        advice = f"a comment starts with `{language.comment}`"
        return f"{_unexpected(remark[0])}; {advice}", remark.end(), ()
    if (match := _MARK.match(shape)) is None:
        return None
    mark, after = match[0], shape[match.end() :]
    if _closes(mark[0], brackets):
        return None
    rest = cut(" " * len(mark) + after, lexicon_of(language))
    if above is not None and _continues(mark, after, rest, language, above, brackets, following):
        return None
    if len(rest) == 1 and not brackets and _is_noise(rest[0]):
        rest = ()
    return _unexpected(mark) + ("; is it left from a diff?" * (mark in "+-<>")), len(mark), rest


def _unexpected(mark: str) -> str:
    name = describe(Node(mark if mark.isascii() else mark[0], 0, 0))
    return f"did not expect {name} at the start of this line"


def _closes(mark: str, brackets: list[str]) -> bool:
    return brackets[-len(mark) :] == [OPENER_OF.get(closer) for closer in mark]


def _continues(
    mark: str,
    after: str,
    rest: tuple[Piece, ...],
    language: Language,
    above: Statement,
    brackets: list[str],
    following: Callable[[], Piece | None],
) -> bool:
    last, is_mlir = above.parts[-1][2], language is Language.MLIR
    if not mark.isascii():
        return False
    if mark in (")", "]"):
        return bool(brackets)
    if mark == ":" and above.shape.startswith(BLOCK) and not last.shape.endswith(":"):
        return True
    names_operation = mark == "=" and is_mlir and not brackets
    if rest and rest[0].role in (_SURE_STARTS if names_operation else (Role.STARTS,)):
        # `%x` or `%x,` may be all that the line above has of `%x, %y = ...`.
        return mark in ("=", ",") and (last.awaits_name or last.shape == VALUE)
    if mark in _JOINERS:
        if rest or brackets:
            return bool(brackets) or mark != "<" or rest[0].role not in _SURE_STARTS
        return (below := following()) is not None and (
            below.role not in (Role.STARTS, Role.CLOSES) or last.shape == VALUE
        )
    awaits_operand = last.dangles or last.shape[-1] in OPENERS
    if mark in ("+", "-") and after[:1] == NUMBER and after[1:2] != ":":
        return bool(brackets) or awaits_operand or not last.typed
    if not is_mlir:
        ends_type = mark[0] == "*" and after.lstrip().startswith((VALUE, SYMBOL, ",", "null"))
        return mark[0] in "*|<" if brackets else ends_type
    # With a space on each side, `<` was not counted as a bracket.
    if mark[0] == ">" and any("< " in part[2].shape for part in above.parts[-_PARTS_TO_LOOK_BACK:]):
        return True
    if brackets:
        is_sign = mark == "+" or (mark == "-" and after[:2] == "  ")
        return not (is_sign and awaits_operand)
    # An operator of some dialect, between its operands.
    return (
        not last.typed
        and last.shape.endswith(_OPERANDS)
        and after.lstrip().startswith((VALUE, NUMBER, "("))
    )


def _is_noise(piece: Piece) -> bool:
    """Whether it is neither a statement nor a clause, and would only spoil the one above."""
    is_clause = piece.shape[0].isalpha() or piece.shape.startswith((":", ",", "->"))
    is_loose = piece.role is Role.STARTS_AFTER_TYPE or (
        piece.role is Role.CONTINUES and not is_clause
    )
    return is_loose and not piece.brackets
