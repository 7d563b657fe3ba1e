"""Valid MLIR that only looks wrong, and repairs that would only move a mistake."""

import tomllib

import pytest

from irls.dialects.catalog import Catalog
from irls.rules.registry import ERROR_RULES
from irls.syntax.language import Language
from irls.workspace.configuration import Configuration
from irls.workspace.findings import document_findings
from irls.workspace.snapshot import Snapshot

PARAMETERS = "%c: i1, %n: index, %k: i32, %d: f64, %m: memref<4xf32>, %t: tensor<4xf32>"


def errors(text, models=""):
    catalog = Catalog([tomllib.loads(models).get("ops", {})])
    snapshot = Snapshot.of(text, Language.MLIR, Configuration(catalog=catalog, digest=models))
    return list(document_findings(snapshot, ERROR_RULES))


def function(body, more=""):
    return f"func.func @f({PARAMETERS}{more}) {{\n{body}\nreturn\n}}\n"


@pytest.mark.parametrize(
    "body",
    [
        "scf.if %c { gpu.barrier } else { gpu.barrier }",
        "scf.for %i = %n to %n step %n { gpu.barrier }",
        "%r = scf.forall (%i) in (2) shared_outs(%o = %t) -> tensor<4xf32> "
        "{ scf.forall.in_parallel {} }",
        "%r = sparse_tensor.unary %d : f64 to f64\npresent={\n^in(%x: f64):\n"
        "sparse_tensor.yield %x : f64\n}\nabsent={ %z = arith.constant 0.0 : f64\n"
        "sparse_tensor.yield %z : f64\n}",
        '%r = "acme.tag"() {table = {\nmarked\n}} : () -> i32',
        "%token = gpu.wait async\n%next =\ngpu.dealloc async [%token] %m : memref<4xf32>",
        "%b = nvgpu.mbarrier.create -> <memorySpace = #gpu.address_space<workgroup>>",
        "%g = wasmssa.global_get @elsewhere : i32",
        "%p = tensor.from_elements %c : tensor<i1>\n"
        "%r = tosa.cond_if %p (%x = %t) : tensor<i1> (tensor<4xf32>) -> tensor<4xf32> {\n"
        "^then(%x: tensor<4xf32>):\ntosa.yield %x : tensor<4xf32>\n} else {\n"
        "^else(%x: tensor<4xf32>):\ntosa.yield %x : tensor<4xf32>\n}",
    ],
)
def test_an_odd_form_that_mlir_accepts(body):
    assert errors(function(body)) == []


def test_a_function_on_one_line():
    text = """spirv.module Logical GLSL450 {
      spirv.func @main() "None" { spirv.Return }
    }
    func.func @stop() { spirv.Kill }"""
    assert errors(text) == []


def test_an_older_triton_writes_the_type_of_what_is_loaded():
    assert errors(function("%r = tt.load %p : tensor<4xf32>", ", %p: tensor<4x!tt.ptr<f32>>")) == []


def test_locations_that_are_printed_for_people():
    assert errors("func.func @f(%a: i32 k.mlir:1:14) {\n  return k.mlir:2:3\n} k.mlir:1:1\n") == []


@pytest.mark.parametrize(("moment", "count"), [("Pattern Application", 0), ("CSE", 1)])
def test_only_a_dump_from_within_a_conversion_may_be_invalid(moment, count):
    header = f"// *** IR Dump After {moment} ***\n"
    assert len(errors(header + function("llvm.return"))) == count


SKETCHES = {
    "same_as = 'memref.load'": "%r = acme.op %m[%n, %n] : memref<4xf32>",
    "same_as = 'memref.dealloc'": "acme.op %m : f32",
    "same_as = 'arith.extsi'": "%r = acme.op %k : i32 to i8",
    "same_as = 'arith.addi'": '%r = acme.op %k, %k : i32\ncf.assert %r, "equal"',
    "calls = 'callee'\nformats = ['$callee `(` operands `)`']": "acme.op @f(%k)",
    "regions = ['body']\nflow = [{target = 0}, {source = 0}]": '%r = "acme.op"() ({\n'
    "scf.yield %t : tensor<4xf32>\n}) : () -> tensor<1xf32>",
}


@pytest.mark.parametrize(("model", "body"), SKETCHES.items())
def test_a_model_without_rules_causes_no_error(model, body):
    assert errors(function(body), f'[ops."acme.op"]\n{model}') == []


def test_a_model_with_rules_is_held_to_its_format():
    model = "[ops.'acme.op']\nsame_as = 'memref.dealloc'\ninvariants = {}"
    (error,) = errors(function("acme.op %m : f32"), model)
    assert error.rule == "type-mismatch"


def test_built_in_rules_do_not_outlive_a_new_layout():
    model = "[ops.'memref.load']\noperands = ['memref', 'indices*', 'mask']\nformats = []"
    body = '%r = "memref.load"(%m, %n, %c) : (memref<4xf32>, index, i1) -> f32'
    assert errors(function(body)) != []
    assert errors(function(body), model) == []


IMPORTED = """
[ops."acme.export"]
formats = ["custom<Alias>($sym_name, $target) attr-dict"]
symbol = true
constraints = {}
[ops."acme.grid"]
regions = ["body", "count"]
formats = ["custom<Body>($body) custom<Count>($count)"]
isolated = true
constraints = {}
[ops."acme.func"]
regions = ["body"]
function = true
symbol = true
constraints = {}
[ops."acme.return"]
operands = ["values*"]
formats = ["$values `:` type($values) attr-dict"]
terminator = true
returns = true
constraints = {}
"""


@pytest.mark.parametrize(
    "text",
    [
        'acme.export @kernel\nacme.export @kernel as("other")',
        "acme.grid (%a: i32) {\nacme.return %a : i32\n} count(%a: i64) {\nacme.return %a : i64\n}",
        "acme.func @f(%a: i32) -> i32 {\nacme.return %a, %a : i32, i32\n}",
    ],
)
def test_what_ods_does_not_show_of_an_imported_operation(text):
    assert errors(text, IMPORTED) == []


def test_an_axis_out_of_range_is_named():
    types = "(tensor<4xf32>, tensor<4xf32>) -> tensor<8xf32>"
    (error,) = errors(function(f"%r = tosa.concat %t, %t {{axis = 3 : i32}} : {types}"))
    assert error.message == "expected `axis` to be less than 1 (the rank of the result), found 3"


@pytest.mark.parametrize(
    ("body", "is_offered"),
    [
        ("%r = arith.addi %k, %k : i64", True),
        ("%r = memref.load %m[%n] : memref<4xf64>", True),
        ("%r = memref.load %n[%n] : memref<4xf32>", False),
        ("%r = arith.addf %k, %k : f32", False),
        ("%r = arith.addi %k, %k : i64\n%s = arith.muli %k, %k : i64", False),
    ],
)
def test_the_type_of_the_definition_is_offered_only_where_it_fits(body, is_offered):
    (error,) = errors(function(body))
    assert (error.fix is not None) == is_offered
