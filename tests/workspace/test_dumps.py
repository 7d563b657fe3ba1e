import subprocess

import pytest

from irls.features.dumps.sections import changed_nothing, section_title
from irls.features.dumps.steps import difference
from irls.features.navigation.definition import definition
from irls.syntax.language import Language
from irls.text.span import Edit, Position, Span
from irls.workspace.findings import document_findings, selected_rules
from irls.workspace.snapshot import Snapshot
from irls.workspace.timeline.timeline import timeline_of
from tests.support.command import irls
from tests.support.marked import marked
from tests.support.requirements import program

SUM = """\
@scale = global i32 3
define internal i32 @scaled(i32 %x) {
  %s = load i32, ptr @scale
  %y = mul i32 %x, %s
  ret i32 %y
}
define i32 @sum(ptr %p, i64 %n) {
  %total = alloca i32
  store i32 0, ptr %total
  br label %loop
loop:
  %i = phi i64 [ 0, %0 ], [ %next, %loop ]
  %at = getelementptr i32, ptr %p, i64 %i
  %v = load i32, ptr %at
  %w = call i32 @scaled(i32 %v)
  %old = load i32, ptr %total
  %new = add i32 %old, %w
  store i32 %new, ptr %total
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  %r = load i32, ptr %total
  ret i32 %r
}
"""
DOUBLE = """\
#map = affine_map<(d0) -> (d0)>
func.func private @show(tensor<4xf32>)
func.func @double(%t: tensor<4xf32>) -> tensor<4xf32> {
  %e = tensor.empty() : tensor<4xf32>
  %r = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel"]}
      ins(%t : tensor<4xf32>) outs(%e : tensor<4xf32>) {
  ^bb0(%x: f32, %unused: f32):
    %y = arith.addf %x, %x : f32
    linalg.yield %y : f32
  } -> tensor<4xf32>
  call @show(%r) : (tensor<4xf32>) -> ()
  return %r : tensor<4xf32>
}
"""
LOWERING = (
    "builtin.module(func.func(cse),symbol-dce,one-shot-bufferize{bufferize-function-boundaries},"
    "func.func(convert-linalg-to-loops,canonicalize,convert-scf-to-cf),finalize-memref-to-llvm)"
)


def dump(tool, source, *flags):
    command = [program(tool), *flags]
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    return subprocess.run(command, input=source, check=True, **options).stdout


def faults(text, language):
    snapshot = Snapshot.of(text, language)
    assert len(snapshot.outline.sections) > 3
    reports = document_findings(snapshot, selected_rules(snapshot.configuration, hints=False))
    return [one.message for one in reports if one.severity in ("error", "warning")]


@pytest.mark.parametrize(
    "flags",
    [
        "-print-after-all -time-passes",
        "-print-before-all",
        "-print-changed",
        "-print-changed=quiet -print-module-scope",
        "-print-after-all -debug-pass-manager -pass-remarks=.*",
    ],
)
def test_a_correct_llvm_pipeline_has_no_fault(flags):
    assert faults(dump("opt-22", SUM, "-S", "-O1", *flags.split()), Language.LLVM) == []


@pytest.mark.parametrize(
    "flags",
    [
        "--mlir-print-ir-after-all --mlir-timing",
        "--mlir-print-ir-before-all --mlir-print-debuginfo",
        "--mlir-print-ir-after-all --mlir-print-ir-after-change --mlir-print-op-generic",
        "--mlir-print-ir-after-all --mlir-print-ir-module-scope --mlir-disable-threading",
    ],
)
def test_a_correct_mlir_pipeline_has_no_fault(flags):
    text = dump("mlir-opt-22", DOUBLE, f"--pass-pipeline={LOWERING}", *flags.split())
    assert faults(text, Language.MLIR) == []


@pytest.mark.parametrize("flag", ["-print-after-all", "-print-before-all", "-print-changed"])
def test_a_finding_names_the_pass_that_first_shows_it(flag):
    source = """\
declare void @free(ptr)
define void @f(ptr %p) {
  %bits = ptrtoint ptr %p to i64
  %same = inttoptr i64 %bits to ptr
  call void @free(ptr %p)
  store volatile i8 0, ptr %same
  ret void
}
"""
    passes = "-passes=dce,sroa,instsimplify,instcombine,dce"
    text = dump("opt-22", source, "-S", passes, flag)
    (finding,) = irls("check", "--format", "json", "-", stdin=text).findings
    assert finding["rule"] == "use-after-free"
    assert finding["message"].endswith("(first appears after InstSimplifyPass)")


LOGGED = """\
warning: something {
// -----// IR Dump After CSE (cse) //----- //
func.func private @ext(i32)
in.mlir:4:3: remark: here is a function
func.func @quoted(%a: i32) {
^
// -----// IR Dump After CSE (cse) //----- //
func.func @f(%arg0: i32) -> i32 {
  %0 = arith.constant 1 : i32
  %1 = arith.constant 2 : i32
  %2 = arith.addi %arg0, %1 : i32
  call @ext(%2) : (i32) -> ()
  return %2 : i32
}
in.mlir:5:3: note: see current operation: %9 = "acme.op"(%7) : (i32) -> i32
// -----// IR Dump After DCE (dce) //----- //
func.func @f(%arg0: i32) -> i32 {
  %0 = arith.constant 2 : i32
  %1 = arith.addi %arg0, %0 : i32
  call @ext(%1) : (i32) -> ()
  return %1 : i32
}
// -----// IR Dump After Inliner (inline) //----- //
func.func @f(%arg0: i32) -> i32 {
  %0 = arith.constant 2 : i32
  %1 = arith.addi %arg0, %0 : i32
  call @ext(%1) : (i32) -> ()
  return %1 : i32
}
"""


def test_diagnostics_between_dumps_are_not_errors():
    assert faults(LOGGED, Language.MLIR) == []


def test_sections_have_titles_and_idle_passes_are_marked():
    snapshot = Snapshot.of(LOGGED, Language.MLIR)
    assert [(section_title(snapshot, n), changed_nothing(snapshot, n)) for n in range(5)] == [
        ("Log", False),
        ("After CSE on @ext", True),
        ("After CSE on @f", False),
        ("After DCE on @f", False),
        ("After Inliner on @f", True),
    ]


def test_the_difference_ignores_renumbering():
    found = difference(Snapshot.of(LOGGED, Language.MLIR), Position(17, 0))
    lines = found.unified().split("\n")[2:]
    assert [line for line in lines if line[:1] in ("+", "-")] == [
        "-  %0.old = arith.constant 1 : i32"
    ]


def test_a_second_fault_of_a_kind_is_new_and_the_first_is_not():
    def state(name, *uses):
        body = "".join(f"  %v{n} = arith.addi {use}, {use} : i32\n" for n, use in enumerate(uses))
        return (
            f"// -----// IR Dump After {name} (x) //----- //\nfunc.func @f() {{\n{body}return\n}}\n"
        )

    text = state("A") + state("B", "%a") + state("C", "%b") + state("D", "%b", "%c")
    assert faults(text, Language.MLIR) == [
        "no value named `%a` is defined here (first appears after B)",
        "no value named `%c` is defined here (first appears after D)",
    ]


def test_a_bare_loop_can_be_navigated():
    found = marked(
        """
        ; *** IR Dump After LICMPass on loop %3 in function f ***

        ; Preheader:
          br label %3

        ; Loop:
        3:                                                ; preds = %3, %2
          %i = phi i32 [ 0, %2 ], [ %ne$0xt, %3 ]
          %next = add i32 %i, %outside
        ; ^^^^^ definition
          br label %3
        """
    )
    assert [definition(found.snapshot, found.cursor)] == found.spans("definition")
    assert document_findings(found.snapshot, ("syntax", "undefined-name")) == []


@pytest.mark.parametrize("pipeline", ["func.func(cse)", "symbol-dce"])
@pytest.mark.parametrize("flags", ["", "--mlir-print-op-generic", "--mlir-print-debuginfo"])
def test_the_output_after_the_last_dump_is_a_section_of_its_own(pipeline, flags):
    source = """\
func.func @f(%m: memref<4xf32, affine_map<(i) -> (i + 1)>>) {
  memref.dealloc %m : memref<4xf32, affine_map<(i) -> (i + 1)>>
  memref.dealloc %m : memref<4xf32, affine_map<(i) -> (i + 1)>>
  return
}
"""
    flags = [f"--pass-pipeline=builtin.module({pipeline})", *flags.split()]
    text = dump("mlir-opt-22", source, "--mlir-print-ir-after-all", *flags)
    snapshot = Snapshot.of(text, Language.MLIR)
    assert section_title(snapshot, len(snapshot.outline.sections) - 1) == "Output"
    findings = irls("check", "--format", "json", "-", stdin=text).findings
    assert [finding["rule"] for finding in findings] == ["double-free"]


def test_typing_the_output_and_deleting_it_moves_the_sections():
    snapshot = Snapshot.of(LOGGED + "\nmod {\n}\n", Language.MLIR)
    line, count = LOGGED.count("\n") + 1, len(snapshot.outline.sections)
    snapshot = snapshot.edited(Edit(Span(line, 3, line, 3), "ule"))
    assert list(snapshot.outline.starts[count:]) == [line]
    snapshot = snapshot.edited(Edit(Span(line - 1, 0, line, 0), ""))
    assert len(snapshot.outline.sections) == count


def test_a_function_that_is_printed_again_is_the_same_unit_unless_it_goes_on():
    function = "func.func @f() {\n  return\n}\n"
    header = "// -----// IR Dump After CSE (cse) //----- //\n"
    text = (header + function) * 3 + "loc(unknown)\n"
    first, second, third = (
        view.unit for view in Snapshot.of(text, Language.MLIR).views() if view.unit.name
    )
    assert second is first
    assert third.lines == (*first.lines, "loc(unknown)")


def test_a_loop_is_put_back_into_its_function_with_its_lines_placed():
    passes = "-passes=function(sroa,loop-mssa(licm,loop-instsimplify),sroa)"
    text = dump(
        "opt-22",
        SUM.replace("%next = add i64 %i, 1", "%1 = add i64 %n, 1\n  %next = add i64 %i, %1"),
        "-S",
        passes,
        "-print-after-all",
    )
    snapshot = Snapshot.of(text, Language.LLVM)
    versions = timeline_of(snapshot).versions("@sum")
    loops = [version for version in versions if version.is_loop]
    assert [(one.passes[0].name, one.same) for one in loops] == [
        ("LICMPass", False),
        ("LoopInstSimplifyPass", True),
    ]
    for version in loops:
        assert version.view.graph.problems == []
        for number, line in enumerate(version.unit.lines):
            assert snapshot.text.line(version.file_line(number)) == line or not line
            assert version.unit_line(version.file_line(number)) == number or not line
        assert version.file_line(0) < version.line < version.file_line(len(version.unit.lines) - 2)
