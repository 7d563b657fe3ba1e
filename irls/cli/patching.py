"""Applies edits to a file's bytes, or shows them as a diff. Nothing else in the file changes."""

from __future__ import annotations

import codecs
import difflib
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple

from irls.text.source import decode
from irls.text.span import Edit, Position

_LINE_END = re.compile(r"\r\n?|\n")
# `patch` breaks lines at line feeds only.
_PATCH_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_CONTEXT = 3
_NEEDS_ESCAPE = re.compile(r'[\x00-\x1f\x7f"\\]|\A | \Z')


class _Change(NamedTuple):
    start: int
    stop: int
    text: str


class Patch:
    """New lines end as the line that they start in does."""

    def __init__(self, content: bytes, edits: Iterable[Edit]) -> None:
        mark = "\ufeff" if content.startswith(codecs.BOM_UTF8) else ""
        self._text = text = mark + decode(content)
        breaks = list(_LINE_END.finditer(text))
        starts = [len(mark), *(match.end() for match in breaks)]
        stops = [*(match.start() for match in breaks), len(text)]

        def offset(position: Position) -> int:
            if position.line >= len(starts):
                return len(text)
            return min(starts[position.line] + position.column, stops[position.line])

        self._changes = []
        for span, new in sorted(edits, key=lambda edit: edit.span):
            line_end = breaks[min(span.line, len(breaks) - 1)][0] if breaks else "\n"
            change = _Change(offset(span.start), offset(span.end), new.replace("\n", line_end))
            self._changes.append(change)

    def applied(self) -> bytes:
        return _encode(self._changed(0, len(self._text), self._changes))

    def diff(self, name: str) -> bytes:
        """Compares only the lines around the edits: difflib is quadratic on a whole file."""
        lines = _PATCH_LINE.findall(self._text)
        starts = list(accumulate(map(len, lines), initial=0))
        pieces, growth = [f"{mark} {_spell_name(name)}\n" for mark in ("---", "+++")], 0
        for first, stop, changes in self._hunks(starts):
            new = _PATCH_LINE.findall(self._changed(starts[first], starts[stop], changes))
            above, below = lines[max(first - _CONTEXT, 0) : first], lines[stop : stop + _CONTEXT]
            top, context = first - len(above), len(above) + len(below)
            old_range = _spell_range(top, stop - first + context)
            pieces.append(f"@@ -{old_range} +{_spell_range(top + growth, len(new) + context)} @@\n")
            pieces += [
                *_marked(" ", above),
                *_compared(lines[first:stop], new),
                *_marked(" ", below),
            ]
            growth += len(new) - (stop - first)
        return _encode("".join(pieces))

    def _hunks(self, starts: list[int]) -> list[tuple[int, int, list[_Change]]]:
        """The lines that the changes touch, joined where their contexts would meet."""
        hunks: list[tuple[int, int, list[_Change]]] = []
        count = len(starts) - 1
        for change in self._changes:
            first = max(min(bisect_right(starts, change.start), count) - 1, 0)
            stop = min(bisect_right(starts, change.stop), count)
            changes: list[_Change] = []
            if hunks and first - hunks[-1][1] <= 2 * _CONTEXT:
                first, _, changes = hunks.pop()
            changes.append(change)
            hunks.append((first, stop, changes))
        return hunks

    def _changed(self, start: int, stop: int, changes: list[_Change]) -> str:
        pieces = []
        for change in changes:
            pieces += [self._text[start : change.start], change.text]
            start = change.stop
        return "".join((*pieces, self._text[start:stop]))


def _compared(old: list[str], new: list[str]) -> Iterator[str]:
    for tag, *bounds in difflib.SequenceMatcher(None, old, new).get_opcodes():
        yield from _marked(" " if tag == "equal" else "-", old[bounds[0] : bounds[1]])
        if tag != "equal":
            yield from _marked("+", new[bounds[2] : bounds[3]])


def _marked(mark: str, lines: list[str]) -> Iterator[str]:
    for line in lines:
        yield mark + (line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n")


def _spell_name(name: str) -> str:
    """As Git does: a tab ends a name that has spaces, and anything odder is quoted."""
    escaped = _NEEDS_ESCAPE.sub(lambda match: f"\\{ord(match[0]):03o}", name)
    if escaped != name:
        return f'"{escaped}"'
    return f"{name}\t" if " " in name else name


def _spell_range(first: int, count: int) -> str:
    return f"{first + 1 if count else first},{count}"


def _encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")
