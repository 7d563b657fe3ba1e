"""The lenses that lead from a function, or a loop, to the dumps that changed it."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

from lsprotocol import types as lsp

from irls.features.content import clipped
from irls.server.handlers.dumps import OPEN_DIFF, SHOW_DIFF
from irls.server.handlers.places import SHOW_PLACES, Places
from irls.server.pipeline import Pipeline, may_be_dump
from irls.server.request import RefusedError, Request, command
from irls.workspace.snapshot import View

_PASS_NAME_LENGTH = 60
_MOST_FOLDER_BYTES = 32 << 20
"""Nobody asked for a lens, so it is not worth reading a larger folder."""


class DumpLenses:
    def __init__(self, request: Request) -> None:
        self._request = request

    @cached_property
    def _pipeline(self) -> Pipeline | None:
        try:
            return Pipeline(self._request, _MOST_FOLDER_BYTES)
        except RefusedError:
            return None

    def of(self, view: View) -> Iterator[lsp.CodeLens]:
        document, client = self._request.document, self._request.client
        if view.unit.name is None or not may_be_dump(document, view):
            return
        from irls.features.dumps.steps import header_span
        from irls.features.dumps.trail import made_by, trail

        pipeline = self._pipeline
        if pipeline is None or (version := pipeline.version_at(view.line(0))) is None:
            return
        place = document.range(header_span(view))
        for other, pattern in zip(trail(version), ("◀ {}", "{} ▶"), strict=True):
            if other is not None:
                title = pattern.format(clipped(made_by(other), _PASS_NAME_LENGTH))
                there = pipeline.location(header_span(other.printed))
                to = Places(document.identifier, place.start, title, [there])
                yield lsp.CodeLens(place, command(title, SHOW_PLACES, to))
        has_changed = version.previous is not None and not version.same
        if has_changed and (client.runs(SHOW_DIFF) or client.shows_documents):
            at = lsp.TextDocumentPositionParams(document.identifier, place.start)
            shows = SHOW_DIFF if client.runs(SHOW_DIFF) else OPEN_DIFF
            yield lsp.CodeLens(place, command("What changed", shows, at))
