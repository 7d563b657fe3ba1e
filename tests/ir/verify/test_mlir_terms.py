"""Malformed builtin types and attributes, wherever they stand."""

import pytest

from tests.support.said import cases, check_said, errors_in, lines

TYPES = lines("""
    tensor<4x?xcomplex<f32>>
    memref<0x4xvector<[2]x3xf8E4M3FN>, strided<[?, 1], offset: 2>, 3>
    memref<*xmemref<2xindex>, 1>
    tuple<(i32) -> none, tensor<2x!llvm.ptr>>
    memref<4x8xf32, affine_map<(i, j)[n] -> (i * n + j floordiv 2)>>
    vector<?xf32> // error: dimensions are numbers, but this has `?`
    vector<0x4xf32> // error: at least 1
    vector<2xvector<2xf32>> // error: cannot be of a `vector` type
    tensor<2xtensor<2xf32>> // error: cannot be of a `tensor` type
    memref<2xtensor<2xf32>> // error: cannot be of a `tensor` type
    tensor<[4]xf32> // error: only a vector has scalable
    tensor<4x> // error: expected dimensions and then an element type
    tensor<4f32> // error: expected dimensions and then an element type
    tensor<Nx4xf32> // error: expected dimensions and then an element type
    tensor<4xf33> // error: no type `f33`; did you mean `f32`?
    tensor<4xfloat> // error: did you mean `f32`?
    indx // error: did you mean `index`?
    tensr<4xf32> // error: did you mean `tensor`?
    !llvm.struct<(ptr, array<2 x f32>)>
    !llvm.struct<(ptr, aray<2 x f32>)> // error: did you mean `array`?
    i99999999 // error: at most 16,777,215 bits
    complex<index> // error: integers or floats
    tuple<i32, vector<*xf32>> // error: this has `*`
    memref<4x8xf32, strided<[1]>> // error: rank 2, but its layout has 1 stride
    memref<4xf32, affine_map<(i, j) -> (i + j)>> // error: rank 1, but its layout has 2 dimensions
    memref<4xf32, affine_map<(i) -> (j)>> // error: `j` is no dimension
    memref<*xf32, strided<[1]>> // error: unranked
""")

ATTRIBUTES = lines("""
    255 : i8
    -128 : i8
    0x7FC00000 : f32
    [1 : i1, -1 : i1, 1.0e-3 : f16]
    dense<[[1, 2], [3, -4]]> : tensor<2x2xi8>
    dense<(1.0, 2.0)> : tensor<3xcomplex<f32>>
    dense<> : tensor<0xi32>
    dense<"0x0100000002000000"> : tensor<2xi32>
    dense<[true, false]> : vector<2xi1>
    array<i64: 1, -9223372036854775808>
    affine_set<(i)[n] : (i <= n, n - i - 1 >= 0, i mod 2 == 0)>
    affine_map<(i, j)[n] -> (i mod n, -j, (i - i) * j)>
    256 : i8 // error: `256` does not fit in `i8`
    -129 : i8 // error: does not fit
    128 : si8 // error: does not fit
    -1 : ui8 // error: does not fit
    [1 : i32, 1.5 : i32] // error: expected an integer
    1 : f32 // error: as in `1.0`
    0x7FC00000 : f16 // error: does not fit
    1 : tensor<2xi32> // error: such as `dense<1>`
    dense<[1, 2, 3]> : tensor<2xi32> // error: the literal, which is `3`
    dense<[[1, 2, 3], [4, 5, 6]]> : tensor<3x2xi32> // error: which is `2x3`
    dense<[[1, 2], [3]]> : tensor<2x2xi32> // error: rows of equal length
    dense<[1, 300]> : tensor<2xi8> // error: `300` does not fit in `i8`
    dense<1.0> : tensor<2xi32> // error: expected an integer
    dense<1> : tensor<2xf32> // error: floating-point
    dense<true> : tensor<2xi8> // error: is an `i1`
    dense<> : tensor<2xi8> // error: has 2 elements
    dense<1> : tensor<?xi32> // error: static shape
    dense<1> : i32 // error: needs a tensor or a vector
    dense<"0x010000000200"> : tensor<2xi32> // error: 8 bytes, but the literal has 6
    array<i8: 1, 300> // error: does not fit
    affine_map<(i) -> (i floordv 2)> // error: but found `floordv`
    affine_map<(i) -> (i / 2)> // error: but no `/`
    affine_map<(i) -> (i +)> // error: an operand after `+`
    affine_map<(i, j) -> (i * (j + 1))> // error: product of two dimensions
    affine_map<(i, j) -> (i mod j)> // error: `mod` by a dimension
    affine_map<(i) -> (i, k)> // error: `k` is no dimension or symbol
    affine_set<(i) : (n >= 0)> // error: `n` is no dimension or symbol
    affine_map<(i0) -> (i1)> // error: `i1` is no dimension or symbol
    affine_set<(i) : (i)> // error: is a comparison
""")


def _placed(template, row):
    text, mark, said = row.partition(" // ")
    first, _, rest = template.replace("HERE", text).partition("\n")
    return f"{first}{mark}{said}\n{rest}"


@pytest.mark.parametrize("row", TYPES)
@pytest.mark.parametrize(
    "template",
    [
        "!t = HERE\nfunc.func private @f(!t, tuple<!t>)",
        "func.func private @f(HERE)",
        '%x = "acme.make"() : () -> (HERE)',
    ],
)
def test_types(template, row):
    check_said(_placed(template, row))


@pytest.mark.parametrize("row", ATTRIBUTES)
@pytest.mark.parametrize(
    "template",
    ['#a = HERE\n"acme.use"() {a = #a} : () -> ()', '"acme.use"() {a = HERE} : () -> ()'],
)
def test_attributes(template, row):
    check_said(_placed(template, row))


@pytest.mark.parametrize(
    "source",
    cases("""
        #rows = affine_map<(i, j) -> (j, i)>
        func.func private @f(memref<4xf32, #rows>) // error: rank 1, but its layout has 2

        #shift = affine_map<(i) -> (i + n)> // error: `n` is no dimension or symbol
        func.func @f(%i: index) {
          %j = affine.apply #shift(%i)[%i]
          return
        }

        !byte = i8
        %x = arith.constant 300 : !byte // error: does not fit in `!byte`

        %x = arith.constant 1 : f32 // error: floating-point
        %y = arith.addi %x, %x : i32

        %x = acme.slice from 300 : i8

        %x = acme.wire : vector<uint<1>, 4>

        %x = acme.make : vector<4x?xf32> // error: dimensions are numbers

        func.func @f(%c: i1) {
          return
        ^next(%x: f33): // error: no type `f33`
          %y = arith.addf %x, %x : f32
          return
        }

        %x = arith.constant dense<[[1, 2], // the first row
                                   [3, 4]]> : tensor<2x2xi32>
    """),
)
def test_in_context(source):
    check_said(source)


def test_a_sum_that_is_too_long_to_read_is_no_error():
    check_said(f"#a = affine_map<(i) -> ({' + '.join(['i'] * 200)})>")


@pytest.mark.parametrize(
    ("written", "mended"),
    [
        ("tensor<4xfloat>", "tensor<4xf32>"),
        ("affine_map<(i) -> (i mo 2)>", "affine_map<(i) -> (i mod 2)>"),
    ],
)
def test_a_near_miss_is_repaired(written, mended):
    (report,) = errors_in(f"#a = {written}")
    assert [edit.text for edit in report.fix.edits] == [mended]
