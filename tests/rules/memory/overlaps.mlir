!m = memref<4x4xf32>
!even = memref<4xf32, strided<[2]>>
!odd = memref<4xf32, strided<[2], offset: 1>>
!later = memref<3xf32, strided<[2], offset: 2>>
#same = affine_map<(i, j) -> (i, j)>
#swap = affine_map<(i, j) -> (j, i)>
memref.global "private" constant @table : memref<4xf32> = dense<1.0>

func.func @copies(%a: memref<8xf32>, %m: !m) {
  %even = memref.subview %a[0] [4] [2] : memref<8xf32> to !even
  %odd = memref.subview %a[1] [4] [2] : memref<8xf32> to !odd
  memref.copy %even, %odd : !even to !odd
  memref.copy %even, %even : !even to !even
  %first = memref.subview %even[0] [3] [1] : !even to memref<3xf32, strided<[2]>>
  %later = memref.subview %even[1] [3] [1] : !even to !later
  memref.copy %first, %later : memref<3xf32, strided<[2]>> to !later // warning overlapping-copy
  %left = memref.subview %m[0, 0] [4, 2] [1, 1] : !m to memref<4x2xf32, strided<[4, 1]>>
  %right = memref.subview %m[0, 2] [4, 2] [1, 1] : !m to memref<4x2xf32, strided<[4, 1], offset: 2>>
  memref.copy %left, %right : memref<4x2xf32, strided<[4, 1]>> to memref<4x2xf32, strided<[4, 1], offset: 2>>
  %t = memref.transpose %m (i, j) -> (j, i) : !m to memref<4x4xf32, strided<[1, 4]>>
  memref.copy %m, %t : !m to memref<4x4xf32, strided<[1, 4]>> // warning overlapping-copy
  return
}

func.func @sliding(%a: memref<?xf32>, %i: index) {
  %one = arith.constant 1 : index
  %j = arith.addi %i, %one : index
  %k = affine.apply affine_map<(i) -> (i + 4)>(%i)
  %x = memref.subview %a[%i] [4] [1] : memref<?xf32> to memref<4xf32, strided<[1], offset: ?>>
  %y = memref.subview %a[%j] [4] [1] : memref<?xf32> to memref<4xf32, strided<[1], offset: ?>>
  %z = memref.subview %a[%k] [4] [1] : memref<?xf32> to memref<4xf32, strided<[1], offset: ?>>
  memref.copy %x, %y : memref<4xf32, strided<[1], offset: ?>> to memref<4xf32, strided<[1], offset: ?>> // warning overlapping-copy
  memref.copy %x, %z : memref<4xf32, strided<[1], offset: ?>> to memref<4xf32, strided<[1], offset: ?>>
  return
}

func.func @structured(%m: !m, %n: !m, %d: memref<?x?xf32>) {
  linalg.add ins(%m, %n : !m, !m) outs(%m : !m)
  linalg.exp ins(%d : memref<?x?xf32>) outs(%d : memref<?x?xf32>)
  linalg.matmul ins(%m, %m : !m, !m) outs(%n : !m)
  linalg.transpose ins(%m : !m) outs(%m : !m) permutation = [1, 0] // warning aliased-operands
  linalg.transpose ins(%d : memref<?x?xf32>) outs(%d : memref<?x?xf32>) permutation = [1, 0] // warning aliased-operands
  linalg.generic {indexing_maps = [#same, #same], iterator_types = ["parallel", "parallel"]} ins(%m : !m) outs(%m : !m) {
  ^bb0(%x: f32, %y: f32):
    linalg.yield %x : f32
  }
  linalg.generic {indexing_maps = [#swap, #same], iterator_types = ["parallel", "parallel"]} ins(%m : !m) outs(%m : !m) { // warning aliased-operands
  ^bb0(%x: f32, %y: f32):
    linalg.yield %x : f32
  }
  %t = memref.transpose %m (i, j) -> (j, i) : !m to memref<4x4xf32, strided<[1, 4]>>
  linalg.generic {indexing_maps = [#swap, #same], iterator_types = ["parallel", "parallel"]} ins(%t : memref<4x4xf32, strided<[1, 4]>>) outs(%m : !m) {
  ^bb0(%x: f32, %y: f32):
    linalg.yield %x : f32
  }
  %top = memref.subview %m[0, 0] [3, 4] [1, 1] : !m to memref<3x4xf32, strided<[4, 1]>>
  %low = memref.subview %m[1, 0] [3, 4] [1, 1] : !m to memref<3x4xf32, strided<[4, 1], offset: 4>>
  linalg.exp ins(%top : memref<3x4xf32, strided<[4, 1]>>) outs(%low : memref<3x4xf32, strided<[4, 1], offset: 4>>) // warning aliased-operands
  return
}

func.func @product(%a: !m, %b: !m, %c: !m) {
  linalg.matmul ins(%a, %b : !m, !m) outs(%c : !m)
  return
}

func.func @product_in_a_callee(%a: !m, %b: !m) {
  call @product(%a, %a, %b) : (!m, !m, !m) -> ()
  call @product(%a, %b, %a) : (!m, !m, !m) -> () // warning aliased-operands
  return
}

func.func @separate(%from: !m {llvm.noalias}, %to: !m {llvm.noalias}) {
  affine.for %i = 0 to 4 {
    %v = affine.load %from[%i, 0] : !m
    affine.store %v, %to[0, %i] : !m
  }
  return
}

func.func @not_separate(%m: !m, %n: !m) {
  call @separate(%m, %n) : (!m, !m) -> ()
  call @separate(%m, %m) : (!m, !m) -> () // warning noalias-violation
  return
}

func.func @put(%a: memref<?xf32>, %i: index, %v: f32) {
  memref.store %v, %a[%i] : memref<?xf32>
  return
}

func.func @bounds(%v: f32, %m: !m) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %c5 = arith.constant 5 : index
  %a = memref.alloc(%c4) : memref<?xf32>
  memref.store %v, %a[%c4] : memref<?xf32> // warning out-of-bounds
  memref.store %v, %m[%c0, %c4] : !m // warning out-of-bounds
  call @put(%a, %c1, %v) : (memref<?xf32>, index, f32) -> ()
  call @put(%a, %c4, %v) : (memref<?xf32>, index, f32) -> () // warning out-of-bounds
  scf.for %i = %c0 to %c5 step %c1 {
    memref.store %v, %a[%i] : memref<?xf32> // warning out-of-bounds
    %inside = arith.cmpi ult, %i, %c4 : index
    scf.if %inside {
      memref.store %v, %a[%i] : memref<?xf32>
    }
  }
  scf.for %i = %c4 to %c4 step %c1 {
    memref.store %v, %a[%i] : memref<?xf32>
  }
  %padded = vector.transfer_read %a[%c1], %v : memref<?xf32>, vector<4xf32>
  %wide = vector.transfer_read %a[%c1], %v {in_bounds = [true]} : memref<?xf32>, vector<4xf32> // warning out-of-bounds
  return
}

func.func @one_past_a_dynamic_size(%n: index, %v: f32, %m: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %a = memref.alloc(%n) : memref<?xf32>
  memref.store %v, %a[%n] : memref<?xf32> // warning out-of-bounds
  %size = memref.dim %m, %c0 : memref<?xf32>
  memref.store %v, %m[%size] : memref<?xf32> // warning out-of-bounds
  %last = affine.apply affine_map<(n) -> (n - 1)>(%size)
  memref.store %v, %m[%last] : memref<?xf32>
  return
}

func.func @constants(%v: f32, %i: index) {
  %table = memref.get_global @table : memref<4xf32>
  %any = memref.cast %table : memref<4xf32> to memref<?xf32>
  call @put(%any, %i, %v) : (memref<?xf32>, index, f32) -> () // warning write-to-constant
  %copy = memref.alloc() : memref<4xf32>
  memref.copy %table, %copy : memref<4xf32> to memref<4xf32>
  memref.copy %copy, %table : memref<4xf32> to memref<4xf32> // warning write-to-constant
  return
}

func.func @undefined(%m: !m, %zero: f32) {
  %a = memref.alloc() : !m
  linalg.matmul ins(%m, %m : !m, !m) outs(%a : !m) // warning uninitialized-read
  %b = memref.alloc() : !m
  linalg.fill ins(%zero : f32) outs(%b : !m)
  linalg.matmul ins(%m, %m : !m, !m) outs(%b : !m)
  %c = memref.alloc() : !m
  memref.copy %c, %m : !m to !m
  linalg.add ins(%m, %m : !m, !m) outs(%c : !m)
  %d = memref.alloca() : memref<f32>
  affine.for %i = 0 to 4 {
    %sum = affine.load %d[] : memref<f32> // warning uninitialized-read
    %next = arith.addf %sum, %zero : f32
    affine.store %next, %d[] : memref<f32>
  }
  %e = memref.alloc() : memref<4xf32>
  affine.for %i = 0 to 3 {
    affine.store %zero, %e[%i] : memref<4xf32>
  }
  %written = affine.load %e[2] : memref<4xf32>
  %unwritten = affine.load %e[3] : memref<4xf32> // warning uninitialized-read
  %total = arith.addf %written, %unwritten : f32
  %f = memref.alloc() : !m
  "acme.fill"(%f) : (!m) -> ()
  linalg.exp ins(%f : !m) outs(%m : !m)
  return
}

func.func @computed_from_a_copy(%m: !m) {
  %a = memref.alloc() : !m
  %b = memref.alloc() : !m
  memref.copy %a, %b : !m to !m
  linalg.exp ins(%b : !m) outs(%m : !m) // warning uninitialized-read
  return
}

func.func @parallel(%m: !m, %v: f32) {
  scf.forall (%i, %j) in (4, 4) {
    memref.store %v, %m[%i, %j] : !m
  }
  scf.forall (%i, %j) in (4, 5) {
    memref.store %v, %m[%i, %j] : !m // warning out-of-bounds
  }
  return
}
