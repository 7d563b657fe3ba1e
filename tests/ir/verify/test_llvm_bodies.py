"""Each mistake in an LLVM IR function gets one error, in its place, and right IR gets none."""

import pytest

from irls.dialects.catalog import Catalog
from irls.ir.models.operation import Pins
from irls.rules.registry import ERROR_RULES
from irls.syntax.language import Language
from irls.text.span import Span
from irls.workspace.configuration import Configuration
from irls.workspace.findings import document_findings
from irls.workspace.snapshot import Snapshot
from tests.support.llvm_bodies import NEWER, RELEASES, REPAIRED, VALID, WRONG, module, unmarked
from tests.support.marked import check_errors

PINNED = {
    release: Configuration(catalog=Catalog(pins=Pins(llvm=release)))
    for release in (None, *range(15, 24))
}


def errors(text, release=None):
    return document_findings(Snapshot.of(text, Language.LLVM, PINNED[release]), ERROR_RULES)


def marked_span(text):
    number, line = next((n, line) for n, line in enumerate(text.split("\n")) if "«" in line)
    return Span(number, line.index("«"), number, line.index("»") - 1)


@pytest.mark.parametrize("case", VALID)
def test_valid_ir_has_no_error(case):
    assert errors(module(case)) == errors(module(case), 22) == []


@pytest.mark.parametrize(("rule", "case"), WRONG)
def test_a_mistake_has_one_error(rule, case):
    text = module(case)
    found = errors(unmarked(text))
    assert [(error.rule, error.span) for error in found] == [(rule, marked_span(text))]


@pytest.mark.parametrize(("case", "right"), REPAIRED)
def test_the_repair_gives_what_was_meant(case, right):
    text = module(case)
    (error,) = errors(unmarked(text))
    assert error.span == marked_span(text)
    ((span, new),) = error.fix.edits
    lines = unmarked(text).split("\n")
    lines[span.line] = lines[span.line][: span.column] + new + lines[span.line][span.end_column :]
    assert "\n".join(lines) == module(right)
    assert errors(module(right)) == []


@pytest.mark.parametrize("case", NEWER)
def test_newer_ir_is_an_error_only_for_a_pinned_release(case):
    assert errors(module(case)) == errors(module(case), 23) == []
    assert errors(module(case), 22)


@pytest.mark.parametrize(("case", "first", "last"), RELEASES)
def test_a_pinned_release_must_have_the_form(case, first, last):
    assert errors(module(case)) == []
    counts = [len(errors(module(case), release)) for release in range(15, 23)]
    assert counts == [not first <= release <= last for release in range(15, 23)]


@pytest.mark.parametrize(
    ("case", "message"),
    [
        ("add i64 %i, 1", "`%i` has type `i32`, but is used here as `i64`"),
        ("add float %x, 1", "`add` needs an integer or a vector of integers here, not `float`"),
        ("sext i64 %l to i8", "`sext` gives a wider type, so it cannot turn `i64` into `i8`"),
        ("extractvalue %pair %s, 2", "`%pair` has 2 members, so none has the index 2"),
        ("%r = ad i32 1, 2", "`ad` is not a keyword here; did you mean `add` or `and`?"),
    ],
)
def test_a_message_gives_expected_and_found(case, message):
    assert [error.message for error in errors(module(case))] == [message]


def test_all_mistakes_are_reported_with_their_definitions():
    check_errors("""
          %pair = type { i32, i32 }
        ; ^^^^^ related
          define i8 @f(i1 %c, i32 %x, ptr %p) {
        ;                         ^^ related
          entry:
            %a = getelementptr %pair, ptr %p, i32 0, i32 2
        ;                                                ^ invalid-operation
            %b = add i32 %x,
        ;                  ^ syntax
            %d = add i64 %x, 1
        ;                ^^ type-mismatch
            br i1 %c, label %then, label %end
          then:
            br label %end
        ;            ^^^^ related
          end:
            %r = phi i8 [ 1, %entry ]
        ;   ^^ invalid-operation
            ret i8 %r
          }""")


def test_a_verdict_is_not_reused_where_a_name_means_something_else():
    body = """
        define void @f(ptr %p) {
          getelementptr %T, ptr %p, i32 0, i32 1
          load i8, ptr @g, !range !0
          ret void
        }"""
    right = ["%T = type { i8, i8 }", "@g = global i8 0", "!0 = !{i8 0, i8 2}"]
    wrong = ["%T = type { i8 }", "@g = addrspace(1) global i8 0", "!0 = !{i32 0, i32 2}"]
    for index, line in enumerate(wrong):
        assert errors("\n".join([*right, body])) == []
        assert len(errors("\n".join([*right[:index], line, *right[index + 1 :], body]))) == 1


def test_a_dump_without_its_types_has_no_error():
    assert not errors("""; *** IR Dump After SROAPass on f ***
        define %struct.S @f(ptr %p) {
          %a = getelementptr %struct.S, ptr @g, i32 0, i32 7
          %v = load %struct.S, ptr %a, !prof !9
          %w = insertvalue %struct.S %v, i8 1, 3
          ret %struct.S %w
        }""")
