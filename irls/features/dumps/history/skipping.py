"""Passes over the changes of a long function that plainly leave one operation alone.

Most passes touch little of such a function, and matching two versions of it takes a second. So the
operation's lines are followed in the text for as long as they, their block and the definitions of
their operands are all found again. Whatever is less plain is left to the matcher.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from irls.features.dumps.history.changes import Changes, first_of_run, last_of_run
from irls.features.dumps.matching.landmarks import Landmarks, outlines_of
from irls.features.dumps.matching.nodes import Kind, Node
from irls.features.dumps.matching.spelling import Speller
from irls.syntax.language import Language
from irls.syntax.masking import ALIAS, SYMBOL
from irls.syntax.names import without_member
from irls.syntax.tokens import LOCAL
from irls.text.cancellation import checkpoint
from irls.workspace.timeline.versions import Version

LINES_WORTH_SKIPPING = 500
_LINES_TO_A_USER = 8
_LINES_TO_A_LANDMARK = 3


class _Mention(NamedTuple):
    line: int
    rank: int
    """Among the line's local names."""


class _Footprint(NamedTuple):
    lines: list[int]
    uses: dict[_Mention, _Mention]
    """From each operand to its definition."""


class _Text:
    def __init__(self, version: Version) -> None:
        self.version = version
        self._view = version.view
        self._lines = self._view.unit.lines
        self._language = self._view.unit.language
        self.outlines = outlines_of(self._view.unit)

    def names(self, line: int) -> list[str]:
        names = self._language.lexer.texts(self._lines[line], LOCAL)
        # LLVM's labels have no sigil where they are defined.
        return [name if name[0] in "%^" else f"%{name}" for name in names]

    def definition_of(self, use: _Mention) -> int | None:
        """The line that starts by defining an operand, if only one does."""
        starts = tuple(f"{name} = " for name in self.names(use.line)[use.rank : use.rank + 1])
        found = [n for n, line in enumerate(self._lines) if line.lstrip().startswith(starts)]
        return found[0] if len(found) == 1 else None

    def operation(self, line: int) -> list[str]:
        """The name of the one that defines a value on a line, and its symbols."""
        text = self.outlines[line]
        return [*text.split()[:3], *self._language.lexer.texts(text, SYMBOL)]

    def content(self, line: int) -> str:
        lexer, is_llvm = self._language.lexer, self._language is Language.LLVM
        text = self._lines[line]
        if lexer.texts(text, ALIAS):
            text = Speller(self._view.module).written_out(text)

        def masked(name: str) -> str:
            return name if is_llvm and not name.lstrip("%").isdecimal() else "%"

        return lexer.replace(text[: lexer.code_end(text)], masked, LOCAL).strip()

    def block_ends(self, line: int) -> tuple[int, int]:
        """The first and the last line of the block that a line is in."""
        return self._edge(range(line - 1, -1, -1)), self._edge(range(line, len(self._lines))) - 1

    def _edge(self, numbers: range) -> int:
        depth = 0
        for number in numbers:
            text = self.outlines[number]
            steps = [-text.startswith("}"), text.endswith("{")]
            for step in steps if numbers.step > 0 else [-one for one in reversed(steps)]:
                depth += step
                if depth < 0:
                    return number
            if not depth and text.endswith(":"):
                return number
        return numbers.stop


def skip_unrelated(
    changes: Changes, version: Version, index: int, is_forward: bool
) -> tuple[Version, int]:
    """The furthest version in which a node is plainly still the same, and its index there."""
    version = first_of_run(version)
    if len(version.unit.lines) < LINES_WORTH_SKIPPING or not _neighbour(version, is_forward):
        return version, index
    nodes, text = changes.nodes(version), _Text(version)
    start = footprint = _footprint(nodes, index, text)
    if start is None or footprint is None:
        return version, index
    while other := _neighbour(text.version, is_forward):
        checkpoint()
        following = _Text(other)
        if (found := _found_again(footprint, text, following)) is None:
            break
        footprint, text = found, following
    rank = _starting_on(nodes, start.lines[0]).index(index)
    there = _starting_on(changes.nodes(text.version), footprint.lines[0])
    return (text.version, there[rank]) if rank < len(there) else (version, index)


def _neighbour(first: Version, is_forward: bool) -> Version | None:
    if is_forward:
        return last_of_run(first).next
    return first.previous and first_of_run(first.previous)


def _starting_on(nodes: Sequence[Node], line: int) -> list[int]:
    return [n for n, node in enumerate(nodes) if node.statement and node.statement.line == line]


def _footprint(nodes: Sequence[Node], index: int, text: _Text) -> _Footprint | None:
    node = nodes[index]
    if not node.lines:
        return None
    definitions: dict[str, _Mention] = {}
    for operand in node.operands:
        source = nodes[operand] if isinstance(operand, int) else None
        if source is None or (node.kind is Kind.PHI and source.kind is Kind.BLOCK):
            continue
        if (span := source.span) is None:
            return None
        names = text.names(span.line)
        for name in map(without_member, source.values):
            if name not in names:
                return None
            definitions[name] = _Mention(span.line, names.index(name))
    return _Footprint(node.lines, dict(_uses(node.lines, definitions, text)))


def _uses(
    lines: Sequence[int], definitions: dict[str, _Mention], text: _Text
) -> Iterator[tuple[_Mention, _Mention]]:
    for line in lines:
        for rank, name in enumerate(text.names(line)):
            if name in definitions:
                yield _Mention(line, rank), definitions[name]


def _found_again(footprint: _Footprint, old: _Text, new: _Text) -> _Footprint | None:
    landmarks = Landmarks(old.outlines, new.outlines)
    moved: dict[int, int] = {}
    for line in footprint.lines:
        if (found := _find(line, landmarks)) is None:
            return None
        moved[line] = found
    if any(old.content(line) != new.content(moved[line]) for line in footprint.lines):
        return None
    is_plain = True
    for use, source in footprint.uses.items():
        if (found := _find(source.line, landmarks)) is None:
            is_plain = False
            found = new.definition_of(use._replace(line=moved[use.line]))
            if found is None or not _is_edited(source.line, found, old, new, landmarks):
                return None
        moved[source.line] = found
    first = footprint.lines[0]
    if first and not landmarks.keeps_neighbours(first, moved[first]):
        return None
    ends = zip(old.block_ends(first), new.block_ends(moved[first]), strict=True)
    kept = ((landmarks.find(end) if end > 0 else end) == now for end, now in ends)
    # If a definition seems to have moved, it may be the operation that has.
    if first and not (any(kept) if is_plain else all(kept)):
        return None
    names = {line: new.names(found) for line, found in moved.items()}
    ranked = (*footprint.lines, *(one.line for one in footprint.uses.values() if one.rank))
    if any(len(old.names(line)) != len(names[line]) for line in ranked):
        return None
    if not _keeps_user(first, moved[first], old, new, landmarks):
        return None
    uses = {}
    for use, source in footprint.uses.items():
        if names[use.line][use.rank] not in names[source.line][source.rank : source.rank + 1]:
            return None
        uses[use._replace(line=moved[use.line])] = source._replace(line=moved[source.line])
    return _Footprint([moved[line] for line in footprint.lines], uses)


def _find(line: int, landmarks: Landmarks) -> int | None:
    """A function's first line is found whatever attributes it has gained."""
    return landmarks.find(line) if line else 0


def _is_edited(line: int, found: int, old: _Text, new: _Text, landmarks: Landmarks) -> bool:
    """Whether a definition that no landmark finds was only rewritten in place, or only moved."""
    before, after = old.outlines[line], new.outlines[found]
    if before != after:
        sides = (range(-1, -1 - _LINES_TO_A_LANDMARK, -1), range(1, 1 + _LINES_TO_A_LANDMARK))
        is_in_place = all(
            any(landmarks.find(line + step) == found + step for step in side if line + step >= 0)
            for side in sides
        )
        return is_in_place and old.operation(line) == new.operation(found)
    # Had it been merged with a look-alike, there would be fewer.
    if old.outlines.count(before) != new.outlines.count(after):
        return False
    is_own = old.names(line)[1:] == new.names(found)[1:] and old.content(line) == new.content(found)
    return is_own and Landmarks(new.outlines, old.outlines).find(found) is None


def _keeps_user(line: int, found: int, old: _Text, new: _Text, landmarks: Landmarks) -> bool:
    """False if its next user now uses another: then a look-alike may have slid into its place."""
    if not old.outlines[line].partition(" ")[2].startswith("= "):
        return True
    own, now = old.names(line)[:1], new.names(found)[:1]
    for user in range(line + 1, min(line + 1 + _LINES_TO_A_USER, len(old.outlines))):
        if own and own[0] in (names := old.names(user)):
            there, rank = landmarks.find(user), names.index(own[0])
            return there is None or new.names(there)[rank : rank + 1] == now
    return True
