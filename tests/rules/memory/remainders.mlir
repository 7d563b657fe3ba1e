// Indices that are not linear in their counters, and the bounds of affine loops.
#same = affine_map<(d0) -> (d0)>
#tile = affine_map<(d0) -> (d0 + 4)>
#clipped = affine_map<(d0) -> (d0 + 4, 10)>

func.func @ring(%m: memref<2xi32>, %x: i32, %n: index) {
  affine.for %k = 0 to 9 {
    affine.store %x, %m[%k mod 3] : memref<2xi32> // warning out-of-bounds
    affine.store %x, %m[%k mod 2] : memref<2xi32>
    affine.store %x, %m[(%k * 3) mod 3] : memref<2xi32>
    affine.store %x, %m[%k floordiv 4] : memref<2xi32> // warning out-of-bounds
    affine.store %x, %m[%k floordiv 5] : memref<2xi32>
    affine.store %x, %m[%k ceildiv 5] : memref<2xi32> // warning out-of-bounds
    affine.store %x, %m[(%k - 1) floordiv 8] : memref<2xi32> // warning out-of-bounds
    affine.store %x, %m[(%k + symbol(%n)) mod 3] : memref<2xi32>
    affine.store %x, %m[%k - (%k floordiv 2) * 2] : memref<2xi32>
  }
  affine.for %k = 0 to 2 {
    affine.store %x, %m[%k mod 3] : memref<2xi32>
  }
  affine.for %k = 0 to %n {
    affine.store %x, %m[%k mod 3] : memref<2xi32>
  }
  return
}

func.func @long(%m: memref<?x1023xi32>, %x: i32, %n: index) {
  affine.for %k = 0 to 1000000 {
    affine.store %x, %m[symbol(%n), %k mod 1024] : memref<?x1023xi32> // warning out-of-bounds
    affine.store %x, %m[symbol(%n), %k mod 1023] : memref<?x1023xi32>
  }
  return
}

func.func @guarded(%m: memref<2xi32>, %x: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c9 = arith.constant 9 : index
  scf.for %k = %c0 to %c9 step %c1 {
    %r = arith.remui %k, %c3 : index
    %fits = arith.cmpi ult, %r, %c2 : index
    scf.if %fits {
      memref.store %x, %m[%r] : memref<2xi32>
    }
    %clamped = arith.select %fits, %r, %c0 : index
    memref.store %x, %m[%clamped] : memref<2xi32>
    memref.store %x, %m[%r] : memref<2xi32> // warning out-of-bounds
    %masked = arith.andi %k, %c3 : index
    memref.store %x, %m[%masked] : memref<2xi32> // warning out-of-bounds
  }
  affine.for %k = 0 to 9 {
    affine.if affine_set<(d0) : (1 - d0 mod 3 >= 0)>(%k) {
      affine.store %x, %m[%k mod 3] : memref<2xi32>
    }
  }
  return
}

func.func @through_view(%x: i32) {
  %m = memref.alloca() : memref<8xi32>
  affine.for %k = 0 to 6 {
    %at = affine.apply affine_map<(d0) -> ((d0 mod 3) * 4)>(%k)
    %slot = memref.subview %m[%at] [4] [1] : memref<8xi32> to memref<4xi32, strided<[1], offset: ?>>
    affine.store %x, %slot[0] : memref<4xi32, strided<[1], offset: ?>> // warning out-of-bounds
  }
  return
}

func.func @parallel(%m: memref<8x6xi32>, %x: i32, %n: index) {
  affine.parallel (%i, %j) = (0, 0) to (8, 7) {
    affine.store %x, %m[%i, %j] : memref<8x6xi32> // warning out-of-bounds
    affine.store %x, %m[%j, %i mod 6] : memref<8x6xi32> // information parallel-race
    affine.store %x, %m[0, (%i + %j) floordiv 2] : memref<8x6xi32> // warning out-of-bounds
  }
  affine.parallel (%i, %j) = (max(-1, 0), 0) to (min(9, 8), 7) step (1, 4) {
    affine.store %x, %m[%i, %j] : memref<8x6xi32>
    affine.store %x, %m[%i + 1, %j] : memref<8x6xi32> // warning out-of-bounds // information parallel-race
  }
  affine.parallel (%i) = (0) to (min(9, symbol(%n))) {
    affine.store %x, %m[%i, 0] : memref<8x6xi32>
  }
  return
}

func.func @parallel_to_size(%x: i32, %n: index) {
  %m = memref.alloca(%n) : memref<?xi32>
  affine.parallel (%i) = (0) to (symbol(%n) + 1) {
    affine.store %x, %m[%i] : memref<?xi32> // warning out-of-bounds
  }
  affine.parallel (%i) = (0) to (symbol(%n)) {
    affine.store %x, %m[%i] : memref<?xi32>
  }
  return
}

#starts = affine_map<() -> (-1, 0, 0)>
#ends = affine_map<() -> (8, 9, 7)>
func.func @generic(%m: memref<8x6xi32>, %x: i32) {
  "affine.parallel"() <{lowerBoundsGroups = dense<[2, 1]> : tensor<2xi32>, lowerBoundsMap = #starts, reductions = [], steps = [1, 1], upperBoundsGroups = dense<[1, 2]> : tensor<2xi32>, upperBoundsMap = #ends}> ({
  ^bb0(%i: index, %j: index):
    affine.store %x, %m[%i, 0] : memref<8x6xi32> // information parallel-race
    affine.store %x, %m[%j, 0] : memref<8x6xi32>
    affine.store %x, %m[0, %j] : memref<8x6xi32> // warning out-of-bounds
    "affine.yield"() : () -> ()
  }) : () -> ()
  return
}

func.func @tiled(%m: memref<10xi32>, %x: i32) {
  affine.for %t = 0 to 10 step 4 {
    affine.for %i = #same(%t) to #tile(%t) {
      affine.store %x, %m[%i] : memref<10xi32> // warning out-of-bounds
      affine.store %x, %m[%i mod 10] : memref<10xi32>
    }
  }
  affine.for %t = 0 to 10 step 4 {
    affine.for %i = #same(%t) to min #clipped(%t) {
      affine.store %x, %m[%i] : memref<10xi32>
    }
  }
  return
}
