// Delays a signal by one sample, with two aliasing bugs.
func.func @delay(%signal: memref<64xf32>) -> f32 {
  %c0 = arith.constant 0 : index
  %scratch = memref.alloc() : memref<64xf32>
  memref.copy %signal, %scratch : memref<64xf32> to memref<64xf32>

  // Shifts the samples one place to the right. The two windows share 62 of them.
  %head = memref.subview %scratch[0] [63] [1] : memref<64xf32> to memref<63xf32, strided<[1]>>
  %tail = memref.subview %scratch[1] [63] [1] : memref<64xf32> to memref<63xf32, strided<[1], offset: 1>>
  memref.copy %head, %tail : memref<63xf32, strided<[1]>> to memref<63xf32, strided<[1], offset: 1>>

  memref.dealloc %scratch : memref<64xf32>
  %first = memref.load %tail[%c0] : memref<63xf32, strided<[1], offset: 1>>
  return %first : f32
}
