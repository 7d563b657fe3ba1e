; What may be larger than it looks, or be replaced, and the twins whose size is certain.
target datalayout = "e-pu1:32:32-p2(tiny):16:16-pue3(far):32:32-p5:16:16-A5"

@weak = weak constant [9 x i8] c"fallback\00"
@once = linkonce constant [9 x i8] c"fallback\00"
@patched = externally_initialized constant [9 x i8] c"fallback\00"
@same_everywhere = weak_odr constant [9 x i8] c"fallback\00"
@fixed = constant [9 x i8] c"fallback\00"
@dynamic_shared = internal global [0 x i8] undef

declare ptr @strcpy(ptr, ptr)
declare ptr @malloc(i64) allocsize(0)
declare noalias ptr @padded(i64) allocsize(0)
declare ptr @rounded(i64) allockind("alloc,uninitialized") allocsize(0)

define void @strings(ptr %out) {
  %b = alloca [4 x i8]
  call ptr @strcpy(ptr %b, ptr @weak)
  call ptr @strcpy(ptr %b, ptr @once)
  call ptr @strcpy(ptr %b, ptr @patched)
  call ptr @strcpy(ptr %b, ptr @same_everywhere) ; warning out-of-bounds
  call ptr @strcpy(ptr %b, ptr @fixed) ; warning out-of-bounds
  ret void
}

define void @globals() {
  store i8 0, ptr @weak
  store i8 0, ptr @dynamic_shared
  store i8 0, ptr @patched ; warning write-to-constant
  ret void
}

define ptr @wrapper(i64 %n) {
  %p = call ptr @padded(i64 %n)
  ret ptr %p
}

define void @at_least() {
  %a = call ptr @padded(i64 2)
  store i32 0, ptr %a
  %b = call ptr @rounded(i64 2)
  store i32 0, ptr %b
  %c = call ptr @wrapper(i64 2)
  store i32 0, ptr %c
  %d = call ptr @malloc(i64 2)
  store i32 0, ptr %d ; warning out-of-bounds
  ret void
}

define void @spaces(ptr addrspace(1) %u, ptr addrspace(2) %t, ptr addrspace(3) %f) {
  %two = call ptr @malloc(i64 2)
  %four = call ptr @malloc(i64 4)
  store ptr addrspace(1) %u, ptr %four
  store ptr addrspace(3) %f, ptr %four
  store ptr addrspace(2) %t, ptr %two
  store ptr addrspace(1) %u, ptr %two ; warning out-of-bounds
  ret void
}

define void @names(ptr addrspace("tiny") %t, ptr addrspace("A") %a, ptr addrspace("far") %f) {
  %two = call ptr @malloc(i64 2)
  store ptr addrspace("tiny") %t, ptr %two
  store ptr addrspace("A") %a, ptr %two
  store ptr addrspace("far") %f, ptr %two ; warning out-of-bounds
  ret void
}

define void @size_as_a_distance_from_null(i64 %n) {
  %end = getelementptr float, ptr null, i64 16
  %bytes = ptrtoint ptr %end to i64
  %a = alloca i8, i64 %bytes
  %last = getelementptr float, ptr %a, i64 15
  store float 0.0, ptr %last
  %past = getelementptr float, ptr %a, i64 16
  store float 0.0, ptr %past ; warning out-of-bounds
  ret void
}
