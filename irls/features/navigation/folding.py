"""What can be folded. Sections come first, then functions, then regions, as far as the limit."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import chain, groupby, islice
from typing import Literal, NamedTuple

from irls.features.dumps import section_title
from irls.features.navigation.outline import (
    MAX_LINES_LAID_OUT,
    UNCHANGED,
    is_unchanged,
    section_span,
)
from irls.features.navigation.scopes import region_spans
from irls.syntax.language import Language
from irls.syntax.masking import BLOCK
from irls.syntax.statement import Statement, walk_statements
from irls.text.cancellation import checkpoint
from irls.workspace.module import SKELETON
from irls.workspace.snapshot import Snapshot, View

MAX_FOLDS = 5_000
MAX_LINES_PARSED = 10_000

_RUN = re.compile(r"\s*(;|//|[!#@$]|declare\b|attributes #|%\S+ = type\b)")
_SHORTEST_RUN = 3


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
    starts = snapshot.outline.starts
    sections = [section for section, start in enumerate(starts) if start < MAX_LINES_LAID_OUT]
    inside = [_functions, _modules_and_runs]
    if len(snapshot.text) <= MAX_LINES_PARSED:
        inside.append(_bodies)
    contents = (fold for find in inside for section in sections for fold in find(snapshot, section))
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
        checkpoint()
        if section.header.written or section.header.dump is not None:
            span, title = section_span(snapshot, number), section_title(snapshot, number)
            if is_unchanged(snapshot, number):
                title = f"{title} ({UNCHANGED})"
            yield Fold(span.line, span.end_line, "region", title)


def _functions(snapshot: Snapshot, section: int) -> Iterator[Fold]:
    checkpoint()
    layout, offset = snapshot.outline.layout(section), snapshot.outline.starts[section]
    for start, unit in zip(layout.starts, layout.functions, strict=True):
        # A closing brace on a line of its own stays in view.
        hidden = len(unit.lines) - 1 - unit.lines[-1].lstrip().startswith("}")
        yield Fold(offset + start, offset + start + hidden)


def _modules_and_runs(snapshot: Snapshot, section: int) -> Iterator[Fold]:
    """What lies between the functions: regions, and runs of comments, globals or metadata."""
    view = snapshot.view(section, SKELETON)
    lines = view.unit.lines
    if snapshot.language is Language.MLIR and len(lines) <= MAX_LINES_PARSED:
        yield from _regions(view, view.graph.statements)
    holes, first = set(view.module.layout.frame.holes), 0
    for kind, run in groupby(map(_run_kind, lines)):
        checkpoint()
        stop = first + sum(1 for _ in run)
        starts = [first, *sorted(holes.intersection(range(first + 1, stop)))] if kind else []
        for start, end in zip(starts, [*starts[1:], stop], strict=False):
            if end - start >= _SHORTEST_RUN:
                yield Fold(
                    view.line(start), view.line(end - 1), "comment" if kind in ";/" else None
                )
        first = stop


def _run_kind(line: str) -> str:
    match = _RUN.match(line)
    return match[1][0] if match else ""


def _bodies(snapshot: Snapshot, section: int) -> Iterator[Fold]:
    for view in snapshot.views(section):
        if view.index != SKELETON:
            yield from _regions(view, view.unit.statements().top)


def _regions(view: View, top: list[Statement]) -> Iterator[Fold]:
    for statement in walk_statements(top):
        if not statement.regions:
            yield Fold(view.line(statement.line), view.line(statement.end_line))
            continue
        for body, span in zip(statement.regions, region_spans(statement), strict=False):
            closes_alone = not body or body[-1].end_line < span.end_line
            yield Fold(view.line(span.line), view.line(span.end_line) - closes_alone)
            labels = [index for index, inner in enumerate(body) if inner.shape[0] == BLOCK]
            # A region's only block adds nothing to the region's own fold.
            for first, stop in zip(labels, [*labels[1:], len(body)], strict=False):
                if labels != [0]:
                    yield Fold(view.line(body[first].line), view.line(body[stop - 1].end_line))
