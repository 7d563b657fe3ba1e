"""Whether two prints of a function show the same IR, whatever else was printed with each."""

from __future__ import annotations

import re
from collections.abc import Sequence
from enum import IntEnum
from hashlib import blake2b
from typing import NamedTuple

from irls.syntax.language import Language
from irls.syntax.masking import ALIAS, COMMENT
from irls.syntax.mlir.lexer import DIALECT_TERM
from irls.syntax.tokens import LOCAL, Lexer
from irls.syntax.unit import Unit
from irls.text.cancellation import checkpoint
from irls.workspace.snapshot import Snapshot

# Aliases nest, so written out they may be exponentially long. A longer one stays as a digest.
_LONGEST_ALIAS = 20_000
_DIGEST = "\x16"
_ATTRIBUTES = "; Function Attrs:"
_MNEMONIC = re.compile(f"{DIALECT_TERM}(?=<)")
PREDECESSORS = "; preds ="


class Likeness(IntEnum):
    SAME = 0
    REORDERED = 1
    """Only in the order of predecessors or in numbers of metadata, which LLVM calls a change."""
    UNCLEAR = 2
    DIFFERENT = 3

    @property
    def changed(self) -> bool | None:
        return None if self is Likeness.UNCLEAR else self is not Likeness.SAME


class Fingerprint(NamedTuple):
    code: int
    predecessors: int = 0
    metadata: int = 0
    """Which mentions of metadata and attribute groups are of the same one."""
    is_abridged: bool = False
    stripped: int = 0
    """The code, `without_implied`."""


class Aliases:
    """An MLIR dump's aliases, written out as the dump of one function has them."""

    def __init__(self, skeleton: Unit) -> None:
        self._texts: dict[str, str] = {}
        for line in skeleton.lines:
            name, is_definition, text = line.strip().partition(" = ")
            if is_definition and name[0] in "#!":
                self._texts[name] = text
        self._written: dict[str, str] = {}

    def __bool__(self) -> bool:
        return bool(self._texts)

    def written_out(self, name: str) -> str:
        pending, entered = [name], set()
        while pending and name not in self._written:
            top = pending[-1]
            if top not in entered:
                entered.add(top)
                inner = Language.MLIR.lexer.texts(self._texts.get(top, ""), ALIAS)
                pending += (one for one in inner if one not in self._written and one not in entered)
            else:
                self._written[pending.pop()] = self._write(top)
        return self._written[name]

    def _write(self, name: str) -> str:
        text = self._texts.get(name, name)
        if text.startswith("loc("):
            text = text[4:-1]
        text = Language.MLIR.lexer.replace(text, lambda one: self._written.get(one, one), ALIAS)
        if len(text) > _LONGEST_ALIAS:
            digest = blake2b(text.encode(errors="replace"), digest_size=8).hexdigest()
            return _DIGEST + digest
        return text

    def plain(self, text: str) -> str:
        """With the aliases written out, and without comments."""
        if not self._texts and "//" not in text:
            return text
        return Language.MLIR.lexer.replace(
            text, lambda one: "" if one[0] == "/" else self.written_out(one), ALIAS, COMMENT
        )


def renumbered(text: str, lexer: Lexer) -> str:
    """With its values, blocks and distinct attributes numbered in the order of their mention."""
    numbers: dict[str, str] = {}

    def number(name: str) -> str:
        return numbers.setdefault(name, f"%{len(numbers)}")

    first, *rest = lexer.replace(text, number, LOCAL).split("distinct[")
    parts = (part.partition("]") for part in rest)
    return first + "".join(number(identity) + after for identity, _, after in parts)


def without_implied(text: str) -> str:
    """Where its kind is implied, MLIR prints `#llvm.di_file<...>` as `<...>` and a location
    without its `loc(...)`, but an alias has no such forms. So only this much can be compared
    between a dump with aliases and one without."""
    return _MNEMONIC.sub("", text).replace("loc(", "").replace("(", "").replace(")", "")


def llvm_fingerprint(lines: Sequence[str]) -> Fingerprint:
    numbers: dict[str, int] = {}
    mentions, predecessors = [], []

    def masked(token: str) -> str:
        if token[0] in "!#":
            mentions.append(numbers.setdefault(token, len(numbers)))
            return token[0]
        if token.startswith(PREDECESSORS):
            predecessors.append(token.rstrip())
        return token if token[0] == "$" else ""

    code = Language.LLVM.lexer.replace("\n".join(lines), masked, ALIAS, COMMENT)
    return Fingerprint(hash(tuple(code.split())), hash((*predecessors,)), hash((*mentions,)))


class Comparer:
    """A function is named by its section and its index there."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._outline = snapshot.outline
        self._is_llvm = snapshot.language is Language.LLVM
        self._aliases: dict[Unit, Aliases] = {}
        self._aliases_of: dict[int, Aliases] = {}
        self._by_line: dict[frozenset[object], Likeness | None] = {}
        self._no_aliases = Aliases(Unit(Language.MLIR, ()))
        self._mentioned: dict[Unit, tuple[str, ...]] = {}
        self._prints: dict[tuple[Unit, int], Fingerprint] = {}
        self._same_skeletons: dict[tuple[int, int], bool] = {}

    def unit(self, section: int, index: int) -> Unit:
        return self._outline.layout(section).functions[index]

    def compare(self, old: tuple[int, int], new: tuple[int, int], in_a_row: bool) -> Likeness:
        """Two dumps are `in_a_row` if they number metadata alike, unless the pass changed it."""
        is_verbatim = self.unit(*old) == self.unit(*new)
        if is_verbatim and self.same_skeleton(old[0], new[0]):
            return Likeness.SAME
        if self._is_llvm and self.attributes(*old) != self.attributes(*new):
            return Likeness.DIFFERENT
        if is_verbatim and (self._is_llvm or not self._aliases_in(self.unit(*new))):
            return Likeness.SAME
        # A function that no pass changes goes back and forth between its two ways of printing.
        sides = frozenset(
            (self.unit(*one), self._is_llvm or self.aliases(one[0])) for one in (old, new)
        )
        if sides not in self._by_line:
            self._by_line[sides] = self._line_by_line(old, new)
        if (plain := self._by_line[sides]) is not None:
            return plain
        before, after = self.fingerprint(*old), self.fingerprint(*new)
        if not self._is_llvm and bool(self.aliases(old[0])) != bool(self.aliases(new[0])):
            before, after = (one._replace(code=one.stripped) for one in (before, after))
        if before.code != after.code:
            is_clear = before.is_abridged == after.is_abridged
            return Likeness.DIFFERENT if is_clear else Likeness.UNCLEAR
        # Nothing but the pass can have changed the numbers then.
        if before != after or (self._is_llvm and in_a_row and self.same_skeleton(old[0], new[0])):
            return Likeness.REORDERED
        return Likeness.SAME

    def _line_by_line(self, old: tuple[int, int], new: tuple[int, int]) -> Likeness | None:
        """Most lines are equal, and the first that is not mostly decides. None if only the whole
        can."""
        before, after = (self._code(*place) for place in (old, new))
        if len(before) != len(after):
            return Likeness.DIFFERENT
        differing = ((one, other) for one, other in zip(before, after, strict=True) if one != other)
        if self._is_llvm:
            codes = ({llvm_fingerprint([line]).code for line in pair} for pair in differing)
            return Likeness.DIFFERENT if any(len(code) > 1 for code in codes) else None
        first, second = self.aliases(old[0]), self.aliases(new[0])
        for one, other in differing:
            one, other = first.plain(one).rstrip(), second.plain(other).rstrip()
            if one != other and (
                bool(first) == bool(second) or without_implied(one) != without_implied(other)
            ):
                if len(one.split()) != len(other.split()) and _DIGEST not in one + other:
                    return Likeness.DIFFERENT
                return None
        shared = self._aliases_in(self.unit(*new)) if first and second else ()
        is_same = all(first.written_out(name) == second.written_out(name) for name in shared)
        return Likeness.SAME if is_same else None

    def _code(self, section: int, index: int) -> list[str]:
        comment = self._outline.language.comment
        lines = map(str.strip, self.unit(section, index).lines)
        return [line for line in lines if line and not line.startswith(comment)]

    def attributes(self, section: int, index: int) -> str:
        """The dump of one LLVM function has its attributes only in the comment above it."""
        outline = self._outline
        start = outline.starts[section] + outline.layout(section).starts[index]
        above = outline.text.line(start - 1).strip()
        return above if above.startswith(_ATTRIBUTES) else ""

    def same_skeleton(self, old: int, new: int) -> bool:
        same = self._same_skeletons.get((old, new))
        if same is None:
            first, second = (self._outline.layout(one).frame.skeleton for one in (old, new))
            same = first == second or [*filter(None, first.lines)] == [*filter(None, second.lines)]
            self._same_skeletons[old, new] = same
        return same

    def aliases(self, section: int) -> Aliases:
        if section not in self._aliases_of:
            skeleton = self._outline.layout(section).frame.skeleton
            if skeleton not in self._aliases:
                self._aliases[skeleton] = Aliases(skeleton) or self._no_aliases
            self._aliases_of[section] = self._aliases[skeleton]
        return self._aliases_of[section]

    def fingerprint(self, section: int, index: int) -> Fingerprint:
        unit = self.unit(section, index)
        meanings = 0
        if not self._is_llvm and (aliases := self.aliases(section)):
            meanings = hash(tuple(map(aliases.written_out, self._aliases_in(unit))))
        if (unit, meanings) not in self._prints:
            checkpoint()
            if self._is_llvm:
                found = llvm_fingerprint(unit.lines)
            else:
                text = renumbered(aliases.plain("\n".join(unit.lines)), Language.MLIR.lexer)
                code, stripped = (hash(tuple(one.split())) for one in (text, without_implied(text)))
                found = Fingerprint(code, is_abridged=_DIGEST in text, stripped=stripped)
            self._prints[unit, meanings] = found
        return self._prints[unit, meanings]

    def _aliases_in(self, unit: Unit) -> tuple[str, ...]:
        if unit not in self._mentioned:
            names = Language.MLIR.lexer.texts("\n".join(unit.lines), ALIAS)
            self._mentioned[unit] = tuple(dict.fromkeys(names))
        return self._mentioned[unit]
