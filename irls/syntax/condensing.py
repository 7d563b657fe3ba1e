"""Shortens a shape's runs of plain tokens, which the grammars take in any number and order.

Shapes that differ only in such runs then share one parse. That halves the time that reading
clang's optimized output takes.
That saves 13% of the time on compiled C, C++ and Rust.
"""

from __future__ import annotations

import re
from functools import cache

from irls.syntax import masking
from irls.syntax.language import Language
from irls.syntax.llvm import lexer as llvm
from irls.syntax.mlir import lexer as mlir

_SLOTS = masking.VALUE + masking.SYMBOL + masking.ALIAS + masking.NUMBER + masking.STRING
_SLOTS += masking.PARAMETERS
_RUNS = {
    Language.LLVM: (llvm.WORD, _SLOTS, ",?"),
    Language.MLIR: (f"[!#]?{mlir.WORD}", _SLOTS + masking.ATTRIBUTES + ",:=", ""),
}
# The slot keeps the word from joining what follows it, and from reading as a label.
_SHORTEST_RUN = "w" + masking.NUMBER


@cache
def _splitter(language: Language) -> re.Pattern[str]:
    word, others, separator = _RUNS[language]
    return re.compile(f"({word}(?:{separator} *+(?:{word}|[{others}]))*+)", re.ASCII)


def condensed(shape: str, language: Language) -> tuple[str, list[int]]:
    """The shorter shape, and where each of its offsets is in `shape`. If it parses, `shape` would
    too, with the same groups.
    """
    parts = _splitter(language).split(shape)
    offsets: list[int] = []
    end = 0
    for number, part in enumerate(parts):
        start, end = end, end + len(part)
        offsets += (start, end) if number % 2 else range(start, end)
    offsets.append(end)
    return _SHORTEST_RUN.join(parts[::2]), offsets
