"""Builds the workspace's index in the background, and keeps it current."""

from __future__ import annotations

import os
import threading
import time
from collections.abc import Collection, Iterator
from concurrent.futures import Future, wait
from pathlib import Path

from irls.features.navigation.linking import matching_symbols
from irls.server.chore import Chore
from irls.server.client import Client
from irls.server.configurations import Configurations
from irls.server.progress import Progress
from irls.server.scheduler import Gate, Lane
from irls.server.watching import Watching
from irls.text.cancellation import Cancelled, checkpoint, polling
from irls.text.encoding import Encoding
from irls.workspace.project.index import Listed
from irls.workspace.project.project import Project
from irls.workspace.snapshot import Snapshot

_SHORTEST_PAUSE_SECONDS = 2.0
# Even a client that watches misses some changes, such as those of `.git/info/exclude`.
_WATCHED_PAUSE_SECONDS = 300.0
_PAUSE_FOR_A_SECOND_OF_LOOKING = 50
_HURRIED_PAUSE_FOR_A_SECOND_OF_LOOKING = 5
_SECONDS_FOR_MORE_CHANGES = 0.05
_LONGEST_WAIT_SECONDS = 3.0
_POLL_SECONDS = 0.02


def listing(snapshot: Snapshot, encoding: Encoding, query: str = "") -> Iterator[Listed]:
    for item in matching_symbols(snapshot, query):
        span = item.name_span
        line = snapshot.text.line(span.line)
        columns = (encoding.to_units(line, one) for one in (span.column, span.end_column))
        yield Listed(item.name, item.kind.value, span.line, *columns)


class Indexer:
    def __init__(self, client: Client, gate: Gate, watching: Watching) -> None:
        # A mistake in a configuration is reported when a document under it is opened.
        governing = Configurations(lambda _: None).governing
        self.project = Project(
            lambda folder: governing(Path(folder)), lambda one: listing(one, client.encoding)
        )
        self._client = client
        self._gate = gate
        self._watching = watching
        self._chore = Chore("indexing", self._update)
        self._lock = threading.Lock()
        self._folders: tuple[str, ...] = ()
        self._indexed_folders: tuple[str, ...] | None = ()
        self._changed: set[str] = set()
        self._changes_in_hand: Collection[str] = ()
        self._must_look = False
        self._last_look = 0.0
        self._awaited: set[Future[None]] = set()

    @property
    def is_behind(self) -> bool:
        """Whether it knows of files that it has yet to read."""
        has_changes = self._changed or self._changes_in_hand or self.project.bytes_to_read
        return bool(has_changes) or self._folders != self._indexed_folders

    def set_folders(self, folders: Collection[Path]) -> None:
        self._folders = tuple(map(os.path.abspath, folders))
        if self._folders != self._indexed_folders:
            self._look()

    def note(self, changed: Collection[str]) -> None:
        if changed and self._folders:
            with self._lock:
                self._changed.update(changed)
            self._chore.wake(_SECONDS_FOR_MORE_CHANGES)

    def idle(self) -> Future[None]:
        if self._folders and not self._watching.is_on:
            self._look()
        return self._chore.idle()

    def catch_up(self) -> None:
        """For a request. In a small workspace it sees every change, reported or not."""
        project, start = self.project, time.monotonic()
        rest = _HURRIED_PAUSE_FOR_A_SECOND_OF_LOOKING * project.seconds_to_look
        may_have_missed = not self._watching.is_on and start > self._last_look + rest
        if self._folders and (project.is_small or (may_have_missed and not self.is_behind)):
            self._look()
        self._awaited.add(idle := self._chore.idle())
        try:
            while project.is_small and not wait([idle], _POLL_SECONDS).done:
                checkpoint()
                if time.monotonic() > start + _LONGEST_WAIT_SECONDS:
                    return
        finally:
            self._awaited.remove(idle)
            idle.cancel()

    def _look(self) -> None:
        self._must_look = True
        self._chore.wake()

    def _update(self) -> float:
        with self._lock:
            self._changes_in_hand = changed = self._changed
            self._changed = set()
            must_look, self._must_look = self._must_look, False
        folders, project = self._folders, self.project
        is_new = folders != self._indexed_folders
        everywhere = must_look or is_new or self._seconds_to_next_look() <= 0
        progress = Progress(self._client, "indexing")

        def poll() -> None:
            if not self._awaited:
                self._gate.give_way(Lane.BACKGROUND)
            if self._folders != folders:
                raise Cancelled
            if is_new or project.bytes_to_read:
                progress.percentage = project.percentage
                progress.tick()

        try:
            if everywhere or changed:
                with polling(poll):
                    project.update(folders, changed, everywhere)
        except Cancelled:
            # Some of the new folders' files are in the index, whichever folders come next.
            self._indexed_folders = None
            self._look()
            return 0.0
        finally:
            self._changes_in_hand = ()
            progress.end()
        self._indexed_folders = folders
        if everywhere:
            self._last_look = time.monotonic()
        return self._seconds_to_next_look()

    def _seconds_to_next_look(self) -> float:
        shortest = _WATCHED_PAUSE_SECONDS if self._watching.is_on else _SHORTEST_PAUSE_SECONDS
        pause = max(shortest, _PAUSE_FOR_A_SECOND_OF_LOOKING * self.project.seconds_to_look)
        return self._last_look + pause - time.monotonic()
