target datalayout = "e-i64:64"
%pair = type { i32, i64 }
@text = constant [4 x i8] c"abc\00"
@same = alias [4 x i8], ptr @text
@elsewhere = external global [0 x i32]

declare ptr @malloc(i64)
declare ptr @realloc(ptr, i64)
declare void @free(ptr)
declare void @opaque(ptr)
declare void @looks(ptr readonly captures(none))
declare void @separate(ptr noalias, ptr noalias)
declare void @compares(ptr noalias readonly, ptr noalias readonly)
declare void @by_value(ptr byval(i32))
declare noalias ptr @pool_get(i64) allockind("alloc,uninitialized") allocsize(0)
declare void @pool_put(ptr allocptr) allockind("free")
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.lifetime.start.p0(i64, ptr)
declare void @llvm.lifetime.end.p0(i64, ptr)

define void @by_attributes() {
  %p = call ptr @pool_get(i64 4)
  store i64 0, ptr %p
  call void @pool_put(ptr %p)
  call void @pool_put(ptr %p) ; warning double-free
  ret void
}

define void @passed_on(ptr %p) {
  call void @free(ptr %p)
  call void @opaque(ptr %p) ; information use-after-free
  ret void
}

define void @failed_reallocation(ptr %p) {
  %q = call ptr @realloc(ptr %p, i64 64)
  %failed = icmp eq ptr %q, null
  br i1 %failed, label %keep, label %grown
keep:
  call void @free(ptr %p)
  ret void
grown:
  store i8 0, ptr %p ; warning use-after-free
  ret void
}

define void @small_buffer(i1 %large) {
entry:
  %small = alloca [16 x i8]
  br i1 %large, label %grow, label %use
grow:
  %heap = call ptr @malloc(i64 64)
  br label %use
use:
  %p = phi ptr [ %small, %entry ], [ %heap, %grow ]
  store i8 0, ptr %p
  %replaced = icmp ne ptr %p, %small
  br i1 %replaced, label %release, label %done
release:
  call void @free(ptr %p)
  br label %done
done:
  ret void
}

define void @small_buffer_unchecked(i1 %large) {
  %small = alloca [16 x i8]
  %heap = call ptr @malloc(i64 64)
  %p = select i1 %large, ptr %heap, ptr %small
  call void @free(ptr %p) ; information invalid-free
  ret void
}

define void @previous_iteration(i1 %again) {
entry:
  br label %loop
loop:
  %old = phi ptr [ null, %entry ], [ %new, %loop ]
  %new = call ptr @malloc(i64 4)
  call void @free(ptr %old)
  store i32 0, ptr %new
  br i1 %again, label %loop, label %done
done:
  call void @free(ptr %new)
  ret void
}

define void @stepping(ptr %p, i1 %again) {
entry:
  call void @free(ptr %p)
  br label %loop
loop:
  %at = phi ptr [ %p, %entry ], [ %next, %loop ]
  store i8 0, ptr %at ; warning use-after-free
  %next = getelementptr i8, ptr %at, i64 1
  br i1 %again, label %loop, label %done
done:
  ret void
}

define void @steps_too_far() {
entry:
  %a = alloca [4 x i32]
  %end = getelementptr i32, ptr %a, i64 5
  br label %loop
loop:
  %at = phi ptr [ %a, %entry ], [ %next, %loop ]
  store i32 0, ptr %at ; warning out-of-bounds
  %next = getelementptr i32, ptr %at, i64 1
  %more = icmp ne ptr %next, %end
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @steps_to_the_end() {
entry:
  %a = alloca [4 x i32]
  %end = getelementptr i32, ptr %a, i64 4
  br label %loop
loop:
  %at = phi ptr [ %a, %entry ], [ %next, %loop ]
  store i32 0, ptr %at
  %next = getelementptr i32, ptr %at, i64 1
  %more = icmp ne ptr %next, %end
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @counts_too_far() {
entry:
  %a = alloca [4 x i32]
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i32, ptr %a, i64 %i
  store i32 0, ptr %at ; warning out-of-bounds
  %next = add i64 %i, 1
  %last = icmp eq i64 %next, 5
  br i1 %last, label %done, label %loop
done:
  ret void
}

define void @release_all(ptr %list) {
  %next = load ptr, ptr %list
  %last = icmp eq ptr %next, null
  br i1 %last, label %done, label %more
more:
  call void @release_all(ptr %next)
  br label %done
done:
  call void @free(ptr %list)
  ret void
}

define void @walks(ptr %p, i1 %c) {
  store i8 0, ptr %p
  br i1 %c, label %more, label %done
more:
  %next = getelementptr i8, ptr %p, i64 1
  call void @walks(ptr %next, i1 %c)
  br label %done
done:
  ret void
}

define void @recursion(ptr %list, i1 %c) {
  call void @release_all(ptr %list)
  call void @walks(ptr %list, i1 %c) ; warning use-after-free
  ret void
}

define void @release_field(ptr %owner) {
  %field = getelementptr i8, ptr %owner, i64 8
  %data = load ptr, ptr %field
  call void @free(ptr %data)
  ret void
}

define void @freed_through_its_owner(ptr %owner) {
  %data = call ptr @malloc(i64 4)
  %field = getelementptr i8, ptr %owner, i64 8
  store ptr %data, ptr %field
  call void @release_field(ptr %owner)
  store i32 0, ptr %data ; warning use-after-free
  ret void
}

define i32 @scopes(i1 %again) {
entry:
  %x = alloca i32
  br label %loop
loop:
  call void @llvm.lifetime.start.p0(i64 4, ptr %x)
  store i32 1, ptr %x
  call void @opaque(ptr %x)
  call void @llvm.lifetime.end.p0(i64 4, ptr %x)
  br i1 %again, label %loop, label %done
done:
  %v = load i32, ptr %x ; warning use-after-scope
  ret i32 %v
}

define { ptr, i64 } @slice() {
  %x = alloca [4 x i8]
  %data = insertvalue { ptr, i64 } poison, ptr %x, 0
  %slice = insertvalue { ptr, i64 } %data, i64 4, 1
  ret { ptr, i64 } %slice ; warning stack-escape
}

define void @tail_calls() {
  %x = alloca i32
  store i32 0, ptr %x
  tail call void @by_value(ptr byval(i32) %x)
  tail call void @looks(ptr %x) ; warning stack-escape
  ret void
}

define void @constants(i1 %c, ptr %other) {
  store i8 0, ptr getelementptr (i8, ptr @same, i64 1) ; warning write-to-constant
  %p = select i1 %c, ptr @text, ptr %other
  store i8 0, ptr %p ; information write-to-constant
  call void @opaque(ptr @text)
  store i32 0, ptr getelementptr (i32, ptr @elsewhere, i64 9)
  ret void
}

define void @layout() {
  %s = alloca %pair
  %last = getelementptr i8, ptr %s, i64 15
  store i8 0, ptr %last
  %end = getelementptr %pair, ptr %s, i64 1
  call void @opaque(ptr %end)
  store i16 0, ptr %last, align 1 ; warning out-of-bounds
  ret void
}

define void @copies(ptr %p, i64 %n) {
  %q = getelementptr i8, ptr %p, i64 8
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %p, i64 16, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 8, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 9, i1 false) ; warning overlapping-copy
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 %n, i1 false) ; information overlapping-copy
  ret void
}

define void @fields(ptr noalias %a, ptr noalias %b) {
  %second = getelementptr i32, ptr %b, i64 1
  %v = load i32, ptr %second
  store i32 %v, ptr %a
  ret void
}

define void @scale(ptr noalias %to, ptr noalias %from, i64 %n) {
entry:
  %any = icmp sgt i64 %n, 0
  br i1 %any, label %loop, label %done
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %source = getelementptr i32, ptr %from, i64 %i
  %v = load i32, ptr %source
  %target = getelementptr i32, ptr %to, i64 %i
  store i32 %v, ptr %target
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @promises(ptr %p, i64 %n) {
  %q = getelementptr i32, ptr %p, i64 1
  %far = getelementptr i32, ptr %p, i64 8
  call void @separate(ptr %p, ptr %p) ; warning noalias-violation
  call void @separate(ptr null, ptr null)
  call void @compares(ptr %p, ptr %p)
  call void @fields(ptr %p, ptr %p)
  call void @fields(ptr %q, ptr %p) ; warning noalias-violation
  call void @scale(ptr %far, ptr %p, i64 8)
  call void @scale(ptr %far, ptr %p, i64 9) ; warning noalias-violation
  call void @scale(ptr %p, ptr %p, i64 %n) ; information noalias-violation
  ret void
}

define i32 @scoped(ptr %p) {
  %a = load i32, ptr %p, !alias.scope !0
  %b = load i32, ptr %p, !noalias !0
  %q = getelementptr i8, ptr %p, i64 2
  store i32 %a, ptr %q, align 2, !noalias !0 ; warning alias-scope-violation
  ret i32 %b
}

define i32 @twice(ptr %p) {
  %v = load i32, ptr %p
  %r = add i32 %v, %v
  ret i32 %r
}

define void @sets(ptr %p) {
  store i32 0, ptr %p
  ret void
}

define i32 @undefined(i1 %c, ptr %out) {
entry:
  %never = alloca i32
  %by_callee = alloca i32
  %bits = alloca i8
  %copied = alloca i32
  %maybe = alloca i32
  %looked_at = alloca i32
  %x = call i32 @twice(ptr %never) ; warning uninitialized-read
  call void @sets(ptr %by_callee)
  %y = call i32 @twice(ptr %by_callee)
  %old = load i8, ptr %bits
  %cleared = and i8 %old, -8
  %set = or i8 %cleared, 1
  store i8 %set, ptr %bits
  %junk = load i32, ptr %copied
  store i32 %junk, ptr %out
  call void @looks(ptr %looked_at)
  %z = call i32 @twice(ptr %looked_at) ; warning uninitialized-read
  br i1 %c, label %write, label %read
write:
  store i32 0, ptr %maybe
  br label %read
read:
  %v = load i32, ptr %maybe ; information uninitialized-read
  %r = add i32 %v, 1
  ret i32 %r
}

define i8 @written_by_a_stepping_pointer(i1 %again) {
entry:
  %a = alloca [8 x i8]
  br label %loop
loop:
  %at = phi ptr [ %a, %entry ], [ %next, %loop ]
  store i8 41, ptr %at
  %next = getelementptr i8, ptr %at, i64 1
  br i1 %again, label %loop, label %done
done:
  %second = getelementptr i8, ptr %a, i64 1
  %v = load i8, ptr %second
  %r = add i8 %v, 1
  ret i8 %r
}

define void @two_counters_meet() {
entry:
  %a = alloca [4 x i8]
  br label %loop
loop:
  %up = phi i64 [ 0, %entry ], [ %next, %loop ]
  %down = phi i64 [ 3, %entry ], [ %less, %loop ]
  %sum = add i64 %up, %down
  %at = getelementptr i8, ptr %a, i64 %sum
  store i8 0, ptr %at
  %next = add i64 %up, 1
  %less = sub i64 %down, 1
  %last = icmp eq i64 %next, 4
  br i1 %last, label %done, label %loop
done:
  ret void
}

!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
