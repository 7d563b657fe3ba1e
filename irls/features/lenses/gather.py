"""Gathers a unit's lenses, and finds the units in the part of a document that gets any."""

from __future__ import annotations

import logging
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass

from irls.analysis.body import Body
from irls.features.content import TITLE_LENGTH, Lens, Remote, clipped
from irls.features.navigation.occurrences import has_values
from irls.text.span import Span
from irls.workspace.module import SKELETON
from irls.workspace.snapshot import Snapshot, View

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Gather:
    show_all: bool

    def __call__(self, body: Body) -> tuple[Lens, ...]:
        # The server starts without the analyses.
        from irls.features.lenses import memory, tensors

        if body.graph.damaged:
            return ()
        return (*tensors.lenses(body), *memory.lenses(body, self.show_all))


def unit_lenses(view: View, show_all: bool) -> tuple[Lens, ...]:
    """Cached. A failure costs only this unit, and shows as a lens."""
    try:
        from irls.features.launches import arguments

        # These depend on the kernel's hosts, and say more than its own lenses at the same places.
        launched = arguments.lenses(view)
        taken, own = {lens.span for lens in launched}, view.cached(_Gather(show_all))
        return (*launched, *(lens for lens in own if lens.span not in taken))
    except Exception as failure:
        _log.exception("the lenses of %s failed", view.unit.name)
        title = f"irls failed here ({type(failure).__name__}), so lenses are missing"
        return (Lens(Span(0, 0, 0, 0), title, ()),)


def title(lens: Lens) -> str:
    return clipped(lens.title, TITLE_LENGTH)


def places(view: View, lens: Lens) -> list[Span]:
    """In the document."""
    found = []
    for one in lens.places:
        home, place = (
            (view.sibling(one.unit), one.place) if isinstance(one, Remote) else (view, one)
        )
        if isinstance(place, Span):
            found.append(home.absolute(place))
        elif (definition := home.resolve(place)) is not None:
            found.append(home.place(definition))
    return list(dict.fromkeys(found))


def whole_units(snapshot: Snapshot, lines: range) -> tuple[list[View], range]:
    """The units in a range, and the range widened to all that they alone have lenses in."""
    views = list(views_within(snapshot, lines))
    start, stop, total = lines.start, lines.stop, len(snapshot.text)
    for view in views:
        if view.unit.name is not None:
            start, stop = min(start, view.line(0)), max(stop, view.line(len(view.unit.lines)))
    taken = {(view.section, view.index) for view in views}

    def has_others(lines: range) -> bool:
        others = views_within(snapshot, lines) if lines else ()
        return any((view.section, view.index) not in taken for view in others)

    start = start if has_others(range(start)) else 0
    stop = stop if has_others(range(stop, total)) else total
    return views, range(start, stop)


def views_within(snapshot: Snapshot, lines: range) -> Iterator[View]:
    """The units that have a line in a range."""
    outline = snapshot.outline
    for section in range(outline.section_at(lines[0]), outline.section_at(lines[-1]) + 1):
        layout, start = snapshot.module(section).layout, outline.starts[section]
        first = max(bisect_right(layout.starts, lines[0] - start) - 1, 0)
        for index in range(first, bisect_right(layout.starts, lines[-1] - start)):
            if start + layout.starts[index] + len(layout.functions[index].lines) > lines[0]:
                yield snapshot.view(section, index)
        if has_values(skeleton := snapshot.view(section, SKELETON)):
            yield skeleton
