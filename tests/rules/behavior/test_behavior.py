"""Each file here marks its findings in comments, such as `; warning call-mismatch`."""

import re
from pathlib import Path

import pytest

from irls.rules.registry import ERROR_RULES
from irls.syntax.language import Language
from irls.workspace.findings import document_findings
from irls.workspace.snapshot import Snapshot

CASES = sorted(path for path in Path(__file__).parent.iterdir() if path.suffix in (".ll", ".mlir"))
RULES = [
    *ERROR_RULES,
    "call-mismatch",
    "attribute-violation",
    "undefined-behavior",
    "null-dereference",
    "misaligned-access",
]


def findings(text, language):
    return document_findings(Snapshot.of(text, language), RULES)


@pytest.mark.parametrize("path", CASES, ids=lambda path: path.name)
def test_findings_are_those_marked(path):
    text = path.read_text()
    marked = [
        (number, *mark)
        for number, line in enumerate(text.split("\n"), 1)
        for mark in re.findall(r"(?:;|//) (warning|information) ([a-z-]+)", line)
    ]
    reports = findings(text, Language.LLVM if path.suffix == ".ll" else Language.MLIR)
    assert marked
    assert [(one.span.line + 1, one.severity, one.rule) for one in reports] == marked


def story(text):
    (report,) = findings(text, Language.LLVM)
    return report.message, [(span.line + 1, message) for span, message in report.related]


def test_poison_is_traced_to_where_it_arises():
    assert story("""\
define noundef i32 @f(i32 %x) {
  %far = shl i32 %x, 33
  %sum = add i32 %far, 1
  ret i32 %sum
}
""") == (
        "the result must be `noundef`, but it is poison",
        [
            (2, "the poison comes from here: 32 bits are shifted by 33"),
            (1, "`noundef` is promised here"),
        ],
    )


def test_null_is_traced_to_its_store():
    assert story("""\
define void @f() {
  %slot = alloca ptr
  store ptr null, ptr %slot
  %p = load ptr, ptr %slot
  store i8 0, ptr %p
  ret void
}
""") == ("memory is written through `%p`, which is null", [(3, "null is stored here")])


def test_a_rule_yields_only_to_one_that_is_selected():
    text = """\
declare i64 @strlen(ptr noundef nonnull)

define i64 @f() {
  %n = call i64 @strlen(ptr null)
  ret i64 %n
}
"""
    assert [one.rule for one in findings(text, Language.LLVM)] == ["null-dereference"]
    alone = document_findings(Snapshot.of(text, Language.LLVM), ["attribute-violation"])
    assert [one.rule for one in alone] == ["attribute-violation"]
