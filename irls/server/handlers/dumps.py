"""The difference that a pass made to a function in a pass dump."""

from __future__ import annotations

import attrs
from lsprotocol import types as lsp

from irls.features.dumps.steps import difference
from irls.server.handlers.scratch import open_scratch
from irls.server.request import HANDLERS, Lane, RefusedError, Request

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


@HANDLERS.request("irls/dumpDiff", Lane.SLOW, params=lsp.TextDocumentPositionParams)
def dump_diff(request: Request, params: lsp.TextDocumentPositionParams) -> DumpDiff:
    document = request.document
    found = difference(document.snapshot, document.position(params.position))
    if found is None:
        raise RefusedError("no earlier pass dump has the function that is here")
    before, after = ("\n".join(lines) + "\n" for lines in (found.before, found.after))
    return DumpDiff(found.before_title, found.after_title, before, after, found.unified())


@HANDLERS.command(OPEN_DIFF, Lane.SLOW, lsp.TextDocumentPositionParams)
def open_dump_diff(request: Request, params: lsp.TextDocumentPositionParams) -> None:
    if unified := dump_diff(request, params).unified:
        open_scratch(request, "diff", unified)
    else:
        request.client.tell("only names and numbers changed")
