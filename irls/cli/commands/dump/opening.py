"""Opens the dump that an action is given: a file, or a folder with a file for each pass."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from irls.cli.sources import Source, configuration_of, open_place, read_source, shown
from irls.cli.terminal import CommandError, complain, counted
from irls.syntax.language import Language
from irls.text.source import RefusedInputError, check_size, decode
from irls.text.span import Position
from irls.workspace.snapshot import Snapshot
from irls.workspace.timeline.folder import Joined, Page, pages_beside, pages_in, series_in
from irls.workspace.timeline.timeline import Timeline, timeline_of


@dataclass(frozen=True)
class Opened:
    path: str
    timeline: Timeline
    joined: Joined | None = None

    def place(self, line: int) -> tuple[str, int]:
        """The file that has a line of the timeline's snapshot, and its number there, from 1."""
        path, line = self.joined.place(line) if self.joined else (shown(self.path), line)
        return path, line + 1


def open_dump(path: str, language: Language | None) -> Opened:
    """`phases/model` stands for `phases/model.1.input.mlir` and the files that follow it."""
    if os.path.isdir(path):
        return _open_folder(path, pages_in(path), language)
    folder, series = os.path.split(path)
    if path != "-" and not os.path.exists(path) and (pages := series_in(folder, series)):
        return _open_folder(path, pages, language)
    return _open_file(read_source(path, language))


def open_dump_place(place: str, language: Language | None) -> tuple[Opened, Position]:
    """Reads `FILE:LINE:COL`, and the rest of the folder if the file is one pass of those in it.
    The position is in the timeline's snapshot."""
    source, position = open_place(place, language)
    path = os.path.normpath(source.path)
    if pages := pages_beside(path, source.snapshot):
        opened = _open_folder(os.path.dirname(path) or os.curdir, pages, source.snapshot.language)
        assert opened.joined is not None
        own = next(at for at, one in enumerate(pages) if os.path.samefile(one.path, path))
        return opened, position._replace(line=opened.joined.starts[own] + position.line)
    return _open_file(source), position


def _open_file(source: Source) -> Opened:
    source.require_ir()
    timeline = timeline_of(source.snapshot)
    if not timeline.passes:
        raise CommandError(
            f"{shown(source.path)} has no pass dumps; make them with `-print-after-all` or "
            "`--mlir-print-ir-after-all`, which print to standard error"
        )
    return Opened(source.path, timeline)


def _open_folder(path: str, pages: Sequence[Page], language: Language | None) -> Opened:
    languages = Counter(page.language for page in pages)
    language = language or max(languages, key=languages.__getitem__, default=None)
    chosen = [page for page in pages if page.language is language]
    if language is None or not chosen:
        raise CommandError(f"{path} has no IR files with a number in their name to order them by")
    if left_out := len(pages) - len(chosen):
        complain(f"{path}: left out {counted(left_out, 'file')} whose language is not {language}")
    try:
        check_size(sum(os.path.getsize(page.path) for page in chosen))
    except RefusedInputError as refusal:
        raise CommandError(f"{path} {refusal}") from refusal
    joined = Joined.of(_contents(chosen))
    snapshot = Snapshot.of(joined.text, language, configuration_of(chosen[0].path))
    if impostor := snapshot.outline.impostor:
        raise CommandError(f"{joined.place(impostor.span.line)[0]}: {impostor.message}")
    return Opened(path, timeline_of(snapshot), joined)


def _contents(pages: Sequence[Page]) -> Iterator[tuple[Page, str]]:
    for page in pages:
        try:
            yield page, decode(read_source(page.path).content)
        except RefusedInputError as refusal:
            raise CommandError(f"{page.path} {refusal}") from refusal
