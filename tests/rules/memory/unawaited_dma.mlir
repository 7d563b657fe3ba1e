func.func private @wait_on(memref<1xi32>)

func.func @part_of_a_buffer(%src: memref<64xf32>, %dst: memref<64xf32, 1>, %x: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %c15 = arith.constant 15 : index
  %c16 = arith.constant 16 : index
  %tag = memref.alloc() : memref<1xi32>
  memref.dma_start %src[%c16], %dst[%c0], %c16, %tag[%c0] : memref<64xf32>, memref<64xf32, 1>, memref<1xi32>
  memref.store %x, %src[%c15] : memref<64xf32>
  %source = memref.load %src[%c16] : memref<64xf32>
  memref.store %x, %src[%c16] : memref<64xf32> // warning parallel-race
  %beyond = memref.load %dst[%c16] : memref<64xf32, 1>
  %early = memref.load %dst[%c15] : memref<64xf32, 1> // warning parallel-race
  memref.dma_wait %tag[%c0], %c16 : memref<1xi32>
  memref.dealloc %src : memref<64xf32>
  memref.dealloc %tag : memref<1xi32>
  return %early : f32
}

func.func @wrong_tag(%a: memref<8xf32>, %b: memref<8xf32>, %dst: memref<16xf32, 1>) {
  %c8 = arith.constant 8 : index
  %tags = memref.alloc() : memref<2xi32>
  affine.dma_start %a[0], %dst[0], %tags[0], %c8 : memref<8xf32>, memref<16xf32, 1>, memref<2xi32>
  affine.dma_start %b[0], %dst[8], %tags[1], %c8 : memref<8xf32>, memref<16xf32, 1>, memref<2xi32>
  affine.dma_wait %tags[0], %c8 : memref<2xi32>
  memref.dealloc %a : memref<8xf32>
  memref.dealloc %b : memref<8xf32> // warning use-after-free
  memref.dealloc %tags : memref<2xi32> // warning use-after-free
  return
}

func.func @tile_before_its_wait(%src: memref<256xf32>, %dst: memref<256xf32, 1>) {
  %c32 = arith.constant 32 : index
  %tag = memref.alloca() : memref<8xi32>
  affine.for %i = 0 to 8 {
    affine.dma_start %src[%i * 32], %dst[%i * 32], %tag[%i], %c32 : memref<256xf32>, memref<256xf32, 1>, memref<8xi32>
    %ahead = affine.load %dst[%i * 32 + 31] : memref<256xf32, 1> // warning parallel-race
    affine.dma_wait %tag[%i], %c32 : memref<8xi32>
  }
  return
}

func.func @double_buffered(%src: memref<256xf32>) {
  %c32 = arith.constant 32 : index
  %buf = memref.alloc() : memref<2x32xf32, 1>
  %tag = memref.alloc() : memref<2xi32>
  affine.dma_start %src[0], %buf[0, 0], %tag[0], %c32 : memref<256xf32>, memref<2x32xf32, 1>, memref<2xi32>
  affine.for %i = 1 to 8 {
    affine.dma_start %src[%i * 32], %buf[%i mod 2, 0], %tag[%i mod 2], %c32 : memref<256xf32>, memref<2x32xf32, 1>, memref<2xi32>
    affine.dma_wait %tag[(%i - 1) mod 2], %c32 : memref<2xi32>
    affine.for %j = 0 to 32 {
      %v = affine.load %buf[(%i - 1) mod 2, %j] : memref<2x32xf32, 1>
    }
  }
  affine.dma_wait %tag[1], %c32 : memref<2xi32>
  %last = affine.load %buf[1, 0] : memref<2x32xf32, 1>
  memref.dealloc %buf : memref<2x32xf32, 1>
  memref.dealloc %tag : memref<2xi32>
  return
}

func.func @pipelined_with_one_buffer(%src: memref<256xf32>, %buf: memref<32xf32, 1>) {
  %c32 = arith.constant 32 : index
  %tag = memref.alloca() : memref<2xi32>
  affine.dma_start %src[0], %buf[0], %tag[0], %c32 : memref<256xf32>, memref<32xf32, 1>, memref<2xi32>
  affine.for %i = 1 to 8 {
    affine.dma_start %src[%i * 32], %buf[0], %tag[%i mod 2], %c32 : memref<256xf32>, memref<32xf32, 1>, memref<2xi32> // warning parallel-race
    affine.dma_wait %tag[(%i - 1) mod 2], %c32 : memref<2xi32>
  }
  return
}

func.func @all_starts_then_all_waits(%src: memref<?xf32>, %dst: memref<?xf32, 1>, %tag: memref<?xi32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    memref.dma_start %src[%i], %dst[%i], %c1, %tag[%i] : memref<?xf32>, memref<?xf32, 1>, memref<?xi32>
  }
  scf.for %i = %c0 to %n step %c1 {
    memref.dma_wait %tag[%i], %c1 : memref<?xi32>
  }
  memref.dealloc %src : memref<?xf32>
  return
}

func.func @gaps_between_strides(%src: memref<64xf32>, %dst: memref<16xf32, 1>, %x: f32) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c16 = arith.constant 16 : index
  %tag = memref.alloca() : memref<1xi32>
  memref.dma_start %src[%c0], %dst[%c0], %c16, %tag[%c0], %c16, %c4 : memref<64xf32>, memref<16xf32, 1>, memref<1xi32>
  memref.store %x, %src[%c4] : memref<64xf32>
  func.call @wait_on(%tag) : (memref<1xi32>) -> ()
  memref.dealloc %src : memref<64xf32>
  return
}
