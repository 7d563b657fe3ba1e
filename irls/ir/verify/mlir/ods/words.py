"""Checks the words inside a dialect's attribute or type: its mnemonic, cases and parameters."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from irls.ir.verify.mlir.wording import one_of, quoted
from irls.ir.verify.spelling import near_misses
from irls.syntax.masking import NUMBER, STRING
from irls.syntax.problem import Problem, Repair
from irls.syntax.tokens import WORD, Token
from irls.text.span import Edit, Span

_MOST_LISTED = 12
_SHORT = 4
_IN_STRING = re.compile(r'[^"|, ]+')

_Found = Iterator[tuple[Token, str]]
"""Words, each with the token to blame for it."""


class Words(NamedTuple):
    """What may stand in one place. An empty list allows anything."""

    mnemonics: Sequence[str] = ()
    cases: Sequence[str] = ()
    parameters: Sequence[str] = ()


class Slip(NamedTuple):
    token: Token
    message: str
    correction: str | None

    def at(self, span: Span) -> Problem:
        text = self.correction
        repair = Repair(f"Change to `{text}`", (Edit(span, text),)) if text else None
        return Problem("invalid-operation", self.message, span, repair=repair)


def find_slip(tokens: list[Token], words: Words, owner: str, is_complete: bool) -> Slip | None:
    """Unless the cases and parameters are complete, only a near miss is a mistake."""
    groups = (
        ("is unknown", words.mnemonics, _of_kind(tokens, words.mnemonics), False),
        (f"is not a case of `{owner}`", words.cases, _cases(tokens), is_complete),
        (f"is not a parameter of `{owner}`", words.parameters, _parameters(tokens), is_complete),
    )
    for verdict, known, found, has_all in groups:
        for token, word in found if known else ():
            if word not in known and ((meant := meant_by(word, known)) or has_all):
                message = f"{quoted(word)} {verdict}"
                if meant:
                    message += f"; did you mean {one_of(meant)}?"
                elif len(known) <= _MOST_LISTED:
                    message += f"; expected {one_of(known)}"
                # `#gpu<dim x>` has the two halves of its mnemonic apart.
                before = word.removesuffix(token.text)
                is_sole = len(meant) == 1 and meant[0].startswith(before)
                return Slip(token, message, meant[0].removeprefix(before) if is_sole else None)
    return None


def meant_by(word: str, known: Sequence[str]) -> list[str]:
    in_other_case = [one for one in known if one.lower() == word.lower()]
    return in_other_case or [one for one in near_misses(word, known) if _is_slip(word, one)]


def _is_slip(word: str, known: str) -> bool:
    """New words are often next to old ones: `x4` to `x2`, `rs` to `rn`, and `fmin` to `min`."""
    if any(map(str.isdigit, set(word) ^ set(known))):
        return False
    if len(word) > len(known):
        return known not in (word[1:], word[:-1]) or word[-1] == word[-2]
    return len(word) < len(known) or len(word) > _SHORT or sorted(word) == sorted(known)


def mnemonics_in(tokens: list[Token]) -> _Found:
    """Of the attribute or type itself, or of each member if it is a list."""
    for index, depth in enumerate(_depths(tokens)):
        token = tokens[index]
        if depth or token.kind != WORD or token.text[0] not in "#!":
            continue
        if "." in token.text:
            yield token, token.text
        elif (inner := tokens[index + 2 : index + 3]) and inner[0].kind == WORD:
            yield inner[0], f"{token.text}.{inner[0].text}"


def _of_kind(tokens: list[Token], known: Sequence[str]) -> _Found:
    """An attribute may have a type after it."""
    return (found for found in mnemonics_in(tokens) if found[1][0] == known[0][0])


def _depths(tokens: list[Token]) -> Iterator[int]:
    """How many angle brackets are open before each token."""
    depth = 0
    for token in tokens:
        yield depth
        depth += (token.text == "<") - (token.text == ">")


def _cases(tokens: list[Token]) -> _Found:
    if any(token.kind == NUMBER for token in tokens):
        return
    mnemonics = {token for token, _ in mnemonics_in(tokens)}
    for token, following in zip(tokens, [*(one.text for one in tokens[1:]), ""], strict=False):
        if token.kind == STRING:
            for found in _IN_STRING.finditer(token.text):
                start = token.start + found.start()
                yield Token(WORD, found[0], start, start + len(found[0])), found[0]
        elif token.kind == WORD and token not in mnemonics and following not in ("<", "="):
            yield token, token.text


def _parameters(tokens: list[Token]) -> _Found:
    """The names at the outermost level of `<name = value, ...>`, outside any dictionary."""
    level = 2 if tokens[:1] and tokens[0].text[0] == "#" and "." not in tokens[0].text else 1
    braces = 0
    for token, following, depth in zip(tokens, tokens[1:], _depths(tokens), strict=False):
        braces += (token.text == "{") - (token.text == "}")
        if token.kind == WORD and following.text == "=" and depth == level and not braces:
            yield token, token.text
