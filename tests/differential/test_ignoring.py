"""A lit test still passes after an `irls: ignore` comment is added to it, or removed."""

import subprocess

import pytest

from irls.syntax.language import Language
from irls.workspace.findings import document_findings
from irls.workspace.silencing import ignore_edit, unused_ignores
from irls.workspace.snapshot import Snapshot
from tests.support.requirements import program

RULES = ("dead-value",)
DEAD = "%y = arith.addi %x, %x : i32"
FAULT = "%z = arith.trunci %x : i32 to i64"
ERROR = "{{cast incompatible}}"


def function(body):
    return f"func.func @f(%x: i32) {{\n{body}\nreturn\n}}\n"


def ignored(text):
    snapshot = Snapshot.of(text, Language.MLIR)
    for report in reversed(reports := document_findings(snapshot, RULES)):
        snapshot = snapshot.edited(ignore_edit(snapshot, report))
    assert reports
    assert document_findings(snapshot, RULES) == []
    return snapshot


def run(name, *arguments, text):
    done = subprocess.run([program(name), *arguments], input=text, text=True, capture_output=True)
    assert done.returncode == 0, f"{done.stderr}\n{text}"
    return done.stdout


@pytest.mark.parametrize(
    "body",
    [
        f"// expected-error @+1 {ERROR}\n{FAULT}",
        f"// expected-error@below {ERROR}\n{FAULT}",
        f"{FAULT}\n// expected-error @-1 {ERROR}",
        f"{FAULT}\n// expected-error @above {ERROR}",
        f"// expected-error-re @+3 {ERROR}\n{DEAD}\n\n{FAULT}",
        f"{FAULT}\n{DEAD}\n// expected-error @-2 {ERROR}",
        f"{DEAD} // expected-error @+1 {ERROR}\n{FAULT}",
        f"{FAULT} // expected-error {ERROR}",
    ],
)
def test_expected_diagnostics_keep_their_lines(body):
    run("mlir-opt-22", "--verify-diagnostics", text=str(ignored(function(body)).text))


def test_a_chain_of_expected_diagnostics_keeps_its_line():
    chain = "// expected-error @below {{op}}\n// expected-note @below {{current operation}}\n"
    text = str(ignored(function(chain + FAULT)).text)
    assert f"{chain}{FAULT} // irls: ignore[dead-value]\n" in text


@pytest.mark.parametrize("place", [":[[@LINE+1]]:", ":[[#@LINE + 1]]:", ":3:6"])
def test_filecheck_keeps_its_lines(place, tmp_path):
    text = str(ignored(function(f'// CHECK: "{place}\n{DEAD}')).text)
    (checks := tmp_path / "a.mlir").write_text(text)
    run("FileCheck-22", checks, text=run("mlir-opt-22", "--mlir-print-debuginfo", text=text))


def test_removing_an_unused_comment_keeps_the_lines():
    body = f"// expected-error @+2 {ERROR}\n// irls: ignore[dead-value]\n{FAULT}"
    snapshot = Snapshot.of(function(body), Language.MLIR)
    (report,) = unused_ignores(snapshot, [], RULES)
    run("mlir-opt-22", "--verify-diagnostics", text=str(snapshot.edited(*report.fix.edits).text))
