// What may be larger than its type, or be replaced, and the twins whose size is certain.
memref.global "private" @dynamic_shared : memref<0xf32> = uninitialized
memref.global @declared : memref<1xf32> {alignment = 16}
memref.global "private" @defined : memref<1xf32> = uninitialized {alignment = 16}

func.func private @set_last(%base: memref<f32>, %v: f32) {
  %m = memref.reinterpret_cast %base to offset: [0], sizes: [4], strides: [1] : memref<f32> to memref<4xf32>
  affine.store %v, %m[3] : memref<4xf32>
  affine.store %v, %m[4] : memref<4xf32> // warning out-of-bounds
  return
}

func.func private @set_second(%base: memref<f32>, %v: f32) {
  %m = memref.reinterpret_cast %base to offset: [0], sizes: [2], strides: [1] : memref<f32> to memref<2xf32>
  affine.store %v, %m[1] : memref<2xf32>
  return
}

func.func private @new_base() -> memref<f32> {
  %m = memref.alloc() : memref<2xf32>
  %b, %o, %s, %t = memref.extract_strided_metadata %m : memref<2xf32> -> memref<f32>, index, index, index
  return %b : memref<f32>
}

func.func @bases(%base: memref<f32>, %v: f32) {
  call @set_second(%base, %v) : (memref<f32>, f32) -> ()
  %made = call @new_base() : () -> memref<f32>
  call @set_second(%made, %v) : (memref<f32>, f32) -> ()
  %m = memref.reinterpret_cast %made to offset: [0], sizes: [3], strides: [1] : memref<f32> to memref<3xf32>
  affine.store %v, %m[2] : memref<3xf32> // warning out-of-bounds
  %one = memref.alloca() : memref<f32>
  call @set_second(%one, %v) : (memref<f32>, f32) -> () // warning out-of-bounds
  return
}

func.func @slice_of_an_argument(%m: memref<4xf32>, %v: f32) {
  %c3 = arith.constant 3 : index
  %s = memref.subview %m[%c3] [2] [1] : memref<4xf32> to memref<2xf32, strided<[1], offset: ?>>
  affine.store %v, %s[1] : memref<2xf32, strided<[1], offset: ?>> // warning out-of-bounds
  return
}

func.func @globals(%v: f32) {
  %a = memref.get_global @dynamic_shared : memref<0xf32>
  %x = memref.reinterpret_cast %a to offset: [0], sizes: [2], strides: [1] : memref<0xf32> to memref<2xf32>
  affine.store %v, %x[1] : memref<2xf32>
  %b = memref.get_global @declared : memref<1xf32>
  %y = memref.reinterpret_cast %b to offset: [0], sizes: [2], strides: [1] : memref<1xf32> to memref<2xf32>
  affine.store %v, %y[1] : memref<2xf32>
  %c = memref.get_global @defined : memref<1xf32>
  %z = memref.reinterpret_cast %c to offset: [0], sizes: [2], strides: [1] : memref<1xf32> to memref<2xf32>
  affine.store %v, %z[1] : memref<2xf32> // warning out-of-bounds
  return
}

module attributes {dlti.dl_spec = #dlti.dl_spec<index = 16 : i32>} {
  func.func @narrow(%v: index) {
    %c0 = arith.constant 0 : index
    %raw = memref.alloca() : memref<4xi8>
    %m = memref.view %raw[%c0][] : memref<4xi8> to memref<3xindex>
    affine.store %v, %m[1] : memref<3xindex>
    affine.store %v, %m[2] : memref<3xindex> // warning out-of-bounds
    return
  }
}

llvm.mlir.global weak constant @weak("fallback\00")
llvm.mlir.global external constant @patched("fallback\00") {externally_initialized}
llvm.mlir.global external constant @fixed("fallback\00")
llvm.func @strcpy(!llvm.ptr, !llvm.ptr) -> !llvm.ptr

llvm.func @strings() {
  %n = llvm.mlir.constant(4 : i32) : i32
  %b = llvm.alloca %n x i8 : (i32) -> !llvm.ptr
  %weak = llvm.mlir.addressof @weak : !llvm.ptr
  %patched = llvm.mlir.addressof @patched : !llvm.ptr
  %fixed = llvm.mlir.addressof @fixed : !llvm.ptr
  %0 = llvm.call @strcpy(%b, %weak) : (!llvm.ptr, !llvm.ptr) -> !llvm.ptr
  %1 = llvm.call @strcpy(%b, %patched) : (!llvm.ptr, !llvm.ptr) -> !llvm.ptr
  %2 = llvm.call @strcpy(%b, %fixed) : (!llvm.ptr, !llvm.ptr) -> !llvm.ptr // warning out-of-bounds
  llvm.return
}
