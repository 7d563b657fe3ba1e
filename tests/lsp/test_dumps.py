from pathlib import Path
from urllib.parse import urlparse
from urllib.request import url2pathname

DUMP = """\
; *** IR Dump After SROAPass on f ***
define i32 @f(i32 %0) {
  %2 = add i32 %0, 0
  %3 = mul i32 %2, 2
  ret i32 %3
}
; *** IR Dump After InstSimplifyPass on f ***
define i32 @f(i32 %0) {
  %2 = mul i32 %0, 2
  ret i32 %2
}
; *** IR Dump After DCEPass on f ***
define i32 @f(i32 %0) {
  %2 = mul i32 %0, 2
  ret i32 %2
}
"""


def lenses_of_second_dump(editor):
    buffer = editor.open_text(DUMP, (editor.folder / "passes.log").as_uri(), "llvm")
    lenses = buffer.ask("codeLens")
    return {lens.command.title: lens.command for lens in lenses if lens.range.start.line == 7}


def test_lenses_step_to_the_neighbouring_dumps(editor):
    lenses = lenses_of_second_dump(editor)
    assert list(lenses) == ["◀ After SROAPass", "What changed"]
    editor.execute(lenses["◀ After SROAPass"])
    assert editor.client.shown_documents[-1].selection.start.line == 1


def test_without_a_plug_in_the_difference_opens_as_a_file(editor):
    editor.execute(lenses_of_second_dump(editor)["What changed"])
    shown = Path(url2pathname(urlparse(editor.client.shown_documents[-1].uri).path))
    assert [line for line in shown.read_text().split("\n")[3:] if line[:1] in ("+", "-")] == [
        "-  %2.old = add i32 %0, 0",
        "-  %2 = mul i32 %2.old, 2",
        "+  %2 = mul i32 %0, 2",
    ]


def test_a_plug_in_gets_both_sides(editor_with):
    editor = editor_with(commands=["irls.showDumpDiff"])
    command = lenses_of_second_dump(editor)["What changed"]
    assert command.command == "irls.showDumpDiff"
    diff = editor.request("irls/dumpDiff", command.arguments[0])
    assert (diff.beforeTitle, diff.afterTitle) == ("After SROAPass", "After InstSimplifyPass")
    assert diff.after == "\n".join(DUMP.split("\n")[7:11]) + "\n"
