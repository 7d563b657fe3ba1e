"""Which names each language allows, and how it writes them."""

from __future__ import annotations

import re

from irls.syntax.language import Language

_SUFFIX = r"[A-Za-z$._-][\w$.-]*"
_MLIR = {
    "%": (rf"\d+|{_SUFFIX}", "a number, or letters, digits and `$._-` that start with no digit"),
    "#": (r"[A-Za-z_][\w$]*", "letters, digits, `_` and `$` that start with a letter or `_`"),
}
_MLIR |= {"^": _MLIR["%"], "!": _MLIR["#"]}
_PLAIN = {Language.MLIR: r"[A-Za-z_][\w$.]*", Language.LLVM: _SUFFIX}
_QUOTED = r'"(?:[^"\\\x00-\x1f]|\\(?!00)[0-9A-Fa-f]{2})+"'
# LLVM cuts the names of locals at 1,024 bytes, which could make two of them one.
_LONGEST_NAME = 1000


class RenameError(Exception):
    """The message tells the user why the name stays as it is."""


def spell(language: Language, old: str, typed: str) -> str:
    """The new name for `old`, with its sigil, which the user may have left out."""
    sigil = old[0]
    name = typed.strip().removeprefix(sigil)
    if not name:
        raise RenameError("The new name is empty.")
    if len(name.encode(errors="replace")) > _LONGEST_NAME:
        raise RenameError(f"The new name is longer than {_LONGEST_NAME:,} bytes.")
    pattern, advice = _rule(language, old)
    if language is Language.LLVM and sigil in "%@" and name.isdecimal():
        advice = "a name: LLVM gives out numbers itself, in the order of the text"
    if not re.fullmatch(pattern, name, re.ASCII):
        raise RenameError(f"`{sigil}{name}` is not a legal name. Use {advice}.")
    return sigil + name


def _rule(language: Language, old: str) -> tuple[str, str]:
    sigil = old[0]
    if language is Language.MLIR and sigil in _MLIR:
        return _MLIR[sigil]
    if sigil in "!#" and old[1:].isdecimal():
        return r"0|[1-9]\d{0,8}", "a number of at most nine digits"
    if sigil == "!":
        return _SUFFIX, "letters, digits and `$._-` that start with no digit"
    signs = "$._" if language is Language.MLIR else "$._-"
    advice = f"letters, digits and `{signs}` that start with a letter, or put it in double quotes"
    return f"{_PLAIN[language]}|{_QUOTED}", advice
