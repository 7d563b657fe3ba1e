; Allocations that are lost, and look-alikes that are not.

@kept = global ptr null
@enabled = external global i1

declare ptr @malloc(i64)
declare ptr @realloc(ptr, i64)
declare void @free(ptr)
declare void @abort() noreturn nounwind
declare i1 @poll()
declare void @unknown(ptr)
declare void @destroy(ptr captures(none))
declare void @look(ptr captures(none)) nofree
declare noalias ptr @collected(i64)
declare i32 @personality(...)

define ptr @checked_malloc(i64 %n) {
  %p = call ptr @malloc(i64 %n)
  %null = icmp eq ptr %p, null
  br i1 %null, label %fail, label %done
fail:
  call void @abort()
  unreachable
done:
  ret ptr %p
}

define ptr @registered(i64 %n) {
  %p = call ptr @malloc(i64 %n)
  store ptr %p, ptr @kept
  ret ptr %p
}

define ptr @unless_empty(i64 %n) {
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %none, label %some
none:
  ret ptr null
some:
  %p = call ptr @malloc(i64 8)
  ret ptr %p
}

define void @release(ptr %p) {
  call void @free(ptr %p)
  ret void
}

define void @release_unseen(ptr %p) {
  call void @destroy(ptr %p)
  ret void
}

define void @never_freed() {
  %p = call ptr @malloc(i64 8) ; information memory-leak
  call void @look(ptr %p)
  ret void
}

define void @handed_on() {
  %a = call ptr @malloc(i64 8)
  call void @unknown(ptr %a)
  %b = call ptr @malloc(i64 8)
  call void @destroy(ptr %b)
  %c = call ptr @malloc(i64 8)
  call void @release_unseen(ptr %c)
  %d = call ptr @registered(i64 8)
  %e = call ptr @collected(i64 8)
  ret void
}

define void @early_return_through_wrappers() {
  %slot = alloca ptr
  %p = call ptr @checked_malloc(i64 8) ; information memory-leak
  store ptr %p, ptr %slot
  %failed = call i1 @poll()
  br i1 %failed, label %done, label %rest
rest:
  %q = load ptr, ptr %slot
  call void @release(ptr %q)
  br label %done
done:
  ret void
}

define void @null_or_abort() {
  %p = call ptr @malloc(i64 8)
  %null = icmp eq ptr %p, null
  br i1 %null, label %done, label %go
go:
  %failed = call i1 @poll()
  br i1 %failed, label %fail, label %rest
fail:
  call void @abort()
  unreachable
rest:
  call void @free(ptr %p)
  br label %done
done:
  ret void
}

define void @second_allocation_fails() {
  %a = call ptr @malloc(i64 8) ; information memory-leak
  %b = call ptr @malloc(i64 8) ; information memory-leak
  %no_a = icmp eq ptr %a, null
  %no_b = icmp eq ptr %b, null
  %either = or i1 %no_a, %no_b
  br i1 %either, label %done, label %rest
rest:
  call void @free(ptr %a)
  call void @free(ptr %b)
  br label %done
done:
  ret void
}

define void @overwritten(i1 %again) {
entry:
  %a = call ptr @malloc(i64 8) ; information memory-leak
  br i1 %again, label %renew, label %done
renew:
  %b = call ptr @malloc(i64 8)
  br label %done
done:
  %p = phi ptr [ %a, %entry ], [ %b, %renew ]
  call void @free(ptr %p)
  ret void
}

define void @only_the_last_is_freed(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %p = call ptr @malloc(i64 8) ; information memory-leak
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  call void @free(ptr %p)
  ret void
}

define void @one_iteration() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %p = call ptr @malloc(i64 8)
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, 1
  br i1 %more, label %loop, label %done
done:
  call void @free(ptr %p)
  ret void
}

define void @at_most_one_iteration(i32 %n) {
entry:
  %short = icmp slt i32 %n, 2
  br i1 %short, label %start, label %out
start:
  br label %loop
loop:
  %i = phi i32 [ 0, %start ], [ %next, %loop ]
  %p = call ptr @malloc(i64 8)
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  call void @free(ptr %p)
  br label %out
out:
  ret void
}

define void @freed_by_the_next_iteration() {
entry:
  br label %loop
loop:
  %old = phi ptr [ null, %entry ], [ %p, %loop ]
  %p = call ptr @malloc(i64 8)
  call void @free(ptr %old)
  %more = call i1 @poll()
  br i1 %more, label %loop, label %done
done:
  call void @free(ptr %p)
  ret void
}

define void @freed_in_the_last_iteration(i32 %n) {
entry:
  %p = call ptr @malloc(i64 8)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %next = add i32 %i, 1
  %last = icmp eq i32 %next, %n
  br i1 %last, label %finish, label %latch
finish:
  call void @free(ptr %p)
  br label %latch
latch:
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define ptr @reallocation_fails() {
  %p = call ptr @malloc(i64 8) ; information memory-leak
  %q = call ptr @realloc(ptr %p, i64 16)
  %null = icmp eq ptr %q, null
  br i1 %null, label %fail, label %done
fail:
  ret ptr null
done:
  ret ptr %q
}

define ptr @reallocation_is_handled() {
  %p = call ptr @malloc(i64 8)
  %q = call ptr @realloc(ptr %p, i64 16)
  %null = icmp eq ptr %q, null
  br i1 %null, label %fail, label %done
fail:
  call void @free(ptr %p)
  ret ptr null
done:
  ret ptr %q
}

define void @small_buffer(i64 %n) {
entry:
  %small = alloca [16 x i8]
  %large = icmp ugt i64 %n, 16
  br i1 %large, label %heap, label %join
heap:
  %h = call ptr @malloc(i64 %n)
  br label %join
join:
  %p = phi ptr [ %small, %entry ], [ %h, %heap ]
  %replaced = icmp ne ptr %p, %small
  br i1 %replaced, label %release, label %done
release:
  call void @free(ptr %p)
  br label %done
done:
  ret void
}

define void @same_flag_twice(ptr %given) {
entry:
  %first = load i1, ptr @enabled
  br i1 %first, label %heap, label %join
heap:
  %h = call ptr @malloc(i64 8)
  br label %join
join:
  %p = phi ptr [ %given, %entry ], [ %h, %heap ]
  %ignored = call i1 @poll()
  %second = load i1, ptr @enabled
  br i1 %second, label %release, label %done
release:
  call void @free(ptr %p)
  br label %done
done:
  ret void
}

define void @flag_is_set_the_wrong_way(ptr %given, i1 %copy) {
entry:
  br i1 %copy, label %heap, label %join
heap:
  %h = call ptr @malloc(i64 8) ; information memory-leak
  br label %join
join:
  %p = phi ptr [ %given, %entry ], [ %h, %heap ]
  %owned = phi i1 [ true, %entry ], [ false, %heap ]
  br i1 %owned, label %release, label %done
release:
  call void @free(ptr %p)
  br label %done
done:
  ret void
}

define void @wrapper_may_not_allocate(i64 %n) {
  %p = call ptr @unless_empty(i64 %n)
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %done, label %release
release:
  call void @free(ptr %p)
  br label %done
done:
  ret void
}

define void @in_a_member(i1 %failed) {
  %pair = alloca { i64, ptr }
  %member = getelementptr i8, ptr %pair, i64 8
  %p = call ptr @malloc(i64 8) ; information memory-leak
  store ptr %p, ptr %member
  br i1 %failed, label %done, label %rest
rest:
  %q = load ptr, ptr %member
  call void @free(ptr %q)
  br label %done
done:
  ret void
}

define void @member_is_copied_out(ptr %out) {
  %pair = alloca { i64, ptr }
  %member = getelementptr i8, ptr %pair, i64 8
  %p = call ptr @malloc(i64 8)
  store ptr %p, ptr %member
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %pair, i64 16, i1 false)
  ret void
}

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define void @unwinds() personality ptr @personality {
  %p = call ptr @malloc(i64 8)
  %ignored = invoke i1 @poll() to label %done unwind label %pad
pad:
  %exception = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %exception
done:
  call void @free(ptr %p)
  ret void
}

declare i32 @checksum(ptr) memory(read)
declare i64 @address_of(ptr) memory(none)

define i64 @callee_only_reads() {
  %a = call ptr @malloc(i64 8) ; information memory-leak
  %sum = call i32 @checksum(ptr %a)
  %b = call ptr @malloc(i64 8)
  %handle = call i64 @address_of(ptr %b)
  ret i64 %handle
}
