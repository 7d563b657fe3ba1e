"""Tells apart the functions of one name, which MLIR's nested modules may each have."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from irls.workspace.timeline.evidence import Evidence
from irls.workspace.timeline.likeness import Comparer, Likeness
from irls.workspace.timeline.nesting import Scope, Scopes
from irls.workspace.timeline.passes import Pass
from irls.workspace.timeline.track import Track
from irls.workspace.timeline.versions import Version

# Comparing each with each is quadratic.
_MOST_COMPARED = 64


class Choice(NamedTuple):
    track: Track
    is_certain: bool = True


class Namesakes:
    def __init__(self, count: int, comparer: Comparer, scopes: Scopes, evidence: Evidence) -> None:
        """`count` is the most that any one dump has."""
        self._count = count
        self._comparer = comparer
        self._scopes = scopes
        self._evidence = evidence
        self.tracks: list[Track] = []
        self._scope_of: dict[Track, Scope] = {}
        self._had: dict[Track, list[tuple[str, bool]]] = {}
        """The passes of each since all were printed together, and if their dumps had a scope."""

    def finish(self) -> None:
        for track in self.tracks:
            track.finish()
        self.tracks, self._scope_of, self._had = [], {}, {}

    def choose(self, shown: Sequence[Version], run: Pass | None) -> list[Choice]:
        """A track for each of those that one dump has."""
        if self._count == 1:
            return [Choice(self.tracks[0] if self.tracks else self._new()) for _ in shown]
        scopes = [self._scopes.of(one.section, one.index) for one in shown]
        free, choices = self.tracks.copy(), []
        for version, scope in zip(shown, scopes, strict=True):
            candidates = self._in_scope(free, scope)
            if len(shown) == len(self.tracks) == self._count:
                choice = Choice((candidates or free)[0])
            else:
                choice = self._among(candidates, version, run, has_scope=bool(scope))
            free = [track for track in free if track is not choice.track]
            choices.append(choice)
            if len(scope) >= len(self._scope_of[choice.track]) or len(shown) > 1:
                self._scope_of[choice.track] = scope
            self._had[choice.track] += [(run.name, bool(scope))] if run else []
        if not free and len(shown) > 1:
            self.tracks = [choice.track for choice in choices]
            self._had = {track: [] for track in self.tracks}
        return choices

    def _new(self) -> Track:
        track = Track(self._comparer, self._evidence)
        self.tracks.append(track)
        self._scope_of[track], self._had[track] = (), []
        return track

    def _in_scope(self, tracks: list[Track], scope: Scope) -> list[Track]:
        """A nested operation's dump has only the end of a scope, and a function's has none."""
        if not scope:
            return sorted(tracks, key=lambda track: len(self._scope_of[track]))
        inside = [one for one in tracks if self._scope_of[one][-len(scope) :] == scope]
        known = ((one, self._scope_of[one]) for one in tracks)
        return inside or [one for one, own in known if not own or scope[-len(own) :] == own]

    def _among(
        self, tracks: list[Track], version: Version, run: Pass | None, has_scope: bool
    ) -> Choice:
        if not tracks:
            return Choice(self._new())
        resumed = [
            one for one in tracks if run and one.last and one.last.section == run.first_section
        ]
        if len(resumed) == 1:
            return Choice(resumed[0])
        if has_scope and len(tracks) == 1 and self._scope_of[tracks[0]]:
            return Choice(tracks[0])
        here = version.section, version.index
        # All go through the same passes, so this is one that leads, or one whose turn it is.
        longest = max(self._had.values(), key=len)
        turn = [(run.name if run else "", has_scope)]
        due = [one for one in tracks if longest[len(self._had[one]) :][:1] == turn]
        tracks = [*due, *(one for one in tracks if self._had[one] == longest)] or tracks
        places = {one: (one.whole.section, one.whole.index) for one in tracks if one.whole}
        tracks = sorted(places, key=places.__getitem__)[:_MOST_COMPARED]
        same = [
            one
            for one in tracks
            if self._comparer.compare(places[one], here, False) is Likeness.SAME
        ]
        if same:
            # One whose turn it is may just have become like one that leads.
            chosen = next((one for one in same if one in due), same[0])
            rivals = [] if chosen in due else due
        else:
            words = self._words(here)
            distances = {one: len(words ^ self._words(places[one])) for one in tracks}
            chosen = min(tracks, key=distances.__getitem__)
            rivals = [
                one
                for one in tracks
                if one is not chosen and distances[one] <= 2 * distances[chosen]
            ]
        if run is not None:
            for rival in rivals:
                rival.ran_unseen(run)
        is_certain = not (same and rivals) and len(self.tracks) >= self._count
        return Choice(chosen, is_certain)

    def _words(self, place: tuple[int, int]) -> set[str]:
        return set(" ".join(self._comparer.unit(*place).lines).split())
