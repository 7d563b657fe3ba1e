"""A line that starts with punctuation continues the statement above, or is an error of its own."""

import pytest

from irls.features.fixes import fix_all
from irls.rules.registry import RULE_NAMES
from irls.syntax.language import Language
from irls.workspace.findings import document_findings, selected_rules
from irls.workspace.snapshot import Snapshot

MLIR = """\
func.func private @g()
TOP
func.func @f(%i: index) -> f32 {
  %a = memref.alloc() : memref<4xf32>
  %dead = arith.addi %i, %i : index
  memref.dealloc %a : memref<4xf32>
HERE
  %v = memref.load %a[%i] : memref<4xf32>
  return %v : f32
}
"""
LLVM = """\
declare void @free(ptr)
TOP
define i32 @f(ptr %a, i32 %i) {
entry:
  %dead = add i32 %i, 1
  call void @free(ptr %a)
HERE
  %v = load i32, ptr %a
  ret i32 %v
}
"""
SOURCES = {Language.MLIR: MLIR, Language.LLVM: LLVM}
STRAYS = [
    *"+-><*|=,:)]?&~#!@$.;/\\`•\u200b",
    *("<<<<<<< HEAD", "||||||| parent of 1a2b (Don't \"fix)", "=======", ">>>>>>> topic"),
    *("---", "^ see", "...", "```", "->", "+ %i", "> some words", "# a remark", "@@ -1,2 +1,2 @@"),
]


def snapshot_of(language, top="", here=""):
    return Snapshot.of(SOURCES[language].replace("TOP", top).replace("HERE", here), language)


def findings(snapshot):
    reports = document_findings(snapshot, selected_rules(snapshot.configuration, hints=False))
    return [(report.rule, report.span.line) for report in reports]


@pytest.mark.parametrize(
    ("language", "stray"),
    [(language, stray) for language in Language for stray in STRAYS if stray != language.comment],
)
def test_a_stray_is_one_error_that_hides_nothing_and_stops_fixes(language, stray):
    inside, outside = snapshot_of(language, here=stray), snapshot_of(language, top=stray)
    assert findings(inside) == [("syntax", 6), ("use-after-free", 7)]
    assert findings(outside) == [("syntax", 1), ("use-after-free", 7)]
    assert fix_all(inside, RULE_NAMES) == fix_all(outside, RULE_NAMES) == []


@pytest.mark.parametrize("language", Language)
@pytest.mark.parametrize("sign", ["+", "-", "> "])
@pytest.mark.parametrize("number", [0, 2, 4, 5, 7, 8, 9])
def test_the_rest_of_a_signed_line_is_read(language, sign, number):
    lines = list(snapshot_of(language).text)
    lines[number] = sign + lines[number]
    found = findings(Snapshot.of("\n".join(lines), language))
    assert sorted(found) == [("syntax", number), ("use-after-free", 7)]


@pytest.mark.parametrize(
    ("language", "side"),
    [
        (Language.MLIR, "  %n = arith.addi %i, %i : index\n  memref.dealloc %a : memref<4xf32>"),
        (Language.LLVM, "  %n = add i32 %i, 2\n  call void @free(ptr %a)"),
    ],
)
def test_the_sides_of_a_conflict_do_not_clash(language, side):
    lines = list(snapshot_of(language).text)
    lines[5] = f"<<<<<<< HEAD\n{side}\n=======\n{side}\n>>>>>>> topic"
    found = findings(Snapshot.of("\n".join(lines), language))
    assert found == [("syntax", 5), ("syntax", 8), ("syntax", 11), ("use-after-free", 13)]


@pytest.mark.parametrize("language", Language)
def test_a_conflict_above_the_ir_is_no_log(language):
    run = f"{language.comment} RUN: opt"
    top = f"<<<<<<< HEAD\n{run} -a\n=======\n{run} -b\n>>>>>>> topic\n"
    found = findings(Snapshot.of(top + str(snapshot_of(language).text), language))
    assert found == [("syntax", 0), ("syntax", 2), ("syntax", 4), ("use-after-free", 12)]


@pytest.mark.parametrize(
    ("language", "statement"),
    [
        (Language.MLIR, "%n = arith.addi %i\n, %i\n: index"),
        (Language.MLIR, "%n\n= arith.addi %i, %i : index"),
        (Language.MLIR, "%n\n, %m = acme.pair %i : index, index"),
        (Language.MLIR, "%n = arith.constant\n-1 : i32"),
        (Language.MLIR, "%n = acme.op %i : (index)\n->\ni32"),
        (Language.MLIR, "%n = acme.op %i : index\n=> !acme.time"),
        (Language.MLIR, "%n = acme.sum %i\n+ %i\n* 2 : index"),
        (Language.MLIR, "%n = affine.apply affine_map<(d) -> (d\n+ 1\n- d\n* 2\n)\n>(%i)"),
        (Language.MLIR, "acme.op {set = affine_set<(d) : (d\n>= 0,\n-d\n== 0)>}"),
        (Language.MLIR, "acme.op {a = #acme.b < c = 1,\nd = 2\n>}"),
        (Language.MLIR, "acme.op %i\n<{a = 1}> : tensor\n<4xf32>"),
        (Language.MLIR, "acme.op " + "a<" * 7 + "b\n>>>>>>>"),
        (Language.LLVM, "%n = add i32 %i\n, 1"),
        (Language.LLVM, "%n\n= add i32 %i,\n-1"),
        (Language.LLVM, "%n = fadd double 1.0,\n+1.0"),
        (Language.LLVM, "%n = freeze\n<2 x i32>\n<i32 1, i32 2\n>"),
        (Language.LLVM, "%n = load i8, i8\n* %a, !nontemporal\n!{i32 1}"),
        (Language.LLVM, "call void (i32,\n...\n) null(i32 1)"),
    ],
)
def test_a_real_continuation_is_clean(language, statement):
    assert "syntax" not in dict(findings(snapshot_of(language, here=statement)))


@pytest.mark.parametrize(
    "body",
    [
        "%a, %b\n= acme.pair : i32, i32\nacme.use %a, %b",
        'acme.first\n%a:2, %b\n\n= "acme.three"() : () -> (i32, i32, i32)\nacme.use %a#1, %b',
        "%a,\n%b:2\n= acme.three : i32\nacme.use %a, %b#1",
        "cf.br ^next\n^next\n:",
    ],
)
def test_results_and_labels_may_wrap_before_their_sign(body):
    source = f"func.func @f() {{\n{body}\nreturn\n}}\n"
    assert findings(Snapshot.of(source, Language.MLIR)) == []
