"""A document's sections, each laid out when it is first asked about."""

from __future__ import annotations

from bisect import bisect_right
from dataclasses import dataclass

from irls.syntax.language import Language
from irls.syntax.layout import Layout, shifted
from irls.syntax.sections import Header, find_headers
from irls.text.span import Edit
from irls.text.store import LineChange, Text


class Section:
    """Lines with names of their own. It does not know where it is, so edits elsewhere keep it."""

    __slots__ = ("__weakref__", "header", "layout")

    def __init__(self, header: Header | None, layout: Layout | None = None) -> None:
        self.header = header
        """The header is the section's first line. The top of a file needs none."""
        self.layout = layout


@dataclass(frozen=True, slots=True, eq=False)
class Outline:
    language: Language
    text: Text
    sections: list[Section]
    starts: list[int]

    @classmethod
    def of(cls, text: Text, language: Language) -> Outline:
        headers: dict[int, Header | None] = {0: None, **dict(find_headers(text, language))}
        return cls(language, text, list(map(Section, headers.values())), list(headers))

    def section_at(self, line: int) -> int:
        return max(bisect_right(self.starts, line) - 1, 0)

    def stop(self, index: int) -> int:
        return self.starts[index + 1] if index + 1 < len(self.starts) else len(self.text)

    def layout(self, index: int) -> Layout:
        section = self.sections[index]
        if section.layout is None:
            section.layout = Layout.of(self._lines(index), self.language)
        return section.layout

    def edited(self, edit: Edit) -> Outline:
        text, change = self.text.edited(edit)
        touched = [*self.text.lines(change.first, change.stop), *change.lines]
        if any(find_headers(touched, self.language)):
            return self._resectioned(text, change)
        index = self.section_at(change.first)
        old, start = self.sections[index], self.starts[index]
        sections = self.sections.copy()
        new = sections[index] = Section(old.header)
        starts = shifted(self.starts, index + 1, change.growth)
        outline = Outline(self.language, text, sections, starts)
        if old.layout is not None:
            within = LineChange(change.first - start, change.stop - start, change.lines)
            new.layout = old.layout.edited_in_body(within) or Layout.of(
                outline._lines(index), self.language, (old.layout, within)
            )
        return outline

    def _lines(self, index: int) -> list[str]:
        lines = self.text.lines(self.starts[index], self.stop(index))
        if self.sections[index].header is not None:
            lines[0] = ""
        return lines

    def _resectioned(self, text: Text, change: LineChange) -> Outline:
        outline = Outline.of(text, self.language)
        before = self.section_at(change.first - 1) if change.first else 0
        after = len(self.sections) - 1 - self.section_at(change.stop - 1)
        outline.sections[:before] = self.sections[:before]
        if after:
            outline.sections[-after:] = self.sections[-after:]
        return outline
