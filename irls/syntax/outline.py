"""A document's sections, each laid out when it is first asked about."""

from __future__ import annotations

import threading
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from weakref import WeakValueDictionary

from irls.syntax.headers import Form, form_of
from irls.syntax.impostors import HEAD_LINES, TAIL_LINES, find_impostor
from irls.syntax.language import Language
from irls.syntax.layout import Layout, Printed
from irls.syntax.overlay import shifted
from irls.syntax.problem import Problem
from irls.syntax.sections import Header, find_headers, may_be_header
from irls.text.span import Edit
from irls.text.store import LineChange, Text

# A request and the background pass both want a new document's layout at once.
_laying_out = threading.Lock()


class Section:
    """Lines with names of their own. It does not know where it is, so edits elsewhere keep it."""

    __slots__ = ("__weakref__", "header", "layout")

    def __init__(self, header: Header) -> None:
        self.header = header
        self.layout: Layout | None = None


@dataclass(frozen=True, slots=True, eq=False)
class Outline:
    language: Language
    text: Text
    sections: list[Section]
    starts: Sequence[int]
    printed: Printed
    is_dump: bool

    @classmethod
    def of(cls, text: Text, language: Language) -> Outline:
        headers = find_headers(text, language)
        # In a diff of two dumps, a blank precedes each header. A `#` precedes one of machine IR.
        is_dump = any(
            header.dump and header.written and text.line(line)[:1] not in " #"
            for line, header in headers.items()
        )
        if impostor := find_impostor(text, language, is_dump):
            headers = {0: Header(written=False, impostor=impostor)}
        sections = list(map(Section, headers.values()))
        return cls(language, text, sections, list(headers), WeakValueDictionary(), is_dump)

    @property
    def impostor(self) -> Problem | None:
        return self.sections[0].header.impostor

    def section_at(self, line: int) -> int:
        return max(bisect_right(self.starts, line) - 1, 0)

    def stop(self, index: int) -> int:
        return self.starts[index + 1] if index + 1 < len(self.starts) else len(self.text)

    def form(self, index: int) -> Form:
        """Machine IR and the diffs of `-print-changed` are sections that are not read."""
        dump, start = self.sections[index].header.dump, self.starts[index] + 1
        if dump is None or self.language is Language.MLIR:
            return "ir"
        return form_of(dump, map(self.text.line, range(start, self.stop(index))))

    def layout(self, index: int) -> Layout:
        section = self.sections[index]
        if section.layout is None:
            with _laying_out:
                section.layout = section.layout or self._lay_out(index)
        return section.layout

    def edited(self, edit: Edit) -> Outline:
        text, change = self.text.edited(edit)
        # The line after the change counts, as the line above it may decide whether it is a header.
        touched = [*self.text.lines(change.first, change.stop + 1), *change.lines]
        moves_header = any(map(may_be_header, touched)) or self._may_move_output(change)
        if moves_header or self._impostor_after(text, change) != self.impostor:
            return self._resectioned(text, change)
        index = self.section_at(change.first)
        old, start = self.sections[index], self.starts[index]
        sections = self.sections.copy()
        new = sections[index] = Section(old.header)
        starts = shifted(self.starts, index + 1, change.growth)
        outline = Outline(self.language, text, sections, starts, self.printed, self.is_dump)
        if old.layout is not None:
            within = LineChange(change.first - start, change.stop - start, change.lines)
            new.layout = old.layout.edited_in_body(within) or outline._lay_out(
                index, (old.layout, within)
            )
        return outline

    def _impostor_after(self, text: Text, change: LineChange) -> Problem | None:
        if change.first >= HEAD_LINES and change.stop <= len(self.text) - TAIL_LINES:
            return self.impostor
        return find_impostor(text, self.language, self.is_dump)

    def _may_move_output(self, change: LineChange) -> bool:
        """`mlir-opt`'s output has no header, so any line of the last dump bears on its start."""
        last = self.sections[-1].header
        if self.language is not Language.MLIR or last.dump is None:
            return False
        last_dump = len(self.sections) - (1 if last.written else 2)
        return change.stop >= self.starts[max(last_dump, 0)]

    def _lay_out(self, index: int, previous: tuple[Layout, LineChange] | None = None) -> Layout:
        header = self.sections[index].header
        lines = self.text.lines(self.starts[index], self.stop(index))
        is_log = header.dump is not None and header.dump.when == "log"
        if header.impostor or is_log or self.form(index) != "ir":
            lines = [""] * len(lines)
        elif header.written:
            lines[0] = ""
        return Layout.of(lines, self.language, previous, self.printed if header.dump else None)

    def _resectioned(self, text: Text, change: LineChange) -> Outline:
        kept = {}
        for index, section in enumerate(self.sections):
            start, stop = self.starts[index], self.stop(index)
            if stop <= change.first:
                kept[start, stop, section.header] = section
            elif start >= change.stop:
                kept[start + change.growth, stop + change.growth, section.header] = section
        outline = Outline.of(text, self.language)
        for index, section in enumerate(outline.sections):
            place = (outline.starts[index], outline.stop(index), section.header)
            outline.sections[index] = kept.get(place, section)
        return outline
