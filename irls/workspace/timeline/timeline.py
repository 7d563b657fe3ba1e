"""Follows each function through the dumps that show it."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import groupby
from operator import itemgetter

from irls.syntax.extents import LOOP
from irls.text.cancellation import checkpoint
from irls.workspace.snapshot import Snapshot
from irls.workspace.timeline.appearances import RESTART, UNSEEN, Appearances
from irls.workspace.timeline.evidence import Evidence
from irls.workspace.timeline.likeness import Comparer
from irls.workspace.timeline.namesakes import Namesakes
from irls.workspace.timeline.nesting import Scopes
from irls.workspace.timeline.passes import Pass, find_passes
from irls.workspace.timeline.track import Track
from irls.workspace.timeline.versions import Version


class Timeline:
    """It builds no graph, and reads a function's versions when they are first asked for."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self._pass_at = find_passes(snapshot.outline)
        self.passes: Sequence[Pass] = list(dict.fromkeys(self._pass_at.values()))
        self.comparer = Comparer(snapshot)
        self._scopes = Scopes(snapshot.outline)
        self._followed: dict[str, tuple[list[Version], Evidence]] = {}

    @cached_property
    def appearances(self) -> Appearances:
        return Appearances(self.snapshot.outline, self._pass_at)

    def pass_at(self, section: int) -> Pass | None:
        return self._pass_at.get(section)

    def versions(self, name: str) -> Sequence[Version]:
        """In the file's order. `name` has its `@`. Nested modules may each have a function of one
        name, and `previous` and `next` keep to the same one of them."""
        return self._follow(name)[0]

    def evidence(self, name: str) -> Evidence:
        return self._follow(name)[1]

    def version_at(self, line: int) -> Version | None:
        """Of the function, or the loop, that is printed on a line."""
        view = self.snapshot.view_at(line)
        return self.version_of(view.section, view.index) if view.unit.name else None

    def version_of(self, section: int, index: int) -> Version | None:
        if self.snapshot.outline.sections[section].header.dump is None:
            return None
        versions = self.versions(self.names_in(section)[index])
        at = bisect_left(versions, (section, index), key=lambda one: (one.section, one.index))
        found = versions[at] if at < len(versions) else None
        return found if found and (found.section, found.index) == (section, index) else None

    def versions_in(self, section: int) -> list[Version]:
        found = (self.version_of(section, index) for index in range(len(self.names_in(section))))
        return list(filter(None, found))

    def names_in(self, section: int) -> Sequence[str]:
        """The functions that a dump shows, or shows a loop of."""
        names = self.snapshot.outline.layout(section).frame.names
        return [self.appearances.loop_functions.get(section, LOOP)] if names == [LOOP] else names

    def _follow(self, name: str) -> tuple[list[Version], Evidence]:
        if name not in self._followed:
            self._followed.setdefault(name, self._read(name))
        return self._followed[name]

    def _read(self, name: str) -> tuple[list[Version], Evidence]:
        versions, evidence = list[Version](), Evidence()
        events = self.appearances.of(name)
        counts = Counter(section for section, index in events if index >= 0)
        namesakes = Namesakes(
            max(counts.values(), default=0), self.comparer, self._scopes, evidence
        )
        for section, group in groupby(events, key=itemgetter(0)):
            checkpoint()
            indices, run = [index for _, index in group], self.pass_at(section)
            if indices[0] == RESTART:
                namesakes.finish()
            elif indices[0] == UNSEEN and run is not None:
                for track in namesakes.tracks:
                    track.ran_unseen(run)
            shown = [Version(name, self.snapshot, section, one) for one in indices if one >= 0]
            for version, (track, is_certain) in zip(
                shown, namesakes.choose(shown, run), strict=True
            ):
                self._add(version, track, run, is_certain)
            versions += shown
        namesakes.finish()
        return versions, evidence

    def _add(self, version: Version, track: Track, run: Pass | None, is_certain: bool) -> None:
        section, last = version.section, track.last
        dump = self.snapshot.outline.sections[section].header.dump
        if run is not None and not self.appearances.is_subject(version.name, run):
            run = None
        when = dump.when if dump else ""
        if run is not None and when == "after":
            track.ran(run)
        if version.is_loop:
            track.add_loop(version, run)
        else:
            in_a_row = last is not None and self.appearances.is_numbered_alike(
                last.section, section
            )
            track.add_whole(version, in_a_row, is_certain)
        if run is not None and when == "before":
            track.ran(run)


def timeline_of(snapshot: Snapshot) -> Timeline:
    # It is kept on the snapshot, which it refers to, and so could not be the value of a weak key.
    timeline: Timeline = vars(snapshot).get("_timeline") or vars(snapshot).setdefault(
        "_timeline", Timeline(snapshot)
    )
    return timeline
