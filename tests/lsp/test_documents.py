"""Opening, editing and closing, in each encoding and under odd names."""

import pytest
from lsprotocol import types as lsp

from irls.text.span import Span

MLIR = """
    func.func @f(%a: i32) -> i32 {
      %b = arith.addi %a, %a : i32
   // ^^ definition
      return $0%b : i32
    }
"""
LLVM = """
    define i32 @f(i32 %a) {
      %b = add i32 %a, 1
    ; ^^ definition
      ret i32 $0%b
    }
"""
BROKEN = "define i32 @f() {\n  ret i32 %nowhere\n}\n"


def definition(buffer, at=None):
    found = buffer.ask("definition", at)
    (place,) = found if isinstance(found, list | tuple) else [found]
    assert place.uri == buffer.uri
    return place.range


@pytest.mark.parametrize("source", [MLIR, LLVM])
def test_definition_and_diagnostics_follow_edits(editor, source):
    buffer = editor.open(source)
    (defined,) = buffer.marked.spans("definition")
    assert buffer.span(definition(buffer)) == defined
    assert buffer.diagnostics() == []

    buffer.replace(Span(0, 0, 0, 0), "\n\n")
    line, column = buffer.marked.cursor
    assert definition(buffer, (line + 2, column)).start.line == defined.line + 2

    buffer.replace(Span(line + 2, column, line + 2, column + 2), "%gone")
    errors = [one for one in buffer.diagnostics() if one.severity == lsp.DiagnosticSeverity.Error]
    assert [(one.code, buffer.span(one.range)) for one in errors] == [
        ("undefined-name", buffer.find("%gone"))
    ]

    buffer.replace(buffer.find("%gone"), "%b")
    assert buffer.diagnostics() == []


@pytest.mark.parametrize(("encoding", "extra"), [("utf-8", 4), ("utf-16", 1), ("utf-32", 0)])
def test_columns_count_in_the_negotiated_encoding(editor_with, encoding, extra):
    editor = editor_with(encoding)
    assert editor.encoding == encoding
    buffer = editor.open('define i32 @"é𝔽"(i32 %a) {\n  ret i32 $0%a\n}')
    column = buffer.find("%a").column
    assert definition(buffer).start == lsp.Position(0, column + extra)
    buffer.replace(buffer.find("%a"), "%renamed")
    buffer.replace(buffer.find("%a"), "%renamed")
    assert buffer.diagnostics() == []


def test_only_the_protocols_line_ends_break_lines(editor):
    text = "; a\x0cb\u2028c\r\ndefine i32 @f(i32 %a) {\r  ret i32 %a\n}\r\n"
    buffer = editor.open_text(text, "untitled:1", "llvm")
    assert definition(buffer, (2, 11)).start == lsp.Position(1, 18)


def test_changes_in_one_notification_apply_in_order(editor):
    buffer = editor.open(LLVM)
    changes = [
        lsp.TextDocumentContentChangeWholeDocument(BROKEN),
        lsp.TextDocumentContentChangePartial(buffer.range(Span(0, 0, 0, 0)), "; new\n"),
    ]
    buffer.version = 7
    identifier = lsp.VersionedTextDocumentIdentifier(7, buffer.uri)
    editor.notify("textDocument/didChange", lsp.DidChangeTextDocumentParams(identifier, changes))
    assert [one.range.start for one in buffer.diagnostics()] == [lsp.Position(2, 10)]


@pytest.mark.parametrize(
    "uri",
    [
        "file:///no%20such/folder%20(1)/a%20b.ll",
        "file:///no-such/r%C3%A9sum%C3%A9.ll",
        "file:///no-such/résumé.ll",
        "file:///c%3A/Users/a.ll",
        "file:///C:/Users/a.ll",
        "file:///no-such/%00.ll",
        "file://[/a.ll",
        "untitled:Untitled-1",
        "git:/repo/a.ll?%7B%22ref%22%3A%22HEAD%22%7D",
    ],
)
def test_replies_keep_the_clients_spelling_of_a_uri(editor, uri):
    buffer = editor.open_text(BROKEN + "define void @g() {\n  call i32 @f()\n  ret void\n}", uri)
    assert "undefined-name" in buffer.codes()
    assert definition(buffer, buffer.find("@f").start).start.line == 0


@pytest.mark.parametrize(
    ("name", "language_id"), [("a.mlir", "llvm"), ("a.ll", "lex"), ("dump.log", "plaintext")]
)
def test_language_comes_from_the_id_then_the_name_then_the_text(editor, name, language_id):
    buffer = editor.open_text(BROKEN, (editor.folder / name).as_uri(), language_id)
    assert buffer.codes() == ["undefined-name"]


def test_an_empty_buffer_takes_the_language_of_what_is_pasted(editor):
    buffer = editor.open_text("", "untitled:1")
    assert buffer.diagnostics() == []
    buffer.replace(Span(0, 0, 0, 0), BROKEN)
    assert buffer.codes() == ["undefined-name"]


def test_bitcode_is_refused_with_advice_until_it_is_replaced(editor):
    buffer = editor.open_text("BC\ufffd\ufffd5\x14\0\0\x05\0\0\0", "file:///no-such/a.ll", "llvm")
    (refusal,) = buffer.diagnostics()
    assert "llvm-dis" in refusal.message
    assert ["llvm-dis" in one.message for one in editor.client.messages] == [True]
    assert buffer.ask("hover", (0, 0)) is None
    buffer.replace(Span(0, 0, 1, 0), BROKEN)
    assert buffer.codes() == ["undefined-name"]


def test_closing_clears_diagnostics(editor):
    buffer = editor.open(BROKEN)
    assert buffer.codes() == ["undefined-name"]
    buffer.close()
    editor.settle()
    assert (editor.published[-1].uri, list(editor.published[-1].diagnostics)) == (buffer.uri, [])
    assert buffer.ask("definition", (1, 11)) is None


def test_positions_out_of_range_mean_the_nearest(editor):
    buffer = editor.open(LLVM)
    assert definition(buffer, (buffer.marked.cursor.line, 9999)).start == lsp.Position(1, 2)
    assert buffer.ask("hover", (9999, 9999)) is None
    buffer.replace(Span(9999, 5, 99999, 0), "\n" + BROKEN.replace("@f", "@g"))
    assert [one.range.start.line for one in buffer.diagnostics()] == [6]
