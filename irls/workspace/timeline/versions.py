"""A function as one dump shows it."""

from __future__ import annotations

from dataclasses import dataclass, field

from irls.syntax.extents import LOOP
from irls.syntax.language import Language
from irls.syntax.unit import Unit
from irls.text.memos import memo
from irls.workspace.configuration import Configuration
from irls.workspace.snapshot import Snapshot, View
from irls.workspace.timeline.mosaic import Mosaic
from irls.workspace.timeline.passes import Pass

_HEADER = "*** IR Dump At Start ***"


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
    """As the one before, but for what a diff does not show. The first is not."""
    previous: Version | None = field(default=None, repr=False)
    next: Version | None = field(default=None, repr=False)
    mosaic: Mosaic | None = field(default=None, repr=False)
    """For a loop's dump, if an earlier one has its function."""
    repeats_by: int = 0
    """If the loop is printed just as it was for the mosaic, how many lines further down."""
    is_exact: bool = True
    """False for a loop whose function is known to have changed in blocks that no dump has yet."""

    @property
    def line(self) -> int:
        """Of its dump's header."""
        return self.snapshot.outline.starts[self.section]

    @property
    def printed(self) -> View:
        """What the file has of it. For a loop's dump, that is the bare blocks."""
        return self.snapshot.view(self.section, self.index)

    @property
    def is_loop(self) -> bool:
        return self.snapshot.outline.layout(self.section).frame.names[self.index] == LOOP

    @property
    def view(self) -> View:
        """The whole function, unless the file has only its loops. It may be of another snapshot,
        so place its lines by `file_line`."""
        return self._rebuilt.view if self.mosaic else self.printed

    @property
    def unit(self) -> Unit:
        return self.view.unit

    def file_line(self, unit_line: int) -> int:
        """Where a line of `view.unit` is printed. Outside a loop, that is in an earlier dump."""
        if self.mosaic is None:
            return self.printed.line(unit_line)
        line = self._rebuilt.sources[unit_line]
        return line + self.repeats_by if line + self.repeats_by in self._own_lines else line

    def unit_line(self, file_line: int) -> int | None:
        """The inverse of `file_line`."""
        if self.mosaic is None:
            own = self._own_lines
            return file_line - own.start if file_line in own else None
        shift = self.repeats_by if file_line in self._own_lines else 0
        return self._rebuilt.lines.get(file_line - shift)

    @property
    def _own_lines(self) -> range:
        printed = self.printed
        return range(printed.line(0), printed.line(len(printed.unit.lines)))

    @property
    def _rebuilt(self) -> _Rebuilt:
        assert self.mosaic is not None
        return _rebuild(self.mosaic, self.snapshot.configuration)


class _Rebuilt:
    def __init__(self, mosaic: Mosaic, configuration: Configuration) -> None:
        text, self.sources = mosaic.render()
        self.lines = {source: line for line, source in enumerate(self.sources)}
        # The header makes it a dump, in which no name is missing.
        content = "\n".join((_HEADER, mosaic.attributes, *text))
        self.view = Snapshot.of(content, Language.LLVM, configuration).view(0, 0)


_rebuild = memo(8)(_Rebuilt)
