// Lanes that are masked off, or past the end in a transfer, are not accessed.
!buf = memref<4xf32>
!lanes = vector<4xf32>
!mask = vector<4xi1>
memref.global "private" constant @table : !buf = dense<1.0>

func.func @no_lane(%v: !lanes, %at: vector<4xi32>, %i: index) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %false = arith.constant false
  %dense = arith.constant dense<false> : !mask
  %constant = vector.constant_mask [0] : !mask
  %created = vector.create_mask %c0 : !mask
  %spread = vector.broadcast %false : i1 to !mask
  %t = memref.get_global @table : !buf
  vector.maskedstore %t[%i], %dense, %v : !buf, !mask, !lanes
  vector.compressstore %t[%i], %constant, %v : !buf, !mask, !lanes
  vector.scatter %t[%i][%at], %created, %v : !buf, vector<4xi32>, !mask, !lanes
  vector.transfer_write %v, %t[%i], %spread : !lanes, !buf
  vector.mask %dense { vector.transfer_write %v, %t[%i] : !lanes, !buf } : !mask
  vector.transfer_write %v, %t[%c4] : !lanes, !buf
  return
}

func.func @some_lane(%v: !lanes, %at: vector<4xi32>, %i: index, %any: !mask) {
  %c3 = arith.constant 3 : index
  %true = arith.constant true
  %dense = arith.constant dense<[false, true, false, false]> : !mask
  %constant = vector.constant_mask [1] : !mask
  %created = vector.create_mask %c3 : !mask
  %spread = vector.broadcast %true : i1 to !mask
  %t = memref.get_global @table : !buf
  vector.maskedstore %t[%i], %dense, %v : !buf, !mask, !lanes // warning write-to-constant
  vector.compressstore %t[%i], %constant, %v : !buf, !mask, !lanes // warning write-to-constant
  vector.scatter %t[%i][%at], %created, %v : !buf, vector<4xi32>, !mask, !lanes // warning write-to-constant
  vector.transfer_write %v, %t[%i], %spread : !lanes, !buf // warning write-to-constant
  vector.mask %created { vector.transfer_write %v, %t[%i] : !lanes, !buf } : !mask // warning write-to-constant
  vector.transfer_write %v, %t[%c3] : !lanes, !buf // warning write-to-constant
  vector.maskedstore %t[%i], %any, %v : !buf, !mask, !lanes // information write-to-constant
  vector.transfer_write %v, %t[%c3], %dense : !lanes, !buf // information write-to-constant
  return
}

func.func @loads(%v: !lanes, %pad: f32, %at: vector<4xi32>, %n: index) -> !lanes {
  %c0 = arith.constant 0 : index
  %off = vector.constant_mask [0] : !mask
  %on = vector.constant_mask [4] : !mask
  %a = memref.alloc(%n) : memref<?xf32>
  %0 = vector.maskedload %a[%c0], %off, %v : memref<?xf32>, !mask, !lanes into !lanes
  %1 = vector.transfer_read %a[%n], %pad : memref<?xf32>, !lanes
  %2 = arith.addf %0, %1 : !lanes
  memref.dealloc %a : memref<?xf32>
  %3 = vector.expandload %a[%c0], %off, %2 : memref<?xf32>, !mask, !lanes into !lanes
  %4 = vector.gather %a[%c0][%at], %off, %3 : memref<?xf32>, vector<4xi32>, !mask, !lanes into !lanes
  %5 = vector.maskedload %a[%c0], %on, %4 : memref<?xf32>, !mask, !lanes into !lanes // warning use-after-free
  return %5 : !lanes
}

func.func @unwritten(%v: !lanes, %any: !mask, %i: index) -> !lanes {
  %on = vector.constant_mask [2] : !mask
  %a = memref.alloca() : !buf
  %b = memref.alloca() : !buf
  %0 = vector.maskedload %a[%i], %on, %v : !buf, !mask, !lanes into !lanes // warning uninitialized-read
  %1 = vector.maskedload %b[%i], %any, %v : !buf, !mask, !lanes into !lanes // information uninitialized-read
  %2 = arith.addf %0, %1 : !lanes
  return %2 : !lanes
}

llvm.mlir.global constant @fixed(dense<1.0> : vector<4xf32>) : vector<4xf32>

llvm.func @intrinsics(%v: !lanes) {
  %p = llvm.mlir.addressof @fixed : !llvm.ptr
  %off = llvm.mlir.zero : !mask
  %on = llvm.mlir.constant(dense<true> : !mask) : !mask
  %c0 = llvm.mlir.constant(0 : i32) : i32
  %c4 = llvm.mlir.constant(4 : i32) : i32
  llvm.intr.masked.store %v, %p, %off {alignment = 4 : i32} : !lanes, !mask into !llvm.ptr
  "llvm.intr.masked.compressstore"(%v, %p, %off) : (!lanes, !llvm.ptr, !mask) -> ()
  "llvm.intr.vp.store"(%v, %p, %on, %c0) : (!lanes, !llvm.ptr, !mask, i32) -> ()
  llvm.intr.masked.store %v, %p, %on {alignment = 4 : i32} : !lanes, !mask into !llvm.ptr // warning write-to-constant
  "llvm.intr.vp.store"(%v, %p, %on, %c4) : (!lanes, !llvm.ptr, !mask, i32) -> () // warning write-to-constant
  llvm.return
}
