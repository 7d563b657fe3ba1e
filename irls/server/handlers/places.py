"""What a click on a lens does: goes to a place, or offers several."""

from __future__ import annotations

import attrs
from lsprotocol import types as lsp

from irls.features.content import clipped
from irls.server.document import path_of
from irls.server.request import HANDLERS, Lane, Request

SHOW_PLACES = "irls.showPlaces"
PEEK_PLACES = "irls.peekPlaces"
"""An editor's plug-in runs this one itself."""

_LABEL_LENGTH = 80


@attrs.define
class Places:
    text_document: lsp.TextDocumentIdentifier
    position: lsp.Position
    title: str
    locations: list[lsp.Location]


@HANDLERS.command(SHOW_PLACES, Lane.QUICK, Places)
def show_places(request: Request, params: Places) -> None:
    document = request.document
    places = []
    for place in params.locations:
        line = place.range.start.line
        if place.uri == document.uri:
            text = clipped(document.snapshot.text.line(line).strip(), _LABEL_LENGTH)
            places.append((f"{line + 1}: {text}", place))
        else:
            places.append((f"{path_of(place.uri) or place.uri}:{line + 1}", place))
    request.client.show_places(params.title, places)
