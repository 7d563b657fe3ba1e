"""How a module adds to the protocol: it has a `HANDLERS`, and the server finds it.

HANDLERS = Handlers()

@HANDLERS.request(lsp.TEXT_DOCUMENT_REFERENCES, Lane.SLOW)
def references(request: Request, params: lsp.ReferenceParams) -> list[lsp.Location]:
    document = request.document
    spans = find(document.snapshot, document.position(params.position))
    return [document.location(span) for span in spans]
"""

from __future__ import annotations

import importlib
import pkgutil
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException

from irls.server.client import Client
from irls.server.document import Document
from irls.server.scheduler import Lane as Lane
from irls.server.settings import Settings
from irls.server.viewport import Viewport
from irls.text.span import Span
from irls.workspace.snapshot import View


class RefusedError(JsonRpcException):
    """A request that cannot be met. The user sees the message."""

    CODE = lsp.LSPErrorCodes.RequestFailed.value


class NotOpenError(Exception):
    """The reply to a request about a document that is not open, or is not IR text, is null."""


@dataclass(frozen=True)
class Request:
    """The world as it was when a request arrived."""

    client: Client
    settings: Settings
    documents: Mapping[str, Document]
    """Those that are open, by URI."""
    folders: tuple[Path, ...]
    uri: str | None
    """From `textDocument` in the parameters."""
    viewport: Viewport

    @property
    def document(self) -> Document:
        document = self.documents.get(self.uri or "")
        if document is None or document.refusal:
            raise NotOpenError
        return document


@dataclass(frozen=True)
class Handler:
    function: Callable[[Request, Any], object]
    lane: Lane
    options: object = None
    params: type | None = None


Function = TypeVar("Function", bound=Callable[[Request, Any], object])
ActionSource = Callable[[Request, Span], Iterable[lsp.CodeAction]]
LensSource = Callable[[Request, View], Iterable[lsp.CodeLens]]


@dataclass
class Handlers:
    requests: dict[str, Handler] = field(default_factory=dict)
    commands: dict[str, Handler] = field(default_factory=dict)
    action_sources: list[ActionSource] = field(default_factory=list)
    lens_sources: list[LensSource] = field(default_factory=list)

    def request(
        self, method: str, lane: Lane, options: object = None, params: type | None = None
    ) -> Callable[[Function], Function]:
        """`options` go into the capabilities. `params` is the attrs class of a custom request's."""

        def register(function: Function) -> Function:
            self.requests[method] = Handler(function, lane, options, params)
            return function

        return register

    def command(self, name: str, lane: Lane, params: type) -> Callable[[Function], Function]:
        """For `workspace/executeCommand`, with one argument of the attrs class `params`."""

        def register(function: Function) -> Function:
            self.commands[name] = Handler(function, lane, params=params)
            return function

        return register

    def code_actions(self, source: ActionSource) -> ActionSource:
        """Asked on every move of the cursor, so costly work belongs in a command."""
        self.action_sources.append(source)
        return source

    def lenses(self, source: LensSource) -> LensSource:
        """Asked for each unit that gets lenses."""
        self.lens_sources.append(source)
        return source


@cache
def all_handlers() -> Handlers:
    found = Handlers()
    for module in pkgutil.walk_packages([str(Path(__file__).parent)], f"{__package__}."):
        if (own := getattr(importlib.import_module(module.name), "HANDLERS", None)) is not None:
            found.requests.update(own.requests)
            found.commands.update(own.commands)
            found.action_sources += own.action_sources
            found.lens_sources += own.lens_sources
    return found
