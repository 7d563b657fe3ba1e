"""A function's way through a pass dump: where it was before, where it goes next, what changed."""

from __future__ import annotations

from dataclasses import dataclass
from difflib import unified_diff

from irls.features.dumps.comparison import compare, is_same
from irls.features.dumps.sections import dump_title
from irls.text.span import Position, Span
from irls.workspace.dumps import dump_of, neighbour
from irls.workspace.snapshot import Snapshot, View


@dataclass(frozen=True)
class Step:
    """The same function in another dump."""

    title: str
    span: Span
    differs: bool


@dataclass(frozen=True)
class Difference:
    before_title: str
    after_title: str
    before: list[str]
    after: list[str]

    def unified(self) -> str:
        titles = self.before_title, self.after_title
        lines = unified_diff(self.before, self.after, *titles, lineterm="")
        return "".join(line + "\n" for line in lines)


def step(view: View, direction: int) -> Step | None:
    other = neighbour(view, direction)
    if other is None:
        return None
    return Step(_title(other), header_span(other), differs=not is_same(view, other))


def header_span(view: View) -> Span:
    column = max(view.unit.lines[0].find(view.unit.name or ""), 0)
    return view.absolute(Span(0, column, 0, column))


def difference(snapshot: Snapshot, position: Position) -> Difference | None:
    """Of the function at a position, from the last dump before that has it."""
    view = snapshot.view_at(position.line)
    earlier = neighbour(view, -1)
    if earlier is None:
        return None
    return Difference(_title(earlier), _title(view), *compare(earlier, view))


def _title(view: View) -> str:
    dump = dump_of(view.snapshot, view.section)
    assert dump is not None
    return dump_title(dump, with_subject=False)
