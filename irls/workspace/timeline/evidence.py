"""What the dumps of each function, and of what is around them, say of each pass."""

from __future__ import annotations

from collections.abc import Sequence

from irls.workspace.timeline.passes import Pass


class Evidence:
    """A pass changed something if any part says so, and nothing if all parts say so."""

    def __init__(self) -> None:
        self.changed: dict[Pass, bool | None] = {}

    def settle(self, suspects: Sequence[Pass], changed: bool | None) -> None:
        """Whether a part differs, now that these passes have run over it."""
        if changed and len(suspects) > 1:
            changed = None
        for run in suspects:
            if changed or self.changed.get(run, False) is False:
                self.changed[run] = changed

    def add(self, other: Evidence) -> None:
        for run, changed in other.changed.items():
            self.settle((run,), changed)
