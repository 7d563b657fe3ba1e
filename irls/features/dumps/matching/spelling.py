"""Spells a statement so that it reads the same in any dump, and reads its location."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import islice

from irls.features.navigation.sources import MAX_PLACES, SourcePlace, llvm_places, mlir_places
from irls.syntax.language import Language
from irls.syntax.masking import ALIAS, BLOCK, COMMENT, LOCATION, SLOT, VALUE
from irls.syntax.mlir.lexer import DIALECT_TERM
from irls.syntax.statement import Fragment, Statement
from irls.syntax.templates import Node
from irls.text.memos import memo
from irls.workspace.declarations import Declarations
from irls.workspace.timeline.likeness import Aliases

Location = tuple[SourcePlace, ...]
"""Empty if it is not known. An inlined operation's callers follow its own place."""

_ATTACHMENT = f", !dbg {ALIAS}"
_INCIDENTAL = re.compile(rf"(?=#){DIALECT_TERM}(?=<)|(?<=distinct\[)\d+")


class _Recipe:
    """How the statements of one shape are spelt."""

    def __init__(self, shape: str, location_start: int | None) -> None:
        self.location: Fragment | None = None
        dropped = range(0)
        if location_start is not None:
            self.location = Fragment(shape, location_start, len(shape))
            dropped = range(location_start, len(shape))
        elif (start := shape.rfind(_ATTACHMENT)) >= 0:
            dropped = range(start, start + len(_ATTACHMENT))
            self.location = Fragment(shape, dropped.stop - 1, dropped.stop)
        self.kept: list[int] = []
        parts, done = [], 0
        for slot, match in enumerate(SLOT.finditer(shape)):
            if match[0] in (VALUE, BLOCK, COMMENT, LOCATION) or match.start() in dropped:
                continue
            self.kept.append(slot)
            parts.append(_without(shape, done, match.start(), dropped))
            done = match.end()
        parts.append(_without(shape, done, len(shape), dropped))
        self.pattern = "%s".join(part.replace("%", "%%") for part in parts).rstrip()


def _without(shape: str, start: int, stop: int, dropped: range) -> str:
    text = shape[start : min(stop, dropped.start)] + shape[max(start, dropped.stop) : stop]
    return text.replace(f" loc{LOCATION}", "").replace(COMMENT, "").replace("\n", " ")


_recipe = memo(4096)(_Recipe)


def comparable(text: str) -> str:
    """MLIR leaves out an attribute's kind where it is implied, unless an alias stands for it, and
    numbers distinct attributes anew in each dump."""
    return _INCIDENTAL.sub("", text) if "#" in text else text


class Speller:
    """A dump of one function spells out what a dump of its module has aliases for."""

    def __init__(self, module: Declarations) -> None:
        self._language = module.language
        self._alias = module.alias
        self._skeleton = module.layout.frame.skeleton
        self._plain: dict[str, str] = {}
        self._locations: dict[str, Location] = {}

    def read(self, statement: Statement, tokens: Sequence[Node]) -> tuple[str, Location]:
        """Its content and its location."""
        is_located = len(tokens) > 2 and tokens[-2].text == "loc"
        recipe = _recipe(statement.shape, tokens[-2].start if is_located else None)
        slots = statement.slots
        content = self.plain(recipe.pattern % tuple([slots[slot] for slot in recipe.kept]))
        return content, self._location(recipe.location.fill(slots)) if recipe.location else ()

    def plain(self, text: str) -> str:
        if "#" not in text and "!" not in text:
            return text
        if (plain := self._plain.get(text)) is None:
            plain = self._plain[text] = comparable(self.written_out(text))
        return plain

    def written_out(self, text: str) -> str:
        """Without what depends on how much was printed with the function: comments, the numbers of
        metadata and attribute groups, and the names of aliases."""
        return self._language.lexer.replace(text, self._meaning, ALIAS, COMMENT).rstrip()

    def _meaning(self, token: str) -> str:
        if token[0] not in "#!":
            return token if token[0] == "$" else ""
        if self._language is Language.LLVM:
            return token[0] + "_"
        return "#loc" if token.startswith("#loc") else self._aliases.written_out(token)

    @cached_property
    def _aliases(self) -> Aliases:
        return Aliases(self._skeleton)

    def _location(self, text: str) -> Location:
        if (location := self._locations.get(text)) is None:
            if self._language is Language.MLIR:
                places = mlir_places(text, self._alias)
            else:
                places = llvm_places(text, self._alias) if self._alias(text) else iter(())
            location = tuple(islice(places, MAX_PLACES))
            location = self._locations[text] = location if location and location[0].line else ()
        return location
