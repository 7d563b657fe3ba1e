"""Names, types and errors in LLVM IR, from typed pointers on."""

import pytest

from irls.dialects.flow import incoming
from irls.features.navigation.definition import definition
from irls.rules.registry import ERROR_RULES
from irls.syntax.language import Language
from irls.workspace.findings import document_findings
from tests.support.marked import check_errors, marked, value_named

DEFINITIONS = {
    "a number is a type or a value by its place": """
        %0 = type { i32 }
        define i32 @f(%0* byval(%0) %0) {
        ;                           ^^ definition
          %2 = getelementptr %0, %0* %$00, i32 0, i32 0
          ret i32 0
        }""",
    "quotes do not change a name": """
        define i32 @f(i32 %"x") {
        ;                 ^^^^ definition
          ret i32 %$0x
        }""",
    "a function on one line": """
        define i32 @f() { entry: %x = add i32 1, 2 br label %end end: ret i32 %$0x }
        ;                        ^^ definition""",
    "invoke, landingpad and a bundle span lines": """
        declare void @g()
        define void @f(ptr %state) personality ptr @g {
        ;                  ^^^^^^ definition
          invoke void @g() [ "deopt"(ptr %st$0ate) ]
                  to label %ok unwind label %bad
        ok:
          ret void
        bad:
          %pad = landingpad { ptr, i32 }
                  cleanup
                  catch ptr null
          resume { ptr, i32 } %pad
        }""",
    "a debug record": """
        define void @f(i32 %x) {
        ;                  ^^ definition
            #dbg_value(!DIArgList(i32 %$0x), !0, !DIExpression(), !0)
          ret void
        }
        !0 = !DILocation(line: 1,
                         scope: !0)""",
    "a global in a constant expression, past unknown attributes": """
          @g = global [2 x i32] zeroinitializer
        ; ^^ definition
          declare void @use(ptr novel(1, 2) captures(none))
          define void @f() {
            tail call void @use(ptr novel getelementptr inbounds nuw (i8, ptr @$0g, i64 4))
            ret void
          }""",
    "a block comment": """
        define i32 @f(i32 %x) { /* this is
        ;                 ^^ definition
          not IR } */ ret i32 /* nor this */ %$0x
        }""",
}


@pytest.mark.parametrize("case", DEFINITIONS)
def test_a_use_leads_to_its_definition(case):
    found = marked(DEFINITIONS[case], Language.LLVM)
    assert document_findings(found.snapshot, ERROR_RULES) == []
    assert [definition(found.snapshot, found.cursor)] == found.spans("definition")


def test_unnamed_values_and_blocks_take_numbers():
    found = marked("""
        declare i32 @g()
        define i32 @f(i32, i32) {
          call i32 @g()
          br label %4
          add i32 %1, %3
          ret i32 %5
        }""")
    graph = found.view.graph
    assert [value.name for value in graph.values] == ["%0", "%1", "%3", "%5"]
    assert [block.name for block in graph.function.regions[0].blocks] == ["%2", "%4"]
    assert graph.problems == []


def test_a_phi_is_an_argument_that_each_edge_passes_to():
    found = marked("""
        define i32 @f(i32 %x) {
        entry:
          switch i32 %x, label %other [ i32 1, label %end
                                        i32 2, label %end ]
        other:
          br label %end
        end:
          %r = phi i32 [ 7, %other ], [ %x, %entry ], [ %x, %entry ]
          ret i32 %r
        }""")
    uses = incoming(value_named(found.view.body, "%r"))
    assert [(use.op.name, use.value.name) for use in uses] == [
        ("ll.switch", "%x"),
        ("ll.switch", "%x"),
        ("ll.br", "7"),
    ]


@pytest.mark.parametrize(
    ("instruction", "type_"),
    [
        ("alloca i32, i64 4, align 4, addrspace(5)", "ptr addrspace(5)"),
        ("getelementptr i8, i8 addrspace(1)* null, i64 1", "ptr addrspace(1)"),
        ("getelementptr i8, ptr %p, <2 x i64> zeroinitializer", "<2 x ptr>"),
        ("icmp eq <4 x i8> zeroinitializer, zeroinitializer", "<4 x i1>"),
        ("extractvalue %outer undef, 1, 0", "ptr"),
        ("cmpxchg ptr %p, i32 0, i32 1 seq_cst seq_cst", "{ i32, i1 }"),
        ("atomicrmw volatile add ptr %p, i16 1 monotonic", "i16"),
        ("call fastcc range(i8 0, 2) i8 (ptr, ...) %p(ptr %p)", "i8"),
        ("shufflevector <2 x i8> undef, <2 x i8> undef, <4 x i32> poison", "<4 x i8>"),
        ("select i1 true, ptr %p, ptr null", "ptr"),
    ],
)
def test_result_type(instruction, type_):
    found = marked(f"""
        %outer = type {{ i8, [2 x ptr] }}
        define void @f(ptr %p) {{
          %r = {instruction}
          ret void
        }}""")
    assert value_named(found.view.body, "%r").spelling == type_


ERRORS = {
    "a value that does not dominate its use": """
        define i32 @f(i1 %c) {
          br i1 %c, label %a, label %b
        a:
          %x = add i32 1, 2
        ; ^^ related
          br label %b
        b:
          ret i32 %x
        ;         ^^ dominance
        }""",
    "a phi's operand that does not reach its edge": """
        define i32 @f(i1 %c) {
          br label %b
        b:
          %r = phi i32 [ %x, %0 ]
        ;                ^^ dominance
          %x = add i32 1, 2
        ; ^^ related
          ret i32 %r
        }""",
    "a function defined twice": """
        declare void @f()
        ;            ^^ related
        define void @f() {
        ;           ^^ redefinition
          ret void
        }""",
    "a number out of order": """
        define i32 @f(i32 %5) {
          %2 = add i32 %5, 1
        ; ^^ syntax
          ret i32 %2
        }""",
    "a block without a terminator": """
        define void @f() {
          fence seq_cst
        ; ^^^^^^^^^^^^^ syntax
        }""",
    "a missing global, type, block and metadata node": """
        define void @f() {
          %x = load %T, ptr @g, !note !3
        ;           ^^ undefined-name
        ;                   ^^ undefined-name
        ;                             ^^ undefined-name
          br label %nowhere
        ;          ^^^^^^^^ undefined-name
        }""",
    "a cycle in unreachable code, and an undeclared intrinsic, are valid": """
        define void @f() {
          call void @llvm.donothing()
          ret void
        dead:
          %p = getelementptr i8, ptr %p, i64 1
          br label %dead
        }""",
}


@pytest.mark.parametrize("case", ERRORS)
def test_errors_in_names(case):
    check_errors(ERRORS[case])
