"""The code action that starts an operation's model in a file that the editor may hold unsaved."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import attrs
from lsprotocol import types as lsp

from irls.features.content import clipped, cursor_at
from irls.features.hover.models import model_file, start_model
from irls.server.document import Document, line_end_of, path_of
from irls.server.request import HANDLERS, Lane, RefusedError, Request, command
from irls.syntax.language import Language
from irls.text.span import Position, Span
from irls.workspace.snapshot import Snapshot

START_MODEL, SHOW_MODEL = "irls.startModel", "irls.showModel"

_TITLE_LENGTH = 120
# A client takes a line past the last for the end of its text, whatever that now is.
_END = lsp.Position(10_000_000, 0)


@attrs.define
class StartedModel:
    operation: str
    location: lsp.Location


class _Start(NamedTuple):
    title: str
    edit: lsp.WorkspaceEdit
    model: StartedModel
    file: Path
    is_repeated: bool
    """The editor was given this model before, and may still hold it."""


def model_actions(request: Request, span: Span) -> Iterator[lsp.CodeAction]:
    client, document = request.client, request.document
    if (start := _start(request, span.start)) is None:
        return
    title = start.title
    if client.takes_action_literals and not start.is_repeated:
        show = command(title, SHOW_MODEL, start.model)
        yield lsp.CodeAction(title, lsp.CodeActionKind.QuickFix, edit=start.edit, command=show)
    elif start.is_repeated or client.takes_edits:
        if start.is_repeated:
            title = clipped(f"Find the unsaved model of `{start.model.operation}`", _TITLE_LENGTH)
        at = lsp.TextDocumentPositionParams(document.identifier, document.lsp_position(span.start))
        add = command(title, START_MODEL, at)
        yield lsp.CodeAction(title, lsp.CodeActionKind.QuickFix, command=add)


@HANDLERS.command(START_MODEL, Lane.SLOW, lsp.TextDocumentPositionParams)
def add_model(request: Request, params: lsp.TextDocumentPositionParams) -> None:
    client = request.client
    if (start := _start(request, request.document.position(params.position))) is None:
        raise RefusedError("no model can be started here")
    model, show = start.model, partial(show_model, request, start.model)

    def add() -> None:
        if client.takes_edits:
            client.apply(start.title, start.edit, then=show)
        else:
            client.started_models.discard((start.file, model.operation))
            client.tell(f"choose the code action “{start.title}”")

    if start.is_repeated:
        question = (
            f"irls: a model of `{model.operation}` was started in {start.file.name}, "
            "and takes effect once that is saved"
        )
        client.ask(question, {"It is gone: start again": add, "Show the file": show})
    else:
        add()


@HANDLERS.command(SHOW_MODEL, Lane.QUICK, StartedModel)
def show_model(request: Request, model: StartedModel) -> None:
    if file := path_of(model.location.uri):
        request.client.started_models.add((file, model.operation))
    request.client.show(model.location)


def _start(request: Request, position: Position) -> _Start | None:
    client, snapshot, path = request.client, request.document.snapshot, request.document.path
    around = [folder for folder in request.folders if path is None or path.is_relative_to(folder)]
    folder = max(around, key=lambda one: len(one.parts), default=path and path.parent)
    if folder is None or snapshot.language is not Language.MLIR:
        return None
    cursor, file = cursor_at(snapshot, position), model_file(snapshot.configuration, folder)
    if cursor.op is None:
        return None
    if cursor.op.model.known:
        client.started_models.discard((file, cursor.op.name))
        return None
    try:
        exists = file.exists()
        target = _latest(request, file, exists)
    except (OSError, UnicodeDecodeError):
        return None
    if (start := start_model(cursor, file, str(target.snapshot.text))) is None:
        return None
    edit = client.workspace_edit(target, [start.edit])
    if is_unseen := target.version is None:
        # The editor's text may be longer than the disk's, and may lack its last line end.
        text = start.edit.text if start.edit.text[0] == "\n" else f"\n{start.edit.text}"
        last = lsp.TextEdit(lsp.Range(_END, _END), text.replace("\n", target.line_end))
        edit = client.text_edits(target, [last])
    if not exists:
        operations = client.capability("workspace.workspace_edit.resource_operations", ())
        if edit.document_changes is None or lsp.ResourceOperationKind.Create not in operations:
            return None
        create = lsp.CreateFile(target.uri, options=lsp.CreateFileOptions(ignore_if_exists=True))
        edit.document_changes = [create, *edit.document_changes]
    model = StartedModel(cursor.op.name, target.location(start.edit.span))
    is_repeated = is_unseen and (file, model.operation) in client.started_models
    return _Start(clipped(start.title, _TITLE_LENGTH), edit, model, file, is_repeated)


def _latest(request: Request, file: Path, exists: bool) -> Document:
    """Few editors send a TOML file's text to a server for IR."""
    for document in request.documents.values():
        if document.path == file:
            return document
    content = file.read_bytes().decode("utf-8-sig") if exists else ""
    text = Snapshot.of(content, Language.MLIR)
    return Document(file.as_uri(), text, request.client.encoding, line_end=line_end_of(content))
