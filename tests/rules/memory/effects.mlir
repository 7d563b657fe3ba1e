// What operations really do to memory, where ODS declares more. Each has a faulty twin.
!buf = memref<4xf32>
memref.global "private" constant @table : !buf = dense<1.0>

func.func @prefetch_touches_nothing(%i: index) {
  %t = memref.get_global @table : !buf
  memref.prefetch %t[%i], write, locality<0>, data : !buf
  %a = memref.alloc() : !buf
  memref.dealloc %a : !buf
  memref.prefetch %a[%i], read, locality<3>, data : !buf
  affine.prefetch %a[9], read, locality<3>, data : !buf
  return
}

func.func @prefetch_initializes_nothing(%i: index) -> f32 {
  %a = memref.alloca() : !buf
  memref.prefetch %a[%i], write, locality<3>, data : !buf
  %v = memref.load %a[%i] : !buf // warning uninitialized-read
  %w = arith.addf %v, %v : f32
  return %w : f32
}

func.func @one_device(%device: i32) {
  %a = omp.target_allocmem %device : i32, f32
  %b = omp.target_allocmem %device : i32, f32
  omp.target_freemem %device, %b : i32, i64
  omp.target_freemem %device, %a : i32, i64
  omp.target_freemem %device, %a : i32, i64 // warning double-free
  return
}

func.func @exchanges(%i: index, %v: f32, %n: i32) {
  %a = memref.alloca() : !buf
  %0 = memref.atomic_rmw assign %v, %a[%i] : (f32, !buf) -> f32
  %b = memref.alloca() : !buf
  %1 = "memref.atomic_rmw"(%v, %b, %i) <{kind = 3 : i64}> : (f32, !buf, index) -> f32
  %c = memref.alloca() : !buf
  %2 = memref.generic_atomic_rmw %c[%i] : !buf {
  ^bb0(%old: f32):
    memref.atomic_yield %v : f32
  }
  %d = llvm.alloca %n x i32 : (i32) -> !llvm.ptr
  %3 = llvm.atomicrmw xchg %d, %n monotonic : !llvm.ptr, i32
  %e = memref.alloca() : memref<i32>
  omp.atomic.update %e : memref<i32> {
  ^bb0(%old: i32):
    omp.yield(%n : i32)
  }
  return
}

func.func @updates(%i: index, %v: f32, %n: i32) -> f32 {
  %a = memref.alloca() : !buf
  %0 = memref.atomic_rmw addf %v, %a[%i] : (f32, !buf) -> f32 // warning uninitialized-read
  %b = memref.alloca() : !buf
  %1 = memref.atomic_rmw assign %v, %b[%i] : (f32, !buf) -> f32 // warning uninitialized-read
  %twice = arith.addf %1, %1 : f32
  %c = memref.alloca() : !buf
  %2 = memref.generic_atomic_rmw %c[%i] : !buf { // warning uninitialized-read
  ^bb0(%old: f32):
    %new = arith.addf %old, %v : f32
    memref.atomic_yield %new : f32
  }
  %e = memref.alloca() : memref<i32>
  omp.atomic.update %e : memref<i32> { // warning uninitialized-read
  ^bb0(%old: i32):
    %new = arith.addi %old, %n : i32
    omp.yield(%new : i32)
  }
  return %twice : f32
}

func.func @window_is_a_shape(%in: memref<1x8x1xf32>, %out: memref<1x7x1xf32>) {
  %window = memref.alloca() : memref<2xf32>
  linalg.pooling_nwc_sum ins(%in, %window : memref<1x8x1xf32>, memref<2xf32>) outs(%out : memref<1x7x1xf32>)
  %image = memref.alloca() : memref<1x8x1xf32>
  linalg.pooling_nwc_sum ins(%image, %window : memref<1x8x1xf32>, memref<2xf32>) outs(%out : memref<1x7x1xf32>) // warning uninitialized-read
  %sum = memref.alloca() : memref<1x7x1xf32>
  linalg.pooling_nwc_sum ins(%in, %window : memref<1x8x1xf32>, memref<2xf32>) outs(%sum : memref<1x7x1xf32>) // warning uninitialized-read
  return
}

func.func @unused_elements(%in: !buf, %out: !buf, %which: memref<4xi1>) {
  %shape = memref.alloca() : !buf
  linalg.map ins(%in, %shape : !buf, !buf) outs(%out : !buf) (%x: f32, %y: f32, %z: f32) {
    linalg.yield %x : f32
  }
  // Older releases have no argument for the output.
  linalg.map ins(%in, %shape : !buf, !buf) outs(%out : !buf) (%x: f32, %y: f32) {
    linalg.yield %x : f32
  }
  linalg.select ins(%which, %in, %shape : memref<4xi1>, !buf, !buf) outs(%out : !buf)
  linalg.map ins(%in, %shape : !buf, !buf) outs(%out : !buf) (%x: f32, %y: f32) { // warning uninitialized-read
    %sum = arith.addf %x, %y : f32
    linalg.yield %sum : f32
  }
  %unset = memref.alloca() : memref<4xi1>
  linalg.select ins(%unset, %in, %in : memref<4xi1>, !buf, !buf) outs(%out : !buf) // warning uninitialized-read
  return
}

func.func private @kernel(!buf)

func.func @data_clauses_only_copy() {
  %a = memref.alloca() : !buf
  %0 = acc.copyin varPtr(%a : !buf) -> !buf
  call @kernel(%0) : (!buf) -> ()
  acc.copyout accPtr(%0 : !buf) to varPtr(%a : !buf)
  %b = memref.alloca() : !buf
  %1 = acc.update_device varPtr(%b : !buf) -> !buf
  acc.update dataOperands(%1 : !buf)
  %c = memref.alloca() : !buf
  %2 = acc.declare_device_resident varPtr(%c : !buf) -> !buf
  %token = acc.declare_enter dataOperands(%2 : !buf)
  %d = memref.alloca() : !buf
  %3 = acc.firstprivate_map varPtr(%d : !buf) -> !buf
  call @kernel(%3) : (!buf) -> ()
  return
}

func.func @copies_freed_memory_in() {
  %a = memref.alloc() : !buf
  memref.dealloc %a : !buf
  %0 = acc.copyin varPtr(%a : !buf) -> !buf // warning use-after-free
  return
}

!tile = memref<64x64xf16, 3>
!map = !nvgpu.tensormap.descriptor<tensor = !tile, swizzle = swizzle_128b, l2promo = none, oob = zero, interleave = none>
!matrix = !nvgpu.warpgroup.descriptor<tensor = !tile>
!sum = !nvgpu.warpgroup.accumulator<fragmented = vector<64x64xf32>>

func.func @descriptor_reads_nothing(%map: !map, %zero: f16, %start: !sum) -> !sum {
  %tile = memref.alloc() : !tile
  %m = nvgpu.warpgroup.generate.descriptor %tile, %map : !tile, !map -> !matrix
  linalg.fill ins(%zero : f16) outs(%tile : !tile)
  %0 = nvgpu.warpgroup.mma %m, %m, %start : !matrix, !matrix, !sum -> !sum
  memref.dealloc %tile : !tile
  %1 = nvgpu.warpgroup.mma %m, %m, %0 : !matrix, !matrix, !sum -> !sum // warning use-after-free
  return %1 : !sum
}

func.func @copies_no_elements(%to: memref<4xf32, 3>, %i: index) {
  %none = arith.constant 0 : index
  %one = arith.constant 1 : index
  %a = memref.alloc() : !buf
  memref.dealloc %a : !buf
  %0 = nvgpu.device_async_copy %a[%i], %to[%i], 4, %none : !buf to memref<4xf32, 3>
  nvgpu.device_async_wait %0
  %1 = nvgpu.device_async_copy %a[%i], %to[%i], 4, %one : !buf to memref<4xf32, 3> // warning use-after-free
  return
}
