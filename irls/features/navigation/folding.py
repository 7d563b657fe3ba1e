"""What can be folded, found without parsing. At the limit, sections and functions come first."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, groupby, islice
from typing import Literal, NamedTuple

from irls.features.dumps import section_title
from irls.features.navigation.outline import UNCHANGED, is_unchanged, section_span
from irls.syntax.language import Language
from irls.syntax.masking import QUOTED
from irls.text.cancellation import checkpoint
from irls.workspace.module import SKELETON
from irls.workspace.snapshot import Snapshot

MAX_FOLDS = 5_000

_RUN = re.compile(r"[\s\ufeff]*(;|//|[!#@$]|declare\b|attributes #|%\S+ = type\b)")
_SHORTEST_RUN = 3
_BRACKETS = {
    Language.MLIR: re.compile(rf"{QUOTED}|//.*|([{{}}])"),
    # The cases of a `switch` are in square brackets.
    Language.LLVM: re.compile(r'"[^"]*+"|;.*|([][{}])'),
}
_LABEL = {
    Language.MLIR: re.compile(r"\s*+\^[-\w$.]++\s*+(?::|\(.*\)\s*:\s*(?://|$))"),
    Language.LLVM: re.compile(r'\s*+(?:(?:[-\w$.]++|"[^"]*+"):\s*+(?:;|$)|; <label>:)'),
}


class Fold(NamedTuple):
    """The first line stays in view."""

    line: int
    end_line: int
    kind: Literal["region", "comment"] | None = None
    title: str | None = None


class Folds(NamedTuple):
    folds: list[Fold]
    cut: bool


def folds(snapshot: Snapshot, limit: int = MAX_FOLDS) -> Folds:
    sections = range(len(snapshot.outline.sections))
    finders = (_functions, _runs, _regions)
    contents = (
        fold for find in finders for section in sections for fold in find(snapshot, section)
    )
    found = list(islice(_distinct(chain(_sections(snapshot), contents)), limit + 1))
    return Folds(sorted(found[:limit], key=lambda fold: fold.line), len(found) > limit)


def _distinct(candidates: Iterator[Fold]) -> Iterator[Fold]:
    """Editors keep one fold for each first line."""
    seen: set[int] = set()
    for fold in candidates:
        if fold.end_line > fold.line and fold.line not in seen:
            seen.add(fold.line)
            yield fold


def _sections(snapshot: Snapshot) -> Iterator[Fold]:
    for number, section in enumerate(snapshot.outline.sections):
        if section.header.written or section.header.dump is not None:
            span, title = section_span(snapshot, number), section_title(snapshot, number)
            if is_unchanged(snapshot, number):
                title = f"{title} ({UNCHANGED})"
            yield Fold(span.line, span.end_line, "region", title)


def _functions(snapshot: Snapshot, section: int) -> Iterator[Fold]:
    checkpoint()
    layout, offset = snapshot.outline.layout(section), snapshot.outline.starts[section]
    for start, unit in zip(layout.starts, layout.functions, strict=True):
        hidden = len(unit.lines) - 1 - _closes_alone(unit.lines[-1])
        yield Fold(offset + start, offset + start + hidden)


def _closes_alone(line: str) -> bool:
    """Such a line stays in view, so that `} else {` can start the next fold."""
    return line.lstrip().startswith(("}", "]"))


def _runs(snapshot: Snapshot, section: int) -> Iterator[Fold]:
    """Of comments, globals, aliases or metadata, between the functions."""
    view = snapshot.view(section, SKELETON)
    holes, first = set(view.module.layout.frame.holes), 0
    for kind, run in groupby(map(_run_kind, view.unit.lines)):
        checkpoint()
        stop = first + sum(1 for _ in run)
        starts = [first, *sorted(holes.intersection(range(first + 1, stop)))] if kind else []
        for start, end in zip(starts, [*starts[1:], stop], strict=False):
            if end - start >= _SHORTEST_RUN:
                is_comment = kind in ";/"
                yield Fold(view.line(start), view.line(end - 1), "comment" if is_comment else None)
        first = stop


def _run_kind(line: str) -> str:
    match = _RUN.match(line)
    return match[1][0] if match else ""


def _regions(snapshot: Snapshot, section: int) -> Iterator[Fold]:
    *functions, skeleton = snapshot.views(section)
    has_regions = snapshot.language is Language.MLIR
    for view in [skeleton, *functions] if has_regions else functions:
        lines = view.unit.lines
        for first, stop, kept in _bracketed(lines, snapshot.language):
            yield Fold(view.line(first), view.line(stop) - kept)


@dataclass(slots=True)
class _Open:
    line: int
    label: int | None = None


def _bracketed(lines: Sequence[str], language: Language) -> Iterator[tuple[int, int, bool]]:
    """The first and last line of each region and block, and whether the last stays in view."""
    brackets, label = _BRACKETS[language].findall, _LABEL[language].match
    around: list[_Open] = []
    for number, line in enumerate(lines):
        if not number & 511:
            checkpoint()
        if ":" in line and around and label(line):
            if (earlier := around[-1].label) is not None:
                yield earlier, number, True
            around[-1].label = number
        if "{" in line or "}" in line or "[" in line or "]" in line:
            for bracket in filter(None, brackets(line)):
                if bracket in "{[":
                    around.append(_Open(number))
                elif around and (closed := around.pop()).line < number:
                    yield closed.line, number, _closes_alone(line)
                    # The only block of an MLIR region would add nothing to the region's own fold.
                    if closed.label and (
                        language is Language.LLVM or closed.label > closed.line + 1
                    ):
                        yield closed.label, number, _closes_alone(line)
