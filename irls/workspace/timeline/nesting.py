"""How the operations around MLIR's functions nest, from the lines that its printer writes."""

from __future__ import annotations

from collections import defaultdict

from irls.syntax.language import Language
from irls.syntax.masking import STRING, SYMBOL
from irls.syntax.outline import Outline
from irls.syntax.tokens import WORD

FUNCTION = "\x17"
"""Starts a line that stands for the function whose name follows."""

Scope = tuple[str, ...]
"""The symbols of the operations around a function, the outermost first."""


class Scopes:
    def __init__(self, outline: Outline) -> None:
        self._outline = outline
        self._found: dict[int, list[Scope]] = {}

    def of(self, section: int, index: int) -> Scope:
        if section not in self._found:
            frame = self._outline.layout(section).frame
            scopes, around, done = [], list[str](), 0
            for stop in frame.insertion_lines:
                for line in map(str.strip, frame.skeleton.lines[done:stop]):
                    closed = around.pop() if line[:1] == "}" and around else None
                    if line.endswith("{"):
                        around.append(name_of(line)[1] if closed is None else closed)
                scopes.append(tuple(filter(None, around)))
                done = stop
            self._found[section] = scopes
        return self._found[section][index]


class Operations:
    """The lines of some operations, and the extent of each that defines no value."""

    def __init__(self, lines: list[str]) -> None:
        self.lines = lines
        self.ranges: dict[tuple[str, str], list[range]] = defaultdict(list)
        self.roots: list[range] = []
        starts: list[int] = []
        for number, line in enumerate(lines):
            closes, opens = line[:1] == "}" and bool(starts), line.endswith("{")
            if not closes:
                starts.append(number)
            if not opens:
                whole = range(starts.pop(), number + 1)
                if lines[whole.start][:1] not in f"%^{FUNCTION}":
                    self.ranges[name_of(lines[whole.start])].append(whole)
                if not starts:
                    self.roots.append(whole)

    def earlier(self, new: Operations) -> range | None:
        """The lines of the operation that another dump is of."""
        key = name_of(new.lines[0]) if new.lines else ("", "")
        inside = set(new.lines[1:-1])

        def distance(one: range) -> tuple[int, bool]:
            lines = self.lines[one.start : one.stop]
            return len(inside.symmetric_difference(lines[1:-1])), lines != new.lines

        found = min(self.ranges.get(key, ()), key=distance, default=None)
        if found is None or found not in self.roots or key[1]:
            return found
        # It has no name, so it may be one that holds this, or one beside it.
        before = self.lines[found.start + 1 : found.stop - 1]
        is_apart = bool(inside or before) and inside.isdisjoint(before)
        is_inside = len(self.ranges[key]) == 1 and any(
            new.lines[one.start + 1 : one.stop - 1] == before
            for one in new.ranges[key]
            if one.start
        )
        return None if is_apart or is_inside else found

    def apart_from(self, new: Operations) -> list[str]:
        inner = {key for key, ranges in new.ranges.items() if any(one.start for one in ranges)}
        kept = (root for root in self.roots if name_of(self.lines[root.start]) not in inner)
        return [line for root in kept for line in self.lines[root.start : root.stop]]


def name_of(line: str) -> tuple[str, str]:
    """An operation's name, and its symbol."""
    lexer = Language.MLIR.lexer
    head = line.partition(" attributes ")[0][:1000]
    name = next(iter(lexer.texts(head, WORD, STRING)), "")
    generic = next(lexer.find(head, f"sym_name = {STRING}"), None)
    symbol = generic[-1].text if generic else next(iter(lexer.texts(head, SYMBOL)), "")
    return name.strip('"').removeprefix("builtin."), symbol.strip('@"')
