"""Indexes what a section defines outside its functions, without parsing what nobody asks about."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeVar

from irls.ir.build import build_graph
from irls.ir.graph import Graph, Operation
from irls.ir.models.operation import Models
from irls.ir.terms import Aliases
from irls.syntax.language import Language
from irls.syntax.layout import outliner_of
from irls.syntax.masking import SYMBOL
from irls.syntax.names import canonical, global_names, global_names_in, split_reference
from irls.syntax.statement import Fragment
from irls.syntax.unit import Unit
from irls.text.cancellation import checkpoint
from irls.text.span import Span

T = TypeVar("T")

_WIDE_CHARACTER = re.compile(r'"wchar_size"\s*,\s*(?:i32\s+)?([124])\b')
_TRIPLE = re.compile(r"target[ _]triple\s*=\s*.([\w.-]+)")
_NARROW_TARGET = re.compile(r"windows|win32|mingw|cygwin|uefi|avr|msp430|powerpc-ibm-aix|scei|sie-")
_INTERPOSITION = re.compile(r'"SemanticInterposition"\s*,\s*(?:i32\s+)?1\b')
# A comdat or a tuple that fills its line needs no reading. Most are like that.
_PLAIN_DEFINITION = re.compile(r"\s*+=([ a-z]++|[ a-z]*+!\{[^=;/{}]*+\})")


class Skeleton:
    """In LLVM IR every top-level name is an entry. In MLIR only aliases are; see `graph`."""

    def __init__(self, unit: Unit, models: Models) -> None:
        # A copy, so that a cache keyed weakly by the unit can let this go.
        self._unit = Unit(unit.language, unit.lines)
        self._models = models
        self._texts: dict[str, str | None] = {}
        self._derived: dict[tuple[str, object], Any] = {}
        self._operations: dict[str, Operation | None] = {}
        self._symbols_in: dict[Operation | str, frozenset[str]] = {}
        self.entries: dict[str, tuple[int, int, int]] = {}
        """The line and the columns of each name where it is defined."""
        self._repeats: list[tuple[Span, str]] = []
        pattern, lines = outliner_of(unit.language).entry, unit.lines
        self._starts: list[int] = []
        for line, text in enumerate(lines):
            if not line & 511:
                checkpoint()
            if (match := pattern.match(text)) is None:
                continue
            self._starts.append(line)
            if group := match.lastindex:
                name, place = canonical(match[group]), (line, *match.span(group))
            # A `declare` may have its name on the next line.
            elif late := next(
                unit.language.lexer.find("".join(lines[line + 1 : line + 2]), SYMBOL), None
            ):
                name, place = canonical(late[0].text), (line + 1, late[0].start, late[0].end)
            else:
                continue
            if self.entries.setdefault(name, place) is place:
                continue
            if self._must_be_unique(name):
                self._repeats.append((Span(*place[:2], *place[::2]), name))
            # Named metadata adds up. Of attribute groups and data layouts, the last wins.
            elif name[0] != "!":
                self.entries[name] = place

    def _must_be_unique(self, name: str) -> bool:
        is_mlir = self._unit.language is Language.MLIR
        return is_mlir or name[0] in "@%$" or (name[0] == "!" and name[1:].isdecimal())

    @cached_property
    def repeats(self) -> list[tuple[Span, str]]:
        """The entries that define a name again."""
        if self._unit.language is Language.LLVM or not self._repeats:
            return self._repeats
        # `#key = value` may also be a line of a dictionary.
        starts = {statement.line for statement in self.graph.statements}
        return [(span, name) for span, name in self._repeats if span.line in starts]

    @cached_property
    def may_hide_names(self) -> bool:
        """Whether a mistake in it may be why a name is missing."""
        if self._unit.language is Language.MLIR:
            return any(problem.rule == "syntax" for problem in self.graph.problems)
        # The end of a function whose first line was misread.
        return "}" in map(str.strip, self._unit.lines) and bool(self.graph.problems)

    @cached_property
    def assigned_names(self) -> frozenset[str]:
        """Where a line starts with one of these and is no entry, that line has the error."""
        heads = (line.partition("=")[0].strip() for line in self._unit.lines if "%" in line)
        return frozenset(canonical(head) for head in heads if head.startswith("%"))

    @cached_property
    def allows_interposition(self) -> bool:
        """Whether it has the module flag of `-fsemantic-interposition`, in either language."""
        return any(map(_INTERPOSITION.search, self._unit.lines))

    @cached_property
    def wide_character_size(self) -> int | None:
        lines = self._unit.lines
        if stated := next(filter(None, map(_WIDE_CHARACTER.search, lines)), None):
            return int(stated[1])
        triple = next(filter(None, map(_TRIPLE.search, lines)), None)
        return None if triple is None else 2 if _NARROW_TARGET.search(triple[1]) else 4

    def span(self, name: str) -> Span:
        line, start, end = self.entries[name]
        return Span(line, start, line, end)

    def lines(self, name: str) -> tuple[str, ...]:
        """From an entry's first line up to the next entry."""
        index = bisect_right(self._starts, self.entries[name][0])
        stop = self._starts[index] if index < len(self._starts) else None
        return self._unit.lines[self._starts[index - 1] : stop]

    def symbols_in(self, name: str, op: Operation | None) -> frozenset[str]:
        """The other symbols that a global's definition names. In MLIR it has an operation."""
        key = op or name
        if key not in self._symbols_in:
            place = op.statement if op else None
            lines = self._unit.lines[place.line : place.end_line + 1] if place else self.lines(name)
            is_alone = sum(line.count("@") for line in lines) < 2
            named = () if is_alone else global_names(lines, self._unit.language)
            self._symbols_in[key] = frozenset(one for one in named if one[0] == "@") - {name}
        return self._symbols_in[key]

    def text(self, name: str) -> str | None:
        """What an alias, a type, a metadata node or an attribute group stands for."""
        if name not in self._texts:
            self._texts[name] = self._read_text(name) if name in self.entries else None
        return self._texts[name]

    def _read_text(self, name: str) -> str | None:
        first, *rest = lines = self.lines(name)
        is_alone = self._unit.language is Language.LLVM and name[0] in "!$" and not any(rest)
        if is_alone and (plain := _PLAIN_DEFINITION.fullmatch(first, self.entries[name][2])):
            return plain[1].strip() or None
        statements = Unit(self._unit.language, lines).statements().top
        if not statements:
            return None
        shape = statements[0].shape
        text = Fragment(shape, shape.find("=") + 1, len(shape)).fill(statements[0].slots).strip()
        return (text.removeprefix("type").lstrip() if name[0] == "%" else text) or None

    def derived(self, name: str, derive: Callable[[str, Aliases], T]) -> T:
        if (name, derive) not in self._derived:
            self._derived[name, derive] = derive(name, self.text)
        answer: T = self._derived[name, derive]
        return answer

    def operation(self, name: str) -> Operation | None:
        """An LLVM global or declaration, parsed on its own."""
        if name not in self._operations:
            graph = build_graph(
                Unit(self._unit.language, self.lines(name)), self._models, self.text
            )
            self._operations[name] = graph.operations[0] if graph.operations else None
        return self._operations[name]

    @cached_property
    def symbols_used(self) -> frozenset[str]:
        """The last part of each symbol reference, in whichever table."""
        references = (name for name in self._unit.global_names if name[0] == "@")
        used = {canonical(split_reference(reference)[-1]) for reference in references}
        if self._unit.language is Language.MLIR:
            # A comdat's selector is named after a function, but does not use it.
            defined = Counter(op.symbol for op in self.graph.operations if op.symbol)
            text = "\n".join(self._unit.lines)
            named = Counter(name for name, _ in global_names_in(text, Language.MLIR))
            nested = {split_reference(name)[-1] for name in named if "::@" in name}
            used -= {name for name in defined if named[name] <= defined[name]} - nested
        return frozenset(used)

    @cached_property
    def graph(self) -> Graph:
        """MLIR's symbols nest, and any operation may define one, so finding them needs a graph."""
        return build_graph(self._unit, self._models, self.text)
