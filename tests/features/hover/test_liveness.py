from irls.features.content import cursor_at
from irls.features.hover.liveness import sections
from tests.support.marked import marked


def hover(source):
    text = marked(source)
    [section] = sections(cursor_at(text.snapshot, text.cursor))
    return section.title, [(entry.code, entry.remark) for entry in section.entries]


def test_it_shows_the_shortest_way_to_an_effect():
    assert hover("""
        define i32 @f(i32 %x$0, ptr %p) {
          %a = add i32 %x, 1
          %b = add i32 %a, 1
          %c = mul i32 %x, 2
          store i32 %c, ptr %p
          ret i32 %b
        }
    """) == ("Live", [("%c = mul i32 %x, 2", ""), ("store i32 %c, ptr %p", "writes memory")])


def test_a_condition_is_live_for_what_it_guards():
    assert hover("""
        func.func @f(%c$0: i1) {
          scf.if %c {
            "acme.ring"() : () -> ()
          }
          return
        }
    """)[1] == [("scf.if %c", ""), ('"acme.ring"() : () -> ()', "its effects are unknown")]


def test_a_phi_is_a_step_of_its_own():
    assert hover("""
        define i32 @f(i32 %x$0) {
        entry:
          br label %end
        end:
          %y = phi i32 [ %x, %entry ]
          ret i32 %y
        }
    """)[1] == [("%y = phi i32 [ %x, %entry ]", ""), ("ret i32 %y", "is returned")]


def test_the_middle_of_a_long_way_is_left_out():
    adds = "\n".join(f"%v{n + 1} = add i32 %v{n}, 1" for n in range(50))
    _, entries = hover(f"define i32 @f(i32 %v0$0) {{\n{adds}\nret i32 %v50\n}}")
    assert [remark for _, remark in entries] == ["", "", "", "45 more steps", "", "", "is returned"]


def test_a_dead_value_says_so():
    assert hover("""
        define void @f(i32 %x$0) {
          %a = add i32 %x, 1
          ret void
        }
    """) == ("Dead", [("", "it only feeds dead code")])


def test_a_value_outside_functions_is_live_for_one_that_captures_it():
    assert hover("""
        %a$0 = arith.constant 1 : i32
        acme.func @f() {
          acme.use %a : i32
        }
    """) == ("Live", [("%a = arith.constant 1 : i32", "a function may use it")])
