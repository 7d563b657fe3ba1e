"""Applies edits to a file's bytes, or shows them as a diff. Nothing else in the file changes."""

from __future__ import annotations

import codecs
import difflib
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate

from irls.ir.rewriter import Revision
from irls.text.source import decode
from irls.text.span import Edit

# `patch` breaks lines at line feeds only.
_PATCH_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_CONTEXT = 3
_NEEDS_ESCAPE = re.compile(r'[\x00-\x1f\x7f"\\]|\A | \Z')


class Patch:
    def __init__(self, content: bytes, edits: Iterable[Edit]) -> None:
        self._mark = "\ufeff" if content.startswith(codecs.BOM_UTF8) else ""
        self._revision = Revision(decode(content))
        self._revision.apply(edits)

    def applied(self) -> bytes:
        return _encode(self._mark + self._revision.latest)

    def diff(self, name: str) -> bytes:
        """Compares only the lines around the edits: difflib is quadratic on a whole file."""
        lines = _PATCH_LINE.findall(self._mark + self._revision.original)
        latest, starts = self._mark + self._revision.latest, [0, *accumulate(map(len, lines))]
        pieces, growth = [f"{mark} {_spell_name(name)}\n" for mark in ("---", "+++")], 0
        for first, stop, before, after in self._hunks(starts):
            new = _PATCH_LINE.findall(latest[starts[first] + before : starts[stop] + after])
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

    def _hunks(self, starts: list[int]) -> list[tuple[int, int, int, int]]:
        """The lines that the changes touch, joined where their contexts would meet, and by how
        many characters the text has grown before and after each stretch."""
        hunks: list[tuple[int, int, int, int]] = []
        count, mark, after = len(starts) - 1, len(self._mark), 0
        for start, end, text in self._revision.changes():
            first = max(min(bisect_right(starts, mark + start), count) - 1, 0)
            before, after = after, after + len(text) - (end - start)
            if hunks and first - hunks[-1][1] <= 2 * _CONTEXT:
                first, _, before, _ = hunks.pop()
            hunks.append((first, min(bisect_right(starts, mark + end), count), before, after))
        return hunks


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
