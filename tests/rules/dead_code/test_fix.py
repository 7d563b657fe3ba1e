"""Each case is written as a diff: `-` lines are only before the fix, and `+` lines only after."""

import pytest

from irls.syntax.language import language_of_text
from tests.support.fixing import each_fix, fixed
from tests.support.marked import findings


def sides(diff):
    lines = [line[8:] for line in diff.split("\n")[1:-1]]
    before, after = ("".join(f"{one[2:]}\n" for one in lines if one[:1] != sign) for sign in "+-")
    return before, after, language_of_text(before.split("\n"))


def check(diff):
    before, after, language = sides(diff)
    assert fixed(before, language) == after


def offered(diff):
    before, after, language = sides(diff)
    return dict(each_fix(before, language)), after


def test_a_loop_loses_a_carried_value_everywhere():
    check("""
          func.func @f(%n: index, %x: i32, %y: f32) -> (f32, index) {
        -   %r:3 = scf.for %i = %n to %n step %n
        -       iter_args(%a = %x, %b = %y, %c = %n) -> (i32, f32, index) {
        +   %r:2 = scf.for %i = %n to %n step %n
        +       iter_args(%b = %y, %c = %n) -> (f32, index) {
        -     %next = arith.addi %a, %x : i32
        -     scf.yield %next, %b, %c : i32, f32, index
        +     scf.yield %b, %c : f32, index
            }
        -   return %r#1, %r#2 : f32, index
        +   return %r#0, %r#1 : f32, index
          }
    """)


def test_the_last_carried_value_takes_its_clause_along():
    check("""
          func.func @f(%n: i32) {
        -   %r = scf.for %i = %n to %n step %n iter_args(%a = %n) -> (i32) : i32 {
        +   scf.for %i = %n to %n step %n : i32 {
              vector.print %i : i32
        -     scf.yield %a : i32
        +     scf.yield
            }
            return
          }
    """)


def test_a_signature_changes_with_its_returns_and_calls():
    check("""
        - func.func private @g(%a: i32 {acme.a}, %b: f32 {acme.b}) -> (i32, f32) {
        + func.func private @g(%b: f32 {acme.b}) -> (f32) {
        -   return %a, %b : i32, f32
        +   return %b : f32
          }
          func.func @f(%y: f32) -> f32 {
        -   %x = arith.constant 1 : i32
        -   %r:2 = call @g(%x, %y) : (i32, f32) -> (i32, f32)
        +   %r = call @g(%y) : (f32) -> (f32)
        -   call @g(%x, %y) : (i32, f32) -> (i32, f32)
        +   call @g(%y) : (f32) -> (f32)
        -   return %r#1 : f32
        +   return %r : f32
          }
    """)


def test_comments_and_layout_survive():
    check("""
          func.func private @g(
        -     %a: i32,
              %b: i32,  // needed
        -     %c: i32,  // not needed
        +       // not needed
              %d: i32) {
            // Squares it.
        -   %square = arith.muli %a, %c : i32  // may overflow
        +   // may overflow

            "acme.use"(%b, %d) : (i32, i32) -> ()
            return
          }
        - func.func @f(%x: i32) { %y = arith.addi %x, %x : i32
        -   call @g(%x, %x, %y, %x) : (i32, i32, i32, i32) -> ()
        + func.func @f(%x: i32) {
        +   call @g(%x, %x) : (i32, i32) -> ()
            return }
    """)


def test_what_is_silenced_stays_with_all_that_it_names():
    check("""
          func.func @f(%x: i32) {
            %a = arith.addi %x, %x : i32
            %b = arith.addi %a, %a : i32  // irls: ignore[dead-value]
        -   %c = arith.addi %b, %b : i32
            return
          }
    """)


def test_attributes_go_with_their_argument_or_result():
    check("""
        - "func.func"() <{arg_attrs = [{x.a}, {x.b = [1, 2]}], res_attrs = [{x.r}], sym_name = "g", function_type = (i8, i1) -> i8, sym_visibility = "private"}> ({
        - ^bb0(%a: i8, %b: i1):
        + "func.func"() <{arg_attrs = [{x.b = [1, 2]}], res_attrs = [], sym_name = "g", function_type = (i1) -> (), sym_visibility = "private"}> ({
        + ^bb0(%b: i1):
            "acme.use"(%b) : (i1) -> ()
        -   "func.return"(%a) : (i8) -> ()
        +   "func.return"() : () -> ()
          }) : () -> ()
          func.func @f(%x: i8, %y: i1) {
        -   %p = call @g(%x, %y) {arg_attrs = [{}, {x.b}], res_attrs = [{x.r}]} : (i8, i1) -> i8
        -   %q = "func.call"(%x, %y) <{callee = @g, res_attrs = [{x.r}]}> : (i8, i1) -> i8
        +   call @g(%y) {arg_attrs = [{x.b}], res_attrs = []} : (i1) -> ()
        +   "func.call"(%y) <{callee = @g, res_attrs = []}> : (i1) -> ()
            return
          }
    """)  # noqa: E501


@pytest.mark.parametrize("attributes", ["[{x.a}]", "#listed"])
def test_attributes_that_do_not_line_up_with_the_arguments_get_no_fix(attributes):
    check(f"""
          #listed = [{{x.a}}, {{x.b}}]
          func.func private @g(%a: i8, %b: i8) {{
            return
          }}
          func.func @f(%x: i8) {{
            call @g(%x, %x) {{arg_attrs = {attributes}}} : (i8, i8) -> ()
            return
          }}
    """)


def test_syntax_that_is_not_known_gets_no_fix():
    source = """
          define internal void @g(i32 %a) {
            ret void
          }
          define void @f(i32 %x) {
            %y = add i32 %x, 1
            call void (i32) @g(i32 %y)
            ret void
          }
    """
    assert len(findings(source, "dead-value")) == 2
    assert offered(source)[0] == {}


def test_a_value_that_an_unknown_function_captures_stays():
    check("""
          %c = arith.constant 1 : i32
          acme.func @f() {
            "acme.use"(%c) : (i32) -> ()
          }
    """)


def test_one_removal_may_expose_another():
    check("""
        - func.func private @g() {
        -   return
        - }
        -
          func.func @f() {
        -   %g = func.constant @g : () -> ()
            return
          }
    """)


def test_an_emptied_generic_module_keeps_a_block():
    check("""
        - "builtin.module"() ({
        + "builtin.module"() ({^bb0:
        -   "func.func"() <{function_type = () -> (), sym_name = "g", sym_visibility = "private"}> ({
        -     "func.return"() : () -> ()
        -   }) : () -> ()
          }) : () -> ()
    """)  # noqa: E501


def test_a_section_with_an_error_is_left_alone():
    check("""
          func.func @f(%x: i32) {
            %a = arith.addi %x, %x : i32
            vector.print %typo : i32
            return
          }
          // -----
          func.func @f(%x: i32) {
        -   %a = arith.addi %x, %x : i32
            return
          }
    """)


def test_one_value_goes_with_its_users_and_nothing_else():
    fixes, after = offered("""
          func.func @f(%x: i32) {
            %a = arith.addi %x, %x : i32
        -   %b = arith.addi %a, %a : i32
        -   %c = arith.addi %b, %b : i32
            %d = arith.addi %x, %x : i32
            return
          }
    """)
    assert fixes["Remove `%b`"] == after
    assert fixes["Remove all dead values in `@f`"] == "func.func @f(%x: i32) {\n  return\n}\n"


def test_an_llvm_result_takes_its_attributes_along():
    check("""
        - define internal fastcc noundef range(i32 0, 9) i32 @g(i32 noundef %a, ptr align 4 %p) {
        + define internal fastcc void @g(ptr align 4 %p) {
            store i32 0, ptr %p
        -   ret i32 %a, !note !0
        +   ret void, !note !0
          }
          define void @f(ptr %p) {
        -   %r = tail call fastcc noundef i32 @g(i32 noundef 1, ptr %p), !range !0, !note !0
        +   tail call fastcc void @g(ptr %p), !note !0
        -   %m = call i32 @llvm.smax.i32(i32 %r, i32 1)
            ret void
          }
          !0 = !{i32 0, i32 9}
    """)


def test_a_function_takes_along_the_comment_that_llvm_prints_for_it():
    check("""
          @x = global i32 0

        - ; Function Attrs: nounwind
        - define internal void @g() nounwind {
        -   ret void
        - }
        -
          declare void @f()
    """)


def test_debug_information_is_left_with_poison():
    check("""
          define void @f(i32 %x) {
        -   %y = add i32 %x, 1
        -     #dbg_value(i32 %y, !0, !DIExpression(), !0)
        +     #dbg_value(i32 poison, !0, !DIExpression(), !0)
            ret void
          }
          !0 = !{}
    """)


def test_numbers_stay_where_a_gap_is_valid():
    check("""
          define i32 @f(i32 %0) {
        -   %2 = add i32 %0, 1
            %3 = add i32 %0, 2
            ret i32 %3
          }
    """)


def test_numbers_close_up_for_an_implicit_one():
    check("""
        - define internal i32 @g(i32 %0, i32 %1) {
        -   br label %3
        - 3:
        -   %4 = phi i32 [ %0, %2 ]
        -   ret i32 %4
        + define internal i32 @g(i32 %0) {
        +   br label %2
        + 2:
        +   %3 = phi i32 [ %0, %1 ]
        +   ret i32 %3
          }
          define i32 @f() {
        -   %r = call i32 @g(i32 1, i32 2)
        +   %r = call i32 @g(i32 1)
            ret i32 %r
          }
    """)


def test_numbers_close_up_in_a_file_for_an_old_llvm():
    check("""
          define i32 @f(i32* %p) {
        -   %1 = load i32, i32* %p
        -   %2 = load volatile i32, i32* %p
        -   ret i32 %2
        +   %1 = load volatile i32, i32* %p
        +   ret i32 %1
          }
    """)


def test_a_file_that_orders_uses_is_left_alone():
    check("""
          define void @f(i32 %x) {
            %a = add i32 %x, 1
            %b = add i32 %x, 2
            ret void
            uselistorder i32 %x, { 1, 0 }
          }
    """)
