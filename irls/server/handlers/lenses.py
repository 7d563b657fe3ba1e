"""Code lenses, bounded to the part of a document that the user is in, and what a click does."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

import attrs
from lsprotocol import types as lsp

from irls.features.content import Lens, clipped
from irls.features.dumps.steps import header_span, step
from irls.features.lenses import gather as lenses
from irls.server.document import Document
from irls.server.handlers.dumps import OPEN_DIFF, SHOW_DIFF
from irls.server.request import HANDLERS, Lane, Request, command
from irls.text.cancellation import checkpoint
from irls.workspace.snapshot import View

SHOW_PLACES = "irls.showPlaces"
PEEK_PLACES = "irls.peekPlaces"
"""An editor's plug-in runs this one itself."""

_LINES_FOR_EACH_LENS = 5
_PLACES_SHOWN = 50
_LABEL_LENGTH = 80
_PASS_NAME_LENGTH = 60

_Candidate = tuple[int, Callable[[], lsp.CodeLens]]
"""A line, and a way to make its lens: only those that are kept are worth converting."""


@attrs.define
class Places:
    text_document: lsp.TextDocumentIdentifier
    position: lsp.Position
    title: str
    locations: list[lsp.Location]


@HANDLERS.request(lsp.TEXT_DOCUMENT_CODE_LENS, Lane.LENSES)
def code_lenses(request: Request, _: lsp.CodeLensParams) -> list[lsp.CodeLens]:
    document, limit = request.document, request.settings.lenses.limit
    if request.settings.lenses.show == "none":
        return []
    total, size = len(document.snapshot.text), _LINES_FOR_EACH_LENS * max(limit, 1000)
    here = min(request.viewport.line, total - 1)
    first = max(min(here - size // 2, total - size), 0)
    views, lines = lenses.whole_units(document.snapshot, range(first, min(first + size, total)))
    found = [one for one in _candidates(request, views) if one[0] in lines]
    if len(found) > limit:
        found.sort(key=lambda one: abs(one[0] - here))
        reach = abs(found[limit][0] - here)
        lines = range(max(here - reach + 1, lines.start), min(here + reach, lines.stop))
        del found[limit:]
    result = [make() for _, make in sorted(found, key=lambda one: one[0])]
    request.viewport.lens_lines = None
    if len(lines) < total:
        result += _notices(document, lines or range(here, here + 1))
        # They are made again before the user reaches their edge.
        start = (lines.start + here) // 2 if lines.start else 0
        stop = (lines.stop + here) // 2 + 1 if lines.stop < total else total
        request.viewport.lens_lines = range(min(start, here), stop)
    return result


@HANDLERS.command(SHOW_PLACES, Lane.QUICK, Places)
def show_places(request: Request, params: Places) -> None:
    text = request.document.snapshot.text
    places = []
    for place in params.locations:
        line = place.range.start.line
        places.append((f"{line + 1}: {clipped(text.line(line).strip(), _LABEL_LENGTH)}", place))
    request.client.show_places(params.title, places)


def _candidates(request: Request, views: list[View]) -> Iterator[_Candidate]:
    show_all = request.settings.lenses.show == "all"
    for view in views:
        checkpoint()
        for made in _dump_lenses(request, view):
            yield made.range.start.line, partial(attrs.evolve, made)
        for lens in lenses.unit_lenses(view, show_all):
            yield view.line(lens.span.line), partial(_code_lens, request, view, lens)


def _code_lens(request: Request, view: View, lens: Lens) -> lsp.CodeLens:
    checkpoint()
    document, title = request.document, lenses.title(lens)
    place = document.range(view.absolute(lens.span))
    locations = [document.location(span) for span in lenses.places(view, lens)[:_PLACES_SHOWN]]
    name = PEEK_PLACES if locations and request.client.runs(PEEK_PLACES) else SHOW_PLACES
    argument = Places(document.identifier, place.start, title, locations)
    return lsp.CodeLens(place, command(title, name, argument))


def _dump_lenses(request: Request, view: View) -> Iterator[lsp.CodeLens]:
    """They lead to the same function in the pass dumps before and after this one."""
    earlier, later = step(view, -1), step(view, +1)
    if earlier is None and later is None:
        return
    document, client = request.document, request.client
    place = document.range(header_span(view))
    for other, pattern in ((earlier, "◀ {}"), (later, "{} ▶")):
        if other is not None:
            name = clipped(other.title, _PASS_NAME_LENGTH)
            title = pattern.format(name if other.differs else f"{name} (same)")
            to = Places(document.identifier, place.start, title, [document.location(other.span)])
            yield lsp.CodeLens(place, command(title, SHOW_PLACES, to))
    if earlier and earlier.differs and (client.runs(SHOW_DIFF) or client.shows_documents):
        at = lsp.TextDocumentPositionParams(document.identifier, place.start)
        shows = SHOW_DIFF if client.runs(SHOW_DIFF) else OPEN_DIFF
        yield lsp.CodeLens(place, command("What changed", shows, at))


def _notices(document: Document, lines: range) -> Iterator[lsp.CodeLens]:
    title = f"irls: lenses are cut to lines {lines.start + 1:,}–{lines.stop:,}"
    advice = f"{title}. They follow the cursor, and the setting irls.lenses.limit shows more."
    last = len(document.snapshot.text) - 1
    for line in sorted({0, lines.start, min(lines.stop, last)}):
        position = lsp.Position(line, 0)
        argument = Places(document.identifier, position, advice, [])
        yield lsp.CodeLens(lsp.Range(position, position), command(title, SHOW_PLACES, argument))
