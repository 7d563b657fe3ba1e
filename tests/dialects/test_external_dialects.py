"""The models of Triton, StableHLO, Torch and IREE, on operations as those projects print them."""

import pytest

from irls.dialects.catalog import BUILTIN
from irls.dialects.flow import incoming
from irls.features.lenses.memory import lenses
from irls.ir.mlir.formats import compile_format
from tests.support.marked import findings, marked, value_named

RESOURCE = "!stream.resource<transient>{%n}"
BUFFER = "!util.buffer{%n}"
POINTERS = "tensor<4x!tt.ptr<f32>>"


def function(statements):
    return f"func.func @f(%a: !x.a, %b: !x.b, %c: !x.c, %n: index) {{\n{statements}\nreturn\n}}"


def test_every_built_in_format_compiles():
    models = map(BUILTIN.op, BUILTIN.op_names())
    assert all(compile_format(text, model) for model in models for text in model.formats)


@pytest.mark.parametrize(
    ("statement", "effects"),
    [
        (f"%r = tt.addptr %a, %b : {POINTERS}, tensor<4xi32>", {"views": "%a"}),
        (f"%r = tt.splat %a : !tt.ptr<f32> -> {POINTERS}", {"views": "%a"}),
        (f"%r = tt.load %a, %b, %c evictionPolicy = evict_last : {POINTERS}", {"reads": "%a"}),
        (f"tt.store %a, %b, %c : {POINTERS}", {"writes": "%a"}),
        (
            "%r = tt.atomic_rmw fadd, acq_rel, gpu, %a, %b : (!tt.ptr<f32>, f32) -> f32",
            {"reads": "%a", "writes": "%a"},
        ),
        (
            "%r = torch.aten.permute %a, %b : !torch.tensor, !torch.list<int> -> !torch.tensor",
            {"views": "%a"},
        ),
        (
            "%r = torch.aten.copy_ %a, %b, %c "
            ": !torch.tensor, !torch.tensor, !torch.bool -> !torch.tensor",
            {"views": "%a", "reads": "%b", "writes": "%a"},
        ),
        (
            "torch.overwrite.tensor.contents %a overwrites %b : !torch.vtensor, !torch.tensor",
            {"writes": "%b"},
        ),
        (f"%r = util.buffer.subspan %a[%n] : {BUFFER} -> {BUFFER}", {"views": "%a"}),
        (
            f"util.buffer.copy %a[%n], %b[%n], %n : {BUFFER} -> {BUFFER}",
            {"reads": "%a", "writes": "%b"},
        ),
        (f"util.buffer.store %a, %b[%n for %n] : i32 -> {BUFFER}", {"writes": "%b"}),
        (f"stream.resource.store %a, %b[%n] : i32 -> {RESOURCE}", {"writes": "%b"}),
        (
            f"%r = stream.resource.dealloca await(%a) => %b : {RESOURCE} => !stream.timepoint",
            {"frees": "%b"},
        ),
    ],
)
def test_an_op_acts_on_the_right_operands(statement, effects):
    op = marked(function(statement)).view.graph.operations[1]
    model = op.model
    roles = {"views": [model.views], "reads": model.reads, "writes": model.writes}
    found = {
        key: " ".join(use.value.name for use in op.group(*operands))
        for key, operands in {**roles, "frees": model.frees}.items()
        if None not in operands and operands
    }
    assert found == effects


@pytest.mark.parametrize(
    ("statements", "sources"),
    [
        (
            """%r = stablehlo.while(%it = %a) : tensor<i64>
               cond {
                 %go = stablehlo.compare LT, %it, %b : (tensor<i64>, tensor<i64>) -> tensor<i1>
                 stablehlo.return %go : tensor<i1>
               } do {
                 %next = stablehlo.add %it, %b : tensor<i64>
                 stablehlo.return %next : tensor<i64>
               }""",
            {"%it": {"%a", "%next"}, "%r": {"%a", "%next"}},
        ),
        (
            """%r = "stablehlo.case"(%a) ({
                 stablehlo.return %b : tensor<i64>
               }, {
                 stablehlo.return %c : tensor<i64>
               }) : (tensor<i32>) -> tensor<i64>""",
            {"%r": {"%b", "%c"}},
        ),
        (
            """%r = torch.prim.Loop %n, %a, init(%b) {
               ^bb0(%i: !torch.int, %it: !torch.tensor):
                 torch.prim.Loop.condition %a, iter(%c : !torch.tensor)
               } : (!torch.int, !torch.bool, !torch.tensor) -> !torch.tensor""",
            {"%it": {"%b", "%c"}, "%r": {"%b", "%c"}},
        ),
        (
            """%r = torch.prim.If %a -> (!torch.tensor) {
                 torch.prim.If.yield %b : !torch.tensor
               } else {
                 torch.prim.If.yield %c : !torch.tensor
               }""",
            {"%r": {"%b", "%c"}},
        ),
        (
            f"""%done = stream.cmd.execute await(%c) => with(%a as %x: {RESOURCE},
                                                             %b as %y: {RESOURCE}) {{
                }} => !stream.timepoint""",
            {"%x": {"%a"}, "%y": {"%b"}},
        ),
        (
            f"""%r, %done = stream.async.execute with(%a as %x: {RESOURCE}) -> %a{{%n}} {{
                  stream.yield %x : {RESOURCE}
                }} => !stream.timepoint""",
            {"%x": {"%a"}, "%r": {"%x"}},
        ),
        (
            """%r = flow.dispatch.region -> (tensor<4xf32>) {
                 flow.return %a : tensor<4xf32>
               }""",
            {"%r": {"%a"}},
        ),
    ],
)
def test_values_flow_through_regions(statements, sources):
    assert findings(function(statements), "syntax", "undefined-name", "dominance") == []
    body = marked(function(statements)).view.body
    for name, expected in sources.items():
        assert {use.value.name for use in incoming(value_named(body, name))} == expected


def test_a_lens_follows_a_triton_pointer_to_its_argument():
    source = marked("""
        tt.func @kernel(%in: !tt.ptr<f32>, %offsets: tensor<4x4xi32>) {
          %row = tt.splat %in : !tt.ptr<f32> -> tensor<1x4x!tt.ptr<f32>>
          %all = tt.broadcast %row : tensor<1x4x!tt.ptr<f32>> -> tensor<4x4x!tt.ptr<f32>>
          %each = tt.addptr %all, %offsets : tensor<4x4x!tt.ptr<f32>>, tensor<4x4xi32>
          %values = tt.load %each : tensor<4x4x!tt.ptr<f32>>
          tt.return
        }
    """)
    titles = {lens.span.line: lens.title for lens in lenses(source.view.body, show_all=True)}
    assert "%in" in titles[3]
