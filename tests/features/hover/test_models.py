import re
from pathlib import Path

import pytest

from irls.features.content import Cursor
from irls.features.hover.models import model_file, sections, start_model
from irls.text.store import Text
from irls.workspace.configuration import DEFAULT, load_configuration
from tests.support.marked import marked

SOURCE = """
    func.func @f(%m: memref<4xf32>, %i: index, %x: f32) {{
      {}
      return
    }}
"""
UNKNOWN = "%w = $0acme.window %m[%i] : memref<4xf32>"


def cursor_on(statement, configuration=DEFAULT, on_op_name=True, source=SOURCE):
    text = marked(source.format(statement), configuration=configuration)
    body = text.view.body
    line = text.view.relative(text.cursor).line
    op = next(op for op in body.graph.operations if op.span.line == line)
    return Cursor(text.view, body, None, op, on_op_name)


def hover_lines(statement, **options):
    (section,) = sections(cursor_on(statement, **options))
    return [section.title, *(f"{e.code} {e.remark}".strip() for e in section.entries)]


def started(file, statement=UNKNOWN):
    content = file.read_text() if file.exists() else ""
    action = start_model(cursor_on(statement), file, content)
    return "\n".join(Text.of(content).edited(action.edit)[0])


def test_a_known_op_names_the_operands_that_it_acts_on():
    lines = hover_lines("$0memref.store %x, %m[%i] : memref<4xf32>")
    assert lines == ["Operation", "memref.store", "writes `%m`"]


def test_an_llvm_instruction_is_shown_without_a_dialect():
    source = "define void @f(i32 %a) {{\n  {}\n  ret void\n}}"
    assert hover_lines("%b = $0add i32 %a, 1", source=source)[1:] == ["add", "has no side effects"]


def test_an_op_without_a_model_is_said_to_be_unknown():
    title, first, _ = hover_lines(UNKNOWN)
    assert title == "Unknown operation"
    assert first == "acme.window has no model. One can be added in `irls.toml`."


def test_an_op_that_does_not_fit_its_model_is_told_apart():
    statement = "$0memref.store %x into %m : memref<4xf32>"
    assert "is not written as its model says" in hover_lines(statement)[1]
    assert start_model(cursor_on(statement), Path("irls.toml"), "") is None


def test_an_op_in_a_form_that_no_release_has_says_so():
    statement = "$0memref.store %x, %m[%i] <alignment = 4> : memref<4xf32>"
    assert "writes `%m`" in "\n".join(hover_lines(statement))
    assert "in no form that irls knows" in hover_lines(statement)[-1]


def test_there_is_no_hover_away_from_the_name():
    assert sections(cursor_on(UNKNOWN, on_op_name=False)) == []


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("irls.toml", None),
        ("irls.toml", 'ignore = ["syntax"]'),
        ("irls.toml", '[ops."acme.other"]\npure = true\n'),
        ("pyproject.toml", '[tool.irls]\n\n[project]\nname = "acme"\n'),
    ],
)
def test_a_started_model_loads_and_claims_nothing(tmp_path, name, content):
    file = tmp_path / name
    if content is not None:
        file.write_text(content)
    file.write_text(started(file))
    assert file.read_text().startswith(content or "[ops.")
    assert "# Operands: 0 is %m, 1 is %i\n" in file.read_text()
    lines = hover_lines(UNKNOWN, configuration=load_configuration(file))
    assert lines == ["Operation", "acme.window", "its effects on memory are not known"]


def test_every_suggested_line_is_a_valid_key(tmp_path):
    file = tmp_path / "irls.toml"
    draft = started(file, "%r = $0acme.scope %m {\n      }")
    file.write_text(re.sub(r"^# (?=\w+ = )", "", draft, flags=re.MULTILINE))
    model = load_configuration(file).catalog.op("acme.scope")
    assert (model.views, model.frees, len(model.flow)) == (0, (0,), 2)


@pytest.mark.parametrize("content", ['[ops."acme.window"]\n', "ops = {}\n", "ignore = [\n"])
def test_no_action_would_leave_invalid_toml(content):
    assert start_model(cursor_on(UNKNOWN), Path("irls.toml"), content) is None


def test_a_model_goes_in_the_governing_file_or_a_new_one(tmp_path):
    file = tmp_path / "pyproject.toml"
    file.write_text("[tool.irls]")
    assert model_file(load_configuration(file), tmp_path / "src") == file
    assert model_file(DEFAULT, tmp_path) == tmp_path / "irls.toml"
