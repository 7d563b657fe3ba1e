"""Each mistake outside LLVM IR's instructions gets one error, in its place."""

import pytest

from irls.dialects.catalog import Catalog
from irls.ir.models.operation import Pins
from irls.ir.verify.llvm import entities
from irls.rules.registry import ERROR_RULES
from irls.syntax.language import Language
from irls.text.span import Edit, Span
from irls.workspace.configuration import Configuration
from irls.workspace.findings import document_findings
from irls.workspace.snapshot import Snapshot
from tests.support.llvm_bodies import unmarked
from tests.support.llvm_modules import NEWER, OLDER, REPAIRED, VALID, WRONG, WRONG_SINCE, module
from tests.support.marked import check_errors

PINNED = {
    release: Configuration(catalog=Catalog(pins=Pins(llvm=release)))
    for release in (None, *range(12, 24))
}


def snapshot(case, release=None):
    return Snapshot.of(unmarked(module(case)), Language.LLVM, PINNED[release])


def errors(case, release=None):
    return document_findings(snapshot(case, release), ERROR_RULES)


def blamed(case):
    number, line = next(pair for pair in enumerate(module(case).split("\n")) if "«" in pair[1])
    return Span(number, line.index("«"), number, line.index("»") - 1)


@pytest.mark.parametrize(("release", "case"), [*((22, one) for one in VALID), *OLDER])
def test_valid_ir_has_no_error(release, case):
    assert errors(case) == errors(case, release) == []


@pytest.mark.parametrize("case", NEWER)
def test_what_may_be_newer_is_wrong_only_for_a_known_release(case):
    assert errors(case) == errors(case, 23) == []
    assert errors(case, 22)


@pytest.mark.parametrize(("rule", "case"), WRONG)
def test_a_mistake_has_one_error(rule, case):
    assert [(error.rule, error.span) for error in errors(case)] == [(rule, blamed(case))]


@pytest.mark.parametrize(("release", "case"), WRONG_SINCE)
def test_a_later_rule_needs_a_pinned_release(release, case):
    assert errors(case) == errors(case, release - 1) == []
    assert [error.span for error in errors(case, release)] == [blamed(case)]


@pytest.mark.parametrize(("right", "case"), REPAIRED)
def test_the_repair_gives_what_was_meant(right, case):
    (error,) = errors(case)
    assert error.fix.edits == (Edit(blamed(case), right),)
    assert errors(case.partition("«")[0] + right + case.partition("»")[2]) == []


@pytest.mark.parametrize(
    ("first", "case"),
    [
        (16, "declare void @f() «memory»(none)"),
        (19, "declare «preserve_nonecc» void @f()"),
        (21, "!0 = !DILocation(scope: !0, «atomGroup»: 1)"),
        (18, "> call void «@llvm.trap»()"),
    ],
)
def test_a_pinned_release_lacks_what_came_later(first, case):
    assert errors(case) == errors(case, first) == []
    assert [error.span for error in errors(case, first - 1)] == [blamed(case)]


def test_a_call_that_disagrees_points_to_the_declaration():
    check_errors("""
        declare i32 @llvm.umax.i32(i32, i32)
        ;           ^^^^^^^^^^^^^^ related
        define void @f() {
          %r = call i64 @llvm.umax.i32(i64 1, i64 2)
        ;           ^^^ type-mismatch
          ret void
        }
    """)


def test_a_message_says_what_was_expected_and_found():
    (error,) = errors("> %r = call i32 @llvm.smax.i32(i32 %n, i64 1)")
    assert error.message == "`@llvm.smax.i32` takes `i32` as parameter 2, not `i64`"


def test_each_twin_needs_its_own_comdat():
    body = "comdat { ¶ ret void ¶ } ¶"
    (error,) = errors(f"$f = comdat any ¶ define void @f() {body} define void @g() {body}")
    assert error.message == "no comdat named `$g` is defined"


def test_a_verdict_follows_the_group_that_it_rests_on():
    case = "declare void @f() noinline #0 ¶ attributes #0 = { %s }"
    assert [len(errors(case % one)) for one in ("cold", "alwaysinline", "cold")] == [0, 1, 0]


def test_a_declaration_is_wrong_once_it_is_called():
    before = snapshot("> ; here § declare i8 @llvm.sqrt.f32(i8)")
    assert document_findings(before, ERROR_RULES) == []
    after = before.edited(Edit(Span(1, 0, 1, 0), "%r = call i8 @llvm.sqrt.f32(i8 1)"))
    assert [error.span.line for error in document_findings(after, ERROR_RULES)] == [4]


def test_an_edit_in_a_function_leaves_the_skeleton_alone(monkeypatch):
    before = snapshot(
        "> ; here ¶ call void @llvm.trap() #0 § declare void @llvm.trap() ¶ "
        "@a = alias i8, ptr @main ¶ attributes #0 = { cold } ¶ !0 = !{}"
    )
    judged, verify = [], entities.verify

    def noting(graph, around):
        judged.append(graph.unit.name)
        return verify(graph, around)

    monkeypatch.setattr(entities, "verify", noting)
    document_findings(before, ERROR_RULES)
    document_findings(before.edited(Edit(Span(1, 0, 1, 0), "%r = add i8 1, 1")), ERROR_RULES)
    assert sorted(judged, key=str) == ["@main", "@main", None]


@pytest.mark.parametrize(
    "case",
    [
        "@g = global i8 0 ¶ %t = typ { i8 } ¶ @h = external global %t",
        "> cal void @llvm.dbg.value(metadata i32 %n, metadata !{}, metadata !DIExpression())",
        "declare void @f() #0 ¶ attributes #0 = { cold,, }",
    ],
)
def test_an_unreadable_line_has_no_second_error(case):
    assert [error.rule for error in errors(case)] == ["syntax"]


@pytest.mark.parametrize(
    "case",
    [
        "!0 = !DIExpression(DIOpArg(0, ptr addrspace(5)), DIOpDeref(i32))",
        "> call float @llvm.nvvm.add.rx.f(float %x, float %x)",
    ],
)
def test_a_vendor_may_have_more(case):
    assert errors(case) == []


@pytest.mark.parametrize(
    "line",
    ["declar void @f()", 'source_filenam = "a.c"', 'taget triple = "x"', "%t = typ { i8 }"],
)
def test_a_misspelt_first_line_is_no_log(line):
    found = errors(f"{line} ¶ declare void @g()")
    assert [(error.rule, error.span.line) for error in found] == [("syntax", 0)]


@pytest.mark.parametrize("line", ["call void @f()", "declared here: @f()", "inlining @f(i32)"])
def test_a_log_may_name_a_function(line):
    assert errors(f"{line} ¶ declare void @g()") == []


@pytest.mark.parametrize(
    ("name", "case"),
    [
        ("@b", "> call void @b(i8 1) § declare void @a() ¶ declare void «@a»(i8)"),
        ("@b", "> call void @b() § declare void @a() ¶ declare void «@a»(i8 immarg)"),
        ("%b", "define i8 @f(i8 %a, i8 «%a») { ¶ ret i8 %b ¶ }"),
        ("%b", "define i8 @f(i8 %0) { ¶ «%0» = add i8 %b, 1 ¶ ret i8 %0 ¶ }"),
    ],
)
def test_a_definition_with_the_wrong_name_has_one_error(name, case):
    (error,) = errors(case)
    assert (error.rule, error.span) == ("redefinition", blamed(case))
    assert error.message.endswith(f"and `{name}` is used but never defined")


@pytest.mark.parametrize(
    "case",
    [
        "> call void @b() § declare void @a() ¶ declare void @a()",
        "define i8 @f(i8 %a) { ¶ %a = add i8 1, 1 ¶ ret i8 %b ¶ }",
    ],
)
def test_another_redefinition_hides_no_undefined_name(case):
    assert sorted(error.rule for error in errors(case)) == ["redefinition", "undefined-name"]


def test_mlir_does_not_look_up_what_is_invoked():
    text = """llvm.func @f() {
      llvm.invoke @absent() to ^ok unwind ^pad : () -> ()
    ^ok:
      llvm.call @missing() : () -> ()
      llvm.return
    ^pad:
      %0 = llvm.landingpad cleanup : i32
      llvm.return
    }"""
    found = document_findings(Snapshot.of(text, Language.MLIR, PINNED[None]), ["undefined-name"])
    assert [error.span.line for error in found] == [3]
