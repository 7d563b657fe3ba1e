"""What can be folded, found without parsing. At the limit, sections and functions come first."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, groupby
from typing import Literal, NamedTuple

from irls.features.dumps.sections import changed_nothing, section_title
from irls.features.navigation.items import at_most
from irls.features.navigation.outline import UNCHANGED, section_span
from irls.syntax.language import Language
from irls.syntax.layout import outliner_of
from irls.syntax.masking import INDENTATION
from irls.text.cancellation import checkpoint
from irls.workspace.module import SKELETON
from irls.workspace.snapshot import Snapshot

MAX_FOLDS = 5_000

_RUN_STARTS = {
    Language.MLIR: ("//", "!", "#"),
    Language.LLVM: (";", "!", "@", "$", "%", "declare", "attributes"),
}
_SHORTEST_RUN = 3
# The cases of LLVM's `switch` are in square brackets.
_BRACKETS = {Language.MLIR: "{}", Language.LLVM: "{}[]"}


class Fold(NamedTuple):
    """The first line stays in view."""

    line: int
    end_line: int
    kind: Literal["region", "comment"] | None = None
    title: str | None = None


def folds(snapshot: Snapshot, limit: int = MAX_FOLDS) -> tuple[list[Fold], bool]:
    sections = range(len(snapshot.outline.sections))
    finders = (_functions, _runs, _regions)
    contents = (
        fold for find in finders for section in sections for fold in find(snapshot, section)
    )
    found, cut = at_most(limit, _distinct(chain(_sections(snapshot), contents)))
    return sorted(found, key=lambda fold: fold.line), cut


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
            if changed_nothing(snapshot, number):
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
    insertion_lines, first = set(view.module.layout.frame.insertion_lines), 0
    codes = (line.lstrip(INDENTATION) for line in view.unit.lines)
    run_starts = _RUN_STARTS[snapshot.language]
    for kind, run in groupby(code[0] if code.startswith(run_starts) else "" for code in codes):
        checkpoint()
        stop = first + sum(1 for _ in run)
        starts = (
            [first, *sorted(insertion_lines.intersection(range(first + 1, stop)))] if kind else []
        )
        for start, end in zip(starts, [*starts[1:], stop], strict=False):
            if end - start >= _SHORTEST_RUN:
                is_comment = kind in ";/"
                yield Fold(view.line(start), view.line(end - 1), "comment" if is_comment else None)
        first = stop


def _regions(snapshot: Snapshot, section: int) -> Iterator[Fold]:
    *functions, skeleton = snapshot.views(section)
    has_regions = snapshot.language is Language.MLIR
    for view in [skeleton, *functions] if has_regions else functions:
        for first, stop, kept in _bracketed(view.unit.lines, snapshot.language):
            yield Fold(view.line(first), view.line(stop) - kept)


@dataclass(slots=True)
class _Open:
    line: int
    label: int | None = None


def _bracketed(lines: Sequence[str], language: Language) -> Iterator[tuple[int, int, bool]]:
    """The first and last line of each region and block, and whether the last stays in view."""
    lexer, label, brackets = language.lexer, outliner_of(language).label.match, _BRACKETS[language]
    around: list[_Open] = []
    for number, line in enumerate(lines):
        if not number & 511:
            checkpoint()
        if ":" in line and around and label(line):
            if (earlier := around[-1].label) is not None:
                yield earlier, number, True
            around[-1].label = number
        if "{" in line or "}" in line or ("[" in brackets and ("[" in line or "]" in line)):
            for bracket in lexer.texts(line, *brackets):
                if bracket in "{[":
                    around.append(_Open(number))
                elif around and (closed := around.pop()).line < number:
                    yield closed.line, number, _closes_alone(line)
                    # The only block of an MLIR region would add nothing to the region's own fold.
                    if closed.label and (
                        language is Language.LLVM or closed.label > closed.line + 1
                    ):
                        yield closed.label, number, _closes_alone(line)
