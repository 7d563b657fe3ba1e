; Frees of another family than the allocator's, and of the same.

declare ptr @malloc(i64)
declare ptr @realloc(ptr, i64)
declare void @free(ptr)
declare ptr @_Znwm(i64)
declare ptr @_Znam(i64)
declare ptr @_ZnwmSt11align_val_t(i64, i64)
declare void @_ZdlPvm(ptr, i64)
declare void @_ZdaPv(ptr)
declare void @_ZdlPvmSt11align_val_t(ptr, i64, i64)
declare ptr @"??_U@YAPEAX_K@Z"(i64)
declare void @"??3@YAXPEAX_K@Z"(ptr, i64)
declare void @"??_V@YAXPEAX_K@Z"(ptr, i64)
declare ptr @pool_get(i64) allockind("alloc,uninitialized") "alloc-family"="pool"
declare void @pool_put(ptr allocptr) #0

attributes #0 = { allockind("free") "alloc-family"="pool" }

define ptr @direct() {
  %a = call ptr @_Znam(i64 16)
  call void @_ZdlPvm(ptr %a, i64 4) ; warning mismatched-free
  %b = call ptr @_ZnwmSt11align_val_t(i64 64, i64 64)
  call void @_ZdlPvm(ptr %b, i64 64) ; warning mismatched-free
  %c = call ptr @"??_U@YAPEAX_K@Z"(i64 16)
  call void @"??3@YAXPEAX_K@Z"(ptr %c, i64 4) ; warning mismatched-free
  %d = call ptr @pool_get(i64 16)
  call void @free(ptr %d) ; warning mismatched-free
  %e = call ptr @malloc(i64 16)
  call void @pool_put(ptr %e) ; warning mismatched-free
  %f = call ptr @_Znwm(i64 16)
  %g = call ptr @realloc(ptr %f, i64 32) ; warning mismatched-free
  ret ptr %g
}

define void @matched() {
  %a = call ptr @_Znam(i64 16)
  call void @_ZdaPv(ptr %a)
  %b = call ptr @_ZnwmSt11align_val_t(i64 64, i64 64)
  call void @_ZdlPvmSt11align_val_t(ptr %b, i64 64, i64 64)
  %c = call ptr @"??_U@YAPEAX_K@Z"(i64 16)
  call void @"??_V@YAXPEAX_K@Z"(ptr %c, i64 16)
  %d = call ptr @pool_get(i64 16)
  call void @pool_put(ptr %d)
  ret void
}

define ptr @make() {
  %p = call ptr @_Znam(i64 16)
  ret ptr %p
}

define void @construct(ptr %this) {
  %p = call ptr @make()
  store ptr %p, ptr %this
  ret void
}

define void @destruct(ptr %this) {
  %p = load ptr, ptr %this
  call void @free(ptr %p)
  ret void
}

define void @release(ptr %p, i1 %is_array) {
  br i1 %is_array, label %array, label %single
array:
  call void @_ZdaPv(ptr %p)
  ret void
single:
  call void @_ZdlPvm(ptr %p, i64 4)
  ret void
}

define void @through_wrappers(i1 %unknown) {
  %a = call ptr @make()
  call void @release(ptr %a, i1 true)
  %b = call ptr @make()
  call void @release(ptr %b, i1 false) ; warning mismatched-free
  %c = call ptr @make()
  call void @release(ptr %c, i1 %unknown)
  %object = alloca ptr
  call void @construct(ptr %object)
  call void @destruct(ptr %object) ; warning mismatched-free
  ret void
}

define void @one_of_two(i1 %c) {
entry:
  br i1 %c, label %one, label %other
one:
  %a = call ptr @malloc(i64 4)
  br label %join
other:
  %b = call ptr @_Znwm(i64 4)
  br label %join
join:
  %p = phi ptr [ %a, %one ], [ %b, %other ]
  call void @free(ptr %p) ; information mismatched-free
  ret void
}

define void @each_by_its_own(i1 %c) {
entry:
  br i1 %c, label %one, label %other
one:
  %a = call ptr @malloc(i64 4)
  br label %join
other:
  %b = call ptr @_Znwm(i64 4)
  br label %join
join:
  %p = phi ptr [ %a, %one ], [ %b, %other ]
  br i1 %c, label %with_free, label %with_delete
with_free:
  call void @free(ptr %p)
  ret void
with_delete:
  call void @_ZdlPvm(ptr %p, i64 4)
  ret void
}
