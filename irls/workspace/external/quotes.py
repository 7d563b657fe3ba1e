"""Finds the lines that read like a piece of IR that LLVM printed in its own way."""

from __future__ import annotations

from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import cached_property
from itertools import islice

from irls.syntax.llvm.lexer import LLVM
from irls.syntax.masking import ALIAS, BLOCK, COMMENT
from irls.syntax.tokens import PUNCTUATION, WORD
from irls.text.cancellation import checkpoint

_RARE_TOKENS = 3
_TOKENS_COUNTED = 20
_MOST_CANDIDATES = 2000
_LONGEST_LINE = 1000


class Finder:
    def __init__(self, lines: Sequence[str]) -> None:
        self._lines = lines
        self._counts: dict[str, int] = {}

    def alike(self, quote: str) -> list[int]:
        """All that are the most alike. The printer adds defaults and renumbers metadata."""
        wanted = _tokens(quote)
        # It is the opcode, or the kind of a node.
        tokens = LLVM.tokens(quote[:_LONGEST_LINE].replace("distinct ", ""))
        words = (token.text for token in tokens if token.kind == WORD)
        key = "!{" if quote.startswith("!") and "!DI" not in quote else next(words, "")
        counts = {token: self._count(token) for token in wanted[:_TOKENS_COUNTED]}
        rare = sorted(filter(counts.get, counts), key=counts.__getitem__)[:_RARE_TOKENS]
        keyed = [(number, line) for number, line in enumerate(self._lines) if key in line]
        scores: dict[int, float] = {}
        matcher = SequenceMatcher(b=wanted)
        for token in rare:
            holding = (pair for pair in keyed if token in pair[1])
            for number, line in islice(holding, _MOST_CANDIDATES):
                checkpoint()
                matcher.set_seq1(_tokens(line))
                scores[number] = matcher.ratio()
        best = max(scores.values(), default=0)
        return sorted(number for number, score in scores.items() if score == best > 0)

    def labelled(self, name: str) -> list[int]:
        """The lines that start a block of this name, given without its sigil."""
        holding = (pair for pair in enumerate(self._lines) if f"{name}:" in pair[1])
        return [number for number, line in holding if name in LLVM.texts(line, BLOCK)]

    @cached_property
    def _text(self) -> str:
        return "\n".join(self._lines)

    def _count(self, token: str) -> int:
        if token not in self._counts:
            checkpoint()
            self._counts[token] = self._text.count(token)
        return self._counts[token]


def _tokens(line: str) -> list[str]:
    tokens = LLVM.tokens(line[:_LONGEST_LINE])
    return [one.text for one in tokens if one.kind not in (ALIAS, COMMENT, PUNCTUATION)]
