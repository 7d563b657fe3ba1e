"""The lenses that step through a pass dump, and the difference that a pass made."""

from __future__ import annotations

from collections.abc import Iterator

import attrs
from lsprotocol import types as lsp

from irls.features.content import clipped
from irls.features.dumps.steps import difference, header_span, step
from irls.server.handlers import Handlers, Lane, RefusedError, Request
from irls.server.lenses import SHOW_PLACES, Places
from irls.server.scratch import open_scratch
from irls.workspace.snapshot import View

OPEN_DIFF = "irls.openDumpDiff"
SHOW_DIFF = "irls.showDumpDiff"
"""A plug-in's."""

_TITLE_LENGTH = 60

HANDLERS = Handlers()


@attrs.define
class At:
    text_document: lsp.TextDocumentIdentifier
    position: lsp.Position


@attrs.define
class DumpDiff:
    before_title: str
    after_title: str
    before: str
    after: str
    unified: str


@HANDLERS.lenses
def dump_lenses(request: Request, view: View) -> Iterator[lsp.CodeLens]:
    earlier, later = step(view, -1), step(view, +1)
    if earlier is None and later is None:
        return
    document = request.document
    place = document.range(header_span(view))
    identifier = lsp.TextDocumentIdentifier(document.uri)
    for other, pattern in ((earlier, "◀ {}"), (later, "{} ▶")):
        if other is not None:
            title = pattern.format(
                clipped(other.title, _TITLE_LENGTH) + " (same)" * (not other.differs)
            )
            target = Places(identifier, place.start, title, [document.location(other.span)])
            yield lsp.CodeLens(
                place, lsp.Command(title=title, command=SHOW_PLACES, arguments=[target])
            )
    name = SHOW_DIFF if request.client.runs(SHOW_DIFF) else OPEN_DIFF
    can_show = name == SHOW_DIFF or request.client.capability("window.show_document.support")
    if earlier is not None and earlier.differs and can_show:
        command = lsp.Command(
            title="What changed", command=name, arguments=[At(identifier, place.start)]
        )
        yield lsp.CodeLens(place, command)


@HANDLERS.request("irls/dumpDiff", Lane.SLOW, params=At)
def dump_diff(request: Request, params: At) -> DumpDiff:
    document = request.document
    found = difference(document.snapshot, document.position(params.position))
    if found is None:
        raise RefusedError("no earlier pass dump has the function that is here")
    titles, comparison = (found.before_title, found.after_title), found.comparison
    before, after = ("\n".join(lines) + "\n" for lines in (comparison.before, comparison.after))
    return DumpDiff(*titles, before, after, comparison.unified(*titles))


@HANDLERS.command(OPEN_DIFF, Lane.SLOW, At)
def open_dump_diff(request: Request, params: At) -> None:
    if unified := dump_diff(request, params).unified:
        open_scratch(request, "diff", unified)
    else:
        request.client.tell("only names and numbers changed")
