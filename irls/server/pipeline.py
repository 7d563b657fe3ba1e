"""The pass dumps that a document is, or is one of, and their places in the protocol's terms."""

from __future__ import annotations

import os
import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from threading import Lock
from weakref import WeakKeyDictionary

from lsprotocol import types as lsp

from irls.server.document import Document
from irls.server.request import RefusedError, Request
from irls.text.cancellation import checkpoint
from irls.text.source import MAX_FILE_BYTES, RefusedInputError
from irls.text.span import Position, Span
from irls.text.store import split_lines
from irls.workspace.project.files import Stamp, read_ir, stamp_of
from irls.workspace.snapshot import Snapshot, View
from irls.workspace.timeline.folder import Joined, Page, pages_beside
from irls.workspace.timeline.timeline import timeline_of
from irls.workspace.timeline.versions import Version

# IREE's phases have no header.
_PHASE = re.compile(r".+\.\d+\.[a-z][\w-]*\.mlir")

_Stamps = dict[str, Stamp | None]


def may_be_dump(document: Document, view: View) -> bool:
    """Whether to offer unasked what dumps have. Tests often have numbers in their names too."""
    return view.module.header.dump is not None or _PHASE.fullmatch(document.name) is not None


def _path(document: Document) -> str:
    """As a folder's pages spell it: a client may leave `..` in a URI."""
    return os.path.normpath(document.path) if document.path else ""


class _Folder:
    """The files of one run as one dump. An open document hides its copy on disk."""

    def __init__(
        self, home: Document, pages: Sequence[Page], stamps: _Stamps, open: Mapping[str, Document]
    ) -> None:
        self._stamps = stamps
        self._unsaved: set[str] = set()
        self.joined = Joined.of(self._contents(pages, open))
        language, configuration = home.snapshot.language, home.snapshot.configuration
        self.snapshot = Snapshot.of(self.joined.text, language, configuration)
        stops = [*self.joined.headers[1:], len(self.snapshot.text)]
        self.lines = dict(
            zip(self.joined.paths, map(range, self.joined.starts, stops), strict=True)
        )

    def _contents(
        self, pages: Sequence[Page], open: Mapping[str, Document]
    ) -> Iterator[tuple[Page, str]]:
        for page in pages:
            checkpoint()
            try:
                content, _ = read_ir(page.path) or ("", None)
            except RefusedInputError as refusal:
                raise RefusedError(f"{page.path} {refusal}") from refusal
            text = open[page.path].snapshot.text if page.path in open else None
            if text is not None and list(text) != split_lines(content):
                self._unsaved.add(page.path)
                content = str(text)
            yield page, content

    def is_current(self, home: Document, stamps: _Stamps, open: Mapping[str, Document]) -> bool:
        if stamps != self._stamps or not self._unsaved <= open.keys():
            return False
        shown = ((one.snapshot.text, self.lines[path]) for path, one in open.items())
        return self.snapshot.configuration == home.snapshot.configuration and all(
            list(text) == list(self.snapshot.text.lines(own.start, own.stop)) for text, own in shown
        )


_folders: WeakKeyDictionary[Snapshot, _Folder] = WeakKeyDictionary()
"""Each is kept for as long as a document that it was asked about."""
_folders_lock = Lock()


def _folder_of(request: Request, most_bytes: int) -> _Folder | None:
    home = request.document
    pages = pages_beside(_path(home), home.snapshot) if home.path else []
    if not pages:
        return None
    stamps = {page.path: stamp_of(page.path) for page in pages}
    if sum(stamp.size for stamp in stamps.values() if stamp) > most_bytes:
        raise RefusedError(f"the dumps beside {home.name} are over {most_bytes >> 20:,} MiB")
    documents = (one for one in request.documents.values() if not one.refusal)
    open = {_path(one): one for one in documents if _path(one) in stamps}
    with _folders_lock:
        known = set(_folders.values())
    folder = next((one for one in known if one.is_current(home, stamps, open)), None)
    folder = folder or _Folder(home, pages, stamps, open)
    with _folders_lock:
        _folders[home.snapshot] = folder
    return folder


class Pipeline:
    """For one request. Its own lines are those of `snapshot`, which may have many files."""

    def __init__(self, request: Request, most_bytes: int = MAX_FILE_BYTES) -> None:
        self._document = document = request.document
        self._folder = folder = _folder_of(request, most_bytes)
        self._uris = {_path(one): one.uri for one in request.documents.values()}
        self._start = folder.lines[_path(document)].start if folder else 0
        self.snapshot = folder.snapshot if folder else document.snapshot
        self.timeline = timeline_of(self.snapshot)

    def position(self, position: lsp.Position) -> Position:
        line, column = self._document.position(position)
        return Position(line + self._start, column)

    def document_line(self, line: int) -> int:
        return line - self._start

    def version_at(self, document_line: int) -> Version | None:
        return self.timeline.version_at(document_line + self._start)

    def require_version(self, position: lsp.Position) -> Version:
        if found := self.version_at(self._document.position(position).line):
            return found
        if not self.timeline.passes:
            raise RefusedError(f"{self._document.name} is no pass dump, nor in a folder of them")
        raise RefusedError("the cursor is in no function of a dump")

    def location(self, span: Span) -> lsp.Location:
        uri, start, end = self._place(span)
        return lsp.Location(uri, lsp.Range(lsp.Position(*start), lsp.Position(*end)))

    def plain_location(self, span: Span) -> dict[str, object]:
        """lsprotocol takes several times longer to convert its own classes."""
        uri, *ends = self._place(span)
        start, end = ({"line": line, "character": character} for line, character in ends)
        return {"uri": uri, "range": {"start": start, "end": end}}

    def _place(self, span: Span) -> tuple[str, tuple[int, int], tuple[int, int]]:
        uri, first = self._document.uri, 0
        if self._folder is not None:
            joined = self._folder.joined
            page = bisect_right(joined.headers, span.line) - 1
            path, first = joined.paths[page], joined.starts[page]
            uri = self._uris.get(path) or Path(path).as_uri()
        units, text = self._document.encoding.to_units, self.snapshot.text
        start, end = (
            (max(line - first, 0), units(text.line(line), column))
            for line, column in (span.start, span.end)
        )
        return uri, start, end
