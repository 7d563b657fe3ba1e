// The marks are those of pairs.ll.

func.func @two_arguments(%a: memref<8xf32>, %b: memref<8xf32>, %i: index, %v: f32) {
  memref.store %v, %a[%i] : memref<8xf32> // A
  memref.store %v, %b[%i] : memref<8xf32> // B may arguments
  return
}

func.func @an_allocation_and_an_argument(%a: memref<?xf32>, %n: index) {
  %b = memref.alloc(%n) : memref<?xf32> // A%b
  memref.copy %a, %b : memref<?xf32> to memref<?xf32> // B%a no distinct-objects
  return
}

func.func @tiles_side_by_side(%a: memref<8x8xf32>) {
  %l = memref.subview %a[0, 0] [8, 4] [1, 1] : memref<8x8xf32> to memref<8x4xf32, strided<[8, 1]>> // A%l
  %r = memref.subview %a[0, 4] [8, 4] [1, 1] : memref<8x8xf32> to memref<8x4xf32, strided<[8, 1], offset: 4>> // B%r no offsets
  return
}

func.func @tiles_that_share_a_column(%a: memref<8x8xf32>) {
  %l = memref.subview %a[0, 0] [8, 4] [1, 1] : memref<8x8xf32> to memref<8x4xf32, strided<[8, 1]>> // A%l
  %r = memref.subview %a[0, 3] [8, 4] [1, 1] : memref<8x8xf32> to memref<8x4xf32, strided<[8, 1], offset: 3>> // B%r partial overlap
  return
}

func.func @a_cast(%a: memref<8xf32>) {
  %c = memref.cast %a : memref<8xf32> to memref<?xf32> // A%c
  %r = memref.rank %a : memref<8xf32> // B%a must same-address
  return
}

func.func @neighbours_in_a_loop(%a: memref<9xf32>) {
  affine.for %i = 0 to 8 {
    %v = affine.load %a[%i] : memref<9xf32> // A
    affine.store %v, %a[%i + 1] : memref<9xf32> // B no offsets
  }
  return
}

func.func @a_loop_stands_for_its_body(%a: memref<9xf32>, %v: f32) {
  affine.for %i = 0 to 8 { // A
    affine.store %v, %a[%i] : memref<9xf32>
  }
  affine.store %v, %a[3] : memref<9xf32> // B may variable-offset
  return
}

func.func @out_of_an_unknown_region() {
  %a = memref.alloc() : memref<8xf32> // A%a
  %b = "acme.scope"() ({ // B%b may escapes
    "acme.yield"(%a) : (memref<8xf32>) -> ()
  }) : () -> memref<8xf32>
  return
}

#root = #llvm.tbaa_root<id = "C">
#int = #llvm.tbaa_type_desc<id = "int", members = {<#root, 0>}>
#point = #llvm.tbaa_type_desc<id = "Point", members = {<#int, 0>, <#int, 4>}>
#any = #llvm.tbaa_tag<base_type = #int, access_type = #int, offset = 0>
#x = #llvm.tbaa_tag<base_type = #point, access_type = #int, offset = 0>
#y = #llvm.tbaa_tag<base_type = #point, access_type = #int, offset = 4>

llvm.func @two_members_of_one_type(%p: !llvm.ptr, %q: !llvm.ptr, %v: i32) {
  llvm.store %v, %p {tbaa = [#x]} : i32, !llvm.ptr // A
  llvm.store %v, %q {tbaa = [#y]} : i32, !llvm.ptr // B no tbaa
  llvm.return
}

llvm.func @a_member_and_its_type(%p: !llvm.ptr, %q: !llvm.ptr, %v: i32) {
  llvm.store %v, %p {tbaa = [#any]} : i32, !llvm.ptr // A
  llvm.store %v, %q {tbaa = [#y]} : i32, !llvm.ptr // B may arguments
  llvm.return
}
