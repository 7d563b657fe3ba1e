func.func @pick(%flag: i1, %i: index, %x: f32) -> f32 {
  %heap = memref.alloc() : memref<8xf32>
  %stack = memref.alloca() : memref<8xf32>
  %unused = arith.mulf %x, %x : f32
  %the.buffer = arith.select %flag, %heap, %stack : memref<8xf32>
  %twice = arith.addf %x, %x : f32
  memref.store %twice, %the.buffer[%i] : memref<8xf32>
  memref.dealloc %heap : memref<8xf32>
  %late = memref.load %heap[%i] : memref<8xf32>
  return %late : f32
}
