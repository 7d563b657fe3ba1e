"""Replies to messages that are wrong or late, and the ways in which the server ends."""

import json
import subprocess
import sys
import threading

import pytest

from tests.lsp.editor import COMMAND, TIMEOUT
from tests.lsp.wire import Wire, at

PARSE_ERROR, INVALID_REQUEST, NOT_FOUND, INVALID_PARAMS = -32700, -32600, -32601, -32602
NOT_INITIALIZED, CANCELLED, CONTENT_MODIFIED = -32002, -32800, -32801

URI = "file:///no-such/a.ll"
DOCUMENT = {"textDocument": {"uri": URI}}
BROKEN = "define i32 @f() {\n  ret i32 %nowhere\n}\n"
# Its analysis takes seconds, so a message sent right after a request arrives in time.
LONG = "".join(
    [
        "define ptr @f(ptr %p0) {\n",
        *(f"  %p{n + 1} = getelementptr i8, ptr %p{n}, i64 1\n" for n in range(30_000)),
        "  ret ptr %nowhere\n}\n",
    ]
)


@pytest.fixture(scope="module")
def _wire():
    with Wire() as wire:
        wire.initialize()
        yield wire


@pytest.fixture
def wire(_wire):
    yield _wire
    _wire.close(URI)
    _wire.settle()
    _wire.passed.clear()
    assert "Traceback" not in _wire.log()


def code(reply):
    assert "result" not in reply
    return reply["error"]["code"]


@pytest.mark.parametrize(
    ("method", "params", "expected"),
    [
        ("textDocument/hover", None, INVALID_PARAMS),
        ("textDocument/hover", [], INVALID_PARAMS),
        ("textDocument/hover", DOCUMENT, INVALID_PARAMS),
        ("textDocument/hover", at(URI, -1, 0), INVALID_PARAMS),
        ("textDocument/hover", at(URI, "one", 0), INVALID_PARAMS),
        ("workspace/executeCommand", {"command": "irls.unheardOf"}, INVALID_PARAMS),
        ("workspace/executeCommand", {"command": "irls.fixAll"}, INVALID_PARAMS),
        ("workspace/executeCommand", {"command": "irls.fixAll", "arguments": [3]}, INVALID_PARAMS),
        ("textDocument/formatting", {}, NOT_FOUND),
        ("textDocument/didClose", DOCUMENT, NOT_FOUND),
        ("$/unheardOf", None, NOT_FOUND),
        ("initialize", {"capabilities": {}}, INVALID_REQUEST),
    ],
)
def test_a_wrong_request_gets_its_error(wire, method, params, expected):
    assert code(wire.request(method, params)) == expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (b'{"jsonrpc": "2.0", "id": ', PARSE_ERROR),
        (b'"\xff"', PARSE_ERROR),
        (b"[" * 100_000, PARSE_ERROR),
        (b"[]", INVALID_REQUEST),
        (b'{"method": "shutdown"}', INVALID_REQUEST),
        (b'{"jsonrpc": "2.0", "method": 3}', INVALID_REQUEST),
        (b'{"jsonrpc": "2.0", "method": "shutdown", "id": {}}', INVALID_REQUEST),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_message_that_is_no_request_gets_an_error_without_an_id(wire, body, expected):
    wire.send_bytes(body)
    assert code(wire.reply(None)) == expected


def test_stray_notifications_and_replies_change_nothing(wire):
    wire.open(URI, BROKEN)
    wire.notify("$/cancelRequest", {"id": "never sent"})
    wire.notify("$/unheardOf", {"jsonrpc": "nested"})
    wire.notify("textDocument/hover", at(URI, 0, 0))
    wire.send(id="never asked", result=None)
    wire.send(id=[], error=3)
    wire.replace("file:///not-open.ll", 1, (0, 0), (0, 0), "x")
    wire.close("file:///not-open.ll")
    wire.notify("textDocument/didChange", DOCUMENT)
    assert "@f" in wire.result("textDocument/hover", at(URI, 0, 12))["contents"]["value"]
    shown = [one["params"] for one in wire.passed if one["method"] == "window/showMessage"]
    assert ["malformed textDocument/didChange" in one["message"] for one in shown] == [True]


def test_a_cancelled_request_gets_one_reply(wire):
    wire.open(URI, LONG)
    number = wire.start("textDocument/hover", at(URI, 30_000, 4))
    wire.notify("$/cancelRequest", {"id": number})
    assert code(wire.reply(number)) == CANCELLED
    wire.open(URI, BROKEN)
    assert wire.result("textDocument/hover", at(URI, 0, 12))
    assert not [one for one in wire.passed if one.get("id") == number]


def test_an_edit_drops_a_lens_request(wire):
    wire.open(URI, LONG)
    number = wire.start("textDocument/codeLens", DOCUMENT)
    wire.replace(URI, 1, (0, 0), (0, 0), "\n")
    assert code(wire.reply(number)) == CONTENT_MODIFIED


def test_nothing_of_a_closed_document_is_published_after_it_reopens(wire):
    wire.open(URI, LONG, version=5)
    assert wire.result("textDocument/definition", at(URI, 2, 31))
    wire.close(URI)
    wire.open(URI, BROKEN, version=1)
    wire.settle()
    published = [one["params"] for one in wire.passed if "diagnostics" in one["params"]]
    cleared, last = published[-2:]
    assert cleared["diagnostics"] == []
    assert (last["version"], [one["range"]["start"]["line"] for one in last["diagnostics"]]) == (
        1,
        [1],
    )


def test_requests_are_refused_before_initialize_and_after_shutdown():
    with Wire() as wire:
        assert code(wire.request("textDocument/hover", at(URI, 0, 0))) == NOT_INITIALIZED
        wire.open(URI, BROKEN)
        wire.initialize()
        assert wire.result("textDocument/hover", at(URI, 0, 12)) is None
        wire.open(URI, LONG)
        pending = wire.start("textDocument/codeLens", DOCUMENT)
        assert wire.result("shutdown") is None
        assert code(wire.reply(pending)) == CANCELLED
        assert code(wire.request("textDocument/hover", at(URI, 0, 0))) == INVALID_REQUEST
        wire.send(method="exit")
        assert wire.process.wait(TIMEOUT) == 0


@pytest.mark.parametrize("how", ["exit", "closed input", "dead client"])
def test_the_server_ends_when_its_client_goes_during_analysis(how):
    if how == "dead client" and sys.platform == "win32":
        pytest.skip("needs signals")
    waiting = [sys.executable, "-c", "import sys; sys.stdin.read()"]
    with Wire() as wire, subprocess.Popen(waiting, stdin=subprocess.PIPE) as client:
        wire.initialize(process=client.pid)
        wire.open(URI, LONG)
        if how == "exit":
            wire.send(method="exit")
        elif how == "closed input":
            wire.process.stdin.close()
        else:
            client.communicate()
        assert wire.process.wait(TIMEOUT) == 1
        assert wire.log() == ""


@pytest.mark.parametrize("closes", [True, False])
def test_the_server_ends_though_nobody_reads_its_output(closes):
    # Each reply repeats the name, so together they overfill the pipe.
    messages = [{"id": 0, "method": "initialize", "params": {"capabilities": {}}}]
    messages += [{"id": number, "method": "x" * 1000} for number in range(1, 300)]
    bodies = [json.dumps({"jsonrpc": "2.0", **one}).encode() for one in messages]
    bodies += [] if closes else [b'{"jsonrpc": "2.0", "method": "exit"}']
    with subprocess.Popen(COMMAND, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        watchdog = threading.Timer(TIMEOUT, server.kill)
        watchdog.start()
        try:
            for body in bodies:
                server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
            server.stdin.close() if closes else server.stdin.flush()
            assert server.wait() == 1
        finally:
            watchdog.cancel()
