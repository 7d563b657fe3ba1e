"""A use is held to its definition in any dialect, and one mistake gives one error."""

import pytest

from irls.ir.verify.mlir import run
from irls.text.memos import forget_memos
from tests.support.marked import check_errors
from tests.support.said import check_said, errors_in, in_function


def test_a_mismatch_points_at_the_use_and_the_definition():
    check_errors("""
        func.func @f(%x: i32) {
        //           ^^ related
          %y = arith.addi %x, %x : i64
        //                ^^ type-mismatch
          return
        }
    """)


def test_the_repair_writes_the_type_of_the_definition():
    (report,) = errors_in(in_function("%x: i32", "%y = arith.addi %x, %x : i64"))
    assert [(edit.span, edit.text) for edit in report.fix.edits] == [((1, 25, 1, 28), "i32")]


def test_there_is_no_repair_if_the_operands_disagree_with_each_other():
    (report,) = errors_in(in_function("%x: i32, %z: i64", "%y = arith.addi %x, %z : i64"))
    assert report.fix is None


def test_a_wrong_definition_is_blamed_once():
    check_said("""
        func.func @f(%x: i64) -> i32 {
          %a = arith.addi %x, %x : i32 // error: `%x` has type `i64`, but is used here as `i32`
          %b = arith.muli %x, %a : i32
          "acme.use"(%x) : (i32) -> ()
          return %x : i32
        }
    """)


def test_independent_mistakes_are_all_reported():
    check_said("""
        func.func @f(%x: i32, %y: f32) -> i32 {
          %a = arith.addi %x, %x : i64 // error: used here as `i64`
          %b = arith.addf %x, %y : f32 // error: used here as `f32`
          %c = arith.addf %y, %y : f32
          %d = arith.addf %y, %y : f64 // error: `%y` has type `f32`
          %e = arith.mulf %y, %y : f64 // error: `%y` has type `f32`
          return %a : i32
        }
    """)


def test_a_broken_statement_and_an_undefined_name_have_no_follow_up():
    check_said("""
        func.func @f(%x: i32) -> i32 {
          %a = arith.addi %x %x : i64 // error: `,`
          %b = arith.addi %a, %gone : i32 // error: no value named `%gone`
          %c = arith.addf %gone, %gone : f32
          return %b : i32
        }
    """)


def test_uses_of_a_value_of_unknown_type_must_agree_with_each_other():
    check_said("""
        func.func @f() {
          %x = acme.make
          "acme.use"(%x) : (i64) -> () // error: `%x` has type `i32`
          "acme.use"(%x) : (i32) -> ()
          "acme.use"(%x) : (i32) -> ()
          return
        }
    """)


@pytest.mark.parametrize(
    "body",
    [
        '"acme.use"(%x) : (i64) -> () // error: used here as `i64`',
        '"acme.use"(%x, %x) : (i32) -> () // error: 2 operands, but its type has 1 operand type',
        '%a, %b = "acme.make"() : () -> i32 // error: 2 results',
        "%y = acme.mix %x, %t : (i64, tensor<4xf32>) -> i32 // error: used here as `i64`",
        "acme.use ins(%t : tensor<5xf32>) // error: used here as `tensor<5xf32>`",
        "%y = acme.mix %x, %t : (tensor<4xf32>, i32) -> i32",
        "acme.use %x : i64",
        "acme.use elements(%t : f32)",
        "%y = acme.widen %x to i64\n%z = arith.addf %y, %y : f32",
        "%y = acme.make : i64\n%z = arith.addf %y, %y : f32",
        "%y = acme.closure %x : (i32) -> i32\n%z = func.call_indirect %y(%x) : (i32) -> i32",
        "acme.isolated(%x: f32) {\n%y = arith.addf %x, %x : f32\n}",
        "acme.open %t as %u : tensor<4xf32> {\n%y = arith.addf %u, %u : f32\n}",
        "acme.each (%u: f64) {\n%y = arith.addf %u, %u : f32 // error: `%u` has type `f64`\n}",
    ],
)
def test_unknown_operations(body):
    check_said(in_function("%x: i32, %t: tensor<4xf32>", body))


def _use_as(defined, used):
    return errors_in(in_function(f"%x: {defined}", f'"acme.use"(%x) : ({used}) -> ()'))


@pytest.mark.parametrize(
    ("defined", "used"),
    [
        ("memref<4xf32>", "memref<4 x f32, affine_map<(i) -> (i + 0)>, 0>"),
        ("memref<4xf32, 1>", "memref<4xf32, 1 : i64>"),
        ("memref<4xf32, affine_map<(i) -> (2 * i)>>", "memref<4xf32, affine_map<(j) -> (j * 2)>>"),
        ("!acme.box<4>", "!acme.box<4, align = 1>"),
        ("!acme.box<a = 1, b = 2>", "!acme.box<b = 2, a = 1>"),
        ("!acme.box<4>", '!acme<"box<4>">'),
        ("!acme.box<4>", "!acme<box<4>>"),
        ("!acme.i32", "i32"),
        ("!llvm.ptr", "!llvm.ptr<0>"),
        ('!llvm.struct<"s", (ptr, i8)>', '!llvm.struct<"s", (!llvm.ptr, i8)>'),
    ],
)
def test_two_spellings_of_one_type(defined, used):
    assert not _use_as(defined, used)


@pytest.mark.parametrize(
    ("defined", "used"),
    [
        ("i32", "si32"),
        ("tensor<?xf32>", "tensor<4xf32>"),
        ("vector<[4]xf32>", "vector<4xf32>"),
        ("memref<4xf32>", "memref<4xf32, 1>"),
        ("memref<4xf32>", "memref<4xf32, strided<[2]>>"),
        ("memref<4xf32, affine_map<(i) -> (2 * i)>>", "memref<4xf32, affine_map<(i) -> (3 * i)>>"),
        ("!acme.box<4xf32>", "!acme.box<5xf32>"),
        ("!acme.box<f32>", "!acme.box<f64>"),
        ("!acme.box", "!acme.bag"),
        ("!acme.box", "index"),
        ("!llvm.ptr", "!llvm.ptr<3>"),
        ("tuple<i32>", "tuple<i32, i32>"),
        ("(i32) -> i32", "(i32) -> i64"),
    ],
)
def test_two_types(defined, used):
    assert [report.rule for report in _use_as(defined, used)] == ["type-mismatch"]


def test_equal_operations_are_checked_once(monkeypatch):
    checked = []
    monkeypatch.setattr(run, "_OF_TYPES", (lambda op, _around: checked.append(op.name),))
    forget_memos()
    body = "\n".join(f"%v{n} = arith.addi %x, %x : i32" for n in range(50))
    second = in_function("%x: i32", body.partition("\n")[0]).replace("@f", "@g")
    assert errors_in(in_function("%x: i32", body) + second) == []
    forget_memos()
    assert checked.count("arith.addi") == 1


def test_a_verdict_does_not_outlive_the_meaning_of_an_alias():
    function = in_function("%x: i32", '"acme.use"(%x) : (!t) -> ()')
    assert not errors_in("!t = i32\n" + function)
    assert errors_in("!t = i64\n" + function)


def test_deep_nests_and_long_chains_need_no_recursion():
    depth = 990
    loops = "".join(
        f"%r{n} = scf.for %i{n} = %n to %n step %n iter_args(%a{n + 1} = %a{n}) -> i32 {{\n"
        for n in range(depth)
    )
    wrong = f"%b = arith.addi %a{depth}, %a{depth} : i64 // error: has type `i32`\n"
    ends = "scf.yield %a0 : i32\n}\n" * depth
    check_said(in_function("%n: index, %a0: i32", loops + wrong + ends))


def test_an_equal_operation_is_checked_again_if_its_body_differs():
    def nest(ending):
        return f"""linalg.generic {{indexing_maps = [#id], iterator_types = ["parallel"]}}
            outs(%m : memref<4xf32>) {{
          ^bb0(%p: f32):
            linalg.yield {ending}
          }}
        """

    body = nest("%p : f32") + nest("%n : i32 // error: `i32`")
    check_said("#id = affine_map<(i) -> (i)>\n" + in_function("%m: memref<4xf32>, %n: i32", body))
