"""Follows each function through the dumps that show it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from irls.text.cancellation import checkpoint
from irls.workspace.snapshot import Snapshot
from irls.workspace.timeline.passes import Pass, find_passes
from irls.workspace.timeline.versions import Version


class Timeline:
    """It builds no graph, and reads a function's versions when they are first asked for."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self._pass_at = find_passes(snapshot.outline)
        self.passes: Sequence[Pass] = list(dict.fromkeys(self._pass_at.values()))
        self._versions: dict[str, list[Version]] = {}

    def pass_at(self, section: int) -> Pass | None:
        return self._pass_at.get(section)

    def versions(self, name: str) -> Sequence[Version]:
        """In the file's order. `name` has its `@`. Nested modules may each have a function of one
        name, and `previous` and `next` keep to the same one of them."""
        if name not in self._versions:
            self._versions[name] = self._follow(name)
        return self._versions[name]

    def version_at(self, line: int) -> Version | None:
        """Of the function, or the loop, that is printed on a line."""
        view = self.snapshot.view_at(line)
        place = view.section, view.index
        versions = self.versions(view.unit.name or "")
        return next((one for one in versions if (one.section, one.index) == place), None)

    def names_in(self, section: int) -> Sequence[str]:
        """The functions that a dump shows."""
        return self.snapshot.outline.layout(section).frame.names

    @cached_property
    def _places(self) -> dict[str, list[tuple[int, int]]]:
        places = defaultdict(list)
        for number, section in enumerate(self.snapshot.outline.sections):
            checkpoint()
            if section.header.dump is not None:
                for index, name in enumerate(self.names_in(number)):
                    places[name].append((number, index))
        return places

    def _follow(self, name: str) -> list[Version]:
        versions: list[Version] = []
        for section, index in self._places.get(name, ()) if name[:1] == "@" else ():
            version = Version(name, self.snapshot, section, index)
            last = versions[-1] if versions else None
            runs = [self.pass_at(last.section) if last else None, self.pass_at(section)]
            sides = zip(runs, ("before", "after"), strict=True)
            version.passes = tuple(run for run, when in sides if run and run.dump.when == when)
            if last is not None:
                version.previous, last.next = last, version
                version.same = last.unit == version.unit
            versions.append(version)
        return versions


def timeline_of(snapshot: Snapshot) -> Timeline:
    # It is kept on the snapshot, which it refers to, and so could not be the value of a weak key.
    timeline: Timeline = vars(snapshot).get("_timeline") or vars(snapshot).setdefault(
        "_timeline", Timeline(snapshot)
    )
    return timeline
