"""Histories where operations look alike, are merged, or lie outside a loop's dump."""

from irls.features.dumps.history.blame import blame
from irls.syntax.language import Language
from irls.workspace.snapshot import Snapshot
from tests.differential.pass_verdicts import llvm_dump
from tests.features.dumps.test_history import llvm, place, told

COPY = """
define void @f(ptr noalias %to, ptr noalias %from, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %a = getelementptr inbounds i32, ptr %from, i64 %i
  %v = load i32, ptr %a
  %b = getelementptr inbounds i32, ptr %to, i64 %i
  store i32 %v, ptr %b
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
"""
SUM = """
define i32 @f(i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %exit
exit:
  %last = phi i32 [ %i, %head ]
  ret i32 %last
body:
  call void @g()
  %next = add i32 %i, 1
  br label %head
}
declare void @g()
"""
CHOICE = """
define i32 @f(i1 %c, i32 %a, i32 %b) {
entry:
  br i1 %c, label %then, label %end
then:
  br label %end
end:
  %r = phi i32 [ %a, %then ], [ %b, %entry ]
  ret i32 %r
}
"""


def optimized(source, passes):
    text = llvm_dump(source, f"-passes=no-op-function,{passes}", "-print-after-all")
    return Snapshot.of(text, Language.LLVM)


def test_a_copy_comes_from_the_store_of_its_loop():
    snapshot = optimized(COPY, "loop(loop-idiom)")
    expected = "LoopIdiomRecognizePass: replaced `store` by `call @llvm.memcpy.p0.p0.i64` (a guess)"
    assert told(snapshot, "store i32") == told(snapshot, "call void") == [expected]


def test_a_store_is_deleted_though_the_pass_writes_elsewhere():
    before = "define void @f(ptr %p, ptr %q) {\n  store i32 1, ptr %p\n  ret void\n}\n"
    after = before.replace(
        "store i32 1, ptr %p", "call void @llvm.memset.p0.i64(ptr %q, i8 0, i64 8, i1 false)"
    )
    assert told(llvm(Start=before, Pass=after), "store") == ["Pass: deleted"]


def test_a_branch_becomes_a_select():
    assert told(optimized(CHOICE, "simplifycfg"), "br i1") == [
        "SimplifyCFGPass: replaced `br` by `%spec.select = select` (a guess)"
    ]


def test_what_a_loop_dump_leaves_out_is_not_changed_by_it():
    snapshot = optimized(SUM, "loop(loop-rotate),no-op-function")
    events = told(snapshot, "%last = phi")
    assert len(events) == 1
    assert events[0].startswith("LoopRotatePass or NoOpFunctionPass: changed")
    last = place(snapshot, "%last = phi", -1).line
    assert next(one for one in blame(snapshot, last) if one.line == last).kind == "changed"


def test_swapped_operands_are_told_as_that():
    before = "define i32 @f(i32 %a, i32 %b) {\n  %s = add i32 %a, %b\n  ret i32 %s\n}\n"
    snapshot = llvm(Start=before, Swap=before.replace("add i32 %a, %b", "add i32 %b, %a"))
    assert told(snapshot, "%s = ") == ["Swap: changed in the order of its operands"]


def test_a_swap_is_told_apart_from_a_new_operand():
    before = "define i32 @f(i32 %a, i32 %b, i32 %c) {\n  %s = add i32 %a, %b\n  ret i32 %s\n}\n"
    expected = ["Swap: changed in the order of its operands, and to use `%c` for `%b`"]
    snapshot = llvm(Start=before, Swap=before.replace("add i32 %a, %b", "add i32 %c, %a"))
    assert told(snapshot, "%s = ") == expected


def loads(used):
    return f"""
        define void @f(ptr %0, ptr %1, i32 %2) {{
          %4 = getelementptr i8, ptr %0, i64 12
          %5 = load i32, ptr %4
          %6 = icmp slt i32 %2, %5
          call void @g(i1 %6)
          %7 = getelementptr i8, ptr %1, i64 12
          %8 = load i32, ptr %7
          %9 = icmp slt i32 %2, %8
          call void @h(i1 %9)
          %10 = mul i32 {used}, 3
          ret void
        }}
    """


def test_a_load_does_not_trade_places_with_one_that_takes_its_user():
    snapshot = llvm(Start=loads("%5"), CSE=loads("%8"))
    assert told(snapshot, "%5 = load") == told(snapshot, "%8 = load") == []
    assert told(snapshot, "%10 = mul") == ["CSE: changed to use `%8 = load` for `%5 = load`"]
