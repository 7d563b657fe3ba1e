"""Progress is shown only for long work, and only once the client has agreed to it."""

from concurrent.futures import Future
from types import SimpleNamespace

import pytest

from irls.server import progress as module
from irls.server.progress import Progress


def shown(supported=True, answer=lambda created: created.set_result(None)):
    """What is sent for work with a tick before the client answers, and two after."""
    sent, created = [], Future()
    server = SimpleNamespace(
        window_work_done_progress_create=lambda _: sent.append("create") or created,
        progress=lambda params: sent.append(params.value.kind),
    )
    progress = Progress(SimpleNamespace(server=server, capability=lambda _: supported), "checking")
    progress.tick()
    progress.tick()
    answer(created)
    progress.tick()
    progress.tick()
    progress.end()
    return sent


@pytest.fixture
def long_work(monkeypatch):
    monkeypatch.setattr(module, "_QUIET_SECONDS", 0)


def test_short_work_shows_nothing(monkeypatch):
    monkeypatch.setattr(module, "_QUIET_SECONDS", 1000)
    assert shown() == []


def test_long_work_begins_reports_and_ends(long_work):
    assert shown() == ["create", "begin", "report", "end"]


def test_nothing_is_shown_unless_the_client_agrees(long_work):
    assert shown(supported=False) == []
    assert shown(answer=lambda created: None) == ["create"]
    assert shown(answer=lambda created: created.set_exception(OSError())) == ["create"]
