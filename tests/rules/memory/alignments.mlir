memref.global "private" @table : memref<16xf32> = dense<0.0> {alignment = 16}

func.func @assumed(%v: f32, %i: index) {
  %m = memref.alloca() {alignment = 16} : memref<16xf32>
  %fine = memref.assume_alignment %m, 16 : memref<16xf32>
  memref.store %v, %fine[%i] : memref<16xf32>
  %unused = memref.assume_alignment %m, 64 : memref<16xf32>
  %wrong = memref.assume_alignment %m, 64 : memref<16xf32> // warning misaligned-access
  memref.store %v, %wrong[%i] : memref<16xf32>
  return
}

func.func @left_to_the_lowering(%v: f32, %i: index) {
  %m = memref.alloca() : memref<16xf32>
  %a = memref.assume_alignment %m, 64 : memref<16xf32>
  memref.store %v, %a[%i] : memref<16xf32>
  return
}

func.func @through_a_subview(%v: vector<4xf32>, %mask: vector<4xi1>) {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %all = arith.constant dense<true> : vector<4xi1>
  %m = memref.get_global @table : memref<16xf32>
  %s = memref.subview %m[1] [8] [1] : memref<16xf32> to memref<8xf32, strided<[1], offset: 1>>
  vector.store %v, %s[%c3] {alignment = 16} : memref<8xf32, strided<[1], offset: 1>>, vector<4xf32>
  vector.store %v, %s[%c0] {alignment = 16} : memref<8xf32, strided<[1], offset: 1>>, vector<4xf32> // warning misaligned-access
  vector.maskedstore %s[%c3], %mask, %v {alignment = 16} : memref<8xf32, strided<[1], offset: 1>>, vector<4xi1>, vector<4xf32>
  vector.maskedstore %m[%c3], %all, %v {alignment = 16} : memref<16xf32>, vector<4xi1>, vector<4xf32> // warning misaligned-access
  return
}

func.func @after_an_assumption(%m: memref<16xf32>) -> f32 {
  %c1 = arith.constant 1 : index
  %a = memref.assume_alignment %m, 64 : memref<16xf32>
  %v = memref.load %a[%c1] {alignment = 8} : memref<16xf32> // warning misaligned-access
  return %v : f32
}

func.func @rows(%m: memref<8x6xf32>, %n: memref<8x8xf32>, %v: vector<4xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  scf.for %i = %c0 to %c8 step %c1 {
    vector.store %v, %n[%i, %c0] {alignment = 16} : memref<8x8xf32>, vector<4xf32>
    vector.store %v, %m[%i, %c0] {alignment = 16} : memref<8x6xf32>, vector<4xf32> // warning misaligned-access
  }
  return
}

llvm.func @generic_form(%v: i64, %from: !llvm.ptr) {
  %one = llvm.mlir.constant(1 : i64) : i64
  %eight = llvm.mlir.constant(8 : i64) : i64
  %a = "llvm.alloca"(%one) <{alignment = 4 : i64, elem_type = i64}> : (i64) -> !llvm.ptr
  "llvm.store"(%v, %a) <{alignment = 8 : i64}> : (i64, !llvm.ptr) -> () // warning misaligned-access
  "llvm.intr.memcpy"(%a, %from, %eight) <{arg_attrs = [{llvm.align = 4 : i64}, {llvm.align = 8 : i64}, {}], isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
  "llvm.intr.memcpy"(%a, %from, %eight) <{arg_attrs = [{llvm.align = 8 : i64}, {}, {}], isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> () // warning misaligned-access
  llvm.return
}
