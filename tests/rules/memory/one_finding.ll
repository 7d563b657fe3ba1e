; Each fault here breaks an attribute as well as another rule.
declare i64 @strlen(ptr)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @show(ptr)

define i32 @get(ptr noundef nonnull align 4 dereferenceable(4) %p) {
  %v = load i32, ptr %p, align 4
  ret i32 %v
}

define i64 @null_in_the_library() {
  %n = call i64 @strlen(ptr noundef nonnull dereferenceable(1) null) ; warning null-dereference
  ret i64 %n
}

define void @too_long() {
  %a = alloca [4 x i8]
  call void @llvm.memset.p0.i64(ptr dereferenceable(8) %a, i8 0, i64 8, i1 false) ; warning out-of-bounds
  call void @show(ptr %a)
  ret void
}

define i32 @misaligned() {
  %a = alloca [8 x i8], align 1
  call void @show(ptr %a)
  %v = call i32 @get(ptr %a) ; warning misaligned-access
  ret i32 %v
}

define i32 @undefined() {
  %v = call i32 @get(ptr poison) ; warning undefined-behavior
  ret i32 %v
}

define void @too_wide() {
  %a = alloca i32, align 4
  store i64 0, ptr %a, align 8 ; warning out-of-bounds
  call void @show(ptr %a)
  ret void
}

define void @virtual_call() {
  %table = load ptr, ptr null ; warning null-dereference
  %method = load ptr, ptr %table
  call void %method(ptr noundef nonnull null)
  ret void
}
