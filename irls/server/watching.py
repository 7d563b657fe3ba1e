"""Has the client watch the workspace's files, and sorts what it reports."""

from __future__ import annotations

import os
from concurrent.futures import Future
from pathlib import Path
from typing import Any

from lsprotocol import types as lsp

from irls.server.client import Client
from irls.server.document import path_of
from irls.syntax.language import EXTENSIONS, language_of_name
from irls.workspace.configuration import FILE_NAME, PYPROJECT
from irls.workspace.discovery import GITIGNORE, NEVER_SEARCHED

_RULES = (GITIGNORE, FILE_NAME, PYPROJECT)
_WATCHERS = (
    *(lsp.FileSystemWatcher(f"**/*.{extension}") for extension in EXTENSIONS),
    *(lsp.FileSystemWatcher(f"**/{name}") for name in _RULES),
    # A folder that is renamed or deleted is reported without its files.
    lsp.FileSystemWatcher("**/*", lsp.WatchKind.Create | lsp.WatchKind.Delete),
)


class Watching:
    def __init__(self, client: Client) -> None:
        self.folders: tuple[Path, ...] = ()
        self.is_on = False
        """The client has agreed to report changes. Otherwise the server has to look."""
        self._client = client

    def start(self) -> None:
        def receive(answer: Future[Any]) -> None:
            self.is_on = not answer.cancelled() and answer.exception() is None

        if self._client.capability("workspace.did_change_watched_files.dynamic_registration"):
            server = self._client.server
            options = server.protocol.plain(lsp.DidChangeWatchedFilesRegistrationOptions(_WATCHERS))
            wish = lsp.Registration("files", lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
            answer = server.client_register_capability(lsp.RegistrationParams([wish]))
            answer.add_done_callback(receive)

    def covers(self, folder: str) -> bool:
        return self.is_on and any(map(Path(folder).is_relative_to, self.folders))


def changed_paths(params: lsp.DidChangeWatchedFilesParams) -> set[str]:
    """The IR files, and what may be folders of them. New rules count for their whole folder."""
    found = set()
    for change in params.changes:
        path = path_of(change.uri)
        if path is None or not NEVER_SEARCHED.isdisjoint(path.parts):
            continue
        if path.name in _RULES:
            found.add(path.parent)
        elif (
            language_of_name(path.name)
            or change.type == lsp.FileChangeType.Deleted
            or (change.type == lsp.FileChangeType.Created and os.path.isdir(path))
        ):
            found.add(path)
    return set(map(os.path.abspath, found))
