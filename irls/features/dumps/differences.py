"""The differences that one pass made, and those between any two files."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest

from irls.features.dumps.comparison import compare
from irls.features.dumps.effects import effect_of
from irls.features.dumps.steps import Difference, difference_of, title_of
from irls.syntax.language import INVISIBLE
from irls.workspace.snapshot import Snapshot, View
from irls.workspace.timeline.nesting import FUNCTION
from irls.workspace.timeline.passes import Pass
from irls.workspace.timeline.surroundings import surrounding_lines
from irls.workspace.timeline.timeline import Timeline
from irls.workspace.timeline.verdicts import machine_code, verdicts

Named = tuple[str | None, Difference]
"""With the function that it is in, if any."""
_ABSENT = "(absent)"


def pass_differences(timeline: Timeline, run: Pass, only: str | None = None) -> list[Named]:
    """`only` is a function to keep to."""
    found = _of_pass(timeline, run, only)
    return [(name, one) for name, one in found if one.before != one.after and only in (None, name)]


def _of_pass(timeline: Timeline, run: Pass, only: str | None) -> Iterator[Named]:
    outline, titles = timeline.snapshot.outline, (f"Before {run.name}", f"After {run.name}")
    if machine := verdicts(timeline).machine_code.get(run):
        name, after = machine_code(outline, machine.after)
        if machine.before is not None or verdicts(timeline).changed[run]:
            before = [] if machine.before is None else machine_code(outline, machine.before)[1]
            yield name, Difference(*titles, before, after)
        return
    if outline.form(run.section) == "diff":
        lines = outline.text.lines(run.line + 1, outline.stop(run.section))
        yield _of_printed_diff(timeline, run, lines, titles)
        return
    effect = effect_of(timeline, run)
    if effect.around is not None and effect.around.before is not None:
        yield (
            None,
            Difference(*titles, *map(_indented, (effect.around.before, effect.around.after))),
        )
    for old, new in effect.functions:
        if only is not None and only not in (one.name for one in (old, new) if one):
            continue
        if old and new:
            if not (new.same and new.previous is old):
                yield new.name, difference_of(old, new)
        elif new:
            yield new.name, Difference(_ABSENT, title_of(new), [], _whole(new.view))
        elif old:
            yield old.name, Difference(title_of(old), titles[1], _whole(old.view), [])


def _of_printed_diff(
    timeline: Timeline, run: Pass, lines: Sequence[str], titles: tuple[str, str]
) -> Named:
    signed = [line for line in (INVISIBLE.sub("", one) for one in lines) if line[:1] in " +-"]
    before, after = ([line[1:] for line in signed if line[:1] not in sign] for sign in "+-")
    return timeline.appearances.named_by(run.dump), Difference(*titles, before, after)


def _whole(view: View) -> Sequence[str]:
    return compare(view, view)[1]


def _indented(lines: Sequence[str]) -> list[str]:
    """The lines around the functions, each of which has a difference of its own."""
    found, depth = [], 0
    for line in lines:
        if line[0] != FUNCTION:
            depth -= line[0] == "}" and depth > 0
            found.append("  " * depth + line)
            depth += line.endswith("{")
    return found


def function_difference(old: View, new: View, titles: tuple[str, str]) -> list[Named]:
    found = Difference(*titles, *compare(old, new))
    return [(new.unit.name, found)] if found.before != found.after else []


def file_differences(
    old: Snapshot,
    new: Snapshot,
    sections: tuple[Sequence[int], Sequence[int]],
    titles: tuple[str, str],
    only: str | None = None,
) -> list[Named]:
    """Sections pair up in their order, and functions by their names."""
    found: list[Named] = []
    for first, second in zip_longest(*sections):
        sides = (old, first), (new, second)
        around = ([] if at is None else _indented(surrounding_lines(one, at)) for one, at in sides)
        found.append((None, Difference(*titles, *around)))
        views = ([] if at is None else list(one.views(at))[:-1] for one, at in sides)
        for before, after in _by_name(*views):
            view = after or before
            if view is None or only not in (None, view.unit.name):
                continue
            if before and after:
                found += function_difference(before, after, titles)
            else:
                added = Difference(*titles, [], _whole(view))
                removed = replace(added, before=added.after, after=[])
                found.append((view.unit.name, added if after else removed))
    return [(name, one) for name, one in found if one.before != one.after and only in (None, name)]


def _by_name(old: list[View], new: list[View]) -> list[tuple[View | None, View | None]]:
    """A file's only function is the other's, whatever its name."""
    if len(old) == len(new) == 1:
        return [(old[0], new[0])]
    waiting: dict[str | None, deque[View]] = defaultdict(deque)
    for view in old:
        waiting[view.unit.name].append(view)
    pairs: list[tuple[View | None, View | None]] = [
        (waiting[view.unit.name].popleft() if waiting[view.unit.name] else None, view)
        for view in new
    ]
    return [*pairs, *((view, None) for views in waiting.values() for view in views)]
