// Buffers that are lost, and look-alikes that are not. Each section is judged by its own frees.

func.func private @print(memref<8xf32>)

func.func @make() -> memref<8xf32> {
  %a = memref.alloc() : memref<8xf32>
  return %a : memref<8xf32>
}

func.func @result_is_dropped() {
  %a = call @make() : () -> memref<8xf32> // information memory-leak
  return
}

func.func @one_arm(%c: i1) {
  %a = memref.alloc() : memref<8xf32> // information memory-leak
  call @print(%a) : (memref<8xf32>) -> ()
  scf.if %c {
    memref.dealloc %a : memref<8xf32>
  }
  return
}

func.func @given_away() {
  %a = memref.alloc() : memref<8xf32>
  call @print(%a) : (memref<8xf32>) -> ()
  return
}

func.func @carried(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %first = memref.alloc() : memref<8xf32> // information memory-leak
  %last = scf.for %i = %c0 to %n step %c1 iter_args(%old = %first) -> memref<8xf32> {
    %new = bufferization.clone %old : memref<8xf32> to memref<8xf32> // information memory-leak
    scf.yield %new : memref<8xf32>
  }
  memref.dealloc %last : memref<8xf32>
  return
}

func.func @carried_with_its_flag(%n: index, %given: memref<8xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %true = arith.constant true
  %false = arith.constant false
  %last:2 = scf.for %i = %c0 to %n step %c1 iter_args(%old = %given, %owned = %false) -> (memref<8xf32>, i1) {
    %new = bufferization.clone %old : memref<8xf32> to memref<8xf32>
    scf.if %owned {
      memref.dealloc %old : memref<8xf32>
    }
    scf.yield %new, %true : memref<8xf32>, i1
  }
  scf.if %last#1 {
    memref.dealloc %last#0 : memref<8xf32>
  }
  return
}

func.func @release_if(%a: memref<8xf32>, %owned: i1) {
  bufferization.dealloc (%a : memref<8xf32>) if (%owned)
  return
}

func.func @callee_has_the_flag(%owned: i1) {
  %a = memref.alloc() : memref<8xf32>
  call @release_if(%a, %owned) : (memref<8xf32>, i1) -> ()
  return
}

func.func @not_yet_bufferized(%t: tensor<8xf32>) -> tensor<8xf32> {
  %a = memref.alloc() : memref<8xf32>
  return %t : tensor<8xf32>
}

// -----

// Before deallocation: neither a comment that says memref.dealloc nor another family counts.
func.func @rows(%x: f32) {
  affine.for %i = 0 to 8 {
    %a = memref.alloc() : memref<8xf32>
    affine.store %x, %a[0] : memref<8xf32>
  }
  %device = gpu.alloc() : memref<8xf32>
  gpu.dealloc %device : memref<8xf32>
  return
}

// -----

func.func @by_hand_before_deallocation() {
  %left = memref.alloc() : memref<8xf32>
  %a = memref.alloc() {bufferization.manual_deallocation} : memref<8xf32>
  memref.dealloc %a {bufferization.manual_deallocation} : memref<8xf32>
  %b = memref.alloc() {bufferization.manual_deallocation} : memref<8xf32> // information memory-leak
  return
}

// -----

func.func @one_free_from_another_pass() {
  %a = memref.alloc() : memref<8xf32>
  %b = memref.alloc() : memref<8xf32>
  %c = memref.alloc() : memref<8xf32>
  %promoted = memref.alloc() : memref<8xf32>
  memref.dealloc %promoted : memref<8xf32>
  return
}

// -----

llvm.func @malloc(i64) -> !llvm.ptr
llvm.func @free(!llvm.ptr)

llvm.func @lowered_before_deallocation(%n: i64) {
  %p = llvm.call @malloc(%n) : (i64) -> !llvm.ptr
  llvm.return
}

// -----

llvm.func @malloc(i64) -> !llvm.ptr
llvm.func @free(!llvm.ptr)

llvm.func @in_descriptors(%n: i64) {
  %none = llvm.mlir.poison : !llvm.struct<(ptr, i64)>
  %p = llvm.call @malloc(%n) : (i64) -> !llvm.ptr // information memory-leak
  %lost = llvm.insertvalue %p, %none[0] : !llvm.struct<(ptr, i64)>
  %q = llvm.call @malloc(%n) : (i64) -> !llvm.ptr
  %freed = llvm.insertvalue %q, %none[0] : !llvm.struct<(ptr, i64)>
  %base = llvm.extractvalue %freed[0] : !llvm.struct<(ptr, i64)>
  llvm.call @free(%base) : (!llvm.ptr) -> ()
  llvm.return
}

llvm.func @descriptor_is_returned(%n: i64) -> !llvm.struct<(ptr, i64)> {
  %none = llvm.mlir.poison : !llvm.struct<(ptr, i64)>
  %p = llvm.call @malloc(%n) : (i64) -> !llvm.ptr
  %made = llvm.insertvalue %p, %none[0] : !llvm.struct<(ptr, i64)>
  llvm.return %made : !llvm.struct<(ptr, i64)>
}

// -----

"func.func"() <{function_type = () -> (), sym_name = "generic"}> ({
  %0 = "memref.alloc"() <{operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<8xf32> // information memory-leak
  "func.return"() : () -> ()
}) : () -> ()
"func.func"() <{function_type = (memref<8xf32>) -> (), sym_name = "frees"}> ({
^bb0(%arg0: memref<8xf32>):
  "memref.dealloc"(%arg0) : (memref<8xf32>) -> ()
  "func.return"() : () -> ()
}) : () -> ()
