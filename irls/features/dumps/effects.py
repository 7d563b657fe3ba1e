"""What lies on the two sides of a pass: functions, and what is around them."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

from irls.workspace.timeline.nesting import FUNCTION
from irls.workspace.timeline.passes import Pass
from irls.workspace.timeline.surroundings import Change
from irls.workspace.timeline.timeline import Timeline
from irls.workspace.timeline.verdicts import verdicts
from irls.workspace.timeline.versions import Version


@dataclass(frozen=True)
class Effect:
    functions: Sequence[tuple[Version | None, Version | None]]
    """Each before and after. One that was created or deleted lacks a side."""
    around: Change | None
    is_complete: bool
    """False if the dump lacks a side of something that the pass ran on."""


def effect_of(timeline: Timeline, run: Pass) -> Effect:
    around = verdicts(timeline).surroundings.get(run)
    is_subject = timeline.appearances.is_subject
    shown = [one for one in timeline.versions_in(run.section) if is_subject(one.name, run)]
    if run.dump.loop_function and run.dump.outcome == "invalidated":
        around = None
    old_names, new_names = (
        {line[1:] for line in lines or () if line[0] == FUNCTION}
        for lines in ((around.before, around.after) if around else ((), ()))
    )
    pairs: list[tuple[Version | None, Version | None]] = []
    is_complete = bool(shown or around) and (around is None or around.before is not None)
    pair: tuple[Version | None, Version | None]
    for version in shown:
        if run.dump.when == "before":
            pair = version, version.next
            is_explained = version.name in old_names - new_names
        else:
            pair = _at_start(version, run), version
            is_explained = version.name in new_names - old_names
        if all(pair) or is_explained:
            pairs.append(pair)
        else:
            is_complete = False
    if run.dump.when == "after":
        for name in sorted(old_names - new_names):
            versions = timeline.versions(name)
            earlier = bisect_left(versions, run.section, key=lambda one: one.section)
            pairs += [(versions[earlier - 1], None)] if earlier else []
    return Effect(pairs, around, is_complete)


def _at_start(version: Version, run: Pass) -> Version | None:
    """The passes that it ran in turn may have dumps between its own two."""
    earlier = version.previous
    while earlier and earlier.previous and earlier.section > run.first_section:
        earlier = earlier.previous
    return earlier
