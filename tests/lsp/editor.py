"""A blocking face on pytest-lsp's client, which drives a real `irls serve`."""

import asyncio
import itertools
import sys
from dataclasses import dataclass

import pytest_lsp
from lsprotocol import types as lsp
from lsprotocol.converters import get_converter

from irls.text.encoding import Encoding
from irls.text.span import Edit, Position, Span
from irls.text.store import Text
from tests.support.marked import marked

COMMAND = [sys.executable, "-m", "irls", "serve"]
TIMEOUT = 120
SUFFIXES = {"mlir": "mlir", "llvm": "ll"}

_converter = get_converter()


def capabilities(encoding="utf-16", commands=()):
    """A recent Neovim's. `commands` are those that a plug-in would announce."""
    found = pytest_lsp.client_capabilities("neovim@v0.11.0")
    found.general.position_encodings = [encoding]
    found.workspace.workspace_edit.document_changes = True
    found.workspace.code_lens = lsp.CodeLensWorkspaceClientCapabilities(refresh_support=True)
    found.text_document.publish_diagnostics.related_information = True
    found.experimental = {"irls": {"commands": list(commands), "guardsVerifier": True}}
    return found


def _action(data, _):
    is_bare = isinstance(data.get("command"), str)
    return _converter.structure(data, lsp.Command if is_bare else lsp.CodeAction)


class Editor:
    def __init__(self, folder, capabilities, options=None):
        self.folder = folder
        self.buffers = {}
        self.published = []
        """Every `PublishDiagnosticsParams`, in order."""
        self.questions = []
        """Every `window/showMessageRequest`. Each is answered with its last choice."""
        self.refreshes = []
        self._numbers = itertools.count()
        self._loop = asyncio.new_event_loop()
        self.client = client = pytest_lsp.make_test_lsp_client()
        # lsprotocol takes a code action that has a command for a bare command.
        client.protocol._converter.register_structure_hook(lsp.Command | lsp.CodeAction, _action)
        client.protocol.fm.features.update(
            {
                lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS: self._receive_diagnostics,
                lsp.WINDOW_SHOW_MESSAGE_REQUEST: self._answer,
                lsp.WORKSPACE_APPLY_EDIT: self._apply_for_server,
                lsp.WORKSPACE_CODE_LENS_REFRESH: lambda _: self.refreshes.append("lenses"),
                lsp.WORKSPACE_INLAY_HINT_REFRESH: lambda _: self.refreshes.append("hints"),
            }
        )
        self.run(client.start_io(*COMMAND))
        params = lsp.InitializeParams(
            capabilities,
            workspace_folders=[lsp.WorkspaceFolder(folder.as_uri(), folder.name)],
            initialization_options=options,
        )
        self.provides = self.run(client.initialize_session(params)).capabilities
        self.encoding = Encoding(lsp.PositionEncodingKind(self.provides.position_encoding).value)

    def run(self, awaitable):
        return self._loop.run_until_complete(asyncio.wait_for(awaitable, TIMEOUT))

    def request(self, method, params=None):
        """An error reply is raised as pygls's `JsonRpcException`."""
        return self.run(self.client.protocol.send_request_async(method, params))

    def notify(self, method, params):
        self.client.protocol.notify(method, params)

    def settle(self):
        """Waits for all diagnostics, and for the server to act on the answers that it asked for."""
        for _ in range(2):
            self.request("irls/waitUntilIdle", {})

    def execute(self, command):
        params = lsp.ExecuteCommandParams(command=command.command, arguments=command.arguments)
        result = self.request(lsp.WORKSPACE_EXECUTE_COMMAND, params)
        self.settle()
        return result

    def configure(self, **settings):
        self.client.set_configuration(settings, section="irls")
        self.notify(lsp.WORKSPACE_DID_CHANGE_CONFIGURATION, lsp.DidChangeConfigurationParams({}))
        self.settle()

    def open(self, source, name=None):
        """`source` may have a cursor and underlines: see tests/support/marked.py."""
        found = marked(source)
        language = found.snapshot.language.value
        name = name or f"test{next(self._numbers)}.{SUFFIXES[language]}"
        buffer = self.open_text(str(found.snapshot.text), (self.folder / name).as_uri(), language)
        buffer.marked = found
        return buffer

    def open_text(self, text, uri, language_id=""):
        self.buffers[uri] = Buffer(self, uri, Text.of(text))
        item = lsp.TextDocumentItem(uri, language_id, 0, text)
        self.notify(lsp.TEXT_DOCUMENT_DID_OPEN, lsp.DidOpenTextDocumentParams(item))
        return self.buffers[uri]

    def apply(self, edit):
        changes = dict(edit.changes or {})
        for change in edit.document_changes or ():
            assert change.text_document.version == self.buffers[change.text_document.uri].version
            changes[change.text_document.uri] = change.edits
        for uri, edits in changes.items():
            buffer = self.buffers[uri]
            spans = [(buffer.span(one.range), one.new_text) for one in edits]
            for span, text in sorted(spans, key=lambda pair: pair[0])[::-1]:
                buffer.replace(span, text)

    def reset(self):
        for buffer in list(self.buffers.values()):
            buffer.close()
        self.configure()
        client = self.client
        for log in self.published, self.questions, self.refreshes:
            log.clear()
        for log in client.messages, client.shown_documents, client.progress_reports:
            log.clear()

    def stop(self):
        self.run(self.client.shutdown_session())
        self.run(self.client.stop())
        self._loop.close()

    def _receive_diagnostics(self, params):
        self.published.append(params)

    def _answer(self, params):
        self.questions.append(params)
        return params.actions[-1]

    def _apply_for_server(self, params):
        self.apply(params.edit)
        return lsp.ApplyWorkspaceEditResult(applied=True)


@dataclass
class Buffer:
    """Takes and gives the product's positions, which count code points."""

    editor: Editor
    uri: str
    text: Text
    version: int = 0
    marked: object = None

    @property
    def identifier(self):
        return lsp.TextDocumentIdentifier(self.uri)

    def position(self, position):
        line, column = position
        return lsp.Position(line, self.editor.encoding.to_units(self.text.line(line), column))

    def range(self, span):
        return lsp.Range(self.position(span.start), self.position(span.end))

    def span(self, range):
        start, end = (
            (one.line, self.editor.encoding.to_column(self.text.line(one.line), one.character))
            for one in (range.start, range.end)
        )
        return Span(*start, *end)

    def find(self, text):
        """The span of the first `text`."""
        for number, line in enumerate(self.text):
            if (column := line.find(text)) >= 0:
                return Span(number, column, number, column + len(text))
        raise LookupError(text)

    def replace(self, span, text):
        change = lsp.TextDocumentContentChangePartial(self.range(span), text)
        self.text, _ = self.text.edited(Edit(span, text))
        self.version += 1
        identifier = lsp.VersionedTextDocumentIdentifier(self.version, self.uri)
        params = lsp.DidChangeTextDocumentParams(identifier, [change])
        self.editor.notify(lsp.TEXT_DOCUMENT_DID_CHANGE, params)

    def close(self):
        del self.editor.buffers[self.uri]
        params = lsp.DidCloseTextDocumentParams(self.identifier)
        self.editor.notify(lsp.TEXT_DOCUMENT_DID_CLOSE, params)

    def ask(self, name, at=None, **more):
        """`textDocument/NAME` at a position, by default the cursor. `more` are plain parameters."""
        method = f"textDocument/{name}"
        params = {"textDocument": {"uri": self.uri}, **more}
        if at := at or (self.marked and self.marked.cursor):
            place = _converter.unstructure(self.position(Position(*at)))
            params = {"position": place, "range": {"start": place, "end": place}, **params}
        message = {"jsonrpc": "2.0", "id": 0, "method": method, "params": params}
        typed = _converter.structure(message, lsp.METHOD_TO_TYPES[method][0])
        return self.editor.request(method, typed.params)

    def lenses(self):
        """As an editor shows them: those without a command are resolved."""
        found = self.ask("codeLens")
        return [
            one if one.command else self.editor.request("codeLens/resolve", one) for one in found
        ]

    def actions(self, at=None, only=None):
        return self.ask("codeAction", at, context={"diagnostics": [], "only": only})

    def diagnostics(self):
        self.editor.settle()
        last = next(one for one in reversed(self.editor.published) if one.uri == self.uri)
        assert last.version == self.version
        return list(last.diagnostics)

    def codes(self):
        return [one.code for one in self.diagnostics()]
