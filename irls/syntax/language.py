"""The two languages, and how to tell which one a file is in."""

from __future__ import annotations

import re
from collections.abc import Iterable
from enum import StrEnum
from itertools import islice

from irls.syntax.llvm import lexer as llvm
from irls.syntax.mlir import lexer as mlir
from irls.syntax.tokens import Lexer

_LLVM_LINE = re.compile(
    r"\s*(?:;|define\s|declare\s|target (?:datalayout|triple)|source_filename\b|attributes #"
    rf"|\*\*\* IR |[@$]\S+ = |!{llvm.NAME} = (?:distinct )?!(?:\{{|DI)|%\S+ = type\b)"
)
_MLIR_LINE = re.compile(
    rf"\s*(?://|module\b|func\b|[#!]{mlir.ALIAS_NAME} = "
    r'|(?:%[^=]+= )?"?[a-z_]\w*\.[\w.]+(?:"\(| [%@({]))'
)
_LINES_TO_LOOK_AT = 2000
INVISIBLE = re.compile(r"\x1b\[[\d;]*+[mK]|[\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069]")
"""A terminal's colour code, or a character that has no width."""


class Language(StrEnum):
    """The values are the editors' language ids."""

    MLIR = "mlir"
    LLVM = "llvm"

    @property
    def comment(self) -> str:
        return "//" if self is Language.MLIR else ";"

    @property
    def lexer(self) -> Lexer:
        return mlir.MLIR if self is Language.MLIR else llvm.LLVM


def language_of_name(name: str) -> Language | None:
    return {"mlir": Language.MLIR, "ll": Language.LLVM}.get(name.rpartition(".")[2].lower())


def language_of_text(lines: Iterable[str]) -> Language | None:
    for line in islice(lines, _LINES_TO_LOOK_AT):
        head = INVISIBLE.sub("", line[:200]).lstrip("\ufeff")
        if _LLVM_LINE.match(head):
            return Language.LLVM
        if _MLIR_LINE.match(head):
            return Language.MLIR
    return None
