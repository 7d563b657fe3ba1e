"""Where shape errors point, what they leave alone, and the `shapes` table in users' models."""

import ast

import pytest

from irls.dialects.catalog import BUILTIN, Catalog
from irls.dialects.structuring import structure
from irls.dialects.toml_keys import TableError
from irls.ir.models.equations import MEASURES, RELATIONS, parse_requirement
from irls.ir.models.operation import OpModel, Pins
from irls.ir.verify.mlir import shaped
from irls.workspace.configuration import Configuration
from tests.support.marked import check_errors, marked
from tests.support.said import check_said, errors_in, in_function


def configured(ops=None, release=None):
    return Configuration(catalog=Catalog([ops or {}], pins=Pins(mlir=release)), digest=f"{release}")


def test_error_is_at_what_is_wrong_and_points_to_the_definition():
    check_errors("""
        func.func @f(%m: memref<2x3xf32>, %i: index) {
                  // ^^ related
          %x = memref.load %m[%i] : memref<2x3xf32>
                           // ^^ invalid-operation
          return
        }
        func.func @g(%v: vector<2x3xf32>) -> vector<3x2xf32> {
                  // ^^ related
          %t = vector.transpose %v, [1, 0] : vector<2x3xf32> to vector<3x3xf32>
                                                             // ^^^^^^^^^^^^^^^ type-mismatch
          return %t : vector<3x2xf32>
        }
    """)


def test_repair_gives_the_result_its_one_type():
    view = marked("""
        func.func @f(%t: tensor<8x8xf32>) {
          %s = tensor.extract_slice %t[0, 0] [2, 4] [1, 1] : tensor<8x8xf32> to tensor<2x5xf32>$0
          return
        }
    """).view
    body = view.body
    (edit,) = shaped.check_alone(body.graph.operations[1], body.context).repair.edits
    line = view.unit.lines[edit.span.line]
    assert line[: edit.span.column] + edit.text + line[edit.span.end_column :] == line.replace(
        "2x5", "2x4"
    )


def test_result_that_the_text_gives_no_type_is_inferred():
    check_said("""
        func.func @f(%a: vector<2xf32>, %t: tensor<2x3xf32>, %i: index) -> vector<2xf32> {
          %o = vector.outerproduct %a, %a : vector<2xf32>, vector<2xf32>
          %p = arith.addf %o, %o : vector<3x2xf32> // error: has type `vector<2x2xf32>`
          %w = vector.transfer_write %a, %t[%i, %i] : vector<2xf32>, tensor<2x3xf32>
          %d = tensor.dim %w, %i : tensor<2x4xf32> // error: has type `tensor<2x3xf32>`
          %s = vector.shuffle %a, %a [0, 1, 2] : vector<2xf32>, vector<2xf32>
          return %s : vector<2xf32> // error: has type `vector<3xf32>`
        }
    """)


def test_globals():
    check_said("""
        memref.global @a : memref<2xf32> = dense<[1.0, 2.0]>
        memref.global @b : memref<3xf32> = dense<[1.0, 2.0]> // error: the shape of the literal
        memref.global @e : memref<2xi32> = dense<1.5> // error: `1.5`
        memref.global @g : memref<2xi32> = uninitialize // error: expected `uninitialized`
        memref.global @h : memref<2xi32, strided<[1]>> = uninitialized
        memref.global @c : memref<?xf32> // error: the number of `?`
        "memref.global"() {
          sym_name = "d", type = memref<2xi32>, initial_value = dense<[5, 6]> : tensor<2xi32>
        } : () -> ()
        func.func @f() {
          %a = memref.get_global @a : memref<2xf32>
          %b = memref.get_global @a : memref<4xf32> // error: `memref<2xf32>` (the type of `@a`)
          return
        }
    """)


def test_mask_takes_one_operation():
    check_said("""
        func.func @f(%m: vector<4xi1>, %v: vector<4xf32>) {
          vector.mask %m {
            %a = vector.reduction <add>, %v : vector<4xf32> into f32
            %b = vector.reduction <mul>, %v : vector<4xf32> into f32 // error: found 2
          } : vector<4xi1>
          return
        }
    """)


def test_aliases_generic_form_and_quoted_keys():
    check_said("""
        !t = tensor<4x8xf32>
        #trait = {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
        func.func @f(%t: !t, %m: memref<4x8xf32>, %i: index, %f: f32) {
          %a = linalg.generic #trait outs(%t : !t) { // error: the rank of `%t` to be 1
          ^bb0(%x: f32):
            linalg.yield %x : f32
          } -> !t
          %b = "tensor.extract"(%t, %i) : (!t, index) -> f32 // error: indices to be 2
          %c = vector.transfer_read %m[%i, %i], %f
            {"permutation_map" = affine_map<(i, j) -> (0, i, j)>}
            : memref<4x8xf32>, vector<2x2x2xf32>
          return
        }
    """)


@pytest.mark.parametrize(
    "parameters, operation",
    [
        ("%t: tensor<*xf32>", "%r = tensor.cast %t : tensor<*xf32> to tensor<2x3xf32>"),
        ("%t: !a.tensor<f32>", "%r = bufferization.to_buffer %t : !a.tensor<f32> to memref<2xf32>"),
        (
            "%m: memref<4xf32, #a.layout<2>>",
            "%r = memref.subview %m[1] [2] [1] : memref<4xf32, #a.layout<2>> to memref<2xf32>",
        ),
        # No sizes are compared where that of a loop is dynamic.
        (
            "%a: memref<?x3xf32>, %b: memref<4x4xf32>",
            "linalg.copy ins(%a : memref<?x3xf32>) outs(%b : memref<4x4xf32>)",
        ),
        # MLIR 17 gives this result a dynamic offset.
        (
            "%m: memref<?x?xf32>",
            "%r = memref.subview %m[0, 0] [2, 2] [1, 1] : memref<?x?xf32>"
            " to memref<2x2xf32, strided<[?, 1], offset: ?>>",
        ),
    ],
)
def test_what_is_not_certain_is_no_error(parameters, operation):
    assert errors_in(in_function(parameters, operation)) == []


@pytest.mark.parametrize(
    "release, operation, words",
    [
        (
            19,
            "%r = memref.subview %m[0] [2] [2] : memref<4xf32> to memref<2xf32, strided<[1]>>",
            "strides of the result to be `[2]`",
        ),
        (
            21,
            "%r = tensor.extract_slice %t[3] [2] [1] : tensor<4xf32> to tensor<2xf32>",
            "found index 4 in dimension 0",
        ),
        (22, "linalg.fill ins(%d : f64) outs(%m : memref<4xf32>)", "to be `f32`"),
        (
            22,
            "%r = linalg.pack %t inner_dims_pos = [0] inner_tiles = [2] into %p"
            " : tensor<4xf32> -> tensor<3x2xf32>",
            "to be `[2, 2]`",
        ),
    ],
)
def test_rule_of_later_releases_needs_a_pin(release, operation, words):
    parameters = "%m: memref<4xf32>, %t: tensor<4xf32>, %p: tensor<3x2xf32>, %d: f64"
    source = in_function(parameters, operation)
    assert errors_in(source) == []
    assert not any(words in one.message for one in errors_in(source, configured(None, release - 1)))
    (report,) = errors_in(source, configured(None, release))
    assert words in report.message


def test_users_model_has_requirements_and_maps():
    written = "operands attr-dict `:` functional-type(operands, results)"
    common = {"results": ["result"], "formats": [written]}
    requires = ["shape(result) == [count(parts), *shape(parts)]"]
    ops = {
        "acme.stack": {**common, "operands": ["parts*"], "shapes": {"requires": requires}},
        "acme.axpy": {
            **common,
            "operands": ["a", "x"],
            "shapes": {"maps": ["i, j", "j * step[0]"]},
        },
    }
    source = """
        func.func @f(%a: tensor<3xf32>, %b: tensor<4xf32>, %m: tensor<2x2xf32>) {
          %0 = acme.stack %a, %a : (tensor<3xf32>, tensor<3xf32>) -> tensor<2x?xf32>
          %1 = acme.stack %a, %b : (tensor<3xf32>, tensor<4xf32>) -> tensor<2x3xf32> // error: 4]
          %2 = acme.axpy %m, %a {step = [2]} : (tensor<2x2xf32>, tensor<3xf32>) -> f32
          %3 = acme.axpy %m, %a {step = [3]} : (tensor<2x2xf32>, tensor<3xf32>) -> f32 // error: 4
          return
        }
    """
    check_said(source, configured(ops))


@pytest.mark.parametrize(
    "table, words",
    [
        ({"requires": ["rank(x) ="]}, "cannot read `rank(x) =`"),
        ({"requires": ["rnak(x) == 1"]}, "found `rnak`"),
        ({"requires": ["slices(x)"]}, "expected 2 arguments"),
        ({"requires": ["rank(x)"]}, "expected one comparison or a relation"),
        ({"requires": ["0 < rank(x) < 2"]}, "expected one comparison"),
        ({"requires": ["x.y == 1"]}, "found `x.y`"),
        ({"requires": ["(" * 400]}, "longer than"),
        ({"maps": ["i - j"]}, "found `i - j`"),
        ({"maps": ["...", "i"]}, "must be the only one"),
        ({"mask": "open('f')"}, "found `open`"),
    ],
)
def test_mistake_in_a_table_is_reported_when_it_is_loaded(table, words):
    with pytest.raises(TableError) as raised:
        structure(OpModel, {"shapes": table})
    assert words in str(raised.value)


def test_built_in_tables_use_every_function():
    tables = filter(None, (BUILTIN.op(name).shapes for name in _shaped_operations()))
    trees = [one for table in tables for text in table.requires for one in parse_requirement(text)]
    nodes = (node for tree in trees if isinstance(tree, ast.AST) for node in ast.walk(tree))
    assert {node.func.id for node in nodes if isinstance(node, ast.Call)} == {*MEASURES, *RELATIONS}


def _shaped_operations():
    dialects = ("tensor.", "memref.", "linalg.", "vector.", "bufferization.")
    return [name for name in BUILTIN.op_names() if name.startswith(dialects)]
