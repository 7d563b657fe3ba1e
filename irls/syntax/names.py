"""Finds the names that reach outside a unit: symbols, aliases, metadata, attribute groups.

No statement needs to be parsed for this, so it also sees inside types and attributes.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cache

from irls.syntax.language import Language
from irls.syntax.masking import QUOTED
from irls.text.memos import memo

_PLAIN = re.compile(r"[A-Za-z$._-][\w$.-]*", re.ASCII)
_ESCAPE = re.compile(r"\\([0-9A-Fa-f]{2})")
SYMBOL_NAME = rf"@(?:[\w$.]++|{QUOTED})"
"""An MLIR symbol, with its sigil."""
ALIAS_SUFFIX = r"[A-Za-z_][\w$-]*+(?![.<])"
"""What follows the sigil of an MLIR alias. With a dot or parameters, it is a dialect's name."""
NOT_NAMES = '";/'
"""What a string or a comment starts with."""


@cache
def name_pattern(language: Language) -> re.Pattern[str]:
    """Strings and comments are matched too, so that the names in them are passed over."""
    if language is Language.MLIR:
        symbol, alias = SYMBOL_NAME, ALIAS_SUFFIX
        return re.compile(rf"{symbol}(?:::{symbol})*|#{alias}|!{alias}|{QUOTED}|//.*", re.ASCII)
    quoted = r'"[^"\n]*+"'
    name = rf"(?:[-\w$.\\]++|{quoted})"
    comdat = rf"\$(?:(?<=\(\$){name}|{name}(?=\s*=\s*comdat))"
    return re.compile(rf"@{name}|!\d++|#\d++|{comdat}|{quoted}|;.*|/\*.*?(?:\*/|$)", re.A | re.M)


def canonical(name: str) -> str:
    """One spelling for each name: `@"f"` is `@f`. The first character is the sigil."""
    return _unquoted(name) if name[-1] == '"' else name


@memo(1024)
def _unquoted(name: str) -> str:
    inside = _ESCAPE.sub(lambda match: _unescape(match[1]), name[2:-1])
    return name[0] + inside if _PLAIN.fullmatch(inside) else f'{name[0]}"{inside}"'


def _unescape(digits: str) -> str:
    character = chr(int(digits, 16))
    plain = character.isascii() and character.isprintable() and character not in '"\\'
    return character if plain else "\\" + digits.upper()


def split_reference(reference: str) -> list[str]:
    """The symbols of `@a::@b`, as written."""
    if "::@" not in reference:
        return [reference]
    return re.findall(r'@(?:"(?:[^"\\]|\\.)*"|[^:]+)', reference)


def global_names(lines: Iterable[str], language: Language) -> frozenset[str]:
    """As written. A nested reference, `@a::@b`, is one name."""
    found = set(name_pattern(language).findall("\n".join(lines)))
    return frozenset(name for name in found if name[0] not in NOT_NAMES)


def global_names_in(line: str, language: Language) -> Iterator[tuple[str, int]]:
    """Each name with its column."""
    for match in name_pattern(language).finditer(line):
        if line[match.start()] not in NOT_NAMES:
            yield match[0], match.start()
