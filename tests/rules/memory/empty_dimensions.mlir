// A parallel loop does not run when any one of its dimensions is empty.
func.func @always_empty(%m: memref<8xf32>, %x: f32) {
  affine.parallel (%i, %j) = (0, 0) to (10, 0) {
    affine.store %x, %m[%i] : memref<8xf32>
    affine.store %x, %m[%i mod 10] : memref<8xf32>
  }
  return
}

func.func @triangle(%m: memref<9xf32>, %n: index) {
  affine.for %k = 0 to 10 {
    affine.parallel (%i, %j) = (0, %k) to (2, 8) {
      %a = affine.load %m[%k + %i] : memref<9xf32>
      %b = affine.load %m[(%k + %i) mod 16] : memref<9xf32>
    }
    affine.parallel (%i, %j) = (0, 0) to (2, symbol(%n)) {
      %a = affine.load %m[%k + %i] : memref<9xf32> // warning out-of-bounds
      %b = affine.load %m[(%k + %i) mod 16] : memref<9xf32> // warning out-of-bounds
    }
  }
  return
}
