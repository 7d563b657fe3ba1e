"""Reads and redirects the addresses of a function's blocks, which a computed goto jumps to."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from irls.syntax.llvm.lexer import LLVM
from irls.syntax.masking import SYMBOL, VALUE
from irls.syntax.mlir.lexer import MLIR
from irls.syntax.names import canonical
from irls.syntax.tokens import Lexer, Token


class Labels(NamedTuple):
    lexer: Lexer
    phrase: str
    """Its third token is the function."""

    def addresses(self, text: str) -> Iterator[list[Token]]:
        return self.lexer.find(text, self.phrase) if "blockaddress" in text else iter(())

    def functions(self, text: str) -> set[str]:
        return {canonical(one[2].text) for one in self.addresses(text)}

    def redirected(self, text: str, old: str | None, new: str) -> str:
        parts, done = [], 0
        for name in (one[2] for one in self.addresses(text) if canonical(one[2].text) == old):
            parts += [text[done : name.start], new]
            done = name.end
        return "".join(parts) + text[done:]

    def renamed(self, text: str, symbols: Mapping[str, str]) -> str:
        return self.lexer.replace(text, lambda one: symbols.get(canonical(one), one), SYMBOL)


LLVM_LABELS = Labels(LLVM, f"blockaddress ( {SYMBOL} , {VALUE}")
MLIR_LABELS = Labels(MLIR, f"function = {SYMBOL} , tag")
