// Memory that changes by no store to its own name.
llvm.mlir.global external @shared() : !llvm.ptr

llvm.mlir.alias internal @other_name : !llvm.ptr {
  %0 = llvm.mlir.addressof @shared : !llvm.ptr
  llvm.return %0 : !llvm.ptr
}

llvm.mlir.alias internal @read_name : !llvm.ptr {
  %0 = llvm.mlir.addressof @shared : !llvm.ptr
  llvm.return %0 : !llvm.ptr
}

llvm.func @free(!llvm.ptr)

llvm.func @through_an_alias(%heap: !llvm.ptr, %count: i32) {
  %stack = llvm.alloca %count x i8 : (i32) -> !llvm.ptr
  %shared = llvm.mlir.addressof @shared : !llvm.ptr
  %alias = llvm.mlir.addressof @other_name : !llvm.ptr
  llvm.store %stack, %shared : !llvm.ptr, !llvm.ptr
  llvm.store %heap, %alias : !llvm.ptr, !llvm.ptr
  %p = llvm.load %shared : !llvm.ptr -> !llvm.ptr
  llvm.call @free(%p) : (!llvm.ptr) -> ()
  llvm.return
}

llvm.func @an_alias_does_not_hold_its_own_address() {
  %alias = llvm.mlir.addressof @read_name : !llvm.ptr
  %p = llvm.load %alias : !llvm.ptr -> !llvm.ptr
  llvm.call @free(%p) : (!llvm.ptr) -> ()
  llvm.return
}

llvm.func @after_an_acquire(%turn: !llvm.ptr, %count: i32) {
  %stack = llvm.alloca %count x i8 : (i32) -> !llvm.ptr
  %shared = llvm.mlir.addressof @shared : !llvm.ptr
  llvm.store %stack, %shared : !llvm.ptr, !llvm.ptr
  %same = llvm.load %shared : !llvm.ptr -> !llvm.ptr
  llvm.call @free(%same) : (!llvm.ptr) -> () // warning invalid-free
  llvm.store %stack, %shared : !llvm.ptr, !llvm.ptr
  %seen = "llvm.load"(%turn) <{alignment = 4 : i64, ordering = 4 : i64}> : (!llvm.ptr) -> i32
  %p = llvm.load %shared : !llvm.ptr -> !llvm.ptr
  llvm.call @free(%p) : (!llvm.ptr) -> ()
  llvm.return
}
