"""The server with the user's own verifier."""

import os

import pytest

from irls.text.span import Span
from tests.lsp.wire import Wire, at
from tests.support.command import CLEAN, UNDEFINED
from tests.support.verifiers import PRODUCT, REJECTS_MULI, Hanging, mock

TOP = Span(0, 0, 0, 0)
URI = "file:///nowhere/a.mlir"
PADDING = "".join(CLEAN.replace("@clean", f"@f{number}") for number in range(150))


@pytest.mark.parametrize("padding", ["", PADDING], ids=["short", "long"])
def test_its_errors_join_ours_and_follow_the_unsaved_text(padding, editor, tmp_path):
    buffer = editor.open(UNDEFINED + PRODUCT + padding)
    editor.configure(verifier={"mlir": mock(tmp_path, REJECTS_MULI)})
    assert buffer.codes() == ["undefined-name", "external-verifier"]
    buffer.replace(TOP, "\n")
    assert buffer.span(buffer.diagnostics()[1].range) == buffer.find("arith.muli")
    buffer.replace(buffer.find("muli"), "addi")
    assert buffer.codes() == ["undefined-name"]
    lines = {
        (one.version, found.range.start.line)
        for one in editor.published
        for found in one.diagnostics
        if found.code == "external-verifier"
    }
    assert lines == {(0, 5), (1, 6)}


def test_it_can_be_ignored_by_an_action_a_setting_or_unsetting_it(editor, tmp_path):
    verifier = {"mlir": [mock(tmp_path, REJECTS_MULI)], "llvm": []}
    buffer = editor.open(PRODUCT)
    for settings in ({}, {"verifier": verifier, "rules": {"ignore": ["external-verifier"]}}):
        editor.configure(verifier=verifier)
        assert buffer.codes() == ["external-verifier"]
        editor.configure(**settings)
        assert buffer.codes() == []
    editor.configure(verifier=verifier)
    (action,) = buffer.actions(at=(1, 8), only=["quickfix"])
    editor.apply(action.edit)
    assert buffer.codes() == []


def test_a_missing_program_is_told_once(editor):
    editor.configure(verifier={"mlir": "no-such-opt"})
    first, second = editor.open(UNDEFINED), editor.open(CLEAN)
    editor.settle()
    second.replace(TOP, "\n")
    assert (first.codes(), second.codes()) == (["undefined-name"], [])
    (shown,) = editor.client.messages
    assert "the verifier `no-such-opt` is not on PATH" in shown.message


def test_a_relative_path_is_refused(editor):
    editor.configure(verifier={"llvm": "build/bin/llvm-as"})
    (shown,) = editor.client.messages
    assert "`irls.verifier.llvm`: `build/bin/llvm-as` is relative" in shown.message


def test_nothing_waits_for_it_and_it_ends_with_an_edit_a_close_or_the_server(tmp_path):
    hanging = Hanging(tmp_path)
    with Wire() as wire:
        verifier = {"mlir": hanging.command, "timeout": 600}
        wire.initialize(initializationOptions={"verifier": verifier})
        endings = [
            lambda: wire.replace(URI, 1, (4, 0), (5, 0), ""),
            lambda: wire.close(URI),
            lambda: wire.notify("exit", None),
        ]
        for end in endings:
            wire.open(URI, UNDEFINED + "// hang\n")
            hanging.await_start()
            wire.wait(lambda one: one.get("params", {}).get("diagnostics"))
            assert wire.result("textDocument/definition", at(URI, 2, 10))
            end()
            hanging.await_end()


def test_edits_in_one_burst_share_a_run(editor, tmp_path):
    editor.configure(verifier={"mlir": mock(tmp_path, 'echo >>"$HERE/runs"')})
    buffer = editor.open(CLEAN)
    for _ in range(50):
        buffer.replace(TOP, "\n")
    assert buffer.codes() == []
    assert 1 <= len((tmp_path / "runs").read_text()) < 50


def test_a_client_whose_workspace_may_supply_settings_can_name_it_only_at_the_start(tmp_path):
    with Wire() as wire:
        wire.initialize()
        settings = {"irls": {"verifier": {"mlir": mock(tmp_path, 'touch "$HERE/ran"')}}}
        wire.notify("workspace/didChangeConfiguration", {"settings": settings})
        wire.open(URI, CLEAN)
        wire.settle()
        shown = wire.wait(lambda one: one.get("method") == "window/showMessage")
    assert "give it in `initializationOptions`" in shown["params"]["message"]
    assert os.listdir(tmp_path) == ["mock-opt"]
