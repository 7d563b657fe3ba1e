from pathlib import Path

import pytest
from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException
from pygls.uris import to_fs_path

PLUG_IN = ["irls.showSlice", "irls.showReproducer", "irls.showProvenance"]
SOURCE = """
    define ptr @f(i1 %c) {
      %"😀" = alloca i32
      %b = alloca i32
      %unused = alloca i32
      %p = select i1 %c, ptr %"😀", ptr %b
      ret ptr %p$0
    }
"""


def ask(buffer, method, at=None, **more):
    place = buffer.position(at or buffer.marked.cursor)
    position = {"line": place.line, "character": place.character}
    params = {"textDocument": {"uri": buffer.uri}, "position": position, **more}
    return buffer.editor.request(f"irls/{method}", params)


def slice_actions(buffer):
    return {action.title: action.command for action in buffer.actions(only=["refactor"])}


def test_a_slice_has_nodes_edges_and_ranges(editor):
    buffer = editor.open(SOURCE)
    graph = ask(buffer, "slice")
    assert (graph.title, graph.version, graph.complete) == ("Backward slice of %p", 0, True)
    texts = [buffer.text.slice(buffer.span(one)) for one in graph.ranges]
    assert texts[:3] == ["%c", '%"😀" = alloca i32', "%b = alloca i32"]
    assert [node.range for node in graph.nodes] == list(graph.ranges)
    assert [(edge.source, edge.target, edge.kind) for edge in graph.edges] == [
        (source, graph.root, "data") for source in range(3)
    ]
    assert [one.start.line for one in graph.context] == [0, 6]
    forward = ask(buffer, "slice", direction="forward", calls=True)
    assert [node.label.split()[0] for node in forward.nodes] == ["%p", "ret"]


def test_provenance_marks_the_objects(editor):
    buffer = editor.open(SOURCE)
    graph = ask(buffer, "provenance")
    assert [(node.range.start.line, node.object) for node in graph.nodes] == [
        (1, True),
        (2, True),
        (4, False),
    ]
    assert ask(buffer, "provenance", buffer.find("%c").start) is None


def test_a_reproducer_or_the_reason_for_none(editor):
    buffer = editor.open(SOURCE)
    reply = ask(buffer, "reproducer")
    assert reply.languageId == "llvm"
    assert "ret ptr %p" in reply.text
    assert "%unused" not in reply.text
    buffer.replace(buffer.find("%b = "), "%d = ")
    with pytest.raises(JsonRpcException, match="line 5 has an error") as refusal:
        ask(buffer, "reproducer")
    assert refusal.value.code == lsp.LSPErrorCodes.RequestFailed.value


def test_nothing_to_slice_is_null_and_a_wrong_direction_an_error(editor):
    buffer = editor.open(SOURCE)
    assert ask(buffer, "slice", buffer.find("define").start) is None
    with pytest.raises(JsonRpcException) as error:
        ask(buffer, "slice", direction="sideways")
    assert error.value.code == lsp.ErrorCodes.InvalidParams.value


def test_a_plug_in_gets_its_own_commands(editor_with):
    editor = editor_with("utf-16", commands=PLUG_IN)
    commands = list(slice_actions(editor.open(SOURCE)).values())
    assert [one.command for one in commands] == [PLUG_IN[0], *PLUG_IN]
    graph = editor.request("irls/slice", commands[1].arguments[0])
    assert graph.title == "Forward slice of %p"


def test_without_a_plug_in_the_actions_open_files(editor):
    commands = slice_actions(editor.open(SOURCE))
    assert list(commands) == [
        "Backward slice of %p",
        "Forward slice of %p",
        "Extract reproducer of %p",
    ]
    for command in commands.values():
        editor.execute(command)
    paths = [Path(to_fs_path(shown.uri)) for shown in editor.client.shown_documents]
    backward, forward, extracted = (path.read_text() for path in paths)
    assert "3 |   %b = alloca i32" in backward
    assert "6 |   ret ptr %p" in forward
    assert paths[2].suffix == ".ll"
    assert "define ptr @f(i1 %c) {" in extracted


def test_a_client_that_cannot_show_files_gets_a_message_and_no_reproducer(bare_editor):
    commands = {one.title: one for one in bare_editor.open(SOURCE).actions(only=["refactor"])}
    assert list(commands) == ["Backward slice of %p", "Forward slice of %p"]
    bare_editor.execute(commands["Backward slice of %p"])
    summary, _, lines = bare_editor.client.messages[-1].message.partition("\n")
    assert summary == "irls: Backward slice of %p: lines 1-3, 5"
    assert "%b = alloca i32" in lines


def test_a_reproducer_is_offered_without_debug_information_if_there_is_some(editor_with):
    editor = editor_with(commands=PLUG_IN)
    source = 'func.func @f() {\n  %c$0 = arith.constant 1 : i8 loc("k.py":3:1)\n  return\n}'
    texts = {
        action.title: editor.request("irls/reproducer", action.command.arguments[0]).text
        for action in editor.open(source).actions(only=["refactor"])
        if "reproducer" in action.title
    }
    assert {title: "k.py" in text for title, text in texts.items()} == {
        "Extract reproducer of %c": True,
        "Extract reproducer of %c, without debug information": False,
    }
