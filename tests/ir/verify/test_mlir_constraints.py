"""Upstream's operations against what their ODS states."""

from dataclasses import replace

import pytest

from irls.dialects.catalog import Catalog
from irls.ir.models.operation import Pins
from irls.workspace.configuration import DEFAULT
from tests.support.said import check_said, errors_in, in_function

PARAMETERS = (
    "%b: i1, %i: i32, %l: i64, %n: index, %f: f32, %m: memref<4xf32>, %t: tensor<4xf32>, "
    "%u: tensor<5xf32>, %d: tensor<?xf32>, %v: vector<4xf32>, %p: !llvm.ptr, %k: !async.token"
)
T, U, D = "tensor<4xf32>", "tensor<5xf32>", "tensor<?xf32>"
SEGMENTS = "operandSegmentSizes = array<i32:"

TYPES = [
    "arith.addi %f, %f : f32 // error: `%f` has type `f32`, but `arith.addi` takes a signless",
    f"arith.muli %t, %t : {T} // error: takes a tensor or vector of a signless integer or `index`",
    "%r = math.sqrt %i : i32 // error: takes a float",
    "%r = memref.load %m[%i] : memref<4xf32> // error: `memref.load` takes `index`",
    f"%r = tensor.extract_slice %t[%i] [1] [1] : {T} to tensor<1xf32> // error: takes `index`",
    'cf.assert %i, "why" // error: takes `i1`',
    "%r = arith.sitofp %i : i32 to i64 // error: `%r` has type `i64`, but `arith.sitofp` gives",
    "%r = llvm.load %i : i32 -> i32 // error: takes `!llvm.ptr`",
    "%r = llvm.add %p, %p : !llvm.ptr // error: takes an integer",
    "%r = spirv.IAdd %f, %f : f32 // error: takes an integer",
    "%r = gpu.wait async [%k] // error: takes `!gpu.async.token`",
    f"%r = tosa.matmul %t, %t, %t, %t : ({T}, {T}, {T}, {T}) -> {T} // error: whose rank is 3",
    f'%r = "arith.addf"(%t, %d) : ({T}, {D}) -> {T}',
    f'%r = "arith.addf"(%t, %u) : ({T}, {U}) -> {T} // error: `%t` and `%u` to have one type',
    '%r = "arith.cmpi"(%i, %l) <{predicate = 0}> : (i32, i64) -> i1 // error: to have one type',
    '%r = "arith.constant"() <{value = 1 : i32}> : () -> i64 // error: the type of `value`',
    f"%r = arith.extf %t : {T} to tensor<5xf64> // error: one shape",
    f"%r = arith.extf %t : {T} to vector<4xf64> // error: element by element",
    f"%r = tosa.add %t, %d : ({T}, {D}) -> {T}",
    '"memref.store"(%i, %m, %n) : (i32, memref<4xf32>, index) -> () // error: element type of `%m`',
]
ATTRIBUTES = [
    "%r = arith.cmpi stl, %i, %i : i32 // error: `stl` is not a case of `predicate`",
    "%r = arith.addf %f, %f fastmath<nnan, nifn> : f32 // error: did you mean `ninf`?",
    '"arith.addf"(%f, %f) {fastmath = #arith.fastmath<fst>} : (f32, f32) -> f32 // error: fast',
    '%r = "gpu.thread_id"() <{dimension = #gpu<dim y>}> : () -> index',
    '%r = "gpu.thread_id"() <{dimension = #gpu<dmi y>}> : () -> index // error: `#gpu.dim`',
    '%r = "gpu.thread_id"() <{dimension = 1}> : () -> index // error: takes `#gpu.dim`',
    '%r = "arith.cmpi"(%i, %i) {"predicate" = 2 : i64} : (i32, i32) -> i1',
    '%r = "arith.cmpi"(%i, %i) : (i32, i32) -> i1 // error: needs the attribute `predicate`',
    "%r = memref.alloc() {alignment = -4} : memref<4xf32> // error: at least 0",
    '%r = memref.alloc() {alignment = "4"} : memref<4xf32> // error: but it is `"4"`',
    "%r = vector.shuffle %v, %v [0, 5] : vector<4xf32>, vector<4xf32>",
    f"%r = tosa.concat %t {{axs = 0 : i32}} : ({T}) -> {T} // error: `axis`, but has `axs`",
    "%r = memref.alloc() : memref<4xf32, #gpu.address_space<workgrop>> // error: `workgroup`",
    "%r = llvm.mlir.zero : !llvm.prt // error: did you mean `!llvm.ptr`?",
    '"llvm.fence"() <{ordering = 4}> {note = "!llvm.prt"} : () -> ()',
]
COUNTS = [
    '%r = "arith.addi"(%i) : (i32) -> i32 // error: takes 2 operands, but this one has 1',
    '"arith.addi"(%i, %i) : (i32, i32) -> () // error: has 1 result, but this one has none',
    "%r, %s = arith.addi %i, %i : i32 // error: has 1 result, but this one has 2",
    "%r = arith.addui_extended %i, %i : i32, i1 // error: has 2 results",
    '"scf.execute_region"() : () -> () // error: has 1 region',
    '%r = "arith.negf"(%f) {\n} : (f32) -> f32',
    f"%r = tosa.add %t : ({T}) -> {T} // error: takes 2 operands",
    f'%r = "memref.alloc"(%n) <{{{SEGMENTS} 1, 0>}}> : (index) -> memref<?xf32>',
    f'%r = "memref.alloc"(%n) <{{{SEGMENTS} 1, 1>}}> : (index) -> memref<?xf32> // error: up to 2',
    f'%r = "memref.alloc"(%n) <{{{SEGMENTS} 1>}}> : (index) -> memref<?xf32> // error: 2 groups',
    '%r = "memref.alloc"(%n) : (index) -> memref<?xf32> // error: `operandSegmentSizes`',
]
PLACES = [
    "scf.if %b {\n}\nscf.for %x = %n to %n step %n {\n arith.negf %f : f32\n}",
    "scf.execute_region {\n arith.negf %f : f32 // error: such as `scf.yield`\n}",
    "scf.if %b {\n func.return // error: must end in `scf.yield`\n}",
    "omp.parallel {\n func.return // error: inside `func.func`, but is in `omp.parallel`\n}",
    "scf.if %b {\n scf.yield // error: must be the last\n arith.negf %f : f32\n}",
    "omp.parallel {\n cf.br ^a\n^a: // error: is empty\n}",
    "%r = tensor.generate {\n^a(%x: index):\n arith.negf %f : f32 // error: `tensor.yield`\n} : "
    + T,
    '"scf.if"(%b) ({\n arith.negf %f : f32 // error: must end in `scf.yield`\n}, {}) : (i1) -> ()',
    "%r = ml_program.global_load @g : f32 // error: `@g`\n%s = ml_program.global_load @g : f32",
]
# MLIR 22 rejects these, but another release takes them, or may.
OTHER_RELEASES = [
    "%r = arith.cmpi within, %i, %i : i32 // error: expected `eq`, `ne`",
    '%r = "arith.cmpi"(%i, %i) <{predicate = 12}> : (i32, i32) -> i1 // error: below 10',
    "%r = vector.step : vector<4xi32> // error: a vector of `index`",
    "memref.global @g : memref<4xf32> // error: inside a symbol table",
]


@pytest.mark.parametrize("body", TYPES + ATTRIBUTES + COUNTS + PLACES)
def test_an_operation_is_held_to_its_ods(body):
    check_said(in_function(PARAMETERS, body))


def pinned(release):
    return replace(DEFAULT, catalog=Catalog(pins=Pins(mlir=release)))


@pytest.mark.parametrize("body", OTHER_RELEASES)
def test_what_another_release_may_take_is_an_error_only_under_a_pin(body):
    assert not errors_in(in_function(PARAMETERS, body))
    check_said(in_function(PARAMETERS, body), pinned(22))


@pytest.mark.parametrize(
    "body",
    [
        f'%r = "tosa.mul"(%t, %t) <{{shift = 0 : i32}}> : ({T}, {T}) -> {T}',
        "%r = vector.reduction <minf>, %v : vector<4xf32> into f32",
        "scf.parallel (%x) = (%n) to (%n) step (%n) {\n scf.yield\n}",
        '%r = "memref.alloc"() {operand_segment_sizes = array<i32: 0, 0>} : () -> memref<f32>',
        '%x = "acme.x"() : () -> !acme.real\n%r = arith.addf %x, %x : !acme.real',
        '%x = "acme.x"() : () -> !acme.int\n%r = arith.addi %x, %x : !acme.int',
        "scf.execute_region {\n acme.leave\n}",
        "acme.region {\n scf.yield\n}",
    ],
)
def test_older_ir_and_unknown_dialects_pass(body):
    assert not errors_in(in_function(PARAMETERS, body))


def test_functions_need_a_terminator_and_declarations_do_not():
    check_said("""
        func.func private @declared(i32) attributes {}
        func.func @empty() { // error: is empty
        }
        llvm.func @braced() {
        }
        spirv.func @also_braced() "None" {
        }
        async.func @later() -> !async.token { // error: is empty
        }
        func.func @short(%f: f32) {
          %g = arith.negf %f : f32 // error: ends in `arith.negf`, but must end in a terminator
        }
        "builtin.module"() ({
          "func.func"() <{function_type = () -> (), sym_name = "inner"}> ({
            "func.return"() : () -> ()
          }) : () -> ()
        }) : () -> ()
    """)


def test_a_slip_in_an_alias_or_a_signature_is_one_error():
    check_said("""
        #file = #llvm.di_file<"a.c" in "/">
        #int = #llvm.di_basic_type<tag = DW_TAG_base_type, nmae = "int"> // error: `name`
        func.func @f(%p: !llvm.prt) { // error: `!llvm.ptr`
          %r = llvm.load %p : !llvm.ptr -> i32
          return
        }
    """)


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        ("func.func @f(%f: f32) {\n  arith.negf %f : f32\n}", ("f32\n}", "f32\n  return\n}")),
        ("llvm.func @f() {\n  llvm.fence acquire\n}", ("ire\n", "ire\n  llvm.return\n")),
        (in_function("%i: i32", "arith.cmpi utg, %i, %i : i32"), ("utg", "ugt")),
        (in_function("%f: f32", "arith.negf %f fastmath<nsz,\n  fats> : f32"), ("fats", "fast")),
        (in_function("", '"gpu.grid_dim"() {dimension = #gpu<dm x>} : () -> index'), ("dm", "dim")),
        (
            in_function(f"%t: {T}", f"tosa.concat %t {{axs = 0 : i32}} : ({T}) -> {T}"),
            ("axs", "axis"),
        ),
    ],
)
def test_the_one_answer_is_offered_as_a_repair(wrong, right):
    (report,) = errors_in(wrong)
    ((span, text),) = report.fix.edits
    lines = wrong.split("\n")
    lines[span.line] = lines[span.line][: span.column] + text + lines[span.line][span.end_column :]
    assert "\n".join(lines) == wrong.replace(*right)


def test_a_function_with_results_gets_no_guessed_return():
    (report,) = errors_in("func.func @f(%f: f32) -> f32 {\n  %g = arith.negf %f : f32\n}")
    assert report.fix is None


@pytest.mark.parametrize(
    "table",
    [{"same_as": "arith.addi"}, {"operands": ["a"], "results": ["r"], "pure": True}],
)
def test_a_model_without_constraints_of_its_own_is_held_to_none(table):
    body = 'scf.execute_region {\n %r = "acme.add"(%f, %f) : (f32, f32) -> f32\n}'
    configuration = replace(DEFAULT, catalog=Catalog([{"acme.add": table}]))
    assert not errors_in(in_function(PARAMETERS, body), configuration)
