"""Code actions: fixes, comments that silence a finding, and the start of an operation's model."""

from __future__ import annotations

from collections.abc import Iterator

import attrs
from lsprotocol import types as lsp

from irls.features.actions import reports_at
from irls.features.content import clipped, cursor_at
from irls.features.fixes import fix_all, fixes_at
from irls.features.models import model_file, start_model
from irls.rules.registry import RULE_NAMES
from irls.server.diagnostics import diagnostic
from irls.server.document import Document
from irls.server.handlers import Handlers, Lane, RefusedError, Request, all_handlers
from irls.server.lenses import SHOW_PLACES, Places
from irls.server.passes import rule_groups
from irls.syntax.language import Language
from irls.text.span import Edit, Span
from irls.workspace.report import Report
from irls.workspace.silencing import ignore_edit
from irls.workspace.snapshot import Snapshot

FIX_ALL = "irls.fixAll"

_FIX_ALL_KIND = "source.fixAll.irls"
_FIX_ALL_TITLE = "Fix all that irls can fix in this file"
_QUICK_FIX = lsp.CodeActionKind.QuickFix
_TITLE_LENGTH = 120

HANDLERS = Handlers()


@attrs.define
class FixAll:
    text_document: lsp.TextDocumentIdentifier


@HANDLERS.request(lsp.TEXT_DOCUMENT_CODE_ACTION, Lane.SLOW, lsp.CodeActionOptions())
def code_actions(
    request: Request, params: lsp.CodeActionParams
) -> list[lsp.CodeAction] | list[lsp.Command]:
    span, only = request.document.span(params.range), params.context.only
    actions: list[lsp.CodeAction] = []
    if not only or _is_among(_QUICK_FIX, params):
        actions += _quick_fixes(request, span, params)
        actions += _model_starts(request, span)
    if only and _is_among(_FIX_ALL_KIND, params) and (edit := _fix_all(request)):
        actions.append(lsp.CodeAction(_FIX_ALL_TITLE, _FIX_ALL_KIND, edit=edit))
    for source in all_handlers().action_sources:
        actions += (one for one in source(request, span) if not only or _is_among(one.kind, params))
    support = request.client.capability("text_document.code_action")
    if support is not None and support.code_action_literal_support is None:
        return [one.command for one in actions if one.command and not one.edit]
    return actions


@HANDLERS.command(FIX_ALL, Lane.SLOW, FixAll)
def apply_all_fixes(request: Request, _: FixAll) -> None:
    client = request.client
    if not client.capability("workspace.apply_edit"):
        raise RefusedError("this editor takes no edits from the server; run `irls check --fix`")
    if edit := _fix_all(request):
        client.server.workspace_apply_edit(lsp.ApplyWorkspaceEditParams(edit, _FIX_ALL_TITLE))
    else:
        client.tell("nothing can be fixed in this file, or it has errors")


def _is_among(kind: str | None, params: lsp.CodeActionParams) -> bool:
    """Kinds nest by their dots, and the empty kind holds all."""
    return any(
        wanted in ("", kind) or (kind or "").startswith(wanted + ".")
        for wanted in params.context.only or ()
    )


def _fix_all(request: Request) -> lsp.WorkspaceEdit | None:
    document = request.document
    edits = fix_all(document.snapshot, request.settings.rules_for(document.snapshot.configuration))
    return request.client.workspace_edit({document: edits}) if edits else None


def _quick_fixes(
    request: Request, span: Span, params: lsp.CodeActionParams
) -> Iterator[lsp.CodeAction]:
    document = request.document
    snapshot = document.snapshot
    groups = rule_groups(request.settings.rules_for(snapshot.configuration))
    shown = {one.code for one in params.context.diagnostics}
    reports = [one for one in reports_at(snapshot, span, groups, shown) if one.rule in RULE_NAMES]
    offered: set[tuple[Edit, ...]] = set()
    for report in reports:
        for rank, fix in enumerate(fixes_at(snapshot, report)):
            if fix.edits not in offered:
                offered.add(fix.edits)
                yield _quick_fix(request, report, fix.title, fix.edits, is_preferred=rank == 0)
    # It takes the whole file to work out, so it waits to be chosen.
    if offered and not params.context.only and request.client.capability("workspace.apply_edit"):
        argument = FixAll(lsp.TextDocumentIdentifier(document.uri))
        command = lsp.Command(title=_FIX_ALL_TITLE, command=FIX_ALL, arguments=[argument])
        yield lsp.CodeAction(_FIX_ALL_TITLE, _FIX_ALL_KIND, command=command)
    for report in reports:
        if (edits := (ignore_edit(snapshot, report),)) not in offered:
            offered.add(edits)
            title = f"Ignore {report.rule} on line {report.span.line + 1}"
            yield _quick_fix(request, report, title, edits, is_preferred=False)


def _quick_fix(
    request: Request, report: Report, title: str, edits: tuple[Edit, ...], is_preferred: bool
) -> lsp.CodeAction:
    client, document = request.client, request.document
    return lsp.CodeAction(
        clipped(title, _TITLE_LENGTH),
        _QUICK_FIX,
        diagnostics=[diagnostic(client, document, report)],
        is_preferred=is_preferred or None,
        edit=client.workspace_edit({document: edits}),
    )


def _model_starts(request: Request, span: Span) -> Iterator[lsp.CodeAction]:
    client, document = request.client, request.document
    snapshot, path = document.snapshot, document.path
    around = [folder for folder in request.folders if path is None or path.is_relative_to(folder)]
    folder = max(around, key=lambda one: len(one.parts), default=path and path.parent)
    if folder is None or snapshot.language is not Language.MLIR:
        return
    cursor = cursor_at(snapshot, span.start)
    if cursor.op is None or cursor.op.model.known:
        return
    file = model_file(snapshot.configuration, folder)
    try:
        exists = file.exists()
        content = file.read_bytes().decode("utf-8-sig") if exists else ""
    except (OSError, UnicodeDecodeError):
        return
    operations = client.capability("workspace.workspace_edit.resource_operations", ())
    can_create = lsp.ResourceOperationKind.Create in operations
    if not (exists or can_create) or (start := start_model(cursor, file, content)) is None:
        return
    line_end = "\r\n" if "\r\n" in content else "\n"
    text = Snapshot.of(content, snapshot.language)
    target = Document(file.as_uri(), text, client.encoding, line_end=line_end)
    edit = client.workspace_edit({target: [start.edit]})
    if not exists:
        if edit.document_changes is None:
            return
        create = lsp.CreateFile(target.uri, options=lsp.CreateFileOptions(ignore_if_exists=True))
        edit.document_changes = [create, *edit.document_changes]
    title, command = clipped(start.title, _TITLE_LENGTH), None
    if client.capability("window.show_document.support"):
        source, place = lsp.TextDocumentIdentifier(document.uri), target.location(start.edit.span)
        argument = Places(source, document.lsp_position(span.start), title, [place])
        command = lsp.Command(title=title, command=SHOW_PLACES, arguments=[argument])
    yield lsp.CodeAction(title, _QUICK_FIX, edit=edit, command=command)
