// What the generic form leaves unsaid: which function is only declared, and a DMA's operand groups.
#id = affine_map<(d0) -> (d0)>
#first = affine_map<() -> (0)>

"llvm.func"() <{function_type = !llvm.func<ptr (i64)>, sym_name = "malloc"}> ({
}) : () -> ()
"llvm.func"() <{function_type = !llvm.func<void (ptr)>, sym_name = "free"}> ({}) : () -> ()
"func.func"() <{function_type = (memref<8xf32>) -> (), sym_name = "fill", sym_visibility = "private"}> ({
}) : () -> ()

llvm.func @library(%n: i64) -> i32 {
  %p = llvm.call @malloc(%n) : (i64) -> !llvm.ptr
  llvm.call @free(%p) : (!llvm.ptr) -> ()
  %v = llvm.load %p : !llvm.ptr -> i32 // warning use-after-free
  llvm.return %v : i32
}

func.func @unknown_code(%m: memref<8xf32>) {
  %t = async.execute {
    func.call @fill(%m) : (memref<8xf32>) -> ()
    async.yield
  }
  memref.dealloc %m : memref<8xf32> // information use-after-free
  async.await %t : !async.token
  return
}

func.func @transfer(%src: memref<64xf32>, %dst: memref<64xf32, 1>, %tag: memref<1xi32>, %out: memref<64xf32>) {
  %c8 = arith.constant 8 : index
  affine.for %i = 0 to 64 step 8 {
    "affine.dma_start"(%src, %i, %dst, %i, %tag, %c8) {src_map = #id, dst_map = #id, tag_map = #first} : (memref<64xf32>, index, memref<64xf32, 1>, index, memref<1xi32>, index) -> ()
    %early = affine.load %dst[%i + 7] : memref<64xf32, 1> // warning parallel-race
    "affine.dma_wait"(%tag, %c8) {tag_map = #first} : (memref<1xi32>, index) -> ()
    %late = affine.load %dst[%i] : memref<64xf32, 1>
    %sum = arith.addf %early, %late : f32
    affine.store %sum, %out[%i] : memref<64xf32>
  }
  return
}
