// Parallel loops on buffers.

func.func @scratch(%from: memref<64xf32>, %to: memref<64xf32>) {
  %cell = memref.alloca() : memref<f32>
  scf.forall (%k) in (64) {
    %x = memref.load %from[%k] : memref<64xf32>
    memref.store %x, %cell[] : memref<f32> // warning parallel-race
    %y = memref.load %cell[] : memref<f32>
    memref.store %y, %to[%k] : memref<64xf32>
  }
  scf.forall (%k) in (64) {
    %own = memref.alloca() : memref<f32>
    %x = memref.load %from[%k] : memref<64xf32>
    memref.store %x, %own[] : memref<f32>
    %y = memref.load %own[] : memref<f32>
    memref.store %y, %to[%k] : memref<64xf32>
  }
  scf.forall (%k) in (1) {
    %x = memref.load %from[%k] : memref<64xf32>
    memref.store %x, %cell[] : memref<f32>
  }
  return
}

func.func @scratch_of_the_outer_loop(%a: memref<8x8xf32>) {
  affine.parallel (%i) = (0) to (8) {
    %cell = memref.alloca() : memref<1xf32>
    affine.parallel (%j) = (0) to (8) {
      %x = affine.load %a[%i, %j] : memref<8x8xf32>
      affine.store %x, %cell[0] : memref<1xf32> // warning parallel-race
    }
  }
  return
}

func.func @sums(%a: memref<?x?xf32>, %sums: memref<?xf32>, %zero: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %a, %c0 : memref<?x?xf32>
  %m = memref.dim %a, %c1 : memref<?x?xf32>
  scf.parallel (%i, %j) = (%c0, %c0) to (%n, %m) step (%c1, %c1) {
    %x = memref.load %a[%i, %j] : memref<?x?xf32>
    %s = memref.load %sums[%i] : memref<?xf32>
    %t = arith.addf %s, %x : f32
    memref.store %t, %sums[%i] : memref<?xf32> // warning parallel-race
  }
  scf.parallel (%i, %j) = (%c0, %c0) to (%n, %m) step (%c1, %c1) {
    %x = memref.load %a[%i, %j] : memref<?x?xf32>
    %old = memref.atomic_rmw addf %x, %sums[%i] : (f32, memref<?xf32>) -> f32
    memref.store %old, %a[%i, %j] : memref<?x?xf32>
  }
  %r = scf.parallel (%i) = (%c0) to (%n) step (%c1) init (%zero) -> f32 {
    %x = memref.load %sums[%i] : memref<?xf32>
    scf.reduce(%x : f32) {
    ^bb0(%l: f32, %k: f32):
      %t = arith.addf %l, %k : f32
      scf.reduce.return %t : f32
    }
  }
  return %r : f32
}

func.func @counter(%count: memref<i32>, %one: i32) {
  affine.parallel (%i) = (0) to (8) {
    %old = affine.load %count[] : memref<i32>
    %new = arith.addi %old, %one : i32
    affine.store %new, %count[] : memref<i32> // warning parallel-race
  }
  return
}

func.func @neighbours(%a: memref<?xf32>, %big: memref<100000xf32>, %n: index, %k: index) {
  affine.parallel (%i) = (0) to (symbol(%n)) {
    %x = affine.load %a[%i + 1] : memref<?xf32>
    affine.store %x, %a[%i] : memref<?xf32> // warning parallel-race
  }
  affine.parallel (%i) = (0) to (symbol(%n)) step (2) {
    %x = affine.load %a[%i + 1] : memref<?xf32>
    affine.store %x, %a[%i] : memref<?xf32>
  }
  affine.parallel (%i) = (0) to (symbol(%n)) {
    %x = affine.load %a[%i + symbol(%n)] : memref<?xf32>
    affine.store %x, %a[%i] : memref<?xf32>
  }
  affine.parallel (%i) = (0) to (64) {
    %x = affine.load %a[%i + symbol(%k)] : memref<?xf32>
    affine.store %x, %a[%i] : memref<?xf32>
  }
  affine.parallel (%i) = (0) to (symbol(%n)) {
    %x = affine.load %a[%i + 16] : memref<?xf32>
    affine.store %x, %a[%i] : memref<?xf32> // information parallel-race
  }
  affine.parallel (%i) = (0) to (symbol(%n)) {
    %x = affine.load %a[symbol(%n) - 1 - %i] : memref<?xf32>
    affine.store %x, %a[%i] : memref<?xf32> // warning parallel-race
  }
  affine.parallel (%i) = (0) to (50000) {
    %x = affine.load %big[%i + 49999] : memref<100000xf32>
    affine.store %x, %big[%i] : memref<100000xf32> // warning parallel-race
  }
  affine.parallel (%i) = (0) to (50000) {
    %x = affine.load %big[%i + 50000] : memref<100000xf32>
    affine.store %x, %big[%i] : memref<100000xf32>
  }
  return
}

func.func @flattened(%a: memref<?xindex>, %n: index, %m: index, %pitch: index) {
  scf.forall (%i, %j) in (%n, %m) {
    %row = arith.muli %i, %m : index
    %at = arith.addi %row, %j : index
    memref.store %j, %a[%at] : memref<?xindex>
  }
  scf.forall (%i, %j) in (%n, %m) {
    %row = arith.muli %i, %pitch : index
    %at = arith.addi %row, %j : index
    memref.store %j, %a[%at] : memref<?xindex>
  }
  scf.forall (%i, %j) in (%n, %m) {
    %at = affine.apply affine_map<(i, j) -> (i * 256 + j)>(%i, %j)
    memref.store %j, %a[%at] : memref<?xindex>
  }
  scf.forall (%i, %j) in (%n, %m) {
    %at = arith.addi %i, %j : index
    memref.store %j, %a[%at] : memref<?xindex> // warning parallel-race
  }
  return
}

func.func @divisions(%a: memref<4096xindex>, %b: memref<64x64xindex>) {
  affine.parallel (%i) = (0) to (4096) {
    affine.store %i, %a[%i floordiv 2] : memref<4096xindex> // warning parallel-race
  }
  affine.parallel (%i) = (0) to (4096) {
    affine.store %i, %a[%i mod 1000] : memref<4096xindex> // warning parallel-race
  }
  affine.parallel (%i) = (0) to (4096) {
    affine.store %i, %b[%i floordiv 64, %i mod 64] : memref<64x64xindex>
  }
  scf.forall (%i) in (4096) {
    %at:2 = affine.delinearize_index %i into (64, 64) : index, index
    memref.store %i, %b[%at#1, %at#0] : memref<64x64xindex>
    %back = affine.linearize_index [%at#0, %at#1] by (64, 63) : index
    memref.store %i, %a[%back] : memref<4096xindex> // warning parallel-race
  }
  return
}

func.func @inner_loops(%a: memref<9000xindex>, %n: index) {
  affine.parallel (%i) = (0) to (8192) step (64) {
    affine.for %k = 0 to 65 {
      affine.store %k, %a[%i + %k] : memref<9000xindex> // warning parallel-race
    }
  }
  affine.parallel (%i) = (0) to (8000) step (64) {
    affine.for %k = affine_map<(i) -> (i)>(%i) to min affine_map<(i) -> (i + 64, 8000)>(%i) {
      affine.store %i, %a[%k] : memref<9000xindex>
    }
  }
  affine.parallel (%i) = (0) to (8000) step (64) {
    affine.for %k = affine_map<(i) -> (i)>(%i) to min affine_map<(i) -> (i + 65, 8000)>(%i) {
      affine.store %i, %a[%k] : memref<9000xindex> // warning parallel-race
    }
  }
  affine.parallel (%i) = (0) to (8000) step (64) {
    affine.for %k = 0 to %n {
      affine.store %k, %a[%i + %k] : memref<9000xindex>
    }
  }
  affine.for %t = 0 to 8 {
    affine.parallel (%i) = (0) to (8) {
      %x = affine.load %a[%t * 8 + %i + 1] : memref<9000xindex>
      affine.store %x, %a[%t * 8 + %i + 9] : memref<9000xindex>
    }
  }
  return
}

func.func @tiles(%a: memref<?x64xf32>, %b: memref<?x64xf32>, %n: index, %s: index, %t: index) {
  %c0 = arith.constant 0 : index
  scf.forall (%i) = (0) to (%n) step (8) {
    %rows = affine.min affine_map<(i)[n] -> (9, n - i)>(%i)[%n]
    %x = memref.subview %a[%i, 0] [%rows, 64] [1, 1] : memref<?x64xf32> to memref<?x64xf32, strided<[64, 1], offset: ?>>
    %y = memref.subview %b[%i, 0] [%rows, 64] [1, 1] : memref<?x64xf32> to memref<?x64xf32, strided<[64, 1], offset: ?>>
    linalg.exp ins(%x : memref<?x64xf32, strided<[64, 1], offset: ?>>) outs(%y : memref<?x64xf32, strided<[64, 1], offset: ?>>) // warning parallel-race
  }
  scf.forall (%i) = (0) to (%n) step (8) {
    %rows = affine.min affine_map<(i)[n] -> (8, n - i)>(%i)[%n]
    %x = memref.subview %a[%i, 0] [%rows, 64] [1, 1] : memref<?x64xf32> to memref<?x64xf32, strided<[64, 1], offset: ?>>
    %y = memref.subview %b[%i, 0] [%rows, 64] [1, 1] : memref<?x64xf32> to memref<?x64xf32, strided<[64, 1], offset: ?>>
    memref.copy %x, %y : memref<?x64xf32, strided<[64, 1], offset: ?>> to memref<?x64xf32, strided<[64, 1], offset: ?>>
  }
  scf.parallel (%i) = (%c0) to (%n) step (%s) {
    %x = memref.subview %a[%i, 0] [%t, 64] [1, 1] : memref<?x64xf32> to memref<?x64xf32, strided<[64, 1], offset: ?>>
    linalg.exp ins(%x : memref<?x64xf32, strided<[64, 1], offset: ?>>) outs(%x : memref<?x64xf32, strided<[64, 1], offset: ?>>)
  }
  scf.forall (%j) in (2) {
    %x = memref.subview %a[0, %j] [8, 32] [1, 2] : memref<?x64xf32> to memref<8x32xf32, strided<[64, 2], offset: ?>>
    linalg.exp ins(%x : memref<8x32xf32, strided<[64, 2], offset: ?>>) outs(%x : memref<8x32xf32, strided<[64, 2], offset: ?>>)
  }
  return
}

func.func @split_reduction(%a: memref<8x64xf32>, %b: memref<64x8xf32>, %c: memref<8x8xf32>) {
  scf.forall (%k) = (0) to (64) step (16) {
    %x = memref.subview %a[0, %k] [8, 16] [1, 1] : memref<8x64xf32> to memref<8x16xf32, strided<[64, 1], offset: ?>>
    %y = memref.subview %b[%k, 0] [16, 8] [1, 1] : memref<64x8xf32> to memref<16x8xf32, strided<[8, 1], offset: ?>>
    linalg.matmul ins(%x, %y : memref<8x16xf32, strided<[64, 1], offset: ?>>, memref<16x8xf32, strided<[8, 1], offset: ?>>) outs(%c : memref<8x8xf32>) // warning parallel-race
  }
  return
}

func.func @vectors(%a: memref<64xf32>, %m: memref<64x64xf32>, %v: vector<8xf32>) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  scf.forall (%i) = (0) to (64) step (4) {
    vector.transfer_write %v, %a[%i] : vector<8xf32>, memref<64xf32> // warning parallel-race
  }
  scf.forall (%i) = (0) to (64) step (4) {
    %mask = vector.create_mask %c4 : vector<8xi1>
    vector.transfer_write %v, %a[%i], %mask : vector<8xf32>, memref<64xf32>
    vector.mask %mask { vector.transfer_write %v, %m[%c0, %i] : vector<8xf32>, memref<64x64xf32> } : vector<8xi1>
  }
  scf.forall (%i) in (64) {
    vector.transfer_write %v, %m[%c0, %i] {permutation_map = affine_map<(i, j) -> (i)>} : vector<8xf32>, memref<64x64xf32>
  }
  scf.forall (%i) in (8) {
    vector.transfer_write %v, %m[%i, %c0] {permutation_map = affine_map<(i, j) -> (i)>} : vector<8xf32>, memref<64x64xf32> // warning parallel-race
  }
  return
}

func.func private @add_to(%sum: memref<4xf32>, %at: index, %x: f32) {
  %s = memref.load %sum[%at] : memref<4xf32>
  %t = arith.addf %s, %x : f32
  memref.store %t, %sum[%at] : memref<4xf32>
  return
}

func.func private @add_atomically(%sum: memref<4xf32>, %at: index, %x: f32) {
  %s = memref.atomic_rmw addf %x, %sum[%at] : (f32, memref<4xf32>) -> f32
  return
}

func.func private @lock()
func.func private @unlock()

func.func @callees(%sum: memref<4xf32>, %x: f32) {
  scf.forall (%i, %j) in (4, 4) {
    func.call @add_to(%sum, %i, %x) : (memref<4xf32>, index, f32) -> () // warning parallel-race
  }
  scf.forall (%i) in (4) {
    func.call @add_to(%sum, %i, %x) : (memref<4xf32>, index, f32) -> ()
  }
  scf.forall (%i, %j) in (4, 4) {
    func.call @add_atomically(%sum, %i, %x) : (memref<4xf32>, index, f32) -> ()
  }
  scf.forall (%i, %j) in (4, 4) {
    func.call @lock() : () -> ()
    func.call @add_to(%sum, %i, %x) : (memref<4xf32>, index, f32) -> ()
    func.call @unlock() : () -> ()
  }
  return
}

func.func @guards(%a: memref<64xindex>, %out: memref<index>, %k: index, %flag: i1, %n: index) {
  %c1 = arith.constant 1 : index
  scf.forall (%i) in (64) {
    %is = arith.cmpi eq, %i, %k : index
    scf.if %is {
      memref.store %i, %out[] : memref<index>
    }
  }
  scf.forall (%i) in (64) {
    %is = arith.cmpi ult, %i, %k : index
    scf.if %is {
      memref.store %i, %out[] : memref<index> // warning parallel-race
    }
  }
  affine.parallel (%i) = (0) to (64) {
    affine.if affine_set<(i) : (i - 63 >= 0)>(%i) {
      memref.store %i, %out[] : memref<index>
    }
  }
  affine.parallel (%i) = (0) to (63) {
    scf.if %flag {
      affine.store %i, %a[%i] : memref<64xindex>
    } else {
      affine.store %i, %a[%i + 1] : memref<64xindex>
    }
  }
  %short = arith.cmpi sle, %n, %c1 : index
  scf.if %short {
    scf.forall (%i) in (%n) {
      memref.store %i, %out[] : memref<index>
    }
  }
  scf.forall (%i) in (64) {
    %x = memref.load %a[%i] : memref<64xindex>
    %is = arith.cmpi eq, %x, %k : index
    scf.if %is {
      memref.store %i, %out[] : memref<index> // information parallel-race
    }
  }
  scf.forall (%i) in (64) {
    %x = memref.load %a[%i] : memref<64xindex>
    %is = arith.cmpi eq, %x, %k : index
    scf.if %is {
      memref.store %c1, %out[] : memref<index>
    }
  }
  return
}

func.func @same_value(%a: memref<8xf32>, %b: memref<8xf32>, %to: memref<8xindex>) {
  scf.forall (%i, %j) in (8, 8) {
    %x = memref.load %a[%i] : memref<8xf32>
    memref.store %x, %b[%i] : memref<8xf32> // information parallel-race
  }
  scf.forall (%i) in (8) {
    %x = memref.load %a[%i] : memref<8xf32>
    %at = memref.load %to[%i] : memref<8xindex>
    memref.store %x, %b[%at] : memref<8xf32>
  }
  return
}

func.func @slices(%in: tensor<64xf32>, %out: tensor<64xf32>, %wide: tensor<?x?xf32>, %n: index) -> (tensor<64xf32>, tensor<?x?xf32>) {
  %a = scf.forall (%i) = (0) to (60) step (4) shared_outs(%o = %out) -> tensor<64xf32> {
    %s = tensor.extract_slice %in[%i] [5] [1] : tensor<64xf32> to tensor<5xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %s into %o[%i] [5] [1] : tensor<5xf32> into tensor<64xf32> // warning parallel-race
    }
  }
  %b = scf.forall (%i) in (4) shared_outs(%o = %a) -> tensor<64xf32> {
    %s = tensor.extract_slice %in[%i] [16] [4] : tensor<64xf32> to tensor<16xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %s into %o[%i] [16] [4] : tensor<16xf32> into tensor<64xf32>
    }
  }
  %c = scf.forall (%i, %j) in (%n, 8) shared_outs(%o = %wide) -> tensor<?x?xf32> {
    %s = tensor.extract_slice %in[%j] [4] [1] : tensor<64xf32> to tensor<4xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %s into %o[%i, 0] [1, 4] [1, 1] : tensor<4xf32> into tensor<?x?xf32> // warning parallel-race
    }
  }
  return %b, %c : tensor<64xf32>, tensor<?x?xf32>
}
