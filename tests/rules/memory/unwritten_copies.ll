; Compilers copy unwritten padding on purpose, but not whole objects.
@state = global [4 x float] zeroinitializer
declare ptr @malloc(i64)
declare void @free(ptr)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define void @to_global() {
  %new = alloca [4 x float]
  call void @llvm.memcpy.p0.p0.i64(ptr @state, ptr %new, i64 16, i1 false) ; information uninitialized-read
  ret void
}

define void @from_heap(ptr %out) {
  %new = call ptr @malloc(i64 16)
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %new, i64 16, i1 false) ; information uninitialized-read
  call void @free(ptr %new)
  ret void
}

define void @padding(ptr %out) {
  %padding = alloca [3 x i8]
  store i8 1, ptr %out
  %rest = getelementptr i8, ptr %out, i64 1
  call void @llvm.memcpy.p0.p0.i64(ptr %rest, ptr %padding, i64 3, i1 false)
  %tail = alloca [4 x i8]
  %last = getelementptr i8, ptr @state, i64 12
  call void @llvm.memcpy.p0.p0.i64(ptr %last, ptr %tail, i64 4, i1 false)
  ret void
}

define void @perhaps_nothing(ptr %out, i64 %used) {
  %new = call ptr @malloc(i64 16)
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %new, i64 %used, i1 false)
  call void @free(ptr %new)
  ret void
}
