; Memory that changes by no store to its own name.
declare ptr @malloc(i64)

@shared = global ptr null
@turn = global i32 0
@other_name = weak alias ptr, ptr @shared
@scale = internal global float 0x3FF19999A0000000

define void @after_an_acquire() {
  %old = call ptr @malloc(i64 1)
  store ptr %old, ptr @shared
  %seen = atomicrmw xchg ptr @turn, i32 1 acq_rel
  %new = load ptr, ptr @shared
  store i32 0, ptr %new
  ret void
}

define void @wait() {
  %seen = load atomic i32, ptr @turn acquire, align 4
  ret void
}

define void @after_an_acquire_in_a_callee() {
  %old = call ptr @malloc(i64 1)
  store ptr %old, ptr @shared
  call void @wait()
  %new = load ptr, ptr @shared
  store i32 0, ptr %new
  ret void
}

define void @after_a_relaxed_count() {
  %old = call ptr @malloc(i64 1)
  store ptr %old, ptr @shared
  %seen = atomicrmw add ptr @turn, i32 1 monotonic
  %same = load ptr, ptr @shared
  store i32 0, ptr %same ; warning out-of-bounds
  ret void
}

define ptr @peek(ptr %at) {
  %p = load atomic ptr, ptr %at monotonic, align 8
  ret ptr %p
}

define void @atomic_loads() {
  %old = call ptr @malloc(i64 1)
  store atomic ptr %old, ptr @shared monotonic, align 8
  %here = load atomic ptr, ptr @shared monotonic, align 8
  %there = call ptr @peek(ptr @shared)
  store i32 0, ptr %here
  store i32 0, ptr %there
  ret void
}

define void @through_a_weak_alias(ptr %large) {
  %old = call ptr @malloc(i64 1)
  store ptr %old, ptr @shared
  store ptr %large, ptr @other_name
  %new = load ptr, ptr @shared
  store i32 0, ptr %new
  ret void
}

define void @bits_of_a_float() {
  %small = alloca i8
  %bits = load i32, ptr @scale
  %is_right = icmp eq i32 %bits, 1066192077
  br i1 %is_right, label %taken, label %end
taken:
  store i32 0, ptr %small ; warning out-of-bounds
  ret void
end:
  ret void
}

define void @clear_slot(ptr %slots, i64 %handle) {
  %number = trunc i64 %handle to i32
  %slot = getelementptr i8, ptr %slots, i32 %number
  store i8 0, ptr %slot
  ret void
}

define void @handle_with_a_generation() {
  %slots = alloca [4 x i8]
  call void @clear_slot(ptr %slots, i64 4294967298)
  call void @clear_slot(ptr %slots, i64 4) ; warning out-of-bounds
  ret void
}
