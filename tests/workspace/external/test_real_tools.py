"""Where the messages of the real `mlir-opt`, `llvm-as` and `opt` are put."""

import textwrap

import pytest

from irls.rules import registry
from irls.rules.registry import ERROR_RULES
from irls.syntax.language import Language
from irls.workspace.external.command import Command
from irls.workspace.external.verifier import Verifier
from irls.workspace.findings import document_findings, finish
from irls.workspace.report import EXTERNAL_VERIFIER
from irls.workspace.snapshot import Snapshot
from tests.support.marked import marked
from tests.support.requirements import program

TOOLS = {Language.MLIR: "mlir-opt-22", Language.LLVM: "llvm-as-22"}


def verdict(snapshot, words=None):
    name, *arguments = (words or TOOLS[snapshot.language]).split()
    return Verifier(Command((program(name), *arguments), 600)).verify(snapshot)


def check(source, words=None):
    """Each underline is labelled with a part of its message, or with `related`."""
    found = marked(source)
    reports, trouble = verdict(found.snapshot, words)
    reports = finish(found.snapshot, reports)
    expected = [(span, label) for span, label in found.marks if label != "related"]
    assert (trouble, [one.span for one in reports]) == (None, [span for span, _ in expected])
    for report, (_, label) in zip(reports, expected, strict=True):
        assert label in report.message
    assert [span for one in reports for span, _ in one.related] == found.spans("related")


def test_the_rules_examples():
    for example in registry.rule(EXTERNAL_VERIFIER).examples:
        assert verdict(Snapshot.of(example.bad, example.language)).reports
        assert verdict(Snapshot.of(example.good, example.language)) == ((), None)


@pytest.mark.parametrize("words", ["mlir-opt-22", "mlir-opt-22 --color --split-input-file"])
def test_each_split_is_verified_with_columns_in_bytes_and_notes(words):
    source = """
        func.func @"größe"(%a: i32) { %b = arith.addi %a, %a : i64
                        // ^^ related
                                                   // ^^ different type
          return
        }
        // -----
        func.func private @"größe"()
        // -----
        func.func @f(%a: i32) {
          return %a : i32
       // ^^^^^^ has 1 operands
        }
    """
    check(source, words)


def test_an_operation_is_found_whatever_its_location_says():
    check("""
        #far = loc("model.py":30:4)
        func.func @f(%a: i32 loc(#far)) attributes {from = loc("größe.py":1:1)} {
          return %a : i32 loc(#far)
       // ^^^^^^ (at model.py:30:4)
        }
        func.func @g(%a: i32) {
          return %a : i32 loc(unknown)
       // ^^^^^^ @g
        }
        func.func @h(%a: i32) {
          return %a : i32 loc("<stdin>":1:1)
       // ^^^^^^ @h
        }
        func.func @i(%a: i32) {
          return %a : i32 loc(callsite("layer" at fused["a.py":1:2, "b.py":3:4]))
       // ^^^^^^ @i
        }
    """)


@pytest.mark.parametrize("words", ["mlir-opt-22", "mlir-opt-22 --verify-diagnostics"])
def test_a_lit_test_gets_only_the_errors_that_it_does_not_expect(words):
    source = """
        // expected-remark @below {{from a pass}}
        func.func private @f()
        // -----
        func.func @f(%a: i32) {
          // expected-error @+1 {{operands}}
          return %a : i32
        }
        // -----
        func.func @f(%a: i32) {
          return %a : i32
       // ^^^^^^ has 1 operands
        }
    """
    check(source, words)


@pytest.mark.parametrize("words", ["llvm-as-22", "opt-22 --color -passes=verify"])
def test_the_verifiers_quotes_lead_to_their_lines(words):
    source = """
        define void @fine(ptr %p) {
          %v = load i8, ptr %p
          %w = add i8 %v, 1
          ret void
        }
        define void @twin(ptr %p) {
          %w   =   add i8 %v, 1 ; early
        ; ^^^^^^^^^^^^^^^^^^^^^ does not dominate
          %v = load i8, ptr %p
        ; ^^^^^^^^^^^^^^^^^^^^ related
          ret void
        }
        define void @unwinds() {
          invoke void @unwinds()
        ; ^^^^^^^^^^^^^^^^^^^^^^ unwind destination
              to label %done unwind label %other
        done:
          ret void
        other:
          ret void
        }
        define void @loops() {
          again:
        ; ^^^^^^ predecessors
          br label %again
        }
        declare void @"a b"(i32 nonnull)
        ;            ^^^^^^ nonnull
          @shared = common global i32 1
        ; ^^^^^^^ zero initializer
        !llvm.ident = !{!7, !9}
        !7 = !{!"acme"}
          !9 = !{!"acme", !"1.0"}
        ; ^^^^^^^^^^^^^^^^^^^^^^^ llvm.ident
    """
    check(source, words)


DEBUG_INFO = '!llvm.module.flags = !{!1}\n!1 = !{i32 2, !"Debug Info Version", i32 3}\n'


def test_the_abort_on_a_module_with_debug_information_is_no_crash():
    source = "define i8 @f() {\n  %x = add i8 %x, 1\n; ^^^^^^^^^^^^^^^^^ own value\n  ret i8 0\n}\n"
    check(source + DEBUG_INFO)


def test_what_the_tool_only_warns_of_is_a_warning():
    source = 'define void @f() !dbg !5 {\n  ret void\n}\n!5 = distinct !DISubprogram(name: "f")\n'
    (report,), _ = verdict(Snapshot.of(source + DEBUG_INFO, Language.LLVM))
    assert (report.severity, report.span.line) == ("warning", 3)


@pytest.mark.parametrize("start", ["", "\ufeff"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_file_as_it_is_saved(start, line_end):
    snapshot = Snapshot.of(f'{start}@"é" =\tglobal i8 null{line_end}', Language.LLVM)
    (report,), _ = verdict(snapshot)
    assert snapshot.text.slice(report.span) in ("i8", "null")


def test_a_log_line_is_named_as_the_cause():
    snapshot = Snapshot.of("Compiling the model\nfunc.func private @f()\n", Language.MLIR)
    (report,), _ = verdict(snapshot)
    assert "as a log line" in report.message


@pytest.mark.parametrize(
    "source",
    [
        "func.func @f() -> i32 {\n  return %nowhere : i32\n}",
        "func.func @f() {\n  return\n\n",
        "func.func @f(%a: i32) {\n  %b = arith.addi %a,\n  return\n}",
        "define i8 @f() {\n  %a = add i8 %b, 1\n  %b = add i8 1, 1\n  ret i8 %a\n}",
        "define void @f() {\n  %a = add i8 1,\n  ret void\n}",
        "define void @f() {\n  ret void\n}\ndefine void @f() {\n  ret void\n}",
    ],
)
def test_a_mistake_that_irls_reports_is_not_repeated(source):
    snapshot = marked(textwrap.dedent(source)).snapshot
    own, (reports, _) = document_findings(snapshot, ERROR_RULES), verdict(snapshot)
    assert own and reports
    assert finish(snapshot, [*own, *reports]) == own


@pytest.mark.parametrize(
    "words", ["mlir-opt-22 --bogus", "mlir-opt-22 --pass-pipeline=x", "llvm-as-22 --bogus"]
)
def test_a_wrong_option_is_not_blamed_on_the_text(words):
    language = Language.MLIR if "mlir" in words else Language.LLVM
    text = "module {}" if "mlir" in words else "@g = global i8 0"
    reports, trouble = verdict(Snapshot.of(text, language), words)
    assert reports == ()
    assert trouble.problem.endswith("fails even on an empty file")
    assert "bogus" in trouble.detail or "pipeline" in trouble.detail


def test_a_string_in_what_the_tool_quotes_is_no_message():
    check("""
        !llvm.ident = !{!0}
          !0 = !{!"a.c: error: no", !"1"}
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ llvm.ident
    """)
