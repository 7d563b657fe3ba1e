"""Makes edits to IR text, and combines them. All that is not edited stays byte for byte."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise

from irls.ir.graph import Block, Graph, Operation, Use, Value
from irls.ir.lists import Listing, UnknownSyntaxError
from irls.ir.llvm import lists as llvm_lists
from irls.ir.llvm.renumbering import Numbering, new_numbers, respelling
from irls.ir.mlir import lists as mlir_lists
from irls.ir.removal import Part, Removal
from irls.syntax.language import Language
from irls.syntax.names import without_member
from irls.syntax.statement import Statement
from irls.text.cancellation import checkpoint
from irls.text.span import Edit, Position, Span
from irls.text.store import Text

_BLANKS = " \t"
_LINE_END = re.compile(r"\r\n?|\n")


class Rewriter:
    """Edits one unit. Spans are the unit's own."""

    def __init__(self, graph: Graph, numbering: Numbering | None = None) -> None:
        """Removing values from LLVM IR takes the `numbering` of its file."""
        self._graph = graph
        self._numbering = numbering
        self._is_llvm = graph.language is Language.LLVM
        self._is_frozen = bool(graph.problems or (numbering and numbering.forbids_edits(graph)))
        self._text = Text([list(graph.unit.lines)])
        self._listings: dict[Operation | Block, list[Listing] | None] = {}
        self._listed: set[Part] = set()
        self._suffixes: dict[str, int] = {}

    @cached_property
    def _names(self) -> set[str]:
        return {without_member(value.name) for value in self._graph.values}

    def fresh_name(self, stem: str) -> str:
        """No name is given twice, so any of a unit's fixes can be applied together."""
        name = stem
        while name in self._names:
            self._suffixes[stem] = self._suffixes.get(stem, 0) + 1
            name = f"{stem}_{self._suffixes[stem]}"
        self._names.add(name)
        return name

    def can_insert_before(self, op: Operation) -> bool:
        """The region of a mask or of a terminator holds only the operations that it is about."""
        parent = op.parent
        return parent is None or not (parent.model.terminator or parent.operand("mask"))

    def insert_before(self, op: Operation, *statements: str) -> Edit:
        start, line = op.span.start, self._text.line(op.span.line)
        indentation = line[: len(line) - len(line.lstrip())]
        return Edit(Span(*start, *start), "".join(f"{one}\n{indentation}" for one in statements))

    def insert_after_function(self, function: Operation, statement: str) -> Edit:
        span = function.statement.span
        indentation = "" if self._is_llvm else " " * span.column
        return Edit(Span(*span.end, *span.end), f"\n\n{indentation}{statement}")

    def erase(self, op: Operation) -> Edit:
        """For an edit that is not `tidied` with other erasures."""
        return Edit(_with_line_end(self._text, op.statement.span), "")

    def can_remove(self, removal: Removal) -> bool:
        if self._is_frozen or not (parts := self._listed_parts(removal)):
            return not self._is_frozen
        is_known = all(self._lists(holder) is not None for holder in _holders(parts))
        return is_known and self._listed.issuperset(parts)

    def remove(self, removals: Sequence[Removal]) -> Iterator[Edit]:
        """Some of the edits may lie inside what others erase."""
        for removal in removals:
            checkpoint()
            statements = [op.statement for op in removal.operations]
            for statement in statements or [phi.statement for phi in self._phis(removal)]:
                yield Edit(_with_blanks_after(self._text, statement.span), "")
        gone = {part for removal in removals for part in self._listed_parts(removal)}
        for holder in _holders(gone):
            checkpoint()
            for listing in self._lists(holder) or ():
                for start, end, text in listing.cuts(gone):
                    yield from self._replace(listing.statement, start, end, text)
            if isinstance(holder, Operation) and not self._is_llvm:
                yield from mlir_lists.recounts(holder, gone)
        values = {value for removal in removals for value in removal.values}
        # Debug information keeps nothing alive: as in LLVM, it is left with `poison`.
        for statement, slot, target in self._graph.mentions if self._is_llvm else ():
            if target in values:
                yield Edit(statement.slot_span(slot), "poison")
        if self._numbering and self._numbering.must_close_gaps(self._graph, values):
            yield from respelling(self._graph, new_numbers(self._graph, values))

    def _phis(self, removal: Removal) -> Sequence[Value]:
        """A phi is a statement of its own, with its operands in it."""
        return removal.block_arguments if self._is_llvm else ()

    def _listed_parts(self, removal: Removal) -> list[Part]:
        if removal.operations or self._phis(removal):
            return []
        return [*removal.values, *removal.uses, *removal.results, *removal.signatures]

    def _lists(self, holder: Operation | Block) -> list[Listing] | None:
        """None if its syntax is not known."""
        if holder not in self._listings:
            try:
                if isinstance(holder, Block):
                    found = [] if self._is_llvm else list(mlir_lists.of_label(holder))
                else:
                    found = list((llvm_lists if self._is_llvm else mlir_lists).of_operation(holder))
            except UnknownSyntaxError:
                self._listings[holder] = None
            else:
                self._listed.update(part for one in found for parts in one.parts for part in parts)
                self._listings[holder] = found
        return self._listings[holder]

    def _replace(self, statement: Statement, start: int, end: int, text: str) -> list[Edit]:
        """Joins the lines that the range of its shape spans, unless a comment is between them."""
        spans = []
        for piece in statement.shape[start:end].split("\n"):
            spans.append(statement.span_between(start, start + len(piece)))
            start += len(piece) + 1
        gaps = (Span(*one.end, two.line, 0) for one, two in pairwise(spans))
        if not any(self._text.slice(gap).strip() for gap in gaps):
            spans = [spans[0].through(spans[-1])]
        return [Edit(spans[0], text), *(Edit(span, "") for span in spans[1:])]


def _holders(parts: Iterable[Part]) -> set[Operation | Block]:
    """The operations and labels whose lists have the parts."""
    found: set[Operation | Block | None] = set()
    for part in parts:
        if isinstance(part, tuple):
            found.add(part[0])
        elif isinstance(part, Use) or part.op is not None:
            found.add(part.op)
        elif part.block is not None:
            found.update((part.block, None if part.block.index else part.block.region.op))
    return {holder for holder in found if holder is not None}


def erase_function(text: Text, span: Span) -> Edit:
    """Takes along the comment that LLVM prints above it, and one blank line that set it apart."""
    span = _with_blanks_after(text, span)
    if not _fills_its_lines(text, span):
        return Edit(span, "")
    first, last = span.line, span.end_line
    if text.line(first - 1).startswith("; Function Attrs:"):
        first -= 1
    before = text.line(first - 1).strip()
    is_set_apart = not before or before.endswith("{")
    if is_set_apart and last + 2 < len(text) and not text.line(last + 1).strip():
        last += 1
    elif first > 0 and not before:
        first -= 1
    return Edit(Span(first, _margin(text, first), last, len(text.line(last))), "")


def _margin(text: Text, line: int) -> int:
    return int(text.line(line).startswith("\ufeff"))


def _fills_its_lines(text: Text, span: Span) -> bool:
    before = text.line(span.line)[_margin(text, span.line) : span.column]
    return not (before + text.line(span.end_line)[span.end_column :]).strip(_BLANKS)


def _with_blanks_after(text: Text, span: Span) -> Span:
    """So that what follows it, such as a comment, moves up to where it began."""
    line = text.line(span.end_line)
    return span._replace(end_column=len(line) - len(line[span.end_column :].lstrip(_BLANKS)))


def _with_line_end(text: Text, span: Span) -> Span:
    """So that erasing it leaves no blank line, and no blanks at the end of one."""
    if _fills_its_lines(text, span):
        end = text.clamp(Position(span.end_line + 1, 0))
        return Span(span.line, _margin(text, span.line), *end)
    if span.end_column == len(text.line(span.end_line)):
        return span._replace(column=len(text.line(span.line)[: span.column].rstrip(_BLANKS)))
    return span


def in_order(span: Span) -> tuple[int, ...]:
    """A sort key. Of spans that start together, an empty one comes first, and then the longest."""
    line, column, end_line, end_column = span
    return line, column, line != end_line or column != end_column, -end_line, -end_column


def combined(edits: Iterable[Edit]) -> list[Edit]:
    """In order and apart: edits that touch become one, and one inside another is dropped."""
    found: list[Edit] = []
    for edit in sorted(edits, key=lambda one: (in_order(one.span), bool(one.text))):
        if not found or (last := found[-1]).span.end < edit.span.start:
            found.append(edit)
        elif last.span.end < edit.span.end or last.span.end == edit.span.start:
            found[-1] = Edit(last.span.through(edit.span), last.text + edit.text)
    return found


def tidied(text: Text, edits: Iterable[Edit]) -> list[Edit]:
    """Combined, without those that change nothing, and leaving no blank line behind."""
    edits = combined(edit for edit in edits if text.slice(edit.span) != edit.text)
    return combined(one if one.text else Edit(_with_line_end(text, one.span), "") for one in edits)


def independent(fixes: Iterable[Sequence[Edit]]) -> list[Edit]:
    """Of fixes whose stretches of lines meet, the first is taken and the others are left out."""
    edits: list[Edit] = []
    for fix in sorted(map(sorted, fixes)):
        if fix and (not edits or edits[-1].span.end_line < fix[0].span.line):
            edits += fix
    return edits


class Revision:
    """A text through rounds of edits. New lines end as the line that they start in does."""

    def __init__(self, original: str) -> None:
        self.original = self.latest = original
        # Each is a stretch of the original, or new text.
        self._pieces: list[range | str] = [range(len(original))]

    def apply(self, edits: Iterable[Edit]) -> str:
        """The edits are to the latest version. A position past an end stands for that end."""
        starts, ends = _lines(self.latest)

        def offset(line: int, column: int) -> int:
            if line >= len(starts):
                return len(self.latest)
            stop = starts[line + 1] - len(ends[line]) if line < len(ends) else len(self.latest)
            return min(starts[line] + column, stop)

        remaining, done = deque(self._pieces), 0
        pieces: list[range | str] = []
        for span, text in combined(edits):
            start, stop = offset(*span.start), offset(*span.end)
            line_end = ends[min(span.line, len(ends) - 1)] if ends else "\n"
            pieces += (*_take(remaining, start - done), text.replace("\n", line_end))
            _take(remaining, stop - start)
            done = stop
        self._pieces = [piece for piece in (*pieces, *remaining) if piece]
        self.latest = "".join(
            one if isinstance(one, str) else self.original[one.start : one.stop]
            for one in self._pieces
        )
        return self.latest

    def changes(self) -> Iterator[tuple[int, int, str]]:
        """The offsets of each stretch of the original that has changed, and its new text."""
        done, text, end = 0, "", len(self.original)
        for piece in (*self._pieces, range(end, end)):
            if isinstance(piece, str):
                text += piece
                continue
            if text or piece.start > done:
                yield done, piece.start, text
            done, text = piece.stop, ""

    def edits(self) -> list[Edit]:
        starts, _ = _lines(self.original)

        def position(offset: int) -> tuple[int, int]:
            line = bisect_right(starts, offset) - 1
            return line, offset - starts[line]

        return [Edit(Span(*position(a), *position(b)), text) for a, b, text in self.changes()]


def _lines(text: str) -> tuple[list[int], list[str]]:
    """Where each line starts, and what ends each but the last."""
    return [0, *(end.end() for end in _LINE_END.finditer(text))], _LINE_END.findall(text)


def _take(pieces: deque[range | str], length: int) -> list[range | str]:
    taken = []
    while length > 0:
        piece = pieces.popleft()
        if len(piece) > length:
            pieces.appendleft(piece[length:])
        taken.append(piece[:length])
        length -= len(piece)
    return taken
