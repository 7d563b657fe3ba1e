#domain = #llvm.alias_scope_domain<id = distinct[0]<>, description = "f">
#first = #llvm.alias_scope<id = distinct[1]<>, domain = #domain>
#second = #llvm.alias_scope<id = distinct[2]<>, domain = #domain>
llvm.mlir.global internal constant @limit(4 : i32) : i32
llvm.mlir.global internal @count(0 : i32) : i32
llvm.func @malloc(i64) -> !llvm.ptr
llvm.func @free(!llvm.ptr)
llvm.func @separate(!llvm.ptr {llvm.noalias}, !llvm.ptr {llvm.noalias})

llvm.func @scoped(%p: !llvm.ptr, %v: i32) {
  llvm.store %v, %p {alias_scopes = [#first], noalias_scopes = [#second]} : i32, !llvm.ptr
  %a = llvm.load %p {alias_scopes = [#first]} : !llvm.ptr -> i32
  %b = llvm.load %p {alias_scopes = [#second]} : !llvm.ptr -> i32 // warning alias-scope-violation
  llvm.return
}

llvm.func @globals(%v: i32, %p: !llvm.ptr {llvm.readonly}) {
  %limit = llvm.mlir.addressof @limit : !llvm.ptr
  llvm.store %v, %limit : i32, !llvm.ptr // warning write-to-constant
  llvm.store %v, %p : i32, !llvm.ptr // warning write-to-constant
  %one = llvm.mlir.addressof @count : !llvm.ptr
  %two = llvm.mlir.addressof @count : !llvm.ptr
  llvm.call @separate(%one, %two) : (!llvm.ptr, !llvm.ptr) -> () // warning noalias-violation
  %past = llvm.getelementptr %one[1] : (!llvm.ptr) -> !llvm.ptr, i32
  llvm.store %v, %past : i32, !llvm.ptr // warning out-of-bounds
  llvm.call @free(%two) : (!llvm.ptr) -> () // warning invalid-free
  llvm.return
}

llvm.func @stack(%v: i32) -> !llvm.ptr {
  %one = llvm.mlir.constant(1 : i32) : i32
  %eight = llvm.mlir.constant(8 : i64) : i64
  %a = llvm.alloca %one x !llvm.array<4 x i32> : (i32) -> !llvm.ptr
  llvm.intr.lifetime.start %a : !llvm.ptr
  %x = llvm.load %a : !llvm.ptr -> i32 // warning uninitialized-read
  %y = llvm.add %x, %v : i32
  %b = llvm.getelementptr %a[0, 1] : (!llvm.ptr) -> !llvm.ptr, !llvm.array<4 x i32>
  "llvm.intr.memcpy"(%a, %b, %eight) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> () // warning overlapping-copy
  llvm.call tail @separate(%a, %b) : (!llvm.ptr, !llvm.ptr) -> () // warning stack-escape // information noalias-violation
  llvm.intr.lifetime.end %a : !llvm.ptr
  llvm.store %v, %b : i32, !llvm.ptr // warning use-after-scope
  llvm.return %b : !llvm.ptr // warning stack-escape
}

llvm.func @through_a_descriptor(%size: i64, %v: i32) {
  %p = llvm.call @malloc(%size) : (i64) -> !llvm.ptr
  %empty = llvm.mlir.poison : !llvm.struct<(ptr, ptr)>
  %half = llvm.insertvalue %p, %empty[0] : !llvm.struct<(ptr, ptr)>
  %whole = llvm.insertvalue %p, %half[1] : !llvm.struct<(ptr, ptr)>
  %allocated = llvm.extractvalue %whole[0] : !llvm.struct<(ptr, ptr)>
  llvm.call @free(%allocated) : (!llvm.ptr) -> ()
  %aligned = llvm.extractvalue %whole[1] : !llvm.struct<(ptr, ptr)>
  llvm.store %v, %aligned : i32, !llvm.ptr // warning use-after-free
  llvm.return
}
