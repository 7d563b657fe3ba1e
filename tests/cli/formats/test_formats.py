"""Run with IRLS_UPDATE_SNAPSHOTS=1 to rewrite the snapshots, and then read their diff."""

import json
import os
from importlib import import_module
from pathlib import Path

import jsonschema
import pytest

from irls import __version__
from irls.cli.formats import FORMATS, Run, sarif
from irls.cli.rule_docs import Page
from irls.cli.runner.describing import describe
from irls.rules.dead_code.fix import DeadUnit
from irls.rules.rule import Fix
from irls.syntax.language import Language
from irls.text.span import Edit, Span
from irls.workspace.report import Report
from irls.workspace.snapshot import Snapshot
from tests.support.command import DEAD, FREED, UNDEFINED, irls, write
from tests.support.requirements import missing

SNAPSHOTS = Path(__file__).parent / "snapshots"
TEXT = f"""{FREED}func.func @"漢😀"(%x: i32) {{
\t%wide = "acme.op"() {{note = "{"long " * 40}"}} : () -> i32 %late = arith.addi %x,
      %x : i32
}}
"""


def sample():
    """Reports that are written out here, so that a rule's new wording changes no snapshot."""
    story = (
        (Span(1, 2, 1, 6), "allocated here"),
        (Span(2, 2, 2, 7), "`%view` aliases `%buf`"),
        (Span(3, 2, 3, 16), "freed here"),
    )
    freed = "`%view` is returned after its buffer is freed"
    late = TEXT.split("\n")[7].index("%late")
    statement = Span(7, late, 8, 14)
    fix = Fix("Remove `%late`", (Edit(statement, ""),))
    name = ((Span(6, 10, 6, 15), "in this function"),)
    wide = '@"漢😀"'
    reports = [
        Report("use-after-free", "warning", freed, Span(4, 9, 4, 14), story, None, 0, "@freed"),
        Report("syntax", "error", "100%: [a](b), {0}", Span(6, 16, 6, 18), name, None, 0, wide),
        Report("dead-value", "hint", "`%late` is never needed", statement, (), fix, 0, wide),
    ]
    diagnostics = describe("a dir/kernel,1.mlir", Snapshot.of(TEXT, Language.MLIR), reports)
    return Run(list(diagnostics), ["gone.ll: No such file or directory"], may_colour=False)


@pytest.mark.parametrize("name", FORMATS)
def test_snapshot(name, monkeypatch):
    monkeypatch.setattr(
        sarif, "documentation", lambda rule: Page(rule, "warning", "Short", "Long.")
    )
    report = import_module(f"irls.cli.formats.{name}").render(sample())
    report = report.replace(f'"{__version__}"', '"VERSION"')
    snapshot = SNAPSHOTS / f"{name}.txt"
    if os.environ.get("IRLS_UPDATE_SNAPSHOTS"):
        snapshot.write_text(report, encoding="utf-8")
    assert report == snapshot.read_text(encoding="utf-8")


def test_sarif_is_valid_by_the_official_schema():
    path = os.environ.get("IRLS_SARIF_SCHEMA") or missing("SARIF's schema in IRLS_SARIF_SCHEMA")
    schema = json.loads(Path(path).read_text(encoding="utf-8"))
    write({"a.mlir": FREED + DEAD + UNDEFINED + "// irls: ignore[syntax]\n"})
    real = irls("check", "--format", "sarif", "--select", "all", "--unused-ignores").findings
    assert len(real["runs"][0]["results"]) >= 4
    for log in (real, *(json.loads(sarif.render(run)) for run in (sample(), Run([], [], False)))):
        jsonschema.validate(log, schema)


def test_fingerprints_differ_within_a_run_and_outlast_edits():
    def fingerprints(text):
        write({"a.mlir": text, "b.mlir": text})
        issues = irls("check", "--format", "gitlab").findings
        results = irls("check", "--format", "sarif").findings["runs"][0]["results"]
        listed = [issue["fingerprint"] for issue in issues]
        assert listed == [result["partialFingerprints"]["irls/v1"] for result in results]
        assert listed == [one["partialFingerprints"]["primaryLocationLineHash"] for one in results]
        return listed

    twice = f"{UNDEFINED}// -----\n{UNDEFINED}"
    before = fingerprints(twice)
    assert len(set(before)) == 4
    assert fingerprints("\n\n" + twice.replace("%y", "%0")) == before


@pytest.mark.parametrize(
    ("name", "variable"),
    [("github", "GITHUB_WORKSPACE"), ("sarif", "GITHUB_WORKSPACE"), ("gitlab", "CI_PROJECT_DIR")],
)
def test_paths_are_relative_to_the_checkout_in_ci(name, variable, monkeypatch):
    write({"sub/a.mlir": UNDEFINED})
    from_root = irls("check", "--format", name).out
    monkeypatch.setenv(variable, os.getcwd())
    monkeypatch.chdir("sub")
    assert irls("check", "--format", name, Path("a.mlir").absolute()).out == from_root


def test_sarif_paths_outside_the_workspace_are_relative_to_the_current_folder(monkeypatch):
    write({"a.mlir": UNDEFINED})
    monkeypatch.setenv("GITHUB_WORKSPACE", os.path.abspath("elsewhere"))
    assert '"uri": "a.mlir"' in irls("check", "--format", "sarif").out


def test_sarif_carries_the_fix_of_a_dead_value():
    write({"a.mlir": DEAD})
    irls("check", "--select", "dead-value")  # What this caches has no edits.
    (run,) = irls("check", "--format", "sarif", "--select", "dead-value").findings["runs"]
    (replacement,) = run["results"][0]["fixes"][0]["artifactChanges"][0]["replacements"]
    assert replacement == {
        "deletedRegion": {"startLine": 2, "startColumn": 1, "endLine": 3, "endColumn": 1},
        "insertedContent": {"text": ""},
    }


def test_sarif_reads_a_caller_once_for_the_fixes_of_all_its_callees(monkeypatch):
    read, real = [], DeadUnit.__init__

    def counting(unit, site, *rest):
        read.append(site.body().graph.unit.name)
        real(unit, site, *rest)

    monkeypatch.setattr(DeadUnit, "__init__", counting)
    callees = "".join(f"func.func private @f{n}(%x: i32) {{\n  return\n}}\n" for n in range(20))
    calls = "".join(f"  func.call @f{n}(%x) : (i32) -> ()\n" for n in range(20))
    write({"a.mlir": f"{callees}func.func @main(%x: i32) {{\n{calls}  return\n}}\n"})
    (run,) = irls("check", "--format", "sarif", "--select", "dead-value").findings["runs"]
    assert sum("fixes" in result for result in run["results"]) >= 20
    assert read.count("@main") == 1


def test_sarif_keeps_the_most_severe_results_that_github_takes(capsys):
    warning, error, hint = sample().diagnostics
    many = [hint, *[warning._replace(related=())] * 24_999, error]
    (run,) = json.loads(sarif.render(Run(many, [], False)))["runs"]
    assert [result["level"] for result in run["results"]] == ["warning"] * 24_999 + ["error"]
    (notice,) = run["invocations"][0]["toolExecutionNotifications"]
    assert "25,000 most severe of 25,001" in notice["message"]["text"]
    assert notice["message"]["text"] in capsys.readouterr().err
