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


class _Loaded(NamedTuple):
    configuration: Configuration
    stamps: dict[Path, _Stamp]


class Configurations:
    def __init__(self, complain: Callable[[str], None]) -> None:
        self._complain = complain
        self._loaded: dict[Path, _Loaded] = {}

    def governing(self, folder: Path | None) -> Configuration:
        """The same object for as long as its files say the same."""
        file = locate_configuration(folder) if folder else None
        if file is None:
            return DEFAULT
        known = self._loaded.get(file)
        if known is None or any(_stamp(path) != stamp for path, stamp in known.stamps.items()):
            known = self._loaded[file] = self._load(file, known)
        return known.configuration

    def _load(self, file: Path, known: _Loaded | None) -> _Loaded:
        # Stamped before they are read, so that a write in between is seen next time.
        before = {path: _stamp(path) for path in (known.stamps if known else [file])}
        configuration = known.configuration if known else DEFAULT
        try:
            loaded = load_configuration(file)
        except ConfigurationError as error:
            sources = error.sources
            kept = "defaults are" if configuration is DEFAULT else "last good configuration is"
            self._complain(f"{error} (the {kept} in use)")
        else:
            sources = loaded.sources
            configuration = configuration if loaded == configuration else loaded
        return _Loaded(configuration, {path: before.get(path, _stamp(path)) for path in sources})


def _stamp(path: Path) -> _Stamp:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino
