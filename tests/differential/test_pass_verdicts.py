"""`changed` never contradicts the tools, and is seldom unknown, on dumps of every pass."""

from pathlib import Path

import pytest

from irls.syntax.language import Language
from irls.workspace.snapshot import Snapshot
from irls.workspace.timeline.timeline import timeline_of
from irls.workspace.timeline.verdicts import verdicts
from tests.differential.pass_verdicts import (
    compare,
    llvm_dump,
    llvm_truth,
    mlir_dump,
    mlir_truth,
    unoptimized,
)

HERE = Path(__file__).parent
LOOPS = HERE / "dump_programs/loops.c"
# Outlining gives every kernel the same name, each in a module of its own.
TO_KERNELS = (
    "builtin.module(symbol-dce,func.func(cse,canonicalize),inline,"
    "func.func(linalg-generalize-named-ops,canonicalize,cse),"
    "one-shot-bufferize{bufferize-function-boundaries},buffer-deallocation-pipeline,"
    "func.func(convert-linalg-to-parallel-loops,loop-invariant-code-motion,gpu-map-parallel-loops,"
    "convert-parallel-loops-to-gpu,canonicalize),gpu-kernel-outlining,"
    "gpu.module(canonicalize,cse,lower-affine,gpu.func(cse,canonicalize),convert-scf-to-cf,cse),"
    "symbol-dce,cse,lower-affine,func.func(canonicalize,cse),canonicalize)"
)
TO_LLVM = (
    "builtin.module(canonicalize,cse,inline,sccp,canonicalize,cse,symbol-dce,"
    "one-shot-bufferize{bufferize-function-boundaries},canonicalize,cse,"
    "drop-equivalent-buffer-results,buffer-results-to-out-params,remove-dead-values,"
    "func.func(buffer-hoisting,buffer-loop-hoisting),buffer-deallocation-pipeline,canonicalize,cse,"
    "func.func(convert-linalg-to-loops,canonicalize,cse,loop-invariant-code-motion),"
    "normalize-memrefs,sccp,remove-dead-values,expand-strided-metadata,lower-affine,"
    "convert-scf-to-cf,canonicalize,cse,convert-to-llvm,reconcile-unrealized-casts,canonicalize,"
    "cse,sccp,strip-debuginfo)"
)


def check(text, language, truth, unknown_share=0.05):
    count, unknown, wrong = compare(text, language, truth)
    assert count == len(truth)
    assert wrong == []
    assert len(unknown) <= unknown_share * count


@pytest.mark.parametrize(
    ("path", "flags", "printing"),
    [
        (LOOPS, "-O3", "-print-after-all"),
        (LOOPS, "-O2 -g -fno-discard-value-names", "-print-after-all"),
        (LOOPS, "-O1", "-print-after-all -print-before-all"),
        (HERE / "slice_programs/sort.c", "-O2", "-print-before-all"),
        (HERE / "slice_programs/sort.c", "-Os", "-print-changed"),
        (HERE / "slice_programs/unwinding.cpp", "-O2 -g", "-print-after-all"),
    ],
)
def test_llvm_agrees_with_print_changed(path, flags, printing):
    level = flags.split()[0]
    source = unoptimized(path, *flags.split())
    text = llvm_dump(source, level, *printing.split())
    # Dumps before the passes seldom show what the last one did to each loop.
    share = 0.1 if printing == "-print-before-all" else 0.05
    check(text, Language.LLVM, llvm_truth(source, level), share)


@pytest.mark.parametrize(
    "flags",
    [
        "",
        "--mlir-print-debuginfo",
        "--mlir-print-op-generic",
        "--mlir-print-ir-module-scope",
        "--mlir-print-ir-before-all",
    ],
)
def test_mlir_agrees_with_print_ir_after_change(flags):
    source = (HERE / "dump_programs/kernels.mlir").read_text()
    text = mlir_dump(source, TO_KERNELS, "--mlir-print-ir-after-all", *flags.split())
    check(text, Language.MLIR, mlir_truth(source, TO_KERNELS))


def test_a_lowering_with_every_rebuilding_pass_has_few_nulls():
    source = (HERE / "dump_programs/kernels.mlir").read_text()
    text = mlir_dump(source, TO_LLVM, "--mlir-print-ir-after-all")
    check(text, Language.MLIR, mlir_truth(source, TO_LLVM), unknown_share=0.09)


CALLS = """
func.func @one() -> i32 {
  %0 = arith.constant 1 : i32
  return %0 : i32
}
func.func @f(%m: memref<i32>) {
  %0 = call @one() : () -> i32
  memref.store %0, %m[] : memref<i32>
  return
}
"""
REBUILDING = (
    "builtin.module(cse,sccp,sccp,cse,remove-dead-values,normalize-memrefs,strip-debuginfo,"
    "buffer-results-to-out-params,drop-equivalent-buffer-results,sccp,symbol-privatize,symbol-dce,cse)"
)


def test_a_pass_that_rebuilds_identical_operations_is_not_called_idle():
    text = mlir_dump(CALLS, REBUILDING, "--mlir-print-ir-after-all")
    check(text, Language.MLIR, mlir_truth(CALLS, REBUILDING), unknown_share=0.5)


CALLED = """
func.func private @same(%a: i32) -> i32 {
  return %a : i32
}
func.func @f(%a: i32) -> i32 {
  %0 = call @same(%a) : (i32) -> i32
  return %0 : i32
}
"""
CONSTANT = """
func.func @f() -> i32 {
  %0 = arith.constant 1 : i32
  return %0 : i32
}
"""
BUFFER = """
func.func @f(%n: index) -> memref<?xf32> {
  %0 = memref.alloc(%n) : memref<?xf32>
  return %0 : memref<?xf32>
}
"""
IN_LLVM = """
llvm.func @f() -> i64 {
  %0 = llvm.mlir.constant(1 : i64) : i64
  llvm.return %0 : i64
}
"""
NESTED = "module @inner {" + CALLED + "}" + CONSTANT
POISON = CONSTANT.replace("arith.constant 1", "ub.poison")


@pytest.mark.parametrize(
    ("source", "step", "is_known"),
    [
        (CONSTANT, "sccp", True),
        (CONSTANT.replace("@f", "private @f"), "sccp", False),
        (
            CONSTANT.replace("@f", "private @f") + BUFFER.replace("@f", "@g"),
            "func.func(sccp)",
            True,
        ),
        (CALLED, "sccp", True),
        (POISON, "sccp", False),
        (IN_LLVM, "sccp", True),
        (IN_LLVM.replace("1 : i64", "1 : index"), "sccp", False),
        (BUFFER, "remove-dead-values", True),
        (CALLED, "remove-dead-values", False),
        (BUFFER, "normalize-memrefs", True),
        (CALLED, "normalize-memrefs", False),
        (BUFFER, "drop-equivalent-buffer-results", True),
        (CALLED, "drop-equivalent-buffer-results", True),
        (NESTED, "drop-equivalent-buffer-results", False),
        (BUFFER, "buffer-results-to-out-params", True),
        (CALLED, "buffer-results-to-out-params", True),
        (
            NESTED.replace("call @same(%a) : (i32) ->", "arith.addi %a, %a :"),
            "buffer-results-to-out-params",
            False,
        ),
        (CONSTANT, "buffer-results-to-out-params{modify-public-functions}", False),
    ],
)
def test_a_rebuilding_pass_is_judged_by_what_it_had_to_rebuild(source, step, is_known):
    pipeline = f"builtin.module(reconcile-unrealized-casts,{step})"
    truth = mlir_truth(source, pipeline)
    for flags in ([], ["--mlir-print-op-generic"], ["--mlir-print-ir-module-scope"]):
        text = mlir_dump(source, pipeline, "--mlir-print-ir-after-all", *flags)
        _, unknown, wrong = compare(text, Language.MLIR, truth)
        assert (len(unknown), wrong) == (1 if is_known else 2, []), flags


def test_printed_locations_show_that_none_was_stripped():
    pipeline = "builtin.module(cse,strip-debuginfo,strip-debuginfo)"
    text = mlir_dump(CALLS, pipeline, "--mlir-print-ir-after-all", "--mlir-print-debuginfo")
    assert compare(text, Language.MLIR, mlir_truth(CALLS, pipeline)) == (3, ["CSE"], [])


@pytest.mark.parametrize("flags", ["", "--mlir-print-op-generic"])
def test_the_first_pass_has_nothing_to_simplify_in_a_declaration(flags):
    source, pipeline = "func.func private @g()" + CONSTANT, "builtin.module(func.func(cse))"
    text = mlir_dump(source, pipeline, "--mlir-print-ir-after-all", *flags.split())
    _, unknown, wrong = compare(text, Language.MLIR, mlir_truth(source, pipeline))
    assert (unknown, wrong) == (["CSE"], [])


def test_a_dump_after_only_some_runs_of_a_pass_proves_their_change():
    pipeline = "builtin.module(symbol-dce,strip-debuginfo,strip-debuginfo,cse,symbol-dce)"
    flags = [f"--mlir-print-ir-{one}" for one in ("before-all", "after-all", "after-change")]
    _, unknown, wrong = compare(
        mlir_dump(CALLS, pipeline, *flags), Language.MLIR, mlir_truth(CALLS, pipeline)
    )
    assert (unknown, wrong) == (["SymbolDCE"], [])


@pytest.mark.parametrize(("idle", "expected"), [(1, True), (5, False)])
def test_a_long_pipeline_with_hardly_an_idle_pass_printed_only_changes(idle, expected):
    dumps = (
        f"// -----// IR Dump After Pass{n} (p) //----- //\n"
        f'func.func @f() {{\n  "a.op{max(n, idle)}"() : () -> ()\n  return\n}}\n'
        for n in range(60)
    )
    timeline = timeline_of(Snapshot.of("".join(dumps), Language.MLIR))
    assert verdicts(timeline).changed[timeline.passes[1]] is expected
