"""Differences: the one that a pass made to a function, and those of any two functions or files."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import attrs
from lsprotocol import types as lsp

from irls.server.document import Document, path_of
from irls.server.handlers.scratch import open_scratch
from irls.server.pipeline import Pipeline
from irls.server.request import HANDLERS, Lane, RefusedError, Request
from irls.text.source import RefusedInputError, check_size, decode
from irls.workspace.project.files import stamp_of
from irls.workspace.snapshot import View
from irls.workspace.timeline.timeline import timeline_of

if TYPE_CHECKING:
    from irls.features.dumps.steps import Difference

OPEN_DIFF = "irls.openDumpDiff"
SHOW_DIFF = "irls.showDumpDiff"
"""An editor's plug-in runs this one itself."""


@attrs.define
class DumpDiff:
    before_title: str
    after_title: str
    before: str
    after: str
    unified: str


@attrs.define
class Side:
    text_document: lsp.TextDocumentIdentifier
    position: lsp.Position | None = None


@attrs.define
class CompareParams:
    text_document: lsp.TextDocumentIdentifier
    other: Side
    position: lsp.Position | None = None


@HANDLERS.request("irls/dumpDiff", Lane.SLOW, params=lsp.TextDocumentPositionParams)
def dump_diff(request: Request, params: lsp.TextDocumentPositionParams) -> DumpDiff:
    from irls.features.dumps.steps import difference

    pipeline = Pipeline(request)
    found = difference(pipeline.snapshot, pipeline.position(params.position))
    if found is None:
        raise RefusedError("no earlier pass dump has the function that is here")
    return _reply(found.before_title, found.after_title, [found])


@HANDLERS.command(OPEN_DIFF, Lane.SLOW, lsp.TextDocumentPositionParams)
def open_dump_diff(request: Request, params: lsp.TextDocumentPositionParams) -> None:
    if unified := dump_diff(request, params).unified:
        open_scratch(request, "diff", unified)
    else:
        request.client.tell("only names and numbers changed")


@HANDLERS.request("irls/compare", Lane.SLOW, params=CompareParams)
def compare_request(request: Request, params: CompareParams) -> DumpDiff:
    from irls.features.dumps.comparison import compare
    from irls.features.dumps.differences import file_differences
    from irls.features.dumps.steps import Difference

    new = request.document
    old = _open_or_read(request, params.other.text_document.uri)
    if old.snapshot.language is not new.snapshot.language:
        raise RefusedError(f"{old.name} and {new.name} are in different languages")
    if params.other.position is not None and params.position is not None:
        before, old_title = _function(old, params.other.position)
        after, new_title = _function(new, params.position)
        found = Difference(old_title, new_title, *compare(before, after))
        return _reply(old_title, new_title, [found])
    if params.other.position is not None or params.position is not None:
        raise RefusedError("compare two functions or two files, not one of each")
    titles = (old.name, new.name) if old.name != new.name else (str(old.path), str(new.path))
    named = file_differences(old.snapshot, new.snapshot, (_sections(old), _sections(new)), titles)
    return _reply(*titles, [one for _, one in named])


def _reply(before_title: str, after_title: str, parts: Sequence[Difference]) -> DumpDiff:
    before = "\n".join("\n".join(one.before) + "\n" for one in parts if one.before)
    after = "\n".join("\n".join(one.after) + "\n" for one in parts if one.after)
    unified = "".join(one.unified() for one in parts)
    return DumpDiff(before_title, after_title, before, after, unified)


def _open_or_read(request: Request, uri: str) -> Document:
    path, home = path_of(uri), request.document
    for document in request.documents.values():
        if not document.refusal and (document.uri == uri or (path and document.path == path)):
            return document
    if path is None or (stamp := stamp_of(str(path))) is None:
        raise RefusedError(f"{path or uri} is not a file")
    try:
        check_size(stamp.size)
        item = lsp.TextDocumentItem(uri, "", 0, decode(Path(path).read_bytes()))
    except OSError as error:
        raise RefusedError(f"{path} cannot be read: {error.strerror}") from error
    except RefusedInputError as refusal:
        raise RefusedError(f"{path} {refusal}") from refusal
    document = Document.opened(item, home.encoding, home.snapshot.configuration)
    if not document.language_is_known:
        raise RefusedError(f"{path} is neither MLIR nor LLVM IR")
    return document


def _function(document: Document, position: lsp.Position) -> tuple[View, str]:
    """With its title. A loop's dump stands for its whole function."""
    snapshot, line = document.snapshot, document.position(position).line
    view, version = snapshot.view_at(line), timeline_of(snapshot).version_at(line)
    if view.unit.name is None:
        raise RefusedError(f"line {line + 1} of {document.name} is in no function")
    name = version.name if version else view.unit.name
    return version.view if version else view, f"{name} at {document.name}:{view.line(0) + 1}"


def _sections(document: Document) -> list[int]:
    outline = document.snapshot.outline
    dumps = (section.header.dump for section in outline.sections)
    sections = [at for at, dump in enumerate(dumps) if dump is None or dump.when != "log"]
    if outline.is_dump and len(sections) > 1:
        raise RefusedError(
            f"{document.name} has {len(sections):,} dumps; compare a function in one"
        )
    return sections
