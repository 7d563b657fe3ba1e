"""`--fix` where the verifier objects. A made-up check does, so that no model is depended on."""

from pathlib import Path

import pytest

from irls.cli import fixing
from irls.ir.verify.mlir import run
from irls.syntax.problem import Problem, Repair
from irls.text.span import Edit, Span
from tests.support.command import DEAD, irls, write

FIXED = DEAD.replace("  %unused = arith.addi %x, %x : i32\n", "")
SLIP = """\
func.func private @callee(%x: i32, %spare: i32) -> i32 {
  return %x : i32
}
func.func @slip(%x: i32) -> i32 {
  %forgotten = arith.muli %x, %x : i32
  %y = call @callee(%x, %x) : (i32, i32) -> i32
  acme.slip %y : i32
  return %y : i32
}
"""


@pytest.fixture(autouse=True)
def _objection(monkeypatch):
    def verify(graph, _):
        for op in graph.operations:
            if op.name == "acme.slip":
                span = op.statement.span
                repair = Repair("Guess", (Edit(span, "acme.guess %y : i32"),))
                yield Problem("invalid-operation", "a slip", span, (), repair)

    monkeypatch.setattr(run, "verify", verify)


@pytest.mark.parametrize("options", ["", "--select all", "--unsafe-fixes"])
def test_only_the_function_with_the_error_and_what_it_calls_stay(options):
    write({"a.mlir": SLIP + DEAD})
    result = irls("check", "--fix", *options.split())
    assert Path("a.mlir").read_text() == SLIP + FIXED
    assert result.status == 1
    assert "a.mlir: what has errors is not fixed" in result.err


def test_the_fix_of_an_error_is_in_the_report_and_not_in_the_diff():
    write({"a.mlir": SLIP})
    assert irls("check", "--diff", "--select", "all")[:2] == (0, "")
    (result,) = irls("check", "--format", "sarif").findings["runs"][0]["results"]
    assert result["fixes"][0]["description"]["text"] == "Guess"


@pytest.mark.parametrize(
    ("top", "options"),
    [
        ("", "--ignore invalid-operation"),
        ("", "--select dead-value"),
        ("// irls: ignore-file[invalid-operation]\n", ""),
    ],
)
def test_an_error_that_the_user_overrules_holds_nothing_back(top, options):
    write({"a.mlir": top + SLIP})
    assert irls("check", "--fix", *options.split()).status == 0
    text = Path("a.mlir").read_text()
    assert [word in text for word in ("%forgotten", "%spare", "acme.slip")] == [False, False, True]


def test_an_error_that_a_lit_test_expects_keeps_its_function():
    text = SLIP.replace("%y : i32\n  return", "%y : i32 // expected-error {{slip}}\n  return")
    write({"a.mlir": text})
    assert irls("check", "--fix", "--unsafe-fixes").status == 0
    assert Path("a.mlir").read_text() == text


def test_a_fix_that_would_add_an_error_is_not_written(monkeypatch):
    edit = Edit(Span(1, 0, 1, 0), "  acme.slip %x : i32\n")
    monkeypatch.setattr(fixing, "fix_all", lambda *_: [edit])
    write({"a.mlir": DEAD})
    assert irls("check", "--fix").status == 2
    assert Path("a.mlir").read_text() == DEAD
