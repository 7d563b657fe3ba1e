"""Keeps each `irls.toml` as it last was without a mistake, and notices when it changes."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from irls.workspace.configuration import (
    DEFAULT,
    Configuration,
    ConfigurationError,
    load_configuration,
    locate_configuration,
)

_Stamp = tuple[int, ...] | None


class Mistake(NamedTuple):
    path: Path
    line: int
    line_text: str
    problem: str
    outcome: str


class _Loaded(NamedTuple):
    configuration: Configuration
    stamps: dict[Path, _Stamp]
    mistake: Mistake | None = None


class Configurations:
    def __init__(self, show: Callable[[list[Mistake]], None]) -> None:
        """`show` is given all the mistakes that there are, whenever they may have changed."""
        self._show = show
        self._loaded: dict[Path, _Loaded] = {}

    def governing(self, folder: Path | None) -> Configuration:
        """The same object for as long as its files say the same."""
        file = locate_configuration(folder) if folder else None
        if file is None:
            return DEFAULT
        known = self._loaded.get(file)
        if known is None or any(_stamp(path) != stamp for path, stamp in known.stamps.items()):
            self._store(file, known := self._load(file, known))
        return known.configuration

    def review_mistakes(self) -> None:
        """A file may be mended, deleted or superseded while no document asks for it."""
        for file, known in list(self._loaded.items()):
            if known.mistake and locate_configuration(file.parent) == file:
                self.governing(file.parent)
            elif known.mistake:
                # No file has this stamp, so it is read again if it comes back.
                self._store(file, _Loaded(known.configuration, {file: ()}))

    def _store(self, file: Path, loaded: _Loaded) -> None:
        self._loaded[file] = loaded
        self._show([one.mistake for one in self._loaded.values() if one.mistake])

    def _load(self, file: Path, known: _Loaded | None) -> _Loaded:
        # Stamped before they are read, so that a write in between is seen next time.
        before = {path: _stamp(path) for path in (known.stamps if known else [file])}
        configuration = known.configuration if known else DEFAULT
        mistake = None
        try:
            loaded = load_configuration(file)
        except ConfigurationError as error:
            sources = error.sources
            kept = "defaults are" if configuration is DEFAULT else "last good configuration is"
            outcome = f"the {kept} in use"
            mistake = Mistake(error.path, error.line, error.line_text, error.problem, outcome)
        else:
            sources = loaded.sources
            configuration = configuration if loaded == configuration else loaded
        stamps = {path: before.get(path, _stamp(path)) for path in sources}
        return _Loaded(configuration, stamps, mistake)


def _stamp(path: Path) -> _Stamp:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino
