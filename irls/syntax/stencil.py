"""A text with its symbols and type names blanked out, to find functions that are twins."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache
from hashlib import sha256
from typing import NamedTuple

from irls.syntax.language import Language
from irls.syntax.llvm import lexer as llvm
from irls.syntax.mlir.lexer import QUOTED
from irls.syntax.names import NOT_NAMES, canonical, name_pattern

_TYPE_SIGILS = "%<"
# In LLVM IR `%x` may be a type or a value. These are the names that front ends give to types.
_TYPE_NAME = {
    Language.LLVM: rf"%(?:{llvm.QUOTED}|(?:struct|class|union)\.{llvm.NAME_CHARACTER}++)",
    Language.MLIR: rf"<(?<=!llvm\.struct<){QUOTED}",
}


class Stencil(NamedTuple):
    digest: bytes
    """Equal for two texts if renaming one's names, one to one, gives the other."""
    names: tuple[str, ...]
    """Canonical, in the order of their first appearance."""
    global_names: tuple[str, ...]
    """As written, and without the types."""


@cache
def _splitter(language: Language) -> re.Pattern[str]:
    names = name_pattern(language)
    return re.compile(f"({_TYPE_NAME[language]}|{names.pattern})", names.flags)


def stencil_of(lines: Sequence[str], language: Language) -> Stencil:
    text = "\n".join(lines)
    parts = _splitter(language).split(text)
    numbers: dict[str, int] = {}
    parts[1::2] = [
        found if found[0] in NOT_NAMES else f"{found[0]}{numbers.setdefault(found, len(numbers))}"
        for found in parts[1::2]
    ]
    # No text holds two carriage returns in a row.
    digest = sha256("\r\r".join(parts).encode(errors="surrogatepass")).digest()
    names = tuple(numbers)
    written = tuple([name for name in names if name[0] not in _TYPE_SIGILS])
    return Stencil(digest, tuple(map(stencil_name, names)) if '"' in text else names, written)


def stencil_name(name: str) -> str:
    """As it stands in a stencil's `names`."""
    return canonical(name) if name[-1] == '"' and "::@" not in name else name
