"""History, blame, steps, lenses and comparisons, in one file of dumps and in a folder of them."""

import shutil
from pathlib import Path

import pytest
from pygls.exceptions import JsonRpcException
from pygls.uris import to_fs_path

from tests.lsp.wire import Wire, at
from tests.support.requirements import ROOT

SAMPLES = ROOT / "tests" / "editors" / "samples"
PIPELINE = (SAMPLES / "pipeline.log").read_text()
CANCELLED = -32800


@pytest.fixture
def dump(editor):
    return editor.open_text(PIPELINE, (editor.folder / "pipeline.log").as_uri(), "llvm")


@pytest.fixture
def phases(editor):
    """The first file, open."""
    folder = editor.folder / "phases"
    folder.mkdir(exist_ok=True)
    for path in SAMPLES.glob("model.*"):
        shutil.copy(path, folder)
    return opened(editor, folder / "model.1.input.mlir")


def opened(editor, path):
    return editor.open_text(path.read_text(), path.as_uri(), "mlir")


def ask(buffer, method, line, column=2, **more):
    """Lines count from 1 here, as in an editor."""
    return buffer.editor.request(f"irls/{method}", at(buffer.uri, line - 1, column) | more)


def place(location):
    return location.uri.rpartition("/")[2], location.range.start.line + 1


def lenses(buffer):
    found = {}
    for lens in buffer.ask("codeLens"):
        found.setdefault(lens.range.start.line + 1, {})[lens.command.title] = lens.command
    return found


def test_a_history_is_in_the_order_of_the_passes(dump):
    history = ask(dump, "history", 60)
    assert [(one.kind, one.passes, place(one.location)[1]) for one in history.entries] == [
        ("earliest", [], 11),
        ("changed", ["InstSimplifyPass"], 46),
        ("moved", ["LICMPass"], 60),
        ("latest", [], 94),
    ]
    assert (history.title, history.current) == ("History of %step = mul", 2)
    assert ask(dump, "history", 5).entries[-1].summary == "DSEPass: deleted"


def test_blame_names_the_last_pass_of_each_line(dump):
    blame = ask(dump, "blame", 80)
    assert (blame.range.start.line + 1, blame.range.end.line + 1, blame.version) == (75, 90, 0)
    changed = [one for one in blame.lines if one.kind]
    assert [(one.line + 1, one.label, one.recent) for one in changed] == [(78, "> LICMPass", True)]
    assert place(changed[0].location) == ("pipeline.log", 60)
    assert [one.recent for one in ask(dump, "blame", 94).lines if one.kind] == [False]


@pytest.mark.parametrize(
    ("line", "direction", "there", "title"),
    [
        (11, "next", 46, "After InstSimplifyPass"),
        (46, "next", 60, "After LICMPass"),
        (60, "next", 94, "After DSEPass"),
        (94, "previous", 60, "After LICMPass"),
        (78, "previous", 60, "After LICMPass"),
        (46, "previous", 11, "After SROAPass"),
    ],
)
def test_a_step_skips_what_changed_nothing_and_keeps_the_operation(
    dump, line, direction, there, title
):
    step = ask(dump, "dumpStep", line, direction=direction)
    assert (place(step.location)[1], step.title, step.sameOperation) == (there, title, True)


def test_a_step_passes_over_a_loop_that_does_not_have_the_operation(editor):
    ahead = "entry:\n  %first = add i32 %k, 9\n  br label %ahead\nahead:\n"
    text = PIPELINE.replace("{\nentry:\n", "{\n" + ahead).replace("%entry ]", "%ahead ]")
    text = text.replace("Preheader:\nentry:", "Preheader:\nahead:")
    dump = editor.open_text(text, (editor.folder / "ahead.log").as_uri(), "llvm")
    lines = [number for number, line in enumerate(text.split("\n"), 1) if "%first" in line]
    step = ask(dump, "dumpStep", lines[2])
    assert (place(step.location)[1], step.title) == (lines[3], "After LICMPass")
    assert place(ask(dump, "dumpStep", lines[3], direction="previous").location)[1] == lines[2]


def test_a_step_says_that_the_operation_is_gone(dump):
    step = ask(dump, "dumpStep", 77)
    assert (step.title, step.sameOperation) == (
        "After DSEPass; the operation is not in this dump",
        False,
    )


@pytest.mark.parametrize(
    ("method", "line", "more", "reason"),
    [
        ("dumpStep", 94, {}, "no later dump changed @f"),
        ("dumpStep", 5, {"direction": "previous"}, "no earlier dump changed @f"),
        ("blame", 1, {}, "in no function"),
        ("history", 8, {}, "no value or operation"),
    ],
)
def test_a_refusal_has_its_reason(dump, method, line, more, reason):
    with pytest.raises(JsonRpcException, match=reason):
        ask(dump, method, line, 0, **more)


def test_a_file_that_is_no_dump_has_no_history(editor):
    buffer = editor.open("define void @f() {\n  ret void$0\n}", "alone.ll")
    assert not buffer.actions(only=["refactor.irls.history"])
    with pytest.raises(JsonRpcException, match=r"alone\.ll is no pass dump"):
        ask(buffer, "history", 2)


def test_lenses_skip_dumps_that_change_nothing_and_are_on_loops(dump):
    found = lenses(dump)
    assert [list(titles) for titles in found.values()] == [
        ["After InstSimplifyPass ▶"],
        ["◀ After SROAPass", "After InstSimplifyPass ▶"],
        ["◀ After SROAPass", "After LICMPass ▶", "What changed"],
        ["◀ After InstSimplifyPass", "After DSEPass ▶", "What changed"],
        ["◀ After LICMPass", "After DSEPass ▶"],
        ["◀ After LICMPass", "What changed"],
    ]
    loop = list(found.values())[3]["What changed"]
    unified = dump.editor.request("irls/dumpDiff", loop.arguments[0]).unified
    assert [line for line in unified.split("\n")[2:] if line[:1] in ("+", "-")] == [
        "+  %step = mul i32 %k, 3",
        "-  %step = mul i32 %k, 3",
    ]


def test_without_a_plug_in_code_actions_do_it(dump):
    editor = dump.editor
    history, later, _ = dump.actions((10, 2), only=["refactor.irls.history"])
    editor.execute(later.command)
    assert editor.client.shown_documents[-1].selection.start.line + 1 == 46
    editor.execute(history.command)
    listed = Path(to_fs_path(editor.client.shown_documents[-1].uri)).read_text()
    assert "pipeline.log:60: LICMPass: moved" in listed


def test_a_folder_is_one_pipeline(phases):
    editor = phases.editor
    assert place(ask(phases, "dumpStep", 5, 4).location) == ("model.3.flow.mlir", 4)
    last = ask(phases, "history", 4, 4).entries[-1]
    assert (last.summary, place(last.location)) == ("flow: deleted", ("model.3.flow.mlir", 1))
    editor.execute(lenses(phases)[2]["After flow ▶"])
    path = Path(to_fs_path(editor.client.shown_documents[-1].uri))
    flow = opened(editor, path)
    assert "-  %1.old = arith.subf" in ask(flow, "dumpDiff", 3).unified
    assert [one.line + 1 for one in ask(flow, "blame", 3).lines][-3:] == [4, 5, 6]


def test_a_folder_follows_the_disk_and_unsaved_edits(phases):
    abi = Path(to_fs_path(phases.uri)).with_name("model.2.abi.mlir")

    def next_file():
        return place(ask(phases, "dumpStep", 3, 4).location)[0]

    assert next_file() == "model.3.flow.mlir"
    buffer = opened(phases.editor, abi)
    buffer.replace(buffer.find("subf"), "divf")
    assert next_file() == "model.2.abi.mlir"
    buffer.close()
    assert next_file() == "model.3.flow.mlir"
    abi.write_text(abi.read_text().replace("subf", "maximumf"))
    assert next_file() == "model.2.abi.mlir"


def test_a_file_of_a_folder_may_be_named_by_a_roundabout_path(phases):
    first = Path(to_fs_path(phases.uri))
    buffer = opened(phases.editor, first.parent / ".." / "phases" / "model.2.abi.mlir")
    assert place(ask(buffer, "dumpStep", 5, 4).location) == ("model.3.flow.mlir", 4)
    assert "After flow ▶" in lenses(buffer)[2]


def test_columns_count_utf_16_units(editor):
    text = "".join(
        f"; *** IR Dump After P{n} on f ***\ndefine i32 @f(i32 %x) {{\n"
        f'  %"😀😀" = add i32 %x, 1 %b = mul i32 %x, {n}\n  ret i32 %b\n}}\n'
        for n in range(2)
    )
    dump = editor.open_text(text, (editor.folder / "wide.log").as_uri(), "llvm")
    start = ask(dump, "dumpStep", 3, 26).location.range.start
    assert (start.line + 1, start.character) == (8, 26)
    assert ask(dump, "history", 3, 24).title != ask(dump, "history", 3, 26).title


def test_any_two_functions_compare(dump):
    found = ask(dump, "compare", 94, other=at(dump.uri, 4, 0))
    assert (found.beforeTitle, found.afterTitle) == (
        "@f at pipeline.log:3",
        "@f at pipeline.log:92",
    )
    assert "-  store i32 0, ptr %p\n" in found.unified


def test_a_file_compares_with_one_that_is_not_open(phases, dump):
    def compare(buffer, name):
        other = {"textDocument": {"uri": f"{phases.uri.rpartition('/')[0]}/{name}"}}
        params = {"textDocument": {"uri": buffer.uri}, "other": other}
        return buffer.editor.request("irls/compare", params)

    assert compare(phases, "model.2.abi.mlir").unified == ""
    changes = compare(phases, "model.3.flow.mlir").unified.split("\n")[2:]
    assert [one for one in changes if one[:1] in ("+", "-")] == [
        "+  %1 = arith.subf %arg0, %arg0 : f32"
    ]
    with pytest.raises(JsonRpcException, match="is not a file"):
        compare(phases, "absent.mlir")
    with pytest.raises(JsonRpcException, match="different languages"):
        compare(dump, "model.2.abi.mlir")


def test_each_request_can_be_cancelled():
    body = "".join(f"  %v{n + 1} = add i32 %v{n}, {n}\n" for n in range(3000))
    text = "".join(
        f"; *** IR Dump After P{n} on f ***\n"
        f"define i32 @f(i32 %v0) {{\n{body}  %r = mul i32 %v3000, {n}\n  ret i32 %r\n}}\n"
        for n in range(8)
    )
    uri, line = "untitled:long", text.count("\n") - 9
    with Wire() as wire:
        wire.initialize()
        wire.open(uri, text)
        for method in ("history", "blame", "dumpStep", "dumpDiff", "compare"):
            more = {"other": at(uri, 5, 2), "direction": "previous"}
            number = wire.start(f"irls/{method}", at(uri, line, 3) | more)
            wire.notify("$/cancelRequest", {"id": number})
            assert wire.reply(number)["error"]["code"] == CANCELLED
