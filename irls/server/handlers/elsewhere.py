"""The other files that name a symbol. An open document hides its copy on disk."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from itertools import islice, takewhile
from operator import eq
from pathlib import Path

from lsprotocol import types as lsp

from irls.features.navigation.linking import exported_definitions
from irls.server.configurations import Configurations
from irls.server.document import Document, path_of
from irls.server.request import NotOpenError, Request
from irls.text.cancellation import checkpoint
from irls.text.encoding import Encoding
from irls.text.source import RefusedInputError
from irls.text.span import Span
from irls.workspace.project.files import read_ir, stamp_of
from irls.workspace.project.ignored import neighbours_naming
from irls.workspace.project.index import Index
from irls.workspace.project.project import MAX_FILE_BYTES, MAX_INDEX_BYTES
from irls.workspace.snapshot import Snapshot

_FILES_KEPT = 4


class Elsewhere:
    """For one request."""

    def __init__(self, request: Request) -> None:
        assert request.indexer and request.linker
        self._request = request
        self._indexer = request.indexer
        self._linker = request.linker
        self._read = lru_cache(_FILES_KEPT)(partial(_read, request.client.encoding))
        self._was_behind: bool | None = None
        self.open = [one for one in request.documents.values() if not one.refusal]
        self.hidden = {str(one.path) for one in request.documents.values()}

    @cached_property
    def index(self) -> Index:
        self._indexer.catch_up()
        self._was_behind = self._indexer.is_behind
        return self._indexer.project.index

    def document(self, uri: str) -> Document:
        """One that is open, or that an earlier answer may have led to."""
        path = path_of(uri)
        for document in self.open:
            if document.uri == uri or (path and document.path == path):
                return document
        is_indexed = str(path) in self._indexer.project.index.entries
        is_known = is_indexed or str(path) in dict(self._linker.members())
        if path is None or not is_known or (found := self._read(str(path))) is None:
            raise NotOpenError
        configuration = Configurations(lambda _: None).governing(path.parent)
        return replace(found, snapshot=found.snapshot.reconfigured(configuration))

    def ignored_around(self, home: Document, name: str) -> Iterator[str]:
        """If the index passes over `home`, the files near it that may hold a name."""
        path, indexed = home.path, self.index.entries
        if path is None or str(path) in indexed or self._was_behind:
            return
        governing = Configurations(lambda _: None).governing
        for top in filter(path.is_relative_to, self._request.folders):
            if path.exists() and str(path) not in self._indexer.project.left_out:
                yield from neighbours_naming(
                    name, path, top, indexed, lambda folder: governing(Path(folder))
                )

    def definitions(
        self, home: Document, name: str, limit: int, more_paths: Iterable[str] = ()
    ) -> list[tuple[Document, Span]]:
        """Those in the files that `home` is linked with, if there are any."""
        members = (path for path, one in self._linker.members() if name in one.symbols.defined)
        paths = {*self.index.defining(name), *members, *more_paths}
        for is_strict in (True, False) if home.membership else (False,):
            others = self._others(home, paths, is_strict)
            found = ((one, at) for one in others for at in exported_definitions(one.snapshot, name))
            if kept := list(islice(found, limit)):
                return kept
        return []

    def naming(self, home: Document, name: str) -> Iterator[Document]:
        """If `home` is in a linked group, only the files that share one with it."""
        members = (
            path
            for path, one in self._linker.members()
            if name in one.symbols.defined or name in one.symbols.declared
        )
        return self._others(home, {*self.index.naming(name), *members}, is_strict=True)

    def admit_gaps(self, what: str, is_typed: bool = False) -> None:
        """Says if files were missed. A query that `is_typed` comes again with each key."""
        project, client = self._indexer.project, self._request.client
        if self._was_behind:
            message = f"the workspace is still being indexed, so {what} may be missing."
        elif self._was_behind is not None and (left_out := project.left_out - self.hidden):
            first, *more = sorted(left_out)
            files = f"{first} and {len(more):,} more files are" if more else f"{first} is"
            message = (
                f"{files} not indexed, so {what} may be missing. The index takes files of up to "
                f"{MAX_FILE_BYTES >> 20} MiB, until it holds {MAX_INDEX_BYTES >> 20} MiB."
            )
        else:
            return
        logged = lsp.LogMessageParams(lsp.MessageType.Info, f"irls: {message}")
        client.server.window_log_message(logged)
        if self._was_behind and not is_typed:
            client.tell(message)
        else:
            client.tell_once("", message)

    def _others(self, home: Document, paths: Iterable[str], is_strict: bool) -> Iterator[Document]:
        """The open ones, then the nearest."""
        membership, own = home.membership if is_strict else None, str(home.path)
        for document in self.open:
            if document is not home and (not membership or membership.meets(str(document.path))):
                yield document
        wanted = (path for path in paths if path not in self.hidden and path != own)
        for path in sorted(wanted, key=partial(_distance, own.split(os.sep)[:-1])):
            checkpoint()
            if (not membership or membership.meets(path)) and (found := self._read(path)):
                yield found
                found.snapshot.free()


def _distance(home: list[str], path: str) -> tuple[int, int, str]:
    parts = path.split(os.sep)
    return -sum(takewhile(bool, map(eq, home, parts))), len(parts), path


def _read(encoding: Encoding, path: str) -> Document | None:
    """It may have changed since it was indexed."""
    try:
        found = read_ir(path) if stamp_of(path) else None
    except RefusedInputError:
        return None
    return Document(Path(path).as_uri(), Snapshot.of(*found), encoding) if found else None
