"""The lens with a function's totals, and the report that it opens."""

from pathlib import Path
from urllib.parse import urlparse
from xml.etree import ElementTree

import pytest
from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException

from irls.text.span import Span

SOURCE = """\
func.func @scale(%x: f32) -> f32 {
  return %x : f32
}
func.func @wrap(%t: tensor<256xf32>, %x: f32) -> tensor<512xf32> {
  %p = tensor.pad %t low[0] high[256] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<256xf32> to tensor<512xf32>
  return %p : tensor<512xf32>
}
func.func @outer(%t: tensor<256xf32>, %x: f32) -> tensor<512xf32> {
  %r = call @wrap(%t, %x) : (tensor<256xf32>, f32) -> tensor<512xf32>
  return %r : tensor<512xf32>
}
func.func @in_place(%t: tensor<256xf32>, %x: f32) -> tensor<256xf32> {
  %y = call @scale(%x) : (f32) -> f32
  %r = linalg.fill ins(%y : f32) outs(%t : tensor<256xf32>) -> tensor<256xf32>
  return %r : tensor<256xf32>
}
"""
TOTALS = "peak 2 KiB, 2 KiB allocated, 1 KiB copied"


def opened(editor):
    return editor.open_text(SOURCE, "untitled:model", "mlir")


def report(buffer, line, **more):
    place = {"textDocument": {"uri": buffer.uri}, "position": {"line": line, "character": 0}}
    return buffer.editor.request("irls/memory", place | more)


def test_only_functions_that_allocate_or_copy_get_a_lens_and_its_totals_come_on_resolve(editor):
    buffer = opened(editor)
    assert editor.provides.code_lens_provider.resolve_provider
    listed = buffer.ask("codeLens")
    assert [(one.range.start.line, one.command) for one in listed] == [(3, None), (10, None)]
    assert [one.command.title for one in buffer.lenses()] == [TOTALS, TOTALS]


def test_llvm_ir_gets_the_lens_too(editor):
    source = """
        declare ptr @malloc(i64)
        define ptr @f() {
          %p = call ptr @malloc(i64 4096)
          ret ptr %p
        }
    """
    (lens,) = editor.open(source).lenses()
    assert lens.command.title == "peak 4 KiB, 4 KiB allocated, 0 B copied"


def test_a_caller_follows_an_edit_of_its_callee_and_the_old_lens_is_refused(editor):
    buffer = opened(editor)
    _, stale = buffer.ask("codeLens")
    buffer.replace(Span(4, 0, 8, 0), "  %p = tensor.splat %x : tensor<512xf32>\n")
    with pytest.raises(JsonRpcException) as refused:
        editor.request("codeLens/resolve", stale)
    assert refused.value.code == lsp.LSPErrorCodes.ContentModified.value
    assert buffer.lenses()[1].command.title == "peak 2 KiB, 2 KiB allocated, 0 B copied"


@pytest.mark.parametrize("data", [None, 3, {"uri": 3}])
def test_a_lens_that_is_not_ours_is_refused(editor, data):
    start = lsp.Position(0, 0)
    with pytest.raises(JsonRpcException, match="not one that irls listed"):
        editor.request("codeLens/resolve", lsp.CodeLens(lsp.Range(start, start), data=data))


def test_a_plug_in_gets_the_entries_and_a_chart_of_its_width(editor_with):
    buffer = opened(editor_with(commands=["irls.showMemory"]))
    assert buffer.lenses()[0].command.command == "irls.showMemory"
    found = report(buffer, 6, width=640)
    assert (found.title, found.summary) == ("Memory of @wrap", TOTALS)
    places = [(one.kind, one.location.range.start.line) for one in found.entries]
    assert places == [("peak", 4), ("buffer", 4), ("copy", 4)]
    chart = ElementTree.fromstring(found.chart)
    assert chart.get("width") == "640"
    assert {one.get("data-line") for one in chart.iterfind(".//*[@data-line]")} == {"4", "5"}
    assert report(buffer, 19) is None


def test_without_a_plug_in_a_click_opens_the_list(editor):
    editor.execute(opened(editor).lenses()[0].command)
    (shown,) = editor.client.shown_documents
    text = Path(urlparse(shown.uri).path).read_text()
    assert text.startswith(f"Memory of @wrap: {TOTALS}\n")
    assert ":5: copy of 1 KiB: %t to %p" in text


def test_a_client_that_cannot_open_it_gets_a_message(bare_editor):
    bare_editor.execute(opened(bare_editor).lenses()[0].command)
    (shown,) = bare_editor.client.messages
    assert "\nline 5, buffer %p: 2 KiB, heap, lines 5-10, live at the peak" in shown.message
