"""Masks and cuts lines, cutting each distinct shape once."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache, lru_cache

from irls.syntax.language import Language
from irls.syntax.masking import INDENTATION
from irls.syntax.pieces import Lexicon, Piece, cut
from irls.text.cancellation import checkpoint

Line = tuple[tuple[Piece, ...], list[str], int, str]
"""A line's pieces, slots, indentation and shape. A plain tuple is the cheapest thing to make."""

SHAPES_KEPT = 16384


@cache
def lexicon_of(language: Language) -> Lexicon:
    # Compiling a language's patterns takes milliseconds that a short run would notice.
    if language is Language.MLIR:
        from irls.syntax.mlir import lexicon as mlir

        return mlir.LEXICON
    from irls.syntax.llvm import lexicon as llvm

    return llvm.LEXICON


@cache
def _cutter(language: Language) -> Callable[[str], tuple[Piece, ...]]:
    lexicon = lexicon_of(language)
    return lru_cache(SHAPES_KEPT)(lambda shape: cut(shape, lexicon))


def read_lines(lines: Iterable[str], language: Language) -> list[Line]:
    mask, pieces_of = lexicon_of(language).mask, _cutter(language)
    read: list[Line] = []
    for line in lines:
        content = line.lstrip(INDENTATION)
        shape, slots = mask(content)
        read.append((pieces_of(shape), slots, len(line) - len(content), shape))
        if not len(read) & 255:
            checkpoint()
    return read
