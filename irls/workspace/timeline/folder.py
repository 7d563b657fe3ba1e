"""Reads a folder that has a file for each dump as one dump."""

from __future__ import annotations

import os
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from irls.syntax.headers import read_dump
from irls.syntax.language import Language, language_of_name
from irls.text.cancellation import checkpoint
from irls.text.store import split_lines
from irls.workspace.snapshot import Snapshot

_NAMES = (
    # -ir-dump-directory
    re.compile(r"(?P<place>\d+)-(?P<series>[0-9a-f]{8,})-(?P<name>.*)"),
    # --mlir-print-ir-tree-dir, where each enclosing operation has a counter
    re.compile(r"(?P<series>)(?P<place>\d+(?:_\d+)*)(?:[-_. ](?P<name>.*))?"),
    # IREE's --dump-compilation-phases-to
    re.compile(r"(?P<series>.*?)\.(?P<place>\d+)(?:\.(?P<name>.*))?"),
    re.compile(r"(?P<series>.*?)[-_]?(?<!\d)(?P<place>\d+)(?:[-_.](?P<name>.*))?"),
)
_OPERATION_FOLDER = re.compile(r"[a-z]\w*_\w+_.+")
"""In MLIR's tree: a dialect, an operation and a symbol."""
_HEADERS = {
    Language.MLIR: "// -----// IR Dump After {} //----- //",
    Language.LLVM: "; *** IR Dump After {} on [module] ***",
}
_RESTARTS = {Language.MLIR: "// -----", Language.LLVM: "*** IR Dump At Start ***"}
_LINES_ABOVE_HEADER = 3


class Page(NamedTuple):
    """A file whose name gives its place among others. Pages sort in the order of their passes."""

    series: str
    """The same for all the files of one run of the compiler."""
    place: tuple[int, ...]
    is_after: bool
    path: str
    name: str
    language: Language


def page_of(path: str) -> Page | None:
    stem, language = os.path.splitext(os.path.basename(path))[0], language_of_name(path)
    match = next(filter(None, (pattern.fullmatch(stem) for pattern in _NAMES)), None)
    if match is None or language is None:
        return None
    place = tuple(map(int, match["place"].split("_")))
    is_after = not stem.endswith("-before")
    return Page(match["series"], place, is_after, path, match["name"] or stem, language)


def pages_in(folder: str) -> list[Page]:
    return sorted(_pages_in(folder))


def series_in(folder: str, series: str) -> list[Page]:
    names = os.listdir(folder or os.curdir) if os.path.isdir(folder or os.curdir) else []
    pages = filter(None, (page_of(os.path.normpath(os.path.join(folder, name))) for name in names))
    return sorted(page for page in pages if page.series == series and os.path.isfile(page.path))


def pages_beside(path: str, snapshot: Snapshot) -> list[Page]:
    """All the files of the run that this one is one pass of, or none."""
    page = page_of(path)
    if page is None or not os.path.isfile(path) or _has_several_dumps(snapshot):
        return []
    # A name such as `2031_04_01.mlir` must not start a search of all that is two folders up.
    folders = os.path.abspath(path).split(os.sep)[-len(page.place) - 1 : -1]
    if not page.series and all(map(_OPERATION_FOLDER.fullmatch, folders)):
        found = sorted(one for one in _pages_in(root_of(page)) if not one.series)
    else:
        found = series_in(os.path.dirname(path), page.series)
    pages = [one for one in found if one.language is snapshot.language]
    has_own = any(os.path.abspath(one.path) == os.path.abspath(path) for one in pages)
    return pages if has_own and len(pages) > 1 else []


def _has_several_dumps(snapshot: Snapshot) -> bool:
    dumps = (section.header.dump for section in snapshot.outline.sections)
    return sum(dump is not None and dump.when in ("before", "after") for dump in dumps) > 1


def _pages_in(folder: str) -> Iterator[Page]:
    for parent, _, names in os.walk(folder):
        checkpoint()
        paths = (os.path.join(parent, name) for name in names if name[0] != ".")
        for page in filter(None, map(page_of, filter(os.path.isfile, paths))):
            # A folder below is a run of its own, unless it is for a nested operation.
            root = os.path.relpath(root_of(page), folder)
            is_below = root != os.curdir and not root.startswith(os.pardir)
            yield page._replace(series=os.path.join(root, page.series)) if is_below else page


def root_of(page: Page) -> str:
    """The folder that has all the files of its run."""
    steps = [os.pardir] * (len(page.place) - 1)
    return os.path.normpath(os.path.join(os.path.dirname(page.path), *steps))


@dataclass(frozen=True)
class Joined:
    """The files one after another, each under a header."""

    text: str
    paths: Sequence[str]
    headers: Sequence[int]
    """For each file, the first line of `text` that is about it."""
    starts: Sequence[int]
    """The line that is its own first."""

    @classmethod
    def of(cls, pages: Iterable[tuple[Page, str]]) -> Joined:
        """Takes each page with its content."""
        parts: list[str] = []
        paths, headers, starts = [], [], []
        line, series = 0, None
        for page, content in pages:
            lines = split_lines(content)
            added = [_RESTARTS[page.language]] if series not in (None, page.series) else []
            if not any(read_dump(one.strip()) for one in islice(lines, _LINES_ABOVE_HEADER)):
                added.append(_HEADERS[page.language].format(" ".join(page.name.split())))
            paths.append(page.path)
            headers.append(line)
            starts.append(line + len(added))
            parts.append("\n".join((*added, *lines)))
            line, series = starts[-1] + len(lines), page.series
        return cls("\n".join(parts), paths, headers, starts)

    def place(self, line: int) -> tuple[str, int]:
        """The file that a line of `text` is from, and the line there."""
        page = bisect_right(self.headers, line) - 1
        return self.paths[page], max(line - self.starts[page], 0)
