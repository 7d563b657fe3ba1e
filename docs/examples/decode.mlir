func.func @decode(%cache: memref<256x128xf32>) -> memref<128xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c16 = arith.constant 16 : index
  %out = memref.alloc() : memref<128xf32>
  scf.for %step = %c0 to %c16 step %c1 {
    %new = memref.alloc() : memref<256x128xf32>
    memref.copy %cache, %new : memref<256x128xf32> to memref<256x128xf32>
    memref.dealloc %new : memref<256x128xf32>
  }
  return %out : memref<128xf32>
}
