"""A function as one dump shows it."""

from __future__ import annotations

from dataclasses import dataclass, field

from irls.syntax.unit import Unit
from irls.workspace.snapshot import Snapshot, View
from irls.workspace.timeline.passes import Pass


@dataclass(eq=False, slots=True)
class Version:
    name: str
    snapshot: Snapshot
    section: int
    index: int
    """Of the unit in its section."""
    passes: tuple[Pass, ...] = ()
    """Those that may have made it from the one before, in order. One, where the dump can tell."""
    same: bool = False
    """As the one before. The first is not."""
    previous: Version | None = field(default=None, repr=False)
    next: Version | None = field(default=None, repr=False)

    @property
    def line(self) -> int:
        """Of its dump's header."""
        return self.snapshot.outline.starts[self.section]

    @property
    def printed(self) -> View:
        """What the file has of it. For a loop's dump, that is the bare blocks."""
        return self.snapshot.view(self.section, self.index)

    @property
    def view(self) -> View:
        """The whole function. It may be of another snapshot, so place its lines by `file_line`."""
        return self.printed

    @property
    def unit(self) -> Unit:
        return self.view.unit

    def file_line(self, unit_line: int) -> int:
        """Where a line of `view.unit` is printed. Outside a loop, that is in an earlier dump."""
        return self.printed.line(unit_line)

    def unit_line(self, file_line: int) -> int | None:
        """The inverse of `file_line`."""
        line = file_line - self.printed.line(0)
        return line if 0 <= line < len(self.unit.lines) else None
