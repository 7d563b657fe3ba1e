"""Reads tokens out of text that need not parse. Each language's `lexer.py` says how they look."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

from irls.syntax.masking import ALIAS, BLOCK, COMMENT, NUMBER, STRING, SYMBOL, VALUE
from irls.text.span import Span

WORD = "\x13"
PUNCTUATION = "\x14"
LOCAL = "\x15"
"""To search for: the name of a value or a block, without the `#1` of `%x#1`."""
_KINDS = (COMMENT, BLOCK, STRING, VALUE, SYMBOL, ALIAS, NUMBER, WORD, PUNCTUATION)
_FLAGS = re.ASCII | re.MULTILINE


class Token(NamedTuple):
    kind: str
    """A mask from `masking`, WORD or PUNCTUATION. What `find` was given as text is its own kind."""
    text: str
    start: int
    end: int

    def span(self, line: int) -> Span:
        return Span(line, self.start, line, self.end)


@dataclass(frozen=True, eq=False)
class Lexer:
    """Its patterns are compiled on first use, so a run pays only for the language that it reads."""

    spellings: Mapping[str, str]
    """The pattern of each kind of token."""
    name_character: str
    code: str
    """Matches a line up to its comment, or up to a string that is never closed."""
    outer_names: str
    """Matches the names that reach outside a function, and also strings and comments."""
    unfinished: str
    """Matches the end of a line that is being typed: the path to a name, then the name so far."""
    new_names: Sequence[tuple[str, str, str]]
    """How an old name starts, what may follow its sigil after a rename, and that rule in words."""

    def tokens(self, text: str) -> Iterator[Token]:
        for match in self._tokens.finditer(text):
            yield Token(_KINDS[(match.lastindex or 0) - 1], match[0], *match.span())

    def find(self, text: str, *phrases: str, start: int = 0) -> Iterator[list[Token]]:
        """The tokens of each phrase that is not inside a string or a comment.

        A phrase is kinds and literal tokens with spaces between them: `f"sym_name = {STRING}"`.
        """
        pattern, kinds = _phrase_pattern(self, phrases)
        for match in pattern.finditer(text, start):
            if match.lastindex:
                groups = enumerate(match.groups())
                yield [Token(kinds[n], one, *match.span(n + 1)) for n, one in groups if one]

    def texts(self, text: str, *kinds: str) -> list[str]:
        """Like `find` for single tokens, but quicker, because it does not say where they are."""
        return list(filter(None, _kind_pattern(self, kinds).findall(text)))

    def replace(self, text: str, new: Callable[[str], str], *kinds: str) -> str:
        return _kind_pattern(self, kinds).sub(lambda one: new(one[1]) if one[1] else one[0], text)

    def code_end(self, line: str) -> int:
        """The column of the line's comment or unclosed string, or else its length."""
        code = self._code.match(line)
        return code.end() if code else 0

    def being_typed(self, line: str) -> tuple[str, str]:
        """For `call @a::@b`, `@a::` and `@b`. Both may be empty."""
        match = re.search(self.unfinished, line, re.ASCII)
        return (match[1], match[2]) if match else ("", "")

    def broken_rule(self, old: str, new: str) -> str | None:
        """What to use instead, if `old` cannot be renamed to `new`. Only `old` has its sigil."""
        _, legal, rule = next(row for row in self.new_names if re.match(row[0], old))
        return None if re.fullmatch(legal, new, re.ASCII) else rule

    @cached_property
    def _tokens(self) -> re.Pattern[str]:
        return re.compile("|".join(f"({self.spellings[kind]})" for kind in _KINDS), _FLAGS)

    @cached_property
    def _code(self) -> re.Pattern[str]:
        return re.compile(self.code)


def _spelling(lexer: Lexer, kind: str) -> str:
    """A word must not match the middle of a longer word, or of a name."""
    pattern = lexer.spellings.get(kind) or re.escape(kind)
    if kind[-1].isalnum():
        pattern += f"(?!{lexer.name_character})"
    if kind == WORD or kind[0].isalpha():
        return rf"(?!(?<={lexer.name_character}|[%@!#^])\w)(?:{pattern})"
    return pattern


def _in_code(lexer: Lexer, pattern: str) -> re.Pattern[str]:
    """Strings and comments are matched too, without a group, so that the search steps over them."""
    return re.compile(f"{pattern}|{lexer.spellings[STRING]}|{lexer.spellings[COMMENT]}", _FLAGS)


@cache
def _kind_pattern(lexer: Lexer, kinds: tuple[str, ...]) -> re.Pattern[str]:
    return _in_code(lexer, f"({'|'.join(_spelling(lexer, kind) for kind in kinds)})")


@cache
def _phrase_pattern(lexer: Lexer, phrases: tuple[str, ...]) -> tuple[re.Pattern[str], list[str]]:
    spelled = ([f"({_spelling(lexer, kind)})" for kind in one.split()] for one in phrases)
    return _in_code(lexer, "|".join(map(r"\s*+".join, spelled))), " ".join(phrases).split()
