"""Which unknown names are blamed, and what they are changed to."""

import pytest

from irls.dialects.catalog import Catalog
from irls.ir.models.operation import Pins
from irls.workspace.configuration import DEFAULT, Configuration
from tests.support.said import check_said, errors_in, in_function, lines

PARAMETERS = "%i: i32, %f: f32, %n: index, %m: memref<4xf32>"
IMPORTED = {"operands": ["value"], "formats": ["$value `:` type($value)"], "constraints": {}}


def configured(release=None, **ops):
    tables = {name.replace("_", ".", 1): table for name, table in ops.items()}
    return Configuration(
        catalog=Catalog([tables], pins=Pins(mlir=release)), digest=f"{release}{ops}"
    )


def errors(line, configuration=DEFAULT):
    return errors_in(in_function(PARAMETERS, line), configuration)


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ("%r = arith.constnat 1 : i32", "arith.constant"),
        ("%r = arith.addii %i, %i : i32", "arith.addi"),
        ("%r = arith.addx %f, %f fastmath<fast> : f32", "arith.addf"),
        ("%r = memref.lod %m[%n] : memref<4xf32>", "memref.load"),
        ("%r = arith.indexcast %n : index to i32", "arith.index_cast"),
        ("%r = gpu.thread_d x", "gpu.thread_id"),
        ("%r = memrf.load %m[%n] : memref<4xf32>", "memref.load"),
        ("sfc.for %k = %n to %n step %n {\n}", "scf.for"),
        ('%r = "arith.selcet"(%i, %i, %i) : (i32, i32, i32) -> i32', '"arith.select"'),
        ("cal @f(%i, %f, %n, %m) : (i32, f32, index, memref<4xf32>) -> ()", "call"),
    ],
)
def test_a_near_miss_is_changed_to_the_name_whose_form_it_has(line, meant):
    (error,) = errors(line)
    assert error.rule == "unknown-operation"
    assert [edit.text for edit in error.fix.edits] == [meant]


def test_several_near_names_are_listed_and_none_is_chosen():
    (error,) = errors("%r = arith.add %i, %i : i32")
    assert "did you mean `arith.addf` or `arith.addi`?" in error.message
    assert error.fix is None


def test_a_misspelt_return_is_one_error_whatever_comes_before_it():
    check_said("""
        func.func @f(%m: memref<4xf32>) {
          linalg.copy ins(%m : memref<4xf32>) outs(%m : memref<4xf32>)
          retrun // error: did you mean `return`?
        }
        func.func @g(%i: i32) -> i32 {
          retur %i : i32 // error: did you mean `return`?
        }""")


@pytest.mark.parametrize(
    "line",
    lines("""
        %r = arith.rotate_left %i, %i : i32
        %r = arith.negi %i : i32
        %r = math.exp3 %f : f32
        %r = tosa.sinh %f : (f32) -> f32
        %r = rocdl.workitem.id.w : i32
        %r = arith.adds %i : i32
        %r = arith.subui_extended %i, %i : i32, i1
        %r = mesh.process_linear_inde on @grid : index
        %r = stablehlo.ad %f, %f : f32
        tpu.barrier
        emit.verbatim "text"
        %r = varith.addi %i, %i : i32
        %r = "llvm.fad"(%f, %f) : (f32, f32) -> f32
        """),
)
def test_what_a_later_release_or_another_project_may_have_is_not_blamed(line):
    assert errors(line) == []


def test_a_bare_name_in_another_dialects_region_is_that_dialects():
    check_said("acme.func @f(%i: i32) {\n  %r = constant %i {value = 0} : i32\n  retur %r : i32\n}")


def test_only_an_import_makes_a_users_dialect_known_in_full():
    line = "acme.relase %i : i32"
    assert errors(line, configured(acme_release={"frees": [0]})) == []
    (error,) = errors(line, configured(acme_release=IMPORTED))
    assert "did you mean `acme.release`?" in error.message
    assert errors("acme.other %i : i32", configured(22, acme_release=IMPORTED)) == []


@pytest.mark.parametrize(
    ("release", "line", "message"),
    [
        (22, "%r = arith.rotate_left %i, %i : i32", "MLIR 22 has no operation `arith.rotate_left`"),
        (17, "%r = arith.maximumf %f, %f : f32", "it is in MLIR 19 and later"),
        (22, "%r = vector.splat %f : vector<4xf32>", "it is in MLIR 17 to 21"),
        (22, "%r = arith.flush_denormals %f : f32", "it is in releases after 22"),
        (18, "%r = arith.scaling_extf %f, %f : f32, f32 to f64", "it is in MLIR 21 and later"),
        (19, "%r = linalg.init_tensor [4] : tensor<4xf32>", "MLIR 19 has no operation"),
        (19, "%r = addi %i, %i : i32", "MLIR 19 has no operation `addi`"),
        (22, '"memref.forget"(%m) : (memref<4xf32>) -> ()', "has no operation `memref.forget`"),
    ],
)
def test_a_pin_rejects_the_names_that_its_release_lacks(release, line, message):
    assert errors(line) == []
    (error,) = errors(line, configured(release))
    assert error.rule == "unknown-operation"
    assert message in error.message


@pytest.mark.parametrize(
    ("release", "line"),
    [
        (17, "%r = arith.maxf %f, %f : f32"),
        (18, "%r = arith.maximumf %f, %f : f32"),
        (18, "%r = arith.only_here %f : f32"),
        (22, '"some_use"(%i) : (i32) -> ()'),
        (22, "transform.acme.tile %i : i32"),
        (22, "%r = stablehlo.novelty %f : f32"),
        (22, '%r = "llvm.novelty"(%f) : (f32) -> f32'),
    ],
)
def test_a_pin_passes_what_its_release_may_have(release, line):
    assert errors(line, configured(release)) == []


def test_a_pin_passes_an_operation_that_the_user_has_added_to_a_dialect():
    assert errors("%r = arith.rotate %i : i32", configured(22, arith_rotate={"pure": True})) == []
