"""What callers learn of a function, and when they have to be analysed again."""

from irls.analysis.memory.summaries import SUMMARIZER
from irls.analysis.scalar.linear import Linear, unknown
from tests.support.marked import marked


def summary(source):
    return marked(source).view.body.context.summary(SUMMARIZER, "@f")


def test_an_edit_that_keeps_the_effects_keeps_the_summary():
    source = """
        define void @f(ptr %p, i64 %i) {{
          %q = getelementptr i32, ptr %p, i64 %i
          {}
          store i32 {}, ptr %q
          ret void
        }}
    """
    before = summary(source.format("", 1))
    assert summary(source.format("%unused = add i64 %i, 1", 2)) == before
    assert summary(source.format("%v = load i8, ptr %p", 1)) != before
    (effect,) = before.effects
    assert (effect.kind, effect.offset, effect.certain) == ("write", unknown(1, 4), True)


def test_a_wrapper_returns_a_fresh_object_of_the_size_that_it_is_given():
    found = summary("""
        define ptr @f(i64 %n) {
          %bytes = shl i64 %n, 3
          %p = call ptr @malloc(i64 %bytes)
          ret ptr %p
        }
        declare ptr @malloc(i64)
    """)
    assert found.fresh == (unknown(0, 8), True)


def test_a_function_returns_its_argument():
    found = summary("""
        define ptr @f(i32 %x, ptr %p) {
          %q = getelementptr i8, ptr %p, i64 8
          ret ptr %q
        }
    """)
    assert (found.returns, found.effects) == ((1, Linear(8)), ())


def test_mutual_recursion_over_a_moving_pointer_converges():
    found = summary("""
        define void @f(ptr %p, ptr %other, i64 %i) {
          %q = getelementptr i8, ptr %p, i64 %i
          %j = add i64 %i, 1
          call void @g(ptr %q, ptr %other, i64 %j)
          ret void
        }
        define void @g(ptr %p, ptr %other, i64 %i) {
          %q = getelementptr i8, ptr %p, i64 %i
          store i8 0, ptr %q
          call void @f(ptr %q, ptr %other, i64 %i)
          ret void
        }
    """)
    assert {(effect.parameter, effect.kind) for effect in found.effects} == {(0, "write")}


def test_a_body_that_the_linker_may_replace_says_nothing():
    found = summary("define weak void @f(ptr %p) {\n  ret void\n}")
    assert [effect.kind for effect in found.effects] == ["unknown"]


def test_twins_name_their_own_globals():
    setters = "".join(
        f"@{name} = global ptr null\n"
        f"define void @set_{name}(ptr %p) {{\n  store ptr %p, ptr @{name}\n  ret void\n}}\n"
        f"define void @pass_{name}(ptr %p) {{\n  call void @set_{name}(ptr %p)\n  ret void\n}}\n"
        for name in "ab"
    )
    context = marked(setters).view.body.context
    found = [context.summary(SUMMARIZER, name) for name in ("@pass_a", "@pass_b")]
    assert [one.symbols for one in found] == [("@a",), ("@b",)]
    assert not any(one.writes_elsewhere for one in found)


def test_a_cycle_through_a_table_settles_whoever_asks_first():
    source = """
        @table = constant [1 x ptr] [ptr @g]
        define void @f(ptr %p, ptr %q) {
          %g = load ptr, ptr @table
          call void %g(ptr %p, ptr %q)
          ret void
        }
        define void @g(ptr %p, ptr %q) {
          store i8 0, ptr %p
          call void @f(ptr %q, ptr %p)
          ret void
        }
    """
    context = marked(source).view.body.context
    context.summary(SUMMARIZER, "@g")
    found = context.summary(SUMMARIZER, "@f")
    assert found == summary(source)
    assert {(one.parameter, one.kind) for one in found.effects} == {(0, "write"), (1, "write")}


def test_a_function_that_passes_many_flags_on_is_not_summarized_for_each_call():
    source = """
        define void @f(ptr %p, i1 %owns) {{
          {}
          ret void
        }}
        define void @drop(ptr %p, i1 %owns) {{
          br i1 %owns, label %yes, label %end
        yes:
          call void @free(ptr %p)
          br label %end
        end:
          ret void
        }}
        declare void @free(ptr)
    """
    call = "call void @drop(ptr %p, i1 %owns)\n"
    assert summary(source.format(call * 2)).deciding == (1,)
    assert summary(source.format(call * 9)).deciding == ()
