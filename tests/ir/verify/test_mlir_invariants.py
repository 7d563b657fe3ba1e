"""What arith, index, affine and llvm check beyond their ODS."""

import pytest

from irls.dialects.catalog import Catalog
from irls.ir.models.operation import Pins
from irls.workspace.configuration import Configuration
from tests.support.said import cases, check_said, errors_in, in_function, lines

PARAMETERS = (
    "%c: i1, %i: index, %x: i32, %y: f32, %v: vector<4xi32>, %m: memref<4x8xf32>, "
    "%n: memref<4xindex>, %p: !llvm.ptr, %s: !llvm.struct<(i32, array<2 x ptr>)>"
)

ONE_LINE = lines("""
    %r = arith.extsi %x : i32 to i64
    %r = arith.extsi %x : i32 to i32 // error: gives a wider type
    %r = arith.truncf %y : f32 to f64 // error: gives a narrower type
    %r = arith.bitcast %x : i32 to f64 // error: keeps the width
    %r = arith.index_cast %x : i32 to i64 // error: between `index` and an integer
    %r = arith.index_cast %v : vector<4xi32> to vector<4xindex>
    %r = index.casts %i : index to index // error: between `index` and an integer
    %r = arith.select %x, %y, %y : f32 // error: `%x` has type `i32`
    %r = arith.constant 1 : ui8 // error: signless
    %r = affine.load %m[%i + 1, symbol(%i) * 2] : memref<4x8xf32>
    %r = affine.load %m[%i] : memref<4x8xf32> // error: rank 2, but is given 1 subscript
    %r = affine.load %m[] : memref<4x8xf32> // error: no subscripts
    %r = affine.load %m[%i mo 2, 0] : memref<4x8xf32> // error: but found `mo`
    %r = affine.load %m[%i * %i, 0] : memref<4x8xf32> // error: not affine
    affine.store %x, %m[0, 0] : memref<4x8xf32> // error: takes it as `f32`
    %r = affine.vector_load %m[0, 0] : memref<4x8xf32>, vector<2xf32>
    %r = affine.vector_load %m[0, 0] : memref<4x8xf32>, vector<2xf64> // error: does not fit
    %r = affine.apply affine_map<(d)[s] -> (d + s)>(%i)[%i]
    %r = affine.apply affine_map<(d)[s] -> (d + s)>(%i, %i) // error: 1 dimension, but is given 2
    %r = affine.min affine_map<(d)[s] -> (d, s)>(%i) // error: 1 symbol, but is given none
    %r = affine.apply affine_map<(d) -> (d, d)>(%i) // error: one result
    %r = "affine.apply"(%i) {map = affine_map<() -> (1)>} : (index) -> index // error: no operands
    %r:3 = affine.delinearize_index %i into (%i, %i, %i, %i) : index, index, index // error: 4 sizes
    %r = llvm.sext %x : i32 to i8 // error: wider
    %r = llvm.bitcast %p : !llvm.ptr to i64 // error: pointers only to pointers
    %r = llvm.bitcast %p : !llvm.ptr to !llvm.ptr<1> // error: address space
    %r = llvm.extractvalue %s[2] : !llvm.struct<(i32, array<2 x ptr>)> // error: no member 2
    %r = llvm.extractvalue %s[0, 0] : !llvm.struct<(i32, array<2 x ptr>)> // error: without members
    %r = llvm.insertvalue %p, %s[1, 1] : !llvm.struct<(i32, array<2 x ptr>)>
    %r = llvm.insertvalue %x, %s[1, 1] : !llvm.struct<(i32, array<2 x ptr>)> // error: `!llvm.ptr`
    %r = llvm.load %p atomic acquire {alignment = 4} : !llvm.ptr -> i32
    %r = llvm.load %p atomic release {alignment = 4} : !llvm.ptr -> i32 // error: be `release`
    %r = llvm.load %p atomic acquire : !llvm.ptr -> i32 // error: needs an `alignment`
    llvm.store %c, %p atomic release {alignment = 1} : i1, !llvm.ptr // error: atomically
    %r = llvm.atomicrmw fadd %p, %x monotonic : !llvm.ptr, i32 // error: works on floats
    %r = llvm.atomicrmw add %p, %x unordered : !llvm.ptr, i32 // error: cannot be `unordered`
    %r = llvm.cmpxchg %p, %x, %x acq_rel release : !llvm.ptr, i32 // error: cannot be `release`
    llvm.fence monotonic // error: cannot be `monotonic`
    %r = llvm.mlir.constant("abc") : !llvm.array<4 x i8> // error: a string of 3 bytes
    %r = llvm.mlir.constant(300 : i8) : i8 // error: does not fit
""")

BODIES = cases("""
    %r = llvm.getelementptr %p[%x, 1, 9]
      : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.struct<(i8, array<2 x i8>)>

    %r = llvm.getelementptr %p[0, 2] // error: no member 2
      : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<(i8, i8)>

    %r = llvm.getelementptr %p[0, %x] // error: must be a number
      : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.struct<(i8)>

    affine.parallel (%a) = (0) to (4) {
      %r = affine.load %m[%a, 0] : memref<4x8xf32>
    }

    %r = llvm.extractvalue %s[0] : !llvm.struct<(i32, array<2 x ptr>)>
    %q = llvm.add %r, %r : i64 // error: `%r` has type `i32`

    affine.for %a = 0 to %i step 2 {
      %b = affine.apply affine_map<(d) -> (d + 1)>(%a)
      %zero = arith.constant 0 : index
      affine.for %d = max affine_map<(d)[s] -> (d, s)>(%b)[%zero] to 8 {
        %r = affine.load %m[%b, %d] : memref<4x8xf32>
      }
    }

    affine.for %a = 0 to 4 {
      affine.for %b = 0 to %a { // error: `%a` is not a valid affine symbol
      }
    }

    affine.for %a = 0 to 4 {
      %b = affine.load %n[%a] : memref<4xindex>
      %r = affine.load %m[%b, 0] : memref<4x8xf32> // error: `%b` is not a valid affine dimension
      %d = arith.addi %a, %a : index
      %q = affine.load %m[%d, 0] : memref<4x8xf32> // error: `%d` is not a valid affine dimension
    }

    scf.for %a = %i to %i step %i {
      %b = affine.apply affine_map<(d) -> (d + 1)>(%a)
      %r = affine.load %m[%b, 0] : memref<4x8xf32> // error: not a valid affine dimension
    }

    scf.for %a = %i to %i step %i {
      acme.scope {
        %r = affine.load %m[%a, 0] : memref<4x8xf32>
      }
    }

    affine.for %a = 0 to affine_map<() -> (4, 8)>() { // error: expected `min`
    }

    affine.for %a = 0 to %x { // error: takes it as `index`
    }

    affine.for %a = 0 to 4 step -1 { // error: positive
    }

    affine.if affine_set<(d)[s] : (d - s >= 0)>(%i) { // error: the set has 1 symbol
    }

    %r = affine.for %a = 0 to 4 iter_args(%b = %x) -> i32 {
      affine.yield %y : f32 // error: takes `i32`
    }

    affine.parallel (%a, %b) = (0, 0) to (4) { // error: 1 upper bound
    }

    %r = affine.parallel (%a) = (0) to (4) reduce ("addf") -> f32 {
      affine.yield %x : i32 // error: gives `f32`
    }
""")

MODULES = cases("""
    llvm.func @f(index) // error: only types that LLVM has

    llvm.func @f() -> (i32, i32) // error: one result or none

    llvm.mlir.global @g() : tensor<2xi32> // error: a type that LLVM has

    llvm.comdat @all {
      llvm.comdat_selector @g any
    }
    llvm.mlir.global @g() comdat(@all::@g) : i32 {
      %x = llvm.mlir.constant(1 : i32) : i32
      llvm.return %x : i32
    }

    llvm.mlir.global internal @g() : i64 {
      %x = llvm.mlir.constant(1 : i32) : i32
      llvm.return %x : i32 // error: `@g` holds `i64`
    }

    llvm.mlir.global internal @g(0 : i32) {addr_space = 3 : i32} : i32
    func.func private @h()
    llvm.func @f() {
      %a = llvm.mlir.addressof @g : !llvm.ptr<3>
      %b = llvm.mlir.addressof @g : !llvm.ptr // error: in address space 3
      %c = llvm.mlir.addressof @h : !llvm.ptr // error: is a `func.func`
      llvm.return
    }

    llvm.func @g()
    llvm.func @f() { // error: needs the attribute `personality`
      llvm.invoke @g() to ^done unwind ^pad : () -> ()
    ^done:
      llvm.invoke @g() to ^done unwind ^done : () -> () // error: must start with a landing pad
    ^pad:
      %e = llvm.landingpad cleanup : !llvm.struct<(ptr, i32)>
      llvm.return
    }
""")


@pytest.mark.parametrize("body", ONE_LINE + BODIES)
def test_bodies(body):
    check_said(in_function(PARAMETERS, body))


@pytest.mark.parametrize("source", MODULES)
def test_modules(source):
    check_said(source)


def test_the_length_of_a_string_is_repaired():
    (report,) = errors_in('llvm.mlir.global @s("ab\\00") : !llvm.array<2 x i8>')
    assert [edit.text for edit in report.fix.edits] == ["!llvm.array<3 x i8>"]


@pytest.mark.parametrize(
    "constant",
    ["(1 : i32) : f32", "(1.0 : f32) : f64", "(dense<1> : vector<2xi8>) : vector<3xi8>"],
)
def test_what_older_releases_allow_needs_a_pin(constant):
    source = f"%x = llvm.mlir.constant{constant}"
    check_said(source)
    pinned = Configuration(catalog=Catalog(pins=Pins(mlir=22)))
    check_said(f"{source} // error: is no constant of type", pinned)
