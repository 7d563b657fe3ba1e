"""Searches the workspace's IR files within a budget. An open file hides its copy on disk."""

from __future__ import annotations

import os
import time
from collections import deque
from collections.abc import Iterator
from pathlib import Path

from irls.server.configurations import Configurations
from irls.server.document import Document
from irls.server.request import Request
from irls.syntax.language import language_of_name
from irls.text.cancellation import checkpoint
from irls.text.source import RefusedInputError, decode
from irls.workspace.configuration import FILE_NAME, PYPROJECT
from irls.workspace.exclusion import is_excluded
from irls.workspace.snapshot import Snapshot

MAX_FILE_BYTES = 16 << 20
MAX_SECONDS = 2.0

_NEVER_SEARCHED = frozenset(("node_modules", "__pycache__"))


class Search:
    """The documents that may hold a text, in any case: the open ones, then the nearest on disk."""

    def __init__(self, request: Request, text: str, near: Path | None = None) -> None:
        self._request = request
        self._needle = text.encode(errors="replace").lower()
        inside = near is not None and any(map(near.is_relative_to, request.folders))
        self._roots = [near.parent, *request.folders] if near and inside else request.folders
        self._deadline = time.monotonic() + MAX_SECONDS
        self.cut = False
        """Some files were left out, for their size or for lack of time."""

    def __iter__(self) -> Iterator[Document]:
        documents = self._request.documents.values()
        yield from (document for document in documents if not document.refusal)
        open_paths = {document.path for document in documents}
        for path in self._paths():
            if path not in open_paths and (document := self._read(path)) is not None:
                yield document

    def _paths(self) -> Iterator[Path]:
        # A mistake in a configuration is reported when a document under it is opened.
        governing = Configurations(lambda _: None).governing
        pending = deque((root, governing(root)) for root in dict.fromkeys(self._roots))
        seen = set(self._roots)
        while pending:
            folder, configuration = pending.popleft()
            entries = _entries(folder)
            # Looking upward from every folder would use up much of the budget.
            if any(entry.name in (FILE_NAME, PYPROJECT) for entry in entries):
                configuration = governing(folder)
            for entry in entries:
                checkpoint()
                if time.monotonic() > self._deadline:
                    self.cut = True
                    return
                is_folder = entry.is_dir(follow_symlinks=False)
                if not (is_folder or _is_ir_file(entry)):
                    continue
                if is_excluded(configuration, entry.path, is_folder):
                    continue
                path = Path(entry.path)
                if not is_folder:
                    yield path
                elif path not in seen:
                    pending.append((path, configuration))

    def _read(self, path: Path) -> Document | None:
        language = language_of_name(path.name)
        try:
            if path.stat().st_size > MAX_FILE_BYTES:
                self.cut = True
                return None
            content = path.read_bytes()
            if language is None or self._needle not in content.lower():
                return None
            snapshot = Snapshot.of(decode(content), language)
        except (OSError, RefusedInputError):
            return None
        return Document(path.as_uri(), snapshot, self._request.client.encoding)


def _is_ir_file(entry: os.DirEntry[str]) -> bool:
    """A pipe is no file, and reading one would hang."""
    return "." in entry.name and language_of_name(entry.name) is not None and os.path.isfile(entry)


def _entries(folder: Path) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            shown = [
                one for one in entries if one.name[0] != "." and one.name not in _NEVER_SEARCHED
            ]
    except OSError:
        return []
    return sorted(shown, key=lambda entry: entry.name)
