"""Real servers. One takes a second to start, so tests share them where they can."""

from functools import cache

import pytest
from lsprotocol import types as lsp

from tests.lsp.editor import Editor, capabilities


@pytest.fixture(autouse=True, scope="module")
def _own_temporary_folder(tmp_path_factory):
    """The server never deletes the files that it shows, so they go where pytest clears up."""
    # Not for every test: Chromium puts sockets in TMPDIR, and their paths must be short.
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TMPDIR", str(tmp_path_factory.mktemp("shown")))
        yield


@pytest.fixture(scope="session")
def _editors(tmp_path_factory):
    started = []

    @cache
    def editor(encoding, commands):
        able = capabilities(encoding, commands) if encoding else lsp.ClientCapabilities()
        started.append(Editor(tmp_path_factory.mktemp("workspace"), able))
        return started[-1]

    yield editor
    for one in started:
        one.stop()


@pytest.fixture
def editor_with(_editors):
    """Makes an editor with an encoding, or with a plug-in that runs these commands."""
    used = set()

    def editor(encoding="utf-16", commands=()):
        used.add(found := _editors(encoding, tuple(commands)))
        return found

    yield editor
    for one in used:
        one.reset()


@pytest.fixture
def editor(editor_with):
    """With much of LSP, and no plug-in."""
    return editor_with()


@pytest.fixture
def bare_editor(editor_with):
    """With no optional part of LSP."""
    return editor_with(encoding=None)
