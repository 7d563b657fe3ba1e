"""Where a top-level entity ends. Several may share a line."""

from __future__ import annotations

from irls.ir.verify.llvm.reading import Reader
from irls.syntax.llvm.keywords import TOP_LEVEL


def at_end(reader: Reader) -> bool:
    word = reader.peek()
    return word in ("", "^") or word in TOP_LEVEL or (word[0] == "!" and reader.peek(1) == "=")


def finish(reader: Reader, what: str = "the end of the line") -> None:
    if not at_end(reader):
        raise reader.expected(what)
