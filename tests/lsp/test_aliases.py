from pathlib import Path

import pytest
from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException
from pygls.uris import to_fs_path

from irls.features.aliases.marking import ACCESSES_LISTED
from tests.lsp.test_slices import ask

OVERLAP = (Path(__file__).parents[1] / "editors" / "samples" / "overlap.ll").read_text()
BUFFERS = """
    func.func @f(%n: index, %x: f32, %t: tensor<4xf32>) {
      %a = memref.alloc() : memref<8xf32>
      %b = memref.alloc() : memref<8xf32>
      %c0 = arith.constant 0 : index
      %c7 = arith.constant 7 : index
      %low = memref.subview %a[0] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1]>>
      memref.store %x, %a[%c0] : memref<8xf32>
      memref.store %x, %a[%c7] : memref<8xf32>
      scf.for %i = %c0 to %n step %c7 {
        memref.store %x, %a[%n] : memref<8xf32>
        memref.store %x, %b[%i] : memref<8xf32>
      }
      %e = tensor.extract %t[%c0] : tensor<4xf32>
      return
    }
"""


def marked(buffer, text):
    return ask(buffer, "aliases", buffer.find(text).start)


def results(reply):
    return [(one.range.start.line + 1, one.result) for one in reply.accesses]


def offers(buffer, text):
    return buffer.actions(buffer.find(text).start, only=["refactor.irls.aliases"])


def titles(buffer, text):
    return [one.title.removeprefix("Accesses that may alias ") for one in offers(buffer, text)]


def test_each_access_has_its_result_and_reasons(editor):
    buffer = editor.open(OVERLAP)
    reply = marked(buffer, "store i32 1")
    assert results(reply) == [(5, "must"), (6, "partial"), (7, "may"), (9, "must")]
    assert reply.summary == "2 must, 1 partial, 1 may; 1 against a promise"
    assert (reply.complete, reply.version, reply.range.start.line) == (True, 0, 3)
    assert [one.conflict for one in reply.accesses] == [False, False, False, True]
    assert [one.writes for one in reply.accesses] == [False, True, True, False]
    (reason,) = reply.accesses[2].reasons
    assert [buffer.text.slice(buffer.span(one)) for one in reason.ranges] == ["%p", "%q"]
    buffer.replace(buffer.find("ptr %q"), "ptr noalias %q")
    assert marked(buffer, "store i32 1").summary.endswith("1 ruled out only by a promise")


def test_a_pointer_is_the_byte_that_it_points_at(editor):
    reply = marked(editor.open(OVERLAP), "%next")
    assert (reply.title, results(reply)) == (
        "Accesses that may alias %next",
        [(7, "may"), (8, "must")],
    )


def test_a_buffer_is_its_elements_and_a_loop_its_accesses(editor):
    buffer = editor.open(BUFFERS)
    assert results(marked(buffer, "%low")) == [(7, "partial"), (10, "may")]
    assert results(marked(buffer, "scf.for")) == [(7, "may"), (8, "may")]


def test_the_action_is_offered_only_on_an_access_a_pointer_or_a_buffer(editor):
    buffer = editor.open(BUFFERS)
    assert titles(buffer, "%a[%c0]") == ["%a", "this memref.store"]
    assert titles(buffer, "memref.subview") == ["%low"]
    for text in ("func.func", "%c7", "%t:", "tensor.extract", "return"):
        assert (titles(buffer, text), marked(buffer, text)) == ([], None)
    buffer = editor.open(OVERLAP)
    assert titles(buffer, "%same") == ["this load"]
    assert titles(buffer, "!0 =") == []


def test_each_action_marks_what_its_title_says(editor_with):
    editor = editor_with("utf-16", commands=["irls.showAliases"])
    buffer = editor.open("""
        define ptr @f(ptr %p) {
          %"😀" = load ptr, ptr %p
          ret ptr %"😀"
        }
    """)
    for text in ('  %"', '%"', "%p)"):
        assert offers(buffer, text)
        for action in offers(buffer, text):
            assert action.command.command == "irls.showAliases"
            assert editor.request("irls/aliases", action.command.arguments[0]).title == action.title


def test_without_a_plug_in_the_action_opens_a_file(editor):
    buffer = editor.open(OVERLAP)
    (action,) = offers(buffer, "store i32 1")
    editor.execute(action.command)
    text = Path(to_fs_path(editor.client.shown_documents[-1].uri)).read_text()
    assert "line 7, may: store i32 3, ptr %q\n    `%p` and `%q` are arguments" in text
    assert "line 9, must, against a promise" in text
    buffer.replace(buffer.find("store i32 1, ptr %p, !tbaa !3"), "")
    with pytest.raises(JsonRpcException, match="no access") as refusal:
        editor.execute(action.command)
    assert refusal.value.code == lsp.LSPErrorCodes.RequestFailed.value


def test_a_client_that_cannot_show_files_gets_a_message(bare_editor):
    (command,) = offers(bare_editor.open(OVERLAP), "store i32 1")
    bare_editor.execute(command)
    summary, *lines = bare_editor.client.messages[-1].message.splitlines()
    assert summary.endswith("this store: 2 must, 1 partial, 1 may; 1 against a promise")
    assert [line.split(",")[0] for line in lines] == ["line 5", "line 6", "line 7", "line 9"]


def test_of_too_many_the_most_certain_and_the_nearest_are_kept(editor):
    stores = "store i8 0, ptr %q\n" * (2 * ACCESSES_LISTED + 50)
    text = f"define void @f(ptr %p, ptr %q) {{\nstore i8 1, ptr %p\n{stores}store i8 2, ptr %p\n"
    buffer = editor.open(text + "ret void\n}\n")
    assert titles(buffer, "store i8 1") == ["this store"]
    reply = marked(buffer, "store i8 1")
    assert (reply.complete, reply.summary) == (False, "1 must, 2,050 may; 1,051 not listed")
    assert results(reply)[-2:] == [(ACCESSES_LISTED + 1, "may"), (2053, "must")]


def test_the_whole_program_applies_if_the_configuration_says_so(editor):
    source = """
        define void @f(ptr %p, ptr %q) {
          store i8 1, ptr %p
          store i8 2, ptr %q
          ret void
        }
        define void @main() {
          %a = alloca i8
          %b = alloca i8
          call void @f(ptr %a, ptr %b)
          ret void
        }
    """
    assert marked(editor.open(source), "store").summary == "1 may"
    (editor.folder / "whole").mkdir()
    (editor.folder / "whole" / "irls.toml").write_text("whole_program = true\n")
    assert marked(editor.open(source, "whole/a.ll"), "store").summary == "none"
