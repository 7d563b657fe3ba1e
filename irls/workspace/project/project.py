"""Brings the index of a workspace's folders in line with what is on disk."""

from __future__ import annotations

import logging
import time
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import nullcontext

from irls.text.cancellation import checkpoint, polling
from irls.text.source import RefusedInputError
from irls.workspace.configuration import Configuration
from irls.workspace.discovery import Scope, Search
from irls.workspace.project.files import Stamp, read_ir, stamp_of
from irls.workspace.project.index import Entry, Index, Listed
from irls.workspace.snapshot import Snapshot

MAX_FILE_BYTES = 16 << 20
MAX_INDEX_BYTES = 128 << 20

_BYTES_READ_WITHOUT_A_PAUSE = 20_000
_FEW_ENTRIES = 1_000
_FEW_BYTES = 1 << 20

_log = logging.getLogger(__name__)


class Project:
    """One thread updates it. An update that is cancelled keeps what it has read."""

    def __init__(
        self,
        governing: Callable[[str], Configuration],
        listing: Callable[[Snapshot], Iterable[Listed]],
    ) -> None:
        self.index = Index()
        self.left_out: set[str] = set()
        """The files that are too large, or that came when the index was full."""
        self.bytes_to_read = 0
        self.percentage = 0
        """Of the bytes that the update under way has to read."""
        self.seconds_to_look = 0.0
        """The processor time that it last took to look at every file's stamp."""
        self._governing = governing
        self._listing = listing
        self._search = Search(governing)
        self._entries_seen = 0

    @property
    def is_small(self) -> bool:
        """Whether an update is quick enough to wait for, as far as it has come."""
        seen = max(self._entries_seen, self._search.entries_seen)
        return seen <= _FEW_ENTRIES and self.bytes_to_read <= _FEW_BYTES

    def update(self, folders: Sequence[str], changed: Collection[str], everywhere: bool) -> None:
        """`changed` are files or folders that were made, written, renamed or deleted."""
        start, scope = time.thread_time(), None if everywhere else Scope(changed)
        self.percentage, search = 0, Search(self._governing, scope)
        if everywhere:
            self._search = search
        paths = (path for folder in folders for path in search.files_in(folder))
        stamps = {path: stamp for path in paths if (stamp := stamp_of(path))}
        entries = self.index.entries
        for count, path in enumerate([*entries, *self.left_out]):
            if not count & 255:
                checkpoint()
            if path not in stamps and (scope is None or path in scope):
                self.index.put(path, None)
                self.left_out.discard(path)
        if everywhere:
            self._entries_seen = search.entries_seen
            self.seconds_to_look = time.thread_time() - start
        self._read_all(
            {
                path: stamp
                for path, stamp in stamps.items()
                if path in changed or path not in entries or entries[path].stamp != stamp
            }
        )

    def _read_all(self, outdated: dict[str, Stamp]) -> None:
        for path, stamp in list(outdated.items()):
            self.index.put(path, None)
            if stamp.size > MAX_FILE_BYTES or self.index.size > MAX_INDEX_BYTES:
                self.left_out.add(path)
                del outdated[path]
        total = self.bytes_to_read = sum(stamp.size for stamp in outdated.values())
        try:
            for path, stamp in outdated.items():
                checkpoint()
                if self.index.size > MAX_INDEX_BYTES:
                    self.left_out.add(path)
                else:
                    self.index.put(path, self._read(path, stamp))
                    self.left_out.discard(path)
                self.bytes_to_read -= stamp.size
                self.percentage = 100 * (total - self.bytes_to_read) // max(total, 1)
        finally:
            self.bytes_to_read = 0

    def _read(self, path: str, stamp: Stamp) -> Entry:
        """What is not IR gets an empty entry, so that it is not read again."""
        # A pause inside a file may hold a lock that a request needs.
        is_short = stamp.size < _BYTES_READ_WITHOUT_A_PAUSE
        try:
            with polling(lambda: None) if is_short else nullcontext():
                if (found := read_ir(path)) is not None:
                    snapshot = Snapshot.of(*found)
                    entry = Entry.of(stamp, snapshot, self._listing(snapshot))
                    snapshot.free()
                    return entry
        except RefusedInputError:
            pass
        except Exception:
            _log.exception("indexing %s failed", path)
        return Entry(stamp)
