; Leaks from members of local variables, through `realloc` and past `printf`, with look-alikes.

%buffer = type { i64, ptr }

@kept = global ptr null
@format = constant [3 x i8] c"%s\00"

declare ptr @malloc(i64)
declare ptr @calloc(i64, i64)
declare ptr @realloc(ptr, i64)
declare void @free(ptr)
declare i32 @printf(ptr, ...)
declare void @abort() noreturn nounwind
declare i1 @poll()
declare void @unknown(ptr)
declare void @destroy(ptr captures(none))

define void @fill(ptr %s) {
  %member = getelementptr %buffer, ptr %s, i64 0, i32 1
  %p = load ptr, ptr %member
  store i8 1, ptr %p
  ret void
}

define void @clear(ptr %s) {
  %member = getelementptr %buffer, ptr %s, i64 0, i32 1
  %p = load ptr, ptr %member
  call void @free(ptr %p)
  ret void
}

define void @publish(ptr %s) {
  %member = getelementptr %buffer, ptr %s, i64 0, i32 1
  %p = load ptr, ptr %member
  store i8 1, ptr %p
  store ptr %p, ptr @kept
  ret void
}

define void @publish_by_callee(ptr %s) {
  call void @publish(ptr %s)
  ret void
}

define void @clear_unseen(ptr %s) {
  %member = getelementptr %buffer, ptr %s, i64 0, i32 1
  %p = load ptr, ptr %member
  call void @destroy(ptr %p)
  ret void
}

define void @clear_if(ptr %s, i1 %owns) {
  %member = getelementptr %buffer, ptr %s, i64 0, i32 1
  %p = load ptr, ptr %member
  store i8 1, ptr %p
  br i1 %owns, label %yes, label %done
yes:
  call void @free(ptr %p)
  br label %done
done:
  ret void
}

define void @only_filled() {
  %s = alloca %buffer
  %member = getelementptr %buffer, ptr %s, i64 0, i32 1
  %p = call ptr @malloc(i64 8) ; information memory-leak
  store ptr %p, ptr %member
  call void @fill(ptr %s)
  ret void
}

define void @returns_before_clearing() {
  %s = alloca %buffer
  %member = getelementptr %buffer, ptr %s, i64 0, i32 1
  %p = call ptr @malloc(i64 8) ; information memory-leak
  store ptr %p, ptr %member
  call void @fill(ptr %s)
  %failed = call i1 @poll()
  br i1 %failed, label %done, label %rest
rest:
  call void @clear(ptr %s)
  br label %done
done:
  ret void
}

define void @returns_before_escaping() {
  %s = alloca %buffer
  %member = getelementptr %buffer, ptr %s, i64 0, i32 1
  %p = call ptr @malloc(i64 8) ; information memory-leak
  store ptr %p, ptr %member
  %failed = call i1 @poll()
  br i1 %failed, label %done, label %rest
rest:
  call void @unknown(ptr %s)
  br label %done
done:
  ret void
}

define void @null_when_cleared() {
  %s = alloca %buffer
  %member = getelementptr %buffer, ptr %s, i64 0, i32 1
  %p = call ptr @malloc(i64 8) ; information memory-leak
  store ptr %p, ptr %member
  store ptr null, ptr %member
  call void @clear(ptr %s)
  ret void
}

define void @cleared() {
  %s = alloca %buffer
  %member = getelementptr %buffer, ptr %s, i64 0, i32 1
  %p = call ptr @malloc(i64 8)
  store ptr %p, ptr %member
  call void @clear(ptr %s)
  ret void
}

define void @published() {
  %s = alloca %buffer
  %member = getelementptr %buffer, ptr %s, i64 0, i32 1
  %p = call ptr @malloc(i64 8)
  store ptr %p, ptr %member
  call void @publish(ptr %s)
  ret void
}

define void @published_by_callee() {
  %s = alloca %buffer
  %member = getelementptr %buffer, ptr %s, i64 0, i32 1
  %p = call ptr @malloc(i64 8)
  store ptr %p, ptr %member
  call void @publish_by_callee(ptr %s)
  ret void
}

define void @cleared_unseen() {
  %s = alloca %buffer
  %member = getelementptr %buffer, ptr %s, i64 0, i32 1
  %p = call ptr @malloc(i64 8)
  store ptr %p, ptr %member
  call void @clear_unseen(ptr %s)
  ret void
}

define void @escapes_afterwards() {
  %s = alloca %buffer
  %member = getelementptr %buffer, ptr %s, i64 0, i32 1
  %p = call ptr @malloc(i64 8)
  store ptr %p, ptr %member
  call void @unknown(ptr %s)
  ret void
}

define void @perhaps_cleared(i1 %owns) {
  %s = alloca %buffer
  %member = getelementptr %buffer, ptr %s, i64 0, i32 1
  %p = call ptr @malloc(i64 8)
  store ptr %p, ptr %member
  call void @clear_if(ptr %s, i1 %owns)
  ret void
}

define void @escaped_before() {
  %s = alloca %buffer
  %member = getelementptr %buffer, ptr %s, i64 0, i32 1
  call void @unknown(ptr %s)
  %p = call ptr @malloc(i64 8)
  store ptr %p, ptr %member
  %done = call i1 @poll()
  ret void
}

define void @printed() {
  %p = call ptr @calloc(i64 8, i64 1) ; information memory-leak
  %n = call i32 (ptr, ...) @printf(ptr @format, ptr %p)
  ret void
}

define ptr @resize(ptr %p, i64 %n) {
  %q = call ptr @realloc(ptr %p, i64 %n)
  ret ptr %q
}

define ptr @resize_or_free(ptr %p, i64 %n) {
  %q = call ptr @realloc(ptr %p, i64 %n)
  %null = icmp eq ptr %q, null
  br i1 %null, label %fail, label %done
fail:
  call void @free(ptr %p)
  br label %done
done:
  ret ptr %q
}

define ptr @resize_or_abort(ptr %p, i64 %n) {
  %q = call ptr @realloc(ptr %p, i64 %n)
  %null = icmp eq ptr %q, null
  br i1 %null, label %fail, label %done
fail:
  call void @abort()
  unreachable
done:
  ret ptr %q
}

define void @lost_if_wrapper_fails() {
  %p = call ptr @malloc(i64 8) ; information memory-leak
  %q = call ptr @resize(ptr %p, i64 16)
  %null = icmp eq ptr %q, null
  br i1 %null, label %done, label %rest
rest:
  call void @free(ptr %q)
  br label %done
done:
  ret void
}

define void @freed_if_wrapper_fails() {
  %p = call ptr @malloc(i64 8)
  %q = call ptr @resize_or_free(ptr %p, i64 16)
  %null = icmp eq ptr %q, null
  br i1 %null, label %done, label %rest
rest:
  call void @free(ptr %q)
  br label %done
done:
  ret void
}

define void @wrapper_cannot_fail() {
  %p = call ptr @malloc(i64 8)
  %q = call ptr @resize_or_abort(ptr %p, i64 16)
  %null = icmp eq ptr %q, null
  br i1 %null, label %done, label %rest
rest:
  call void @free(ptr %q)
  br label %done
done:
  ret void
}

define void @lost_after_growing(i64 %n) {
entry:
  br label %test
test:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %p = phi ptr [ null, %entry ], [ %q, %body ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %after
body:
  %next = add nsw i64 %i, 1
  %q = call ptr @resize_or_abort(ptr %p, i64 %next) ; information memory-leak
  br label %test
after:
  %failed = call i1 @poll()
  br i1 %failed, label %done, label %rest
rest:
  call void @free(ptr %p)
  br label %done
done:
  ret void
}

define void @freed_if_grown(i64 %n) {
entry:
  br label %test
test:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %p = phi ptr [ null, %entry ], [ %q, %body ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %after
body:
  %next = add nsw i64 %i, 1
  %q = call ptr @resize_or_abort(ptr %p, i64 %next)
  br label %test
after:
  %failed = icmp sle i64 %n, 0
  br i1 %failed, label %done, label %rest
rest:
  call void @free(ptr %p)
  br label %done
done:
  ret void
}
