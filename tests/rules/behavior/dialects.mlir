llvm.mlir.global external @count(0 : i32) : i32
llvm.func @object(!llvm.ptr {llvm.nonnull, llvm.noundef})
llvm.func @fill(!llvm.ptr {llvm.sret = i64}, i32)

llvm.func fastcc @fast(%n: i32) -> i32 {
  llvm.return %n : i32
}

llvm.func @plain(%n: i32) -> i32 {
  llvm.return %n : i32
}

llvm.func @calls(%n: i32, %p: !llvm.ptr) {
  %a = llvm.call fastcc @fast(%n) : (i32) -> i32
  %b = llvm.call @fast(%n) : (i32) -> i32 // warning call-mismatch
  %f = llvm.mlir.addressof @plain : !llvm.ptr
  %c = llvm.call %f(%n) : !llvm.ptr, (i32) -> i32
  %d = llvm.call %f(%n, %n) : !llvm.ptr, (i32, i32) -> i32 // warning call-mismatch
  llvm.call @fill(%p, %n) : (!llvm.ptr {llvm.sret = i64}, i32) -> ()
  llvm.call @fill(%p, %n) : (!llvm.ptr {llvm.noundef}, i32) -> () // warning call-mismatch
  llvm.call @fill(%p, %n) : (!llvm.ptr, i32) -> () // information call-mismatch
  llvm.return
}

llvm.func @nulls(%n: i32) {
  %null = llvm.mlir.zero : !llvm.ptr
  llvm.call @object(%null) : (!llvm.ptr) -> () // warning attribute-violation
  llvm.store volatile %n, %null : i32, !llvm.ptr
  llvm.store %n, %null : i32, !llvm.ptr // warning null-dereference
  llvm.return
}

llvm.func @allowed(%n: i32) attributes {passthrough = ["null_pointer_is_valid"]} {
  %null = llvm.mlir.zero : !llvm.ptr
  llvm.store %n, %null : i32, !llvm.ptr
  llvm.return
}

llvm.func @reads_only(%n: i32) attributes {memory_effects = #llvm.memory_effects<other = read, argMem = read, inaccessibleMem = read, errnoMem = read, targetMem0 = read, targetMem1 = read>} {
  %count = llvm.mlir.addressof @count : !llvm.ptr
  llvm.store %n, %count : i32, !llvm.ptr // warning attribute-violation
  llvm.return
}

llvm.func @marked(%n: i32) {
  %true = llvm.mlir.constant(true) : i1
  %nowhere = llvm.mlir.poison : !llvm.ptr
  llvm.store %true, %nowhere : i1, !llvm.ptr
  llvm.return
}

func.func @divisions(%x: index, %v: vector<2xi32>, %m: memref<?xindex>) -> vector<2xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  scf.for %i = %c0 to %c8 step %c1 {
    %next = arith.addi %i, %c1 : index
    %a = arith.floordivsi %x, %next : index
    %b = arith.remui %a, %i : index // warning undefined-behavior
    memref.store %b, %m[%i] : memref<?xindex>
  }
  %lanes = arith.constant dense<[2, 0]> : vector<2xi32>
  %c = arith.divsi %v, %lanes : vector<2xi32> // warning undefined-behavior
  return %c : vector<2xi32>
}

func.func @poison(%x: i32) -> i32 {
  %c = ub.poison : i1
  cf.cond_br %c, ^yes, ^no // warning undefined-behavior
^yes:
  return %x : i32
^no:
  %unused = ub.poison : i32
  return %unused : i32
}

func.func @no_elements(%none: tensor<0xi32>) -> tensor<0xi32> {
  %count = arith.constant 0 : i32
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      outs(%none : tensor<0xi32>) {
  ^bb0(%x: i32):
    %share = arith.divsi %x, %count : i32
    linalg.yield %share : i32
  } -> tensor<0xi32>
  return %r : tensor<0xi32>
}
