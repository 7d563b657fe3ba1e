"""Clients that know less of the protocol than the server does, or more."""

from enum import EnumType

import pytest
from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException

from irls.server.protocol import Server
from tests.lsp.editor import Editor
from tests.lsp.test_findings import DEAD, FREED, UNKNOWN, titled
from tests.lsp.test_protocol import BROKEN, URI
from tests.lsp.wire import Wire, at


@pytest.fixture
def editor_of_commands(tmp_path):
    workspace = lsp.WorkspaceClientCapabilities(apply_edit=True)
    yield (editor := Editor(tmp_path, lsp.ClientCapabilities(workspace=workspace)))
    editor.stop()


def test_every_enumeration_takes_an_unknown_value():
    protocol = Server().protocol
    kinds = [kind for kind in vars(lsp).values() if isinstance(kind, EnumType)]
    assert lsp.SymbolKind in kinds
    for kind in kinds:
        known = next(iter(kind))
        unknown = "newer" if isinstance(known.value, str) else 999
        assert protocol.structure(unknown, kind) == unknown
        assert protocol.structure(known.value, kind) is known


def test_unknown_values_fail_no_message():
    able = {
        "hover": {"contentFormat": ["asciidoc", "markdown"]},
        "documentSymbol": {"symbolKind": {"valueSet": [1, 99]}},
        "publishDiagnostics": {"tagSupport": {"valueSet": [99]}},
    }
    place = at(URI, 1, 11)
    span = {"start": place["position"], "end": place["position"]}
    shown = {"range": span, "message": "", "severity": 9, "tags": [9]}
    context = {"triggerKind": 9, "diagnostics": [shown]}
    with Wire() as wire:
        wire.result("initialize", {"capabilities": {"textDocument": able}, "trace": "compact"})
        wire.notify("$/setTrace", {"value": "compact"})
        wire.notify("workspace/didChangeWatchedFiles", {"changes": [{"uri": URI, "type": 9}]})
        wire.open(URI, BROKEN)
        assert wire.result("textDocument/hover", at(URI, 0, 12))["contents"]["kind"] == "markdown"
        assert "items" in wire.result("textDocument/completion", {**place, "context": context})
        assert wire.result("textDocument/codeAction", {**place, "range": span, "context": context})
        assert not [one for one in wire.passed if one["method"] == "window/showMessage"]


def test_a_bare_client_gets_nothing_that_it_did_not_declare(bare_editor):
    assert bare_editor.provides.code_action_provider is True
    buffer = bare_editor.open(FREED["llvm"])
    (found,) = (one for one in buffer.diagnostics() if one.code == "use-after-free")
    assert found.related_information is None
    assert "\nline 3: " in found.message
    buffer = bare_editor.open(DEAD)
    assert [one.tags for one in buffer.diagnostics()] == [None, None]
    assert {one.command for one in buffer.actions()} == {"irls.openSlice"}


def test_a_client_without_literals_gets_edits_through_commands(editor_of_commands):
    editor = editor_of_commands
    buffer = editor.open(DEAD)
    offered = buffer.actions()
    editor.execute(titled(offered, "Remove"))
    assert "%unused" not in str(buffer.text)
    with pytest.raises(JsonRpcException, match="has changed"):
        editor.execute(titled(offered, "Ignore"))
    editor.execute(*buffer.actions(only=["source.fixAll"]))
    assert buffer.diagnostics() == []


def test_a_client_without_literals_starts_a_model_through_a_command(editor_of_commands):
    editor = editor_of_commands
    (file := editor.folder / "irls.toml").write_text("")
    held = editor.open_text("# unsaved", file.as_uri(), "toml")
    buffer = editor.open(UNKNOWN)
    editor.execute(titled(buffer.actions(), "Start a model"))
    assert str(held.text).startswith('# unsaved\n\n[ops."acme.release"]\n')
    assert not [one for one in buffer.actions() if "model" in one.title]
