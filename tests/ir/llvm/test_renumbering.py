from irls.ir.llvm.renumbering import locals_of, new_numbers, respelling
from irls.ir.rewriter import combined
from irls.text.span import Edit, Span
from tests.support.marked import marked


def without(source, name):
    """Deletes the line that defines a value, and renumbers the rest."""
    view = marked(source).view
    graph, text = view.graph, view.snapshot.text
    value = next(local for local in locals_of(graph) if local.name == name)
    line = Span(value.span.line, 0, value.span.line + 1, 0)
    edits = [Edit(line, ""), *respelling(graph, new_numbers(graph, {value}))]
    for edit in reversed(combined(edits)):
        text = text.edited(Edit(view.absolute(edit.span), edit.text))[0]
    return str(text)


def test_later_values_blocks_and_comments_close_the_gap():
    source = """
        define i32 @f(i32) {
          %2 = add i32 %0, 1
          call i32 @f(i32 %0)
          br label %4
        4:   ; preds = %1, %4
          %5 = phi i32 [ %3, %1 ], [ %5, %4 ]
          store ptr blockaddress(@f, %4), ptr null
          br i1 true, label %4, label %6
        ; <label>:6:   ; preds = %4
          ret i32 %5
        }
    """
    assert without(source, "%2").split("\n") == [
        "define i32 @f(i32) {",
        "  call i32 @f(i32 %0)",
        "  br label %3",
        "3:   ; preds = %1, %3",
        "  %4 = phi i32 [ %2, %1 ], [ %4, %3 ]",
        "  store ptr blockaddress(@f, %3), ptr null",
        "  br i1 true, label %3, label %5",
        "; <label>:5:   ; preds = %3",
        "  ret i32 %4",
        "}",
    ]


def test_a_numbered_type_keeps_its_number():
    source = """
        %2 = type { i32 }
        define ptr @f() {
          %1 = alloca i8
          %2 = alloca %2
          ret ptr %2
        }
    """
    assert "  %1 = alloca %2\n  ret ptr %1" in without(source, "%1")


def test_no_edit_falls_in_erased_text():
    source = """
        define i32 @f() {
          %5 = add i32 1, 1
          %6 = add i32 %5, %5
          ret i32 %5
        }
    """
    assert without(source, "%6") == "define i32 @f() {\n  %1 = add i32 1, 1\n  ret i32 %1\n}"
