"""The runs of passes that a dump's headers tell of."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass

from irls.syntax.language import Language
from irls.syntax.outline import Outline
from irls.syntax.sections import Dump
from irls.text.cancellation import checkpoint


@dataclass(eq=False, slots=True)
class Pass:
    """One run of a pass. It has two dumps if the IR was printed both before and after it."""

    index: int
    """Counts from 1, as in `irls dump list`."""
    dump: Dump
    section: int
    line: int
    """Of its last header."""
    first_section: int

    @property
    def name(self) -> str:
        return self.dump.pass_name


def find_passes(outline: Outline) -> dict[int, Pass]:
    """By the section of each header, in the order in which they were first mentioned."""
    found: dict[int, Pass] = {}
    running: dict[tuple[str, str], list[Pass]] = defaultdict(list)
    count = 0
    for section, line in enumerate(outline.starts):
        dump = outline.sections[section].header.dump
        if dump is None or not dump.pass_name or dump.outcome == "ignored":
            continue
        waiting = running[dump.pass_name, dump.subject]
        run = _ended_by(section, waiting, outline) if dump.when != "before" else None
        if run is None:
            count += 1
            run = Pass(count, dump, section, line, section)
        run.dump, run.section, run.line = dump, section, line
        if dump.when == "before":
            waiting.append(run)
        found[section] = run
    return found


def _ended_by(section: int, waiting: list[Pass], outline: Outline) -> Pass | None:
    """MLIR's threads run one pass on several functions at once, and its headers name none."""
    if not waiting:
        return None
    checkpoint()
    at = len(waiting) - 1
    if at and outline.language is Language.MLIR:
        names = outline.layout(section).frame.names
        alike = (
            n for n in range(at, -1, -1) if outline.layout(waiting[n].section).frame.names == names
        )
        at = next(alike, at)
    return waiting.pop(at)
