"""The two languages, and how to tell which one a file is in."""

from __future__ import annotations

import re
from collections.abc import Iterable
from enum import StrEnum

from irls.syntax.headers import read_dump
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


EXTENSIONS = {
    **dict.fromkeys(("mlir", "ttir", "ttgir", "fir"), Language.MLIR),
    **dict.fromkeys(("ll", "llir"), Language.LLVM),
}


def extension_of(name: str) -> str:
    return name.rpartition(".")[2].lower()


def language_of_name(name: str) -> Language | None:
    return EXTENSIONS.get(extension_of(name))


def language_of_text(lines: Iterable[str]) -> Language | None:
    """The first header of a pass dump decides, since a log above it may look like anything."""
    guess = None
    for number, line in enumerate(lines):
        if ("***" in line or "IR Dump" in line) and read_dump(header := line.strip(" \t\ufeff")):
            return Language.MLIR if header.startswith("//") else Language.LLVM
        if guess is None and number < _LINES_TO_LOOK_AT:
            guess = _language_of_line(INVISIBLE.sub("", line[:200]).lstrip("\ufeff"))
    return guess


def _language_of_line(head: str) -> Language | None:
    if _LLVM_LINE.match(head):
        return Language.LLVM
    return Language.MLIR if _MLIR_LINE.match(head) else None
