"""Looks around a file that Git ignores. A build's output is in no index, yet people read it."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterator
from contextlib import suppress
from pathlib import Path

from irls.workspace.configuration import Configuration
from irls.workspace.discovery import Search
from irls.workspace.project.files import stamp_of
from irls.workspace.project.project import MAX_FILE_BYTES

_ENTRIES_SEEN = 20_000
_BYTES_READ = 256 << 20


def neighbours_naming(
    name: str,
    home: Path,
    top: Path,
    indexed: Container[str],
    governing: Callable[[str], Configuration],
) -> Iterator[str]:
    """The files that are not `indexed` and may hold a name, from `home` outward as far as `top`."""
    search = Search(governing, honours_git=False, most_entries=_ENTRIES_SEEN)
    folders = (str(folder) for folder in home.parents if folder.is_relative_to(top))
    paths = dict.fromkeys(path for folder in folders for path in search.files_in(folder))
    needle, room = name[1:].strip('"').encode(errors="replace"), _BYTES_READ
    for path in paths:
        stamp = None if path in indexed else stamp_of(path)
        if stamp is not None and stamp.size <= min(MAX_FILE_BYTES, room):
            room -= stamp.size
            with suppress(OSError):
                if needle in Path(path).read_bytes():
                    yield path
