// Correct loops and kernels that look like races, each beside a fault.

func.func @asserted(%a: memref<?xindex>, %s: memref<index>, %n: index, %m: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %is_one = arith.cmpi eq, %n, %c1 : index
  cf.assert %is_one, "one row"
  scf.forall (%i) in (%n) {
    memref.store %i, %s[] : memref<index>
  }
  scf.forall (%i) in (%m) {
    %is_first = arith.cmpi eq, %i, %c0 : index
    llvm.intr.assume %is_first : i1
    memref.store %i, %s[] : memref<index>
  }
  %has_many = arith.cmpi sgt, %m, %c1 : index
  cf.assert %has_many, "several rows"
  scf.forall (%i) in (%m) {
    %x = memref.load %a[%i] : memref<?xindex>
    %is_valid = arith.cmpi sgt, %x, %c0 : index
    cf.assert %is_valid, "positive"
    memref.store %i, %s[] : memref<index> // warning parallel-race
  }
  return
}

func.func @spare_axes(%a: memref<?xindex>, %nx: index, %ny: index) {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %ny, %gz = %ny) threads(%tx, %ty, %tz) in (%sx = %nx, %sy = %ny, %sz = %ny) {
    %x = memref.load %a[%tx] : memref<?xindex>
    %y = arith.addi %x, %c1 : index
    memref.store %y, %a[%tx] : memref<?xindex>
    gpu.terminator
  }
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %nx, %sy = %ny, %sz = %c1) {
    %row = gpu.thread_id y
    memref.store %row, %a[%tx] : memref<?xindex> // warning parallel-race
    gpu.terminator
  }
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %nx, %sy = %c2, %sz = %c1) {
    %x = memref.load %a[%tx] : memref<?xindex>
    %y = arith.addi %x, %c1 : index
    memref.store %y, %a[%tx] : memref<?xindex> // warning parallel-race
    gpu.terminator
  }
  return
}

func.func @collectives(%a: memref<32xf32>, %sum: memref<f32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c32 = arith.constant 32 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c32, %sy = %c1, %sz = %c1) {
    %x = memref.load %a[%tx] : memref<32xf32>
    %y = gpu.all_reduce add %x uniform {} : (f32) -> f32
    memref.store %y, %a[%c0] : memref<32xf32>
    gpu.terminator
  }
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c32, %sy = %c1, %sz = %c1) {
    %x = memref.load %a[%tx] : memref<32xf32>
    %y = gpu.subgroup_broadcast %x, first_active_lane : f32
    memref.store %y, %sum[] : memref<f32>
    gpu.terminator
  }
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c2, %sy = %c1, %sz = %c1) {
    %x = memref.load %a[%tx] : memref<32xf32>
    %y = nvvm.shfl.sync bfly %one, %x, %one, %two : f32 -> f32
    %z = arith.addf %x, %y : f32
    memref.store %z, %sum[] : memref<f32>
    gpu.terminator
  }
  // Blocks exchange nothing.
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c2, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c2, %sy = %c1, %sz = %c1) {
    %x = memref.load %a[%bx] : memref<32xf32>
    %y = gpu.subgroup_reduce add %x : (f32) -> f32
    memref.store %y, %sum[] : memref<f32> // warning parallel-race
    gpu.terminator
  }
  // Each thread adds the total.
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c32, %sy = %c1, %sz = %c1) {
    %x = memref.load %a[%tx] : memref<32xf32>
    %y = gpu.subgroup_reduce add %x : (f32) -> f32
    %old = memref.load %sum[] : memref<f32>
    %new = arith.addf %old, %y : f32
    memref.store %new, %sum[] : memref<f32> // warning parallel-race
    gpu.terminator
  }
  return
}

func.func @one_matrix_for_a_warp(%a: memref<16x16xf16>, %c: memref<16x16xf16>) {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c32 = arith.constant 32 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c32, %sy = %c1, %sz = %c1) {
    linalg.matmul ins(%a, %a : memref<16x16xf16>, memref<16x16xf16>) outs(%c : memref<16x16xf16>)
    gpu.terminator
  }
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c2, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c32, %sy = %c1, %sz = %c1) {
    linalg.matmul ins(%a, %a : memref<16x16xf16>, memref<16x16xf16>) outs(%c : memref<16x16xf16>) // warning parallel-race
    gpu.terminator
  }
  return
}
