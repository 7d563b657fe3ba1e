"""What the client can do, and ways to ask it that suit what it can do."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Future
from typing import Any

from lsprotocol import types as lsp

from irls.server.document import Document
from irls.server.protocol import Server
from irls.text.encoding import Encoding
from irls.text.span import Edit


class Client:
    """Any thread may use it. Nothing here waits for the client."""

    def __init__(self, server: Server) -> None:
        self.server = server

    @property
    def encoding(self) -> Encoding:
        chosen = self.server.workspace.position_encoding
        return Encoding(lsp.PositionEncodingKind(chosen).value)

    def capability(self, path: str, default: Any = None) -> Any:
        """`path` is dotted, in snake case: `window.show_document.support`."""
        found: object = self.server.client_capabilities
        for name in path.split("."):
            found = getattr(found, name, None)
        return default if found is None else found

    def runs(self, command: str) -> bool:
        """Whether an irls plug-in has announced that it runs this command itself."""
        found = self.capability("experimental")
        for name in ("irls", "commands"):
            found = found.get(name) if isinstance(found, dict) else None
        return isinstance(found, list) and command in found

    def tell(self, message: str, kind: lsp.MessageType = lsp.MessageType.Info) -> None:
        # VS Code makes `[text](command:...)` in a message a link, and messages quote users' text.
        text = f"irls: {message}".replace("](", "] (")
        self.server.window_show_message(lsp.ShowMessageParams(kind, text))

    def refresh(self, method: str, capability: str) -> None:
        if self.capability(f"workspace.{capability}.refresh_support"):
            self.server.protocol.send_request(method)

    def show_places(self, title: str, places: Sequence[tuple[str, lsp.Location]]) -> None:
        """Goes to the one place, or to the one whose label the user picks, or else lists them."""
        by_label = dict(places)
        if not places or not self.capability("window.show_document.support"):
            self.tell("\n".join([title, *by_label]))
        elif len(places) == 1:
            self.show(places[0][1])
        else:

            def go(answer: Future[Any]) -> None:
                choice = None if answer.cancelled() or answer.exception() else answer.result()
                if choice is not None and choice.title in by_label:
                    self.show(by_label[choice.title])

            choices = [lsp.MessageActionItem(label) for label in by_label]
            text = title.replace("](", "] (")
            question = lsp.ShowMessageRequestParams(lsp.MessageType.Info, text, choices)
            self.server.window_show_message_request(question).add_done_callback(go)

    def show(self, place: lsp.Location) -> None:
        params = lsp.ShowDocumentParams(place.uri, take_focus=True, selection=place.range)
        self.server.window_show_document(params)

    def workspace_edit(self, edits: Mapping[Document, Iterable[Edit]]) -> lsp.WorkspaceEdit:
        """With versions where the client takes them, so that it refuses an edit that is late."""
        if not self.capability("workspace.workspace_edit.document_changes"):
            return lsp.WorkspaceEdit({one.uri: one.text_edits(edits[one]) for one in edits})
        changes = [
            lsp.TextDocumentEdit(
                lsp.OptionalVersionedTextDocumentIdentifier(uri=one.uri, version=one.version),
                one.text_edits(edits[one]),
            )
            for one in edits
        ]
        return lsp.WorkspaceEdit(document_changes=changes)
