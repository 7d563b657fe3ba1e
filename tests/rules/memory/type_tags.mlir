#root = #llvm.tbaa_root<id = "root">
#int = #llvm.tbaa_type_desc<id = "int", members = {<#root, 0>}>
#float = #llvm.tbaa_type_desc<id = "float", members = {<#root, 0>}>
#pair = #llvm.tbaa_type_desc<id = "Pair", members = {<#int, 0>, <#int, 4>}>
#as_int = #llvm.tbaa_tag<base_type = #int, access_type = #int, offset = 0>
#as_float = #llvm.tbaa_tag<base_type = #float, access_type = #float, offset = 0>
#first = #llvm.tbaa_tag<base_type = #pair, access_type = #int, offset = 0>
#second = #llvm.tbaa_tag<base_type = #pair, access_type = #int, offset = 4>

llvm.func @punned(%p: !llvm.ptr, %x: f32) -> i32 {
  llvm.store %x, %p {tbaa = [#as_float]} : f32, !llvm.ptr
  %v = llvm.load %p {tbaa = [#as_int]} : !llvm.ptr -> i32 // warning tbaa-violation
  llvm.return %v : i32
}

llvm.func @generic(%p: !llvm.ptr, %x: i32) -> i32 {
  "llvm.store"(%x, %p) <{ordering = 0 : i64, tbaa = [#second]}> : (i32, !llvm.ptr) -> ()
  %v = "llvm.load"(%p) <{ordering = 0 : i64, tbaa = [#first]}> : (!llvm.ptr) -> i32 // warning tbaa-violation
  llvm.return %v : i32
}

llvm.func @member_as_scalar(%p: !llvm.ptr, %x: i32) -> i32 {
  llvm.store %x, %p {tbaa = [#first]} : i32, !llvm.ptr
  %v = llvm.load %p {tbaa = [#as_int]} : !llvm.ptr -> i32
  llvm.return %v : i32
}

llvm.func @one_of_its_tags_fits(%p: !llvm.ptr, %x: f32) -> i32 {
  llvm.store %x, %p {tbaa = [#as_float, #as_int]} : f32, !llvm.ptr
  %v = llvm.load %p {tbaa = [#as_int]} : !llvm.ptr -> i32
  llvm.return %v : i32
}
