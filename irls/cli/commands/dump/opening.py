"""Opens the dump that an action is given."""

from __future__ import annotations

from dataclasses import dataclass

from irls.cli.sources import Source, open_place, read_source, shown
from irls.cli.terminal import CommandError
from irls.syntax.language import Language
from irls.text.span import Position
from irls.workspace.timeline.timeline import Timeline, timeline_of


@dataclass(frozen=True)
class Opened:
    path: str
    timeline: Timeline

    def place(self, line: int) -> tuple[str, int]:
        """The file that has a line of the timeline's snapshot, and its number there, from 1."""
        return shown(self.path), line + 1


def open_dump(path: str, language: Language | None) -> Opened:
    return _opened(read_source(path, language))


def open_dump_place(place: str, language: Language | None) -> tuple[Opened, Position]:
    """Reads `FILE:LINE:COL`. The position is in the timeline's snapshot."""
    source, position = open_place(place, language)
    return _opened(source), position


def _opened(source: Source) -> Opened:
    source.require_ir()
    timeline = timeline_of(source.snapshot)
    if not timeline.passes:
        raise CommandError(
            f"{shown(source.path)} has no pass dumps; make them with `-print-after-all` or "
            "`--mlir-print-ir-after-all`, which print to standard error"
        )
    return Opened(source.path, timeline)
