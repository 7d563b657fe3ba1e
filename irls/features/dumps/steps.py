"""What changed in a function from one pass dump to the next."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from irls.features.dumps.alignment import unified
from irls.features.dumps.comparison import compare
from irls.features.dumps.sections import dump_title
from irls.text.span import Position, Span
from irls.workspace.dumps import dump_of, either
from irls.workspace.snapshot import Snapshot, View
from irls.workspace.timeline.timeline import timeline_of
from irls.workspace.timeline.versions import Version


@dataclass(frozen=True)
class Difference:
    before_title: str
    after_title: str
    before: Sequence[str]
    after: Sequence[str]

    def unified(self) -> str:
        titles = self.before_title, self.after_title
        lines = unified(self.before, self.after, titles)
        return "".join(line + "\n" for line in lines)


def header_span(view: View) -> Span:
    column = max(view.unit.lines[0].find(view.unit.name or ""), 0)
    return view.absolute(Span(0, column, 0, column))


def difference(snapshot: Snapshot, position: Position) -> Difference | None:
    """Of the function at a position, from the last dump before that has it or one of its loops."""
    version = timeline_of(snapshot).version_at(position.line)
    if version is None or version.previous is None:
        return None
    return difference_of(version.previous, version)


def difference_of(old: Version, new: Version) -> Difference:
    title = title_of(new)
    passes = either(run.name for run in new.passes) if new.previous is old else ""
    if passes and title != f"After {passes}":
        title = f"After {passes}" if title.startswith("After ") else f"{title}, after {passes}"
    if new.is_loop and not new.is_exact:
        title += " (outside the loop, as last printed)"
    return Difference(title_of(old), title, *compare(old.view, new.view))


def title_of(version: Version) -> str:
    dump = dump_of(version.snapshot, version.section)
    assert dump is not None
    return dump_title(dump, with_subject=False)
