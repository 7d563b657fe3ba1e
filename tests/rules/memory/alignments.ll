target datalayout = "e-i64:64"
@bytes = global [64 x i8] zeroinitializer, align 1
@words = global [16 x i32] zeroinitializer, align 16
@theirs = external global [16 x i32], align 4
@replaceable = weak global [16 x i32] zeroinitializer, align 4
declare ptr @malloc(i64)
declare ptr @aligned_alloc(i64, i64)
declare ptr @llvm.ptrmask.p0.i64(ptr, i64)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

define i64 @variable(i64 %v) {
  %slot = alloca i64, align 4
  store i64 %v, ptr %slot, align 4
  %r = load i64, ptr %slot, align 8 ; warning misaligned-access
  ret i64 %r
}

define void @globals() {
  store i32 0, ptr @bytes ; warning misaligned-access
  store i32 0, ptr @bytes, align 1
  store i64 0, ptr getelementptr (i8, ptr @words, i64 8), align 8
  store i64 0, ptr getelementptr (i8, ptr @words, i64 4), align 8 ; warning misaligned-access
  store i64 0, ptr @theirs, align 16
  store i64 0, ptr @replaceable, align 16
  ret void
}

define void @atomics() {
  %old = atomicrmw add ptr @bytes, i32 1 seq_cst, align 4 ; warning misaligned-access
  %both = cmpxchg ptr @words, i32 0, i32 1 seq_cst seq_cst, align 4
  ret void
}

define void @copies(i64 %n) {
  call void @llvm.memcpy.p0.p0.i64(ptr align 16 @words, ptr align 1 @bytes, i64 64, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr align 16 @words, ptr align 16 @bytes, i64 64, i1 false) ; warning misaligned-access
  call void @llvm.memset.p0.i64(ptr align 8 @bytes, i8 0, i64 0, i1 false)
  call void @llvm.memset.p0.i64(ptr align 8 @bytes, i8 0, i64 %n, i1 false) ; information misaligned-access
  ret void
}

define void @any_element(i64 %i) {
  %a = alloca [8 x i64], align 4
  %p = getelementptr i64, ptr %a, i64 %i
  store i64 0, ptr %p, align 8 ; warning misaligned-access
  ret void
}

define void @rounded_up() {
  %a = alloca [95 x i8], align 1
  %end = getelementptr i8, ptr %a, i64 31
  %masked = call ptr @llvm.ptrmask.p0.i64(ptr %end, i64 -32)
  store i64 0, ptr %masked, align 32
  %address = ptrtoint ptr %a to i64
  %negated = sub i64 0, %address
  %gap = and i64 %negated, 31
  %p = getelementptr i8, ptr %a, i64 %gap
  store i64 0, ptr %p, align 32
  ret void
}

define void @tested_first() {
  %a = alloca [16 x i8], align 1
  %address = ptrtoint ptr %a to i64
  %low = and i64 %address, 7
  %fits = icmp eq i64 %low, 0
  br i1 %fits, label %wide, label %done
wide:
  store i64 0, ptr %a, align 8
  br label %done
done:
  ret void
}

define ptr @heap() {
  %p = call ptr @malloc(i64 64)
  store <4 x i32> zeroinitializer, ptr %p, align 16
  %odd = getelementptr i8, ptr %p, i64 4
  store i64 0, ptr %odd, align 8 ; warning misaligned-access
  store <8 x i32> zeroinitializer, ptr %p, align 32 ; information misaligned-access
  ret ptr %p
}

define ptr @aligned_heap() {
  %p = call ptr @aligned_alloc(i64 32, i64 64)
  store <8 x i32> zeroinitializer, ptr %p, align 32
  ret ptr %p
}

define void @split_store(ptr %p) {
  store i64 0, ptr %p, align 16
  %high = getelementptr i8, ptr %p, i64 8
  store i64 0, ptr %high, align 16 ; warning misaligned-access
  ret void
}

define void @either_half(ptr %p, i1 %c) {
  br i1 %c, label %low, label %high
low:
  store i64 0, ptr %p, align 16
  ret void
high:
  %q = getelementptr i8, ptr %p, i64 8
  store i64 0, ptr %q, align 16
  ret void
}

define void @steps(ptr %p, ptr %q) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr float, ptr %p, i64 %i
  store <2 x float> zeroinitializer, ptr %at, align 16 ; warning misaligned-access
  %fine = getelementptr float, ptr %q, i64 %i
  store <2 x float> zeroinitializer, ptr %fine, align 8
  %next = add i64 %i, 2
  %more = icmp ult i64 %next, 64
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @clear(ptr %p) {
  store <4 x i32> zeroinitializer, ptr %p, align 16
  ret void
}

define void @clear_through(ptr %p) {
  call void @clear(ptr %p)
  ret void
}

define void @in_a_callee() {
  call void @clear_through(ptr @words)
  call void @clear_through(ptr @bytes) ; warning misaligned-access
  ret void
}

define void @one_of_two(i1 %c) {
  %p = select i1 %c, ptr @words, ptr @bytes
  store i32 0, ptr %p, align 4 ; information misaligned-access
  ret void
}

define void @fixed_addresses() {
  store volatile i32 0, ptr inttoptr (i64 4100 to ptr), align 4
  store volatile i32 0, ptr inttoptr (i64 4098 to ptr), align 4 ; warning misaligned-access
  ret void
}
