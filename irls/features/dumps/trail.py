"""The dumps around one that changed its function, found without building a graph."""

from __future__ import annotations

from typing import NamedTuple

from irls.features.dumps.history.changes import first_of_run, last_of_run
from irls.features.dumps.steps import title_of
from irls.workspace.timeline.versions import Version

_PASSES_NAMED = 2


class Trail(NamedTuple):
    earlier: Version | None
    """The last dump before that changed the function, or else its first."""
    later: Version | None


def trail(version: Version) -> Trail:
    return Trail(version.previous and first_of_run(version.previous), last_of_run(version).next)


def made_by(version: Version) -> str:
    """The passes that made it, which the header of a dump before a pass does not name."""
    names = list(dict.fromkeys(run.name for run in version.passes))
    if not names or version.previous is None:
        return title_of(version)
    if len(names) > _PASSES_NAMED:
        return f"After {names[-1]} or {len(names) - 1} before it"
    return f"After {' or '.join(names)}"
