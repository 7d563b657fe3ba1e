"""`irls dump list` and `diff`, on dumps that the tools make as the tests run."""

from functools import cache
from pathlib import Path

import pytest

from tests.differential.pass_verdicts import llvm_dump, mlir_dump, printed
from tests.support.command import irls, write

SUM = """\
declare ptr @malloc(i64)
define i32 @sum(ptr %a, i32 %n, ptr noalias %k) {
  %slot = alloca i32
  %heap = call ptr @malloc(i64 4)
  br label %1
1:
  %2 = phi i32 [ 0, %0 ], [ %9, %1 ]
  %3 = phi i32 [ 0, %0 ], [ %8, %1 ]
  %4 = getelementptr i32, ptr %a, i32 %2
  %5 = load i32, ptr %4
  %6 = load i32, ptr %k
  %7 = mul i32 %5, %6
  %8 = add i32 %3, %7
  %9 = add nsw i32 %2, 1
  %10 = icmp slt i32 %9, %n
  br i1 %10, label %1, label %11
11:
  %12 = phi i32 [ %8, %1 ]
  br label %13
13:
  %14 = add i32 %12, %n
  ret i32 %14
}
"""
PASSES = "-passes=no-op-module,function(sroa,loop-mssa(licm),sroa)"
BUFFERS = """\
func.func private @unused() {
  return
}
func.func @f(%t: tensor<4xf32>, %x: f32, %i: index) -> (tensor<4xf32>, tensor<4xf32>) {
  %dead = arith.addf %x, %x : f32
  %r = tensor.insert %x into %t[%i] : tensor<4xf32>
  return %t, %r : tensor<4xf32>, tensor<4xf32>
}
"""
LOWERING = (
    "builtin.module(strip-debuginfo,func.func(cse),symbol-dce,"
    "one-shot-bufferize{bufferize-function-boundaries},func.func(lower-affine))"
)


@cache
def sum_dump(*flags):
    return llvm_dump(SUM, PASSES, *flags)


def listed(path, *flags, stdin=""):
    return irls("dump", "list", path, "--format", "json", *flags, stdin=stdin).findings


def index_of(rows, name, nth=0):
    return str([row["index"] for row in rows if row["pass"] == name][nth])


def edits(result):
    lines = (line for line in result.out.split("\n") if line[:3] not in ("---", "+++"))
    return [" ".join(line.split()) for line in lines if line[:1] in ("+", "-")]


def test_list_gives_each_pass_its_line_verdict_and_counts():
    text = sum_dump("-print-after-all")
    write({"passes.log": "make.sh (all)\n" + text})
    rows = listed("passes.log")
    assert [(row["pass"], row["changed"]) for row in rows] == [
        ("NoOpModulePass", None),
        ("SROAPass", True),
        ("LoopSimplifyPass", False),
        ("LCSSAPass", False),
        ("LICMPass", True),
        ("SROAPass", False),
    ]
    assert all(row["pass"] in text.split("\n")[row["line"] - 2] for row in rows)
    assert rows[0]["change"] is None
    assert rows[1]["counts"] == {"operations": 16, "allocations": 1, "copies": 0}
    assert rows[1]["change"] == {"operations": -1, "allocations": -1, "copies": 0}
    table = irls("dump", "list", "--changed", "passes.log").out.split("\n")
    assert table[2].split()[:7] == ["2", "yes", "16", "(-1)", "1", "(-1)", "0"]
    assert len(table) == 5


@pytest.mark.parametrize("flag", ["-print-after-all", "-print-changed", "-print-before-all"])
def test_the_diff_of_a_loop_pass_is_only_what_it_moved(flag):
    write({"p.ll": sum_dump(flag)})
    rows = listed("p.ll")
    added, removed = edits(irls("dump", "diff", "p.ll", index_of(rows, "LICMPass")))
    assert added == "+ %1 = load i32, ptr %k, align 4"
    assert removed == "-" + added[1:]


def test_a_pass_after_a_loop_pass_is_not_blamed_for_its_work():
    write({"p.ll": sum_dump("-print-after-all")})
    result = irls("dump", "diff", "p.ll", "6")
    assert (result.status, result.out, result.err) == (0, "", "irls: SROAPass changed nothing\n")


def test_what_a_loop_pass_did_outside_the_loop_names_all_the_passes():
    source = """\
define void @f(ptr %p, i32 %n) {
entry:
  br label %test
test:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  store volatile i32 %i, ptr %p
  %next = add i32 %i, 1
  br label %test
done:
  ret void
}
"""
    write({"p.ll": llvm_dump(source, "-passes=loop(loop-rotate),sroa", "-print-after-all")})
    assert [row["changed"] for row in listed("p.ll")[-2:]] == [True, None]
    assert "+++ @f: After LoopRotatePass or SROAPass\n" in irls("dump", "diff", "p.ll", "4").out


@pytest.mark.parametrize("mode", ["diff", "diff-quiet", "cdiff"])
def test_printed_diffs_are_listed_and_shown_but_not_checked(mode):
    write({"p.ll": sum_dump(f"-print-changed={mode}")})
    rows = listed("p.ll", "--changed")
    assert [(row["pass"], row["changed"]) for row in rows] == [
        ("SROAPass", True),
        ("LICMPass", True),
    ]
    shown = irls("dump", "diff", "p.ll", index_of(rows, "SROAPass"))
    assert edits(shown) == ["- %slot = alloca i32, align 4"]
    (note,) = irls("check", "--format", "json", "--ignore", "memory-leak", "p.ll").findings
    assert (note["rule"], note["severity"]) == ("unfinished", "information")


def test_llc_has_legacy_loop_passes_and_machine_ir():
    flags = ["-mtriple=x86_64", "-print-after-all", "-print-isel-input"]
    write({"llc.txt": printed("llc-22", SUM, *flags).stderr})
    assert (
        irls("check", "--format", "json", "--select", "syntax,undefined-name", "llc.txt").findings
        == []
    )
    rows = {row["pass"].rpartition(" ")[2]: row for row in listed("llc.txt")}
    assert (rows["(loop-reduce)"]["on"], rows["(loop-reduce)"]["changed"]) == ("@sum", True)
    assert (rows["(virtregrewriter)"]["changed"], rows["(stackmap-liveness)"]["changed"]) == (
        True,
        False,
    )
    assert "$eax" in irls("dump", "diff", "llc.txt", str(rows["(virtregrewriter)"]["index"])).out


def test_a_folder_of_llvm_dumps_reads_as_the_one_file_does():
    sum_dump("-print-after-all", "-print-before-all", f"-ir-dump-directory={Path('d').resolve()}")
    rows = listed("d")
    assert [row["changed"] for row in rows] == [False, True, False, False, True, False]
    assert rows[4]["path"].endswith("LICMPass-after.ll")
    assert len(edits(irls("dump", "diff", "d", "5"))) == 2


def test_a_tree_of_mlir_dumps_is_ordered_by_its_counters():
    mlir_dump(BUFFERS, LOWERING, "--mlir-print-ir-after-all", "--mlir-print-ir-tree-dir=tree")
    rows = listed("tree")
    assert [(row["on"], row["changed"]) for row in rows] == [
        ("", None),
        ("@f", True),
        ("@unused", False),
        ("", True),
        ("", True),
        ("@f", False),
    ]
    assert rows[3]["change"]["operations"] == -1
    assert rows[4]["change"] == {"operations": 3, "allocations": 1, "copies": 1}
    deleted = irls("dump", "diff", "tree", "4", "--format", "json").findings
    assert [one["function"] for one in deleted["differences"]] == ["@unused"]
    history = irls("dump", "history", f"{rows[0]['path']}:7:5", "--format", "json").findings
    assert [(one["pass"], one["event"]) for one in history] == [("CSE", "deleted")]


def test_each_series_of_phases_starts_anew():
    def phase(*constants):
        body = "".join(f"    %c{one} = arith.constant {one} : i32\n" for one in constants)
        return f"module {{\n  func.func @main() {{\n{body}    return\n  }}\n}}\n"

    write(
        {
            "phases/a.1.input.mlir": phase(1),
            "phases/a.2.abi.mlir": "\ufeff" + phase(1).replace("\n", "\r\n"),
            "phases/a.10.vm.mlir": phase(1, 2),
            "phases/b.1.input.mlir": phase(3),
        }
    )
    assert [(row["pass"], row["line"], row["changed"]) for row in listed("phases")] == [
        ("input", 1, None),
        ("abi", 1, False),
        ("vm", 1, True),
        ("input", 1, None),
    ]
    assert edits(irls("dump", "diff", "phases/a", "3")) == ["+ %c2 = arith.constant 2 : i32"]


OLD = """\
@g = global i32 0
define i32 @f(i32 %0) {
  %2 = mul i32 %0, 3
  %3 = add i32 %0, 1
  ret i32 %3
}
define i32 @twin(i32 %0) {
  %2 = add i32 %0, 1
  ret i32 %2
}
"""
NEW = "@g = global i32 1\ndefine i32 @f(i32 %0) {\n  %2 = add i32 %0, 1\n  ret i32 %2\n}\n"


def test_two_files_or_functions_have_the_same_diff():
    write({"old.ll": OLD, "new.ll": NEW})
    found = irls("dump", "diff", "old.ll", "new.ll", "--format", "json").findings
    assert [one["function"] for one in found["differences"]] == [None, "@f", "@twin"]
    for words in (["old.ll:@f", "new.ll:3"], ["old.ll", "new.ll", "--function", "f"]):
        (removed,) = edits(irls("dump", "diff", *words))
        assert removed.endswith("= mul i32 %0, 3")
    assert len(edits(irls("dump", "diff", "old.ll:@twin", "new.ll:@f"))) == 2
    same = irls("dump", "diff", "old.ll", "old.ll", "--format", "json").findings
    assert same == {"changed": False, "differences": []}


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("list old.ll", "has no pass dumps"),
        ("list empty", "no IR files with a number"),
        ("diff p.ll 7", "its passes are 1 to 6"),
        ("diff p.ll 2 --function g", "has no function @g"),
        ("diff p.ll old.ll", "choose a function in one"),
        ("diff old.ll:1 old.ll:2", "is in no function"),
        ("diff old.ll a.mlir", "different languages"),
    ],
)
def test_a_mistake_gets_one_line(words, message):
    write(
        {"old.ll": OLD, "a.mlir": BUFFERS, "empty/a.ll": OLD, "p.ll": sum_dump("-print-after-all")}
    )
    result = irls("dump", *words.split())
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)
    assert message in result.err


def test_a_dump_that_is_cut_off_anywhere_can_be_listed():
    text = sum_dump("-print-after-all")
    for stop in range(100, len(text), 97):
        assert listed("-", stdin=text[:stop])[0]["pass"] == "NoOpModulePass"
