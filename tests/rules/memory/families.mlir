// Frees of another family than the allocator's, and of the same.

func.func @release(%a: memref<8xf32>) {
  memref.dealloc %a : memref<8xf32>
  return
}

func.func @host_and_device() {
  %a = memref.alloc() : memref<8xf32>
  %view = memref.cast %a : memref<8xf32> to memref<?xf32>
  gpu.dealloc %view : memref<?xf32> // warning mismatched-free
  %b = gpu.alloc() : memref<8xf32>
  %c = bufferization.clone %b : memref<8xf32> to memref<8xf32>
  call @release(%b) : (memref<8xf32>) -> () // warning mismatched-free
  call @release(%c) : (memref<8xf32>) -> ()
  return
}

// -----

llvm.func @_Znwm(i64) -> !llvm.ptr attributes {passthrough = ["nobuiltin"]}
llvm.func @free(!llvm.ptr)
llvm.func @pool_get(i64) -> (!llvm.ptr {llvm.noalias}) attributes {passthrough = [["allockind", "9"], ["alloc-family", "pool"]]}
llvm.func @pool_put(!llvm.ptr {llvm.allocptr}) attributes {passthrough = [["allockind", "4"], ["alloc-family", "pool"]]}

llvm.func @imported(%n: i64) {
  %a = llvm.call @_Znwm(%n) : (i64) -> !llvm.ptr
  llvm.call @free(%a) : (!llvm.ptr) -> () // warning mismatched-free
  %b = llvm.call @pool_get(%n) : (i64) -> !llvm.ptr
  llvm.call @free(%b) : (!llvm.ptr) -> () // warning mismatched-free
  %c = llvm.call @_Znwm(%n) : (i64) -> !llvm.ptr
  llvm.call @pool_put(%c) : (!llvm.ptr) -> () // warning mismatched-free
  llvm.return
}

// -----

llvm.func @malloc(i64) -> !llvm.ptr
llvm.func @_ZdlPvm(!llvm.ptr, i64)

llvm.func @_Znwm(%n: i64) -> !llvm.ptr {
  %p = llvm.call @malloc(%n) : (i64) -> !llvm.ptr
  llvm.return %p : !llvm.ptr
}

llvm.func @operator_new_is_replaced(%n: i64) {
  %called = llvm.call @_Znwm(%n) : (i64) -> !llvm.ptr
  llvm.call @_ZdlPvm(%called, %n) : (!llvm.ptr, i64) -> ()
  %inlined = llvm.call @malloc(%n) : (i64) -> !llvm.ptr
  llvm.call @_ZdlPvm(%inlined, %n) : (!llvm.ptr, i64) -> ()
  llvm.return
}
