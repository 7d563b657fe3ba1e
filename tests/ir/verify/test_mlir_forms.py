"""An operation's text against the formats of each release."""

import pytest

from irls.dialects.catalog import BUILTIN, Catalog
from irls.dialects.releases import records
from irls.ir.mlir.formats import Strictness, compile_format
from irls.ir.models.operation import Pins
from irls.rules.memory.out_of_bounds import RULE as OUT_OF_BOUNDS
from irls.workspace.configuration import DEFAULT, Configuration
from tests.support.marked import findings, marked
from tests.support.said import check_said, errors_in, in_function, lines

PARAMETERS = (
    "%i: i32, %f: f32, %n: index, %c: i1, %m: memref<4xf32>, %t: tensor<4xf32>, "
    "%v: vector<4xf32>, %p: !llvm.ptr"
)
SLIPS = lines("""
    %r = arith.addi %i : i32 // error: expects `,` and an operand before `:`
    %r = arith.addi %i, %i, %i : i32 // error: no place for another operand, `%i`
    %r = arith.addi %i, %i : i32, i32 // error: no place for another type, `i32`
    %r = arith.cmpi %i, %i : i32 // error: expects an attribute and `,` before `%i`
    %r = arith.extsi %i : i32 // error: expects `to` and a type before it ends
    %r = arith.extsi %i : to i64 // error: expects a type before `to`
    memref.store %f[%n] : memref<4xf32> // error: expects `,` and an operand before `[`
    %r = tensor.extract_slice %t[0] [2] [1 1] : tensor<4xf32> to tensor<2xf32> // error: `,`
    %r = tosa.add %t : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32> // error: an operand
    linalg.copy ins(%m : memref<4xf32>, f32) outs(%m : memref<4xf32>) // error: but 2 types
    gpu.printf "%d %d", %i : i32, i32 // error: is given 1 operand as `args`, but 2 types
    """)
REPAIRS = [
    ("%r = arith.extsi %i : i32 t i64", "i32 t ", "i32 to "),
    ("%r = arith.extsi %i : i32 into i64", "into", "to"),
    ("%r = arith.extsi %i : i32 i64", "i32 i64", "i32 to i64"),
    ("%r = arith.extsi %i : i32 to to i64", "to to", "to "),
    ("%r = arith.cmpi eq %i, %i : i32", "eq", "eq,"),
    ("%r = arith.addf %f, %f fastmat<fast> : f32", "fastmat", "fastmath"),
    ("%r = llvm.load volatle %p : !llvm.ptr -> f32", "volatle", "volatile"),
    ("%r = llvm.add %i, %i, : i32", "%i, :", "%i :"),
    ("scf.for %k = %n to %n stp %n {\n}", "stp", "step"),
    ("linalg.copy in(%m : memref<4xf32>) outs(%m : memref<4xf32>)", "in(", "ins("),
    ("acc.parallel asyn(%i : i32) {\nacc.yield\n}", "asyn", "async"),
    ("%r = memref.alloc() {zeroed = fals} : memref<4xf32>", "fals", "false"),
    ("%r = memref.alloc() {a = [dens<1> : tensor<1xi8>]} : memref<4xf32>", "dens", "dense"),
]
# Upstream parses these in C++, or in custom directives.
HANDWRITTEN = """
    gpu.module @kernels {
      gpu.func @k(%a: f32) workgroup(%w : memref<4xf32, 3>) private(%q : memref<1xf32, 5>) kernel {
        gpu.return
      }
    }
    async.func private @later(%a: f32 {acme.tag}) -> !async.token
    emitc.include <"stdio.h">
    emitc.func @loop(%n: !emitc.size_t, %c: i1) attributes {specifiers = ["static"]} {
      emitc.for %k = %n to %n step %n : !emitc.size_t {
        emitc.if %c {
        } else {
        }
      }
      %flag = "emitc.variable"() <{value = true}> : () -> !emitc.lvalue<i1>
      do {
      } while {
        %go = expression %flag : (!emitc.lvalue<i1>) -> i1 {
          %read = load %flag : <i1>
          yield %read : i1
        }
        yield %go : i1
      }
      emitc.return
    }
    ml_program.global private mutable @seed(dense<0> : tensor<i64>) : tensor<i64>
    func.func @openmp(%n: i32, %p: !llvm.ptr) {
      omp.wsloop nowait schedule(static = %n : i32) {
        omp.loop_nest (%j, %k) : i32 = (%n, %n) to (%n, %n) inclusive step (%n, %n) collapse(2) {
          %sum = arith.addi %j, %k : i32
          omp.yield
        }
      }
      omp.simd aligned(%p : !llvm.ptr -> 32 : i64) {
        omp.loop_nest (%j) : i32 = (%n) to (%n) step (%n) {
          omp.yield
        }
      }
      omp.taskloop allocate(%n : i32 -> %p : !llvm.ptr) grainsize(strict, %n : i32) {
        omp.loop_nest (%j) : i32 = (%n) to (%n) step (%n) {
          omp.yield
        }
      }
      omp.task depend(taskdependin -> %p : !llvm.ptr) {
        omp.terminator
      }
      %true = arith.constant true
      llvm.intr.assume %true ["align"(%p, %n : !llvm.ptr, i32)] : i1
      omp.canonical_loop %j : i32 in range(%n) {
        omp.terminator
      }
      %map = omp.map.info var_ptr(%p : !llvm.ptr, i32) map_clauses(to) capture(ByRef) -> !llvm.ptr
      omp.target map_entries(%map -> %inner : !llvm.ptr) {
        omp.terminator
      }
      return
    }
    func.func @openacc(%n: index, %i: i32, %m: memref<f32>) {
      %d = acc.copyin varPtr(%m : memref<f32>) async(%i : i32) -> memref<f32>
      acc.parallel dataOperands(%d : memref<f32>) num_gangs({%i : i32, %n : index}) wait {
        acc.loop gang({num = %i : i32}) control(%k : index) = (%n : index) to (%n : index)
            step (%n : index) {
          acc.yield
        } attributes {independent = [#acc.device_type<none>]}
        acc.yield
      }
      acc.copyout accPtr(%d : memref<f32>) to varPtr(%m : memref<f32>)
      return
    }
    spirv.module @shader Logical GLSL450 {
      spirv.func @main(%f: f32, %v: vector<2xf32>, %i: i32, %c: i1) "None" {
        %zero = spirv.Constant 0.0 : f32
        %x = spirv.Variable init(%zero) : !spirv.ptr<f32, Function>
        spirv.Return
      ^a:
        %y = spirv.Load "Function" %x ["Aligned", 4] : f32
        spirv.Store "Function" %x, %y : f32
        %e = spirv.CompositeExtract %v[1 : i32] : vector<2xf32>
        %w = spirv.CompositeInsert %e, %v[0 : i32] : f32 into vector<2xf32>
        %z = spirv.GL.Fma %f, %f, %f : f32
        %s = spirv.IAddCarry %i, %i : !spirv.struct<(i32, i32)>
        spirv.BranchConditional %c [1, 2], ^b(%f : f32), ^a
      ^b(%g: f32):
        spirv.Return
      }
    }
    func.func @others(%s: !shape.shape, %t: tensor<4xf32>, %b: tensor<i1>, %i: i32) {
      %k = shape.const_shape [1, 2] : tensor<2xindex>
      %one = shape.const_size 1
      %r = shape.reduce(%s, %one) : !shape.shape -> !shape.size {
      ^bb0(%at: index, %size: !shape.size, %all: !shape.size):
        shape.yield %all : !shape.size
      }
      %m = tosa.maximum %t, %t {nan_mode = IGNORE} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
      %w = tosa.while_loop (%x = %t) : (tensor<4xf32>) -> tensor<4xf32> {
        tosa.yield %b : tensor<i1>
      } do {
      ^bb0(%y: tensor<4xf32>):
        tosa.yield %y : tensor<4xf32>
      }
      %u = smt.int.constant -3
      %same = smt.eq %u, %u : !smt.int
      cf.switch %i : i32, [default: ^end(%i : i32), -1: ^end(%i : i32)]
    ^end(%e: i32):
      return
    }
    transform.sequence failures(propagate) {
    ^bb0(%op: !transform.any_op):
      %parts = transform.structured.split %op after 4 {dimension = 0} : !transform.any_op
    }
"""


def pinned(release):
    return Configuration(catalog=Catalog(pins=Pins(mlir=release)), digest=str(release))


def errors(line, configuration=DEFAULT):
    return errors_in(in_function(PARAMETERS, line), configuration)


def operation(line):
    return marked(in_function(PARAMETERS, line)).view.graph.operations[1]


@pytest.mark.parametrize("line", SLIPS)
def test_one_slip_is_one_error(line):
    check_said(in_function(PARAMETERS, line))


@pytest.mark.parametrize(("line", "wrong", "right"), REPAIRS)
def test_a_slip_with_one_answer_is_repaired(line, wrong, right):
    (error,) = errors(line)
    (edit,) = error.fix.edits
    assert (error.rule, edit.span.line) == ("invalid-operation", 1)
    mended = line[: edit.span.column] + edit.text + line[edit.span.end_column :]
    assert mended == line.replace(wrong, right)
    assert errors(mended) == []


def test_a_lost_line_is_blamed_where_it_was():
    check_said("""
        func.func @f(%t: tensor<2x4xf32>, %u: tensor<4x2xf32>) {
          %r = linalg.transpose ins(%t : tensor<2x4xf32>)
            permutation = [1, 0] // error: expects `outs` here, not `permutation`
          %s = tensor.cast %t : tensor<2x4xf32> to tensor<?x4xf32>
            : tensor<2x4xf32> to tensor<2x?xf32> // error: expects nothing more here, not `:`
          return
        }""")


def test_a_slip_in_a_header_or_an_alias():
    check_said("""
        #map = affine_ma<(d0) -> (d0)> // error: did you mean `affine_map`?
        llvm.mlir.global privat @g(0 : i32) : i32 // error: expects `private` here, not `privat`
        memref.global "private" constnt @h : memref<i8> = dense<0> // error: expects `constant`
        memref.global @k : memref<i8> {alignment = 4 : i64,} // error: another attribute after `,`
        """)


def test_forms_that_upstream_parses_in_cpp_fit_exactly():
    assert errors_in(HANDWRITTEN, pinned(22)) == []
    views = marked(HANDWRITTEN).snapshot.views()
    operations = [op for view in views for op in view.graph.operations if not op.form.generic]
    assert [op.name for op in operations if not op.form.exact] == []


@pytest.mark.parametrize(
    "line",
    [
        "%d = acc.copyin varPtr(%m : memref<8xf32>) -> memref<8xf32>",
        "acc.wait async(%n : i32)",
        "gpu.launch_func @a::@b blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%f : f64)",
        "%r = llvm.getelementptr %p[%i] : (!llvm.ptr, i64) -> !llvm.ptr, f32",
    ],
)
def test_the_types_in_a_custom_directive_reach_their_operands(line):
    assert "type-mismatch" in [error.rule for error in errors(line)]


@pytest.mark.parametrize(
    ("line", "accepted", "rejected"),
    [
        ("%r = vector.extract %v[0] : vector<4xf32>", 17, 19),
        ("%r = vector.extract %v[0] : f32 from vector<4xf32>", 19, 17),
        ("%r = tensor.expand_shape %t [[0, 1]] : tensor<4xf32> into tensor<2x2xf32>", 17, 22),
        ("%r = bufferization.to_tensor %m : memref<4xf32>", 19, 20),
        ('gpu.printf "%d" %i : i32', 19, 20),
        ("llvm.intr.lifetime.start 4, %p : !llvm.ptr", 21, 22),
        ("%r = arith.addi %i, %i overflow<nsw> : i32", 19, 17),
        ("%r = tosa.abs %t : (tensor<4xf32>) -> tensor<4xf32>", 19, 17),
        ("%r = arith.extui %i nneg : i32 to i64", None, 22),
        ("%r = llvm.load %p <alignment = 4> : !llvm.ptr -> f32", None, 22),
    ],
)
def test_each_releases_form_keeps_its_model_and_only_a_pin_rejects_it(line, accepted, rejected):
    assert errors(line) == errors(line, pinned(accepted)) == []
    assert operation(line).form.explained
    assert operation(line).model.known
    (error,) = errors(line, pinned(rejected))
    assert error.rule == "invalid-operation"
    assert f"MLIR {rejected}" in error.message


def test_an_earlier_form_has_the_names_of_the_latest():
    op = operation("%r = vector.insert %f, %v [0] : f32 into vector<4xf32>")
    assert [use.role for use in op.operands] == ["valueToStore", "dest"]
    op = operation("%r = vector.extract %v[0] : vector<4xf32>")
    assert [use.role for use in op.operands] == ["source"]


def test_a_generic_form_may_have_an_earlier_list_of_operands():
    op = operation('"llvm.call"(%i, %f) {callee = @g} : (i32, f32) -> ()')
    assert [use.role for use in op.operands] == ["callee_operands"] * 2
    line = '%r = "tosa.negate"(%t) : (tensor<4xf32>) -> tensor<4xf32>'
    assert operation(line).model.pure
    assert errors(line, pinned(19)) == []
    assert [error.rule for error in errors(line, pinned(22))] == ["invalid-operation"]


def test_an_operation_that_a_release_has_dropped_keeps_its_model():
    assert operation("%r = mesh.process_linear_index on @grid : index").model.pure
    assert operation("vector.warp_execute_on_lane_0(%n)[32] {\n}").model.flow


@pytest.mark.parametrize(
    "spelling", ["<alignment = 8>", "<{alignment = 8}>", "alignment(8)", ", alignment = 8"]
)
def test_an_attribute_is_read_wherever_a_later_release_may_put_it(spelling):
    source = f"""
        llvm.func @f(%one: i64) {{
          %n = llvm.mlir.constant(1 : i64) : i64
          %p = llvm.alloca %n x f32 {spelling} : (i64) -> !llvm.ptr
          %q = llvm.getelementptr %p[8] : (!llvm.ptr) -> !llvm.ptr, f32
          %x = llvm.load %q {spelling} : !llvm.ptr -> f32
          llvm.return
        }}"""
    assert errors_in(source) == []
    assert len(findings(source, OUT_OF_BOUNDS.name)) == 1
    assert marked(source).view.graph.operations[4].attribute("alignment").integer == 8


def test_an_attribute_may_leave_the_format():
    line = "%r = memref.assume_alignment %m <alignment = 16> : memref<4xf32>"
    assert errors(line) == []
    assert operation(line).model.known
    assert operation(line).attribute("alignment").integer == 16


@pytest.mark.parametrize(
    "line",
    lines("""
        %r = arith.addi %i, %i saturating : i32
        memref.dealloc lazily %m : memref<4xf32>
        %r = nvvm.rcp.approx.ftz.f %f, %i : f32
        %r = memref.load %m[%n] else %f : memref<4xf32> -> f32
        %r = tt.load %p, %c, %f, %i, %i : !llvm.ptr
        """),
)
def test_what_a_later_release_may_write_is_no_error(line):
    assert errors(line) == []


def test_a_users_format_is_held_to_only_if_it_is_imported():
    table = {"operands": ["a", "b"], "formats": ["$a `,` $b `:` type($a)"]}
    tables = {"acme.hand": table, "acme.ods": {**table, "constraints": {}}}
    tables["acme.like"] = {"same_as": "arith.addi"}
    body = "acme.hand %i : i32\n%r = acme.like %i : i32\nacme.ods %i : i32 // error: an operand"
    configuration = Configuration(catalog=Catalog([tables]), digest="formats")
    check_said(in_function(PARAMETERS, body), configuration)


def test_an_imported_operation_may_go_on_where_irls_takes_it_to_end():
    formats = ["$a `:` type($a) `widened` type($b) attr-dict"]
    table = {"operands": ["a"], "results": ["b"], "formats": formats, "constraints": {}}
    configuration = Configuration(catalog=Catalog([{"acme.spread": table}]), digest="spread")
    assert (
        errors("%r = acme.spread %i : i32\n  widened tuple<i64> {tag = 1 : i8}", configuration)
        == []
    )


@pytest.mark.parametrize("dialect", sorted(records.files()))
def test_every_recorded_format_compiles(dialect):
    histories = filter(None, map(BUILTIN.history, records.names(dialect)))
    models = [variant.model for history in histories for variant in history.forms]
    models += map(BUILTIN.op, records.names(dialect))
    for model in models:
        assert all(compile_format(text, model, Strictness.EXACT) for text in model.formats)


def test_a_launch_may_leave_an_identifier_unnamed_as_mlir_opt_lets_it():
    launch = """gpu.launch blocks(%a, %b, %d) in (%e = %n, %g = %n, %h = %n)
        threads(%x, %y) in (%j = %n, %k = %n, %l = %n) {
      gpu.terminator
    }"""
    assert not errors(launch)
