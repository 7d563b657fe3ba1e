"""One mistake gives one error, and costs no more than its statement or its function."""

import pytest

from irls.features.navigation.definition import definition
from irls.rules.registry import ERROR_RULES
from irls.syntax.language import Language
from irls.text.span import Position
from irls.workspace.findings import document_findings
from irls.workspace.snapshot import Snapshot

MLIR = """\
module {
  func.func @first(%a: i32, %c: i1) -> i32 {
    %b = arith.addi %a, %a : i32
    HERE
    %d = arith.muli %b, %a : i32
    return %d : i32
  }
  func.func @second(%a: i32, %c: i1) -> i32 {
    %e = func.call @first(%a, %c) : (i32, i1) -> i32
    return %typo : i32
  }
}
"""
LLVM = """\
; the same lines as in MLIR
  define i32 @first(i32 %a, i1 %c) {
    %b = add i32 %a, %a
    HERE
    %d = mul i32 %b, %a
    ret i32 %d
  }
  define i32 @second(i32 %a, i1 %c) {
    %e = call i32 @first(i32 %a, i1 %c)
    ret i32 %typo
  }
"""
MLIR_MISTAKES = [
    "%",
    "%x",
    "%x =",
    "%x = ari",
    "%x = arith.",
    "%x = arith.addi",
    "%x = arith.addi %a",
    "%x = arith.addi %a,",
    "%x = arith.addi %a, %",
    "%x = arith.addi %a, %b",
    "%x = arith.addi %a, %b :",
    "%x = arith.addi %a, : i32",
    "%x = arith.addi %a %b : i32",
    "%x = arith.addi %a,, %b : i32",
    "%x arith.addi %a, %b : i32",
    "= arith.addi %a, %b : i32",
    "%x = = arith.addi %a, %b : i32",
    "%x = arith.constant",
    "%x = memref.alloc( : memref<4xf32>",
    "%x = memref.alloc() : memref<4xf32",
    "%x = memref.alloc()) : memref<4xf32>",
    "%x = acme.load %a[%b : i32",
    "%x = acme.op {key = 1 : i32",
    '%x = acme.op {key = "open} : i32',
    '%x = "acme.op(%a) : (i32) -> i32',
    '%x = "acme.op"(%a)',
    '%x = "acme.op"(%a) : (i32) ->',
    "this is not IR",
    "@#$ ??? !!",
    "%x = arith.addi %a, %b : i32 ;",
    "scf.if %c {",
    "}",
]
LLVM_MISTAKES = [
    "%",
    "%x",
    "%x =",
    "%x = ad",
    "%x = add",
    "%x = add i32",
    "%x = add i32 %a",
    "%x = add i32 %a,",
    "%x = add i32 %a %b",
    "%x = add i32 %a,, %b",
    "%x = add i32 %a, %b, %b",
    "%x add i32 %a, %b",
    "= add i32 %a, %b",
    "%x = frobnicate i32 %a",
    "%x = load i32, ptr",
    "%x = store i32 %a, ptr null",
    "%x = call i32 @second(i32 %a",
    "%x = alloca [4 x i32",
    "%x = alloca { i32,",
    "%x = alloca {",
    'call void asm "open, ""()',
    "br label",
    "store i32 %a",
    "this is not IR",
    "??? !!",
    "}",
]


@pytest.mark.parametrize(
    ("source", "language", "mistake"),
    [(MLIR, Language.MLIR, mistake) for mistake in MLIR_MISTAKES]
    + [(LLVM, Language.LLVM, mistake) for mistake in LLVM_MISTAKES],
    ids=lambda value: value if len(value) < 60 else "",
)
def test_one_mistake_gives_one_error_and_the_rest_works(source, language, mistake):
    snapshot = Snapshot.of(source.replace("HERE", mistake), language)
    errors = [(e.rule, e.span.line) for e in document_findings(snapshot, ERROR_RULES)]
    if mistake in ("}", "scf.if %c {"):
        assert [rule for rule, _ in errors] == ["syntax", "undefined-name"]
    else:
        assert errors == [("syntax", 3), ("undefined-name", 9)]
    use = Position(4, snapshot.text.line(4).index("%b"))
    assert definition(snapshot, use).start == (2, 4)
    call = Position(8, snapshot.text.line(8).index("@first"))
    assert definition(snapshot, call).line == 1


@pytest.mark.parametrize(("source", "language"), [(MLIR, Language.MLIR), (LLVM, Language.LLVM)])
def test_a_function_without_its_closing_brace_does_not_swallow_the_next(source, language):
    broken = source.replace("HERE", "").replace("  }\n", "\n", 1)
    errors = document_findings(Snapshot.of(broken, language), ERROR_RULES)
    assert [(e.rule, e.span.line) for e in errors] == [("syntax", 1), ("undefined-name", 9)]


@pytest.mark.parametrize(
    ("source", "language", "header"),
    [
        (MLIR, Language.MLIR, "func.func @first(%a: i32, %c: i1 -> i32 {"),
        (MLIR, Language.MLIR, "func.func @first(%a: i32, %c: i1) -> i32"),
        (MLIR, Language.MLIR, "func.func @first(%a: i32, %c: i1) -> {"),
        (LLVM, Language.LLVM, "define i32 @first(i32 %a, i1 %c {"),
        (LLVM, Language.LLVM, "define i32 @first(i32 %a, i1 %c)"),
        (LLVM, Language.LLVM, "define @first(i32 %a, i1 %c) {"),
        (LLVM, Language.LLVM, "defin i32 @first(i32 %a, i1 %c) {"),
    ],
    ids=lambda value: value if len(value) < 60 else "",
)
def test_a_broken_header_is_one_error(source, language, header):
    lines = source.replace("HERE", "").split("\n")
    lines[1] = header
    errors = document_findings(Snapshot.of("\n".join(lines), language), ERROR_RULES)
    assert [error.rule for error in errors] == ["syntax", "undefined-name"]


@pytest.mark.parametrize(
    ("source", "language", "mistakes"),
    [
        (
            MLIR,
            Language.MLIR,
            "%x = arith.addi %a,\n%y = acme.op(%x\n%z = arith.addi %y, %no : i32",
        ),
        (
            LLVM,
            Language.LLVM,
            "%x = add i32 %a,\n%y = call i32 @first(i32 %x\n%z = add i32 %y, %no",
        ),
    ],
    ids=["mlir", "llvm"],
)
def test_every_independent_mistake_is_reported(source, language, mistakes):
    errors = document_findings(Snapshot.of(source.replace("HERE", mistakes), language), ERROR_RULES)
    assert [error.span.line for error in errors] == [3, 4, 5, 11]
