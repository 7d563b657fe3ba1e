"""Classifies the words in a range of lines. Neovim has no other highlighting for IR."""

from __future__ import annotations

import re
from collections.abc import Iterator
from enum import StrEnum
from itertools import islice
from typing import NamedTuple

from irls.features.navigation.items import Kind, describe
from irls.features.navigation.occurrences import Names, statement_at
from irls.ir.graph import Block, Value, ValueKind
from irls.syntax.language import Language
from irls.syntax.llvm import keywords
from irls.syntax.llvm.keywords import NAME
from irls.syntax.masking import QUOTED
from irls.text.cancellation import checkpoint
from irls.text.span import Position
from irls.workspace.module import SKELETON
from irls.workspace.snapshot import Snapshot

MAX_TOKENS = 20_000
MAX_COLUMNS = 2_000
_MAX_UNIT_LINES_RESOLVED = 5_000


class TokenKind(StrEnum):
    COMMENT = "comment"
    STRING = "string"
    NUMBER = "number"
    KEYWORD = "keyword"
    MODIFIER = "modifier"
    PROPERTY = "property"
    TYPE = "type"
    VARIABLE = "variable"
    PARAMETER = "parameter"
    LABEL = "label"
    FUNCTION = "function"
    NAMESPACE = "namespace"
    MACRO = "macro"


class Token(NamedTuple):
    line: int
    column: int
    end_column: int
    kind: TokenKind
    defines: bool = False


class Tokens(NamedTuple):
    tokens: list[Token]
    cut: bool


def _pattern(*rules: tuple[TokenKind, str]) -> tuple[re.Pattern[str], list[TokenKind]]:
    return re.compile("|".join(f"({rule})" for _, rule in rules), re.ASCII), [k for k, _ in rules]


_NUMBER = r"-?\b(?:0x[KLMHR]?[0-9A-Fa-f]+|\d+(?:\.\d*)?(?:[eE][+-]?\d+)?)"
_SCALAR = r"(?:[su]?i\d+|index|none|b?f\d+\w*|tf32)\b"
_LLVM_KEYWORDS = keywords.OPCODES | keywords.CALL_MARKERS | keywords.TOP_LEVEL
_LEXERS = {
    Language.MLIR: _pattern(
        (TokenKind.COMMENT, "//.*"),
        (TokenKind.KEYWORD, r'"[\w$-]+\.[\w$.-]+"(?=\s*\()'),
        (TokenKind.STRING, QUOTED),
        (TokenKind.VARIABLE, r"%[\w$.-]++(?:#\d+)?"),
        (TokenKind.LABEL, r"\^[\w$.-]++"),
        (TokenKind.FUNCTION, rf"@(?:[\w$.]++|{QUOTED})"),
        (TokenKind.TYPE, rf"![\w$.-]++|\b(?:tensor|memref|vector|complex|tuple)(?=<)|\b{_SCALAR}"),
        (TokenKind.TYPE, rf"(?<=x){_SCALAR}"),
        (TokenKind.MACRO, r"#[\w$.-]++"),
        (TokenKind.NUMBER, rf"(?:(?:\d++|[?*]|\[\d++\])x(?<!\b0x))++|{_NUMBER}|\b(?:true|false)\b"),
        (TokenKind.PROPERTY, r"[A-Za-z_][\w$.]*+(?=\s*=(?!=))"),
        (TokenKind.KEYWORD, r"[A-Za-z_]\w*+\.[\w$.]++|(?:return|call|module|func|yield|else)\b"),
        (TokenKind.MODIFIER, r"[A-Za-z_][\w$]*+"),
    ),
    Language.LLVM: _pattern(
        (TokenKind.COMMENT, r";.*|/\*.*?(?:\*/|$)"),
        (TokenKind.LABEL, rf"(?<![^\s\ufeff]){NAME}(?=:\s*(?:;|$))|(?<=label )%{NAME}"),
        (TokenKind.STRING, r'[c!]?"[^"]*+"'),
        (TokenKind.VARIABLE, f"%{NAME}"),
        (TokenKind.FUNCTION, f"@{NAME}"),
        (TokenKind.KEYWORD, rf"#dbg_\w+|(?:{'|'.join(sorted(_LLVM_KEYWORDS))}|type)\b(?![.:])"),
        (TokenKind.MACRO, rf"[!#$]{NAME}"),
        (TokenKind.TYPE, keywords.TYPE_WORD.pattern.replace(r"\Z", r"\b(?![.:])")),
        (TokenKind.NUMBER, rf"{_NUMBER}|(?:true|false|null|undef|poison|zeroinitializer)\b"),
        (TokenKind.PROPERTY, r"[A-Za-z_]\w*+(?=:)"),
        (TokenKind.MODIFIER, r"[A-Za-z_][\w.]*+"),
    ),
}
_OF_ITEM = {
    Kind.MODULE: TokenKind.NAMESPACE,
    Kind.FUNCTION: TokenKind.FUNCTION,
    Kind.TYPE: TokenKind.TYPE,
    Kind.ALIAS: TokenKind.MACRO,
}


def tokens(snapshot: Snapshot, first: int, stop: int, limit: int = MAX_TOKENS) -> Tokens:
    found = list(islice(_in_lines(snapshot, first, min(stop, len(snapshot.text))), limit + 1))
    return Tokens(found[:limit], len(found) > limit)


def _in_lines(snapshot: Snapshot, first: int, stop: int) -> Iterator[Token]:
    pattern, kinds = _LEXERS[snapshot.language]
    names: Names | None = None
    for number in range(first, stop):
        checkpoint()
        view = snapshot.view_at(number)
        if names is None or (names.view.section, names.view.index) != (view.section, view.index):
            names = Names(view)
        line, own = snapshot.text.line(number), view.relative(Position(number, 0)).line
        # The layout blanks a log line, and a section's header.
        if not view.unit.lines[own] and line:
            yield Token(number, 0, len(line), TokenKind.COMMENT)
            continue
        meanings = _Meanings(names, own)
        for match in pattern.finditer(line):
            if match.start() > MAX_COLUMNS:
                break
            kind, defines = kinds[(match.lastindex or 0) - 1], False
            if line[match.start()] in "%@^!#$" or kind is TokenKind.LABEL:
                kind, defines = meanings.at(match.start()) or (kind, defines)
            yield Token(number, *match.span(), kind, defines)


class _Meanings:
    """What the names on one line of a unit resolve to. A huge unit's locals stay as they look."""

    def __init__(self, names: Names, line: int) -> None:
        view = names.view
        self._names, self._line = names, line
        self._found = {one.span.column: one for one in names.outer_on(line)}
        has_locals = view.index != SKELETON or view.module.language is Language.MLIR
        self._resolves_locals = has_locals and len(view.unit.lines) <= _MAX_UNIT_LINES_RESOLVED

    def at(self, column: int) -> tuple[TokenKind, bool] | None:
        names = self._names
        if column not in self._found and self._resolves_locals:
            statement = statement_at(names.body, Position(self._line, column))
            for one in names.in_statement(statement) if statement else ():
                if one.span.line == self._line:
                    self._found[one.span.column] = one
        found = self._found.get(column)
        if found is None:
            return None
        target = found.target
        if isinstance(target, Block):
            return TokenKind.LABEL, found.defines
        if isinstance(target, Value):
            return TokenKind.PARAMETER if _is_parameter(
                target
            ) else TokenKind.VARIABLE, found.defines
        return _OF_ITEM.get(describe(names.view, target).kind, TokenKind.VARIABLE), found.defines


def _is_parameter(value: Value) -> bool:
    """Of a function or a region, where a `phi` or a later block's argument is a variable."""
    is_first = value.block is None or value.block.index == 0
    return value.kind is ValueKind.ARGUMENT and is_first
