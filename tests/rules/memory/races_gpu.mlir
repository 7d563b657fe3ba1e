// Blocks and threads.

func.func @numbering(%a: memref<?xindex>, %n: index, %m: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %c63 = arith.constant 63 : index
  %c64 = arith.constant 64 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %m, %sy = %c1, %sz = %c1) {
    %start = arith.muli %bx, %sx : index
    %at = arith.addi %start, %tx : index
    memref.store %tx, %a[%at] : memref<?xindex>
    gpu.terminator
  }
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %m, %sy = %c1, %sz = %c1) {
    %at = gpu.global_id x
    %t = gpu.thread_id x
    memref.store %t, %a[%at] : memref<?xindex>
    gpu.terminator
  }
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c4, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c64, %sy = %c1, %sz = %c1) {
    %t = gpu.thread_id x
    %b = gpu.block_id x
    memref.store %b, %a[%t] : memref<?xindex> // warning parallel-race
    gpu.terminator
  }
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c4, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c64, %sy = %c1, %sz = %c1) {
    %start = arith.muli %bx, %gx : index
    %at = arith.addi %start, %tx : index
    memref.store %tx, %a[%at] : memref<?xindex> // warning parallel-race
    gpu.terminator
  }
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c4, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c64, %sy = %c1, %sz = %c1) {
    %at = gpu.global_id x
    %all = arith.muli %gx, %sx : index
    scf.for %i = %at to %n step %all {
      memref.store %tx, %a[%i] : memref<?xindex>
    }
    gpu.terminator
  }
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c4, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c64, %sy = %c1, %sz = %c1) {
    memref.store %bx, %a[%bx] : memref<?xindex>
    gpu.terminator
  }
  return
}

func.func @first_thread(%sums: memref<4xf32>, %x: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %c63 = arith.constant 63 : index
  %c64 = arith.constant 64 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c4, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c64, %sy = %c1, %sz = %c1) {
    %first = arith.cmpi eq, %tx, %c0 : index
    scf.if %first {
      %s = memref.load %sums[%bx] : memref<4xf32>
      %t = arith.addf %s, %x : f32
      memref.store %t, %sums[%bx] : memref<4xf32>
    }
    gpu.terminator
  }
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c4, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c64, %sy = %c1, %sz = %c1) {
    %first = arith.cmpi eq, %tx, %c0 : index
    gpu.barrier
    scf.if %first {
      %s = memref.load %sums[%c0] : memref<4xf32>
      %t = arith.addf %s, %x : f32
      memref.store %t, %sums[%c0] : memref<4xf32> // warning parallel-race
    }
    gpu.terminator
  }
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c64, %sy = %c1, %sz = %c1) {
    %lane = gpu.lane_id
    %first = arith.cmpi eq, %lane, %c0 : index
    scf.if %first {
      %s = memref.load %sums[%c0] : memref<4xf32>
      %t = arith.addf %s, %x : f32
      memref.store %t, %sums[%c0] : memref<4xf32>
    }
    gpu.terminator
  }
  return
}

func.func @barriers(%a: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %c63 = arith.constant 63 : index
  %c64 = arith.constant 64 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c64, %sy = %c1, %sz = %c1) workgroup(%w : memref<64xf32, #gpu.address_space<workgroup>>) {
    %other = arith.subi %c63, %tx : index
    scf.for %k = %c0 to %c4 step %c1 {
      %x = memref.load %a[%tx] : memref<?xf32>
      memref.store %x, %w[%tx] : memref<64xf32, #gpu.address_space<workgroup>>
      gpu.barrier
      %y = memref.load %w[%other] : memref<64xf32, #gpu.address_space<workgroup>>
      gpu.barrier
      memref.store %y, %a[%tx] : memref<?xf32>
    }
    gpu.terminator
  }
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c64, %sy = %c1, %sz = %c1) workgroup(%w : memref<64xf32, #gpu.address_space<workgroup>>) {
    %other = arith.subi %c63, %tx : index
    scf.for %k = %c0 to %c4 step %c1 {
      %x = memref.load %a[%tx] : memref<?xf32>
      memref.store %x, %w[%tx] : memref<64xf32, #gpu.address_space<workgroup>>
      %y = memref.load %w[%other] : memref<64xf32, #gpu.address_space<workgroup>> // warning parallel-race
      gpu.barrier
      memref.store %y, %a[%tx] : memref<?xf32>
    }
    gpu.terminator
  }
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c64, %sy = %c1, %sz = %c1) workgroup(%w : memref<64xf32, #gpu.address_space<workgroup>>) {
    %other = arith.subi %c63, %tx : index
    scf.for %k = %c0 to %c4 step %c1 {
      %x = memref.load %a[%tx] : memref<?xf32>
      memref.store %x, %w[%tx] : memref<64xf32, #gpu.address_space<workgroup>>
      gpu.barrier
      %y = memref.load %w[%other] : memref<64xf32, #gpu.address_space<workgroup>> // warning parallel-race
      memref.store %y, %a[%tx] : memref<?xf32>
    }
    gpu.terminator
  }
  return
}

func.func @own_memory(%a: memref<4x64xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %c63 = arith.constant 63 : index
  %c64 = arith.constant 64 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c4, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c64, %sy = %c1, %sz = %c1) workgroup(%w : memref<64xf32, #gpu.address_space<workgroup>>) private(%p : memref<1xf32, #gpu.address_space<private>>) {
    %x = memref.load %a[%bx, %tx] : memref<4x64xf32>
    memref.store %x, %p[%c0] : memref<1xf32, #gpu.address_space<private>>
    memref.store %x, %w[%tx] : memref<64xf32, #gpu.address_space<workgroup>>
    gpu.terminator
  }
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c4, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c64, %sy = %c1, %sz = %c1) workgroup(%w : memref<64xf32, #gpu.address_space<workgroup>>) {
    %x = memref.load %a[%bx, %tx] : memref<4x64xf32>
    %first = arith.cmpi eq, %tx, %c0 : index
    scf.if %first {
      memref.store %x, %w[%c0] : memref<64xf32, #gpu.address_space<workgroup>>
    }
    %y = memref.load %w[%c0] : memref<64xf32, #gpu.address_space<workgroup>> // warning parallel-race
    memref.store %y, %a[%bx, %tx] : memref<4x64xf32>
    gpu.terminator
  }
  return
}

func.func @tree_reduction(%w: memref<64xf32, 3>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c6 = arith.constant 6 : index
  %c32 = arith.constant 32 : index
  %c64 = arith.constant 64 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c6, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c64, %sy = %c1, %sz = %c1) {
    scf.for %k = %c0 to %c6 step %c1 {
      %half = arith.shrui %c32, %k : index
      %active = arith.cmpi ult, %tx, %half : index
      scf.if %active {
        %other = arith.addi %tx, %half : index
        %x = memref.load %w[%tx] : memref<64xf32, 3>
        %y = memref.load %w[%other] : memref<64xf32, 3>
        %z = arith.addf %x, %y : f32
        memref.store %z, %w[%tx] : memref<64xf32, 3>
      }
      gpu.barrier
    }
    gpu.terminator
  }
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c6, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c64, %sy = %c1, %sz = %c1) {
    scf.for %k = %c0 to %c6 step %c1 {
      %half = arith.shrui %c32, %k : index
      %active = arith.cmpi ult, %tx, %half : index
      scf.if %active {
        %other = arith.addi %tx, %half : index
        %x = memref.load %w[%tx] : memref<64xf32, 3>
        %y = memref.load %w[%other] : memref<64xf32, 3>
        %z = arith.addf %x, %y : f32
        memref.store %z, %w[%tx] : memref<64xf32, 3> // warning parallel-race
      }
    }
    gpu.terminator
  }
  return
}
