import pytest

from irls.rules.registry import ERROR_RULES
from irls.workspace.findings import document_findings, view_reports
from irls.workspace.silencing import ignore_edit, unused_ignores
from tests.support.marked import findings, marked

FAULT = "%y = arith.addi %x, %gone : i32"
SPREAD = "%y = arith.addi %x,\n    %gone : i32"


def function(body):
    return f"func.func @f(%x: i32) {{\n  {body}\n  return\n}}"


def rules(source):
    return [report.rule for report in findings(source, *ERROR_RULES)]


@pytest.mark.parametrize(
    "body",
    [
        f"{FAULT} // irls: ignore[undefined-name]",
        f"{FAULT} // why // irls:ignore[syntax, undefined-name] because",
        f"// irls: ignore[undefined-name]\n{FAULT}",
        f"// irls: ignore[undefined-name]\n// irls: ignore[syntax]\n// CHECK: addi\n{FAULT}",
        f"// irls: ignore[undefined-name]\n{SPREAD}",
        f"{FAULT}\n// irls: ignore-file[undefined-name]",
        f"{FAULT} // expected-error {{{{undeclared}}}}",
        f"// expected-error@+2 {{{{undeclared}}}}\n\n{FAULT}",
        f"{FAULT}\n// expected-error @-1 {{{{undeclared}}}}",
        "// expected-error-re @below {{un{{.*}}}}\n// expected-note @below {{x}}\n" + FAULT,
        f"{FAULT}\n// expected-note @above {{{{x}}}}\n// expected-error @above {{{{undeclared}}}}",
        f"// expected-error @unknown {{{{undeclared}}}}\n%z = arith.addi %x, %x : i32\n{FAULT}",
        f"// expected-error @+1 {{{{undeclared}}}}\n{SPREAD}",
    ],
)
def test_silenced(body):
    assert rules(function(body)) == []


@pytest.mark.parametrize(
    "body",
    [
        f"{FAULT} // irls: ignore[syntax]",
        f"{FAULT} // irls: ignore",
        f"{FAULT}\n// irls: ignore[undefined-name]",
        f"%z = arith.addi %x, %x : i32 // irls: ignore[undefined-name]\n{FAULT}",
        f"// irls: ignore[undefined-name]\nscf.execute_region {{\n{FAULT}\nscf.yield\n}}",
        '"acme.op"(%gone) {note = "// irls: ignore[undefined-name]"} : (i32) -> ()',
        f"// expected-error @+1 {{{{other}}}}\n%z = arith.addi %x, %x : i32\n{FAULT}",
        f"{FAULT} // expected-warning {{{{other}}}}",
        f"{FAULT} // no expected-error here",
    ],
)
def test_not_silenced(body):
    assert rules(function(body)) == ["undefined-name"]


def test_llvm_comments_start_with_a_semicolon():
    source = 'define i8 @f() {{\n  ret i8 %"a;b" {}\n}}'.format
    assert rules(source("")) == ["undefined-name"]
    assert rules(source("; irls: ignore[undefined-name]")) == []


def test_an_error_of_unknown_place_stays_in_its_split():
    source = f"// expected-error @unknown {{{{x}}}}\n{function(FAULT)}\n// -----\n{function(FAULT)}"
    assert [report.section for report in findings(source, *ERROR_RULES)] == [1]


def test_comments_work_far_down_a_file():
    above = "// filler\n" * 2998
    assert rules(above + function(f"// irls: ignore[undefined-name]\n{FAULT}")) == []
    assert rules("// irls: ignore-file[undefined-name]\n" + above + function(FAULT)) == []


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (FAULT, f"// irls: ignore[undefined-name]\n  {FAULT}"),
        (
            f"{FAULT} // irls: ignore[syntax] why",
            f"{FAULT} // irls: ignore[syntax, undefined-name] why",
        ),
    ],
)
def test_ignore_edit(before, after):
    snapshot = marked(function(before)).snapshot
    (report,) = document_findings(snapshot, ERROR_RULES)
    edited = snapshot.edited(ignore_edit(snapshot, report))
    assert str(edited.text) == function(after)
    assert document_findings(edited, ERROR_RULES) == []


def unused(snapshot):
    reports = [report for view in snapshot.views() for report in view_reports(view, ERROR_RULES)]
    return list(unused_ignores(snapshot, reports, ERROR_RULES))


@pytest.mark.parametrize(
    ("before", "message", "after"),
    [
        (f"{FAULT} // irls: ignore[syntax]", "no `syntax` finding", FAULT),
        (f"// irls: ignore-file[syntax]\n  {FAULT}", "no `syntax` finding", FAULT),
        (f"{FAULT} // irls: ignore[sintax] why", "did you mean `syntax`?", f"{FAULT} // why"),
        (f"{FAULT} // irls: ignore", "names no rule", FAULT),
        (
            f"{FAULT} // irls: ignore[syntax, undefined-name]",
            "no `syntax` finding",
            f"{FAULT} // irls: ignore[undefined-name]",
        ),
    ],
)
def test_an_unused_comment_is_reported_with_its_removal(before, message, after):
    snapshot = marked(function(before)).snapshot
    (report,) = unused(snapshot)
    assert message in report.message
    assert str(snapshot.edited(*report.fix.edits).text) == function(after)


def test_a_comment_for_a_rule_that_did_not_run_is_not_judged():
    assert unused(marked(function(f"{FAULT} // irls: ignore[dead-value]")).snapshot) == []
