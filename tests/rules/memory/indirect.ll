; Faults that show only through memory, globals, callees and function pointers.
declare ptr @malloc(i64)
declare void @free(ptr)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare i32 @printf(ptr, ...)

@held = internal global ptr null
@table = global [2 x i32] zeroinitializer
@never_set = internal global i32 0
@set_elsewhere = internal global i32 0
@taken = internal global i32 0
@takes = global ptr @taken
@releases = constant [2 x ptr] [ptr @keep, ptr @release]
@plain = constant [3 x i8] c"%d\00"
@counting = constant [3 x i8] c"%n\00"

define void @put(ptr %holder) {
  %p = load ptr, ptr %holder
  store i8 1, ptr %p
  ret void
}

define void @put_if(ptr %holder, i1 %c) {
  br i1 %c, label %yes, label %end
yes:
  call void @put(ptr %holder)
  br label %end
end:
  ret void
}

define void @through_a_holder(i1 %c) {
  %holder = alloca ptr
  %p = call ptr @malloc(i64 4)
  store ptr %p, ptr %holder
  call void @free(ptr %p)
  call void @put_if(ptr %holder, i1 %c)
  call void @put(ptr %holder) ; warning use-after-free
  ret void
}

define void @drop() {
  %p = load ptr, ptr @held
  call void @free(ptr %p)
  ret void
}

define void @through_a_global() {
  %p = call ptr @malloc(i64 4)
  store ptr %p, ptr @held
  call i32 (ptr, ...) @printf(ptr @plain, i32 1)
  call void @free(ptr %p)
  call void @drop() ; warning double-free
  ret void
}

define void @a_format_that_writes() {
  %p = call ptr @malloc(i64 4)
  store ptr %p, ptr @held
  call i32 (ptr, ...) @printf(ptr @counting, ptr @held)
  call void @free(ptr %p)
  call void @drop()
  ret void
}

define void @construct(ptr %out, i64 %bytes) {
  %p = call ptr @malloc(i64 %bytes)
  store ptr %p, ptr %out
  ret void
}

define void @through_a_copy() {
  %first = alloca { ptr, i64 }
  %second = alloca { ptr, i64 }
  call void @construct(ptr %first, i64 4)
  call void @llvm.memcpy.p0.p0.i64(ptr %second, ptr %first, i64 16, i1 false)
  %p = load ptr, ptr %second
  store i64 0, ptr %p ; warning out-of-bounds
  ret void
}

define void @renew(ptr %holder) {
  %old = load ptr, ptr %holder
  call void @free(ptr %old)
  call void @construct(ptr %holder, i64 4)
  ret void
}

define void @renewed_on_one_path(i1 %c) {
  %holder = alloca ptr
  call void @construct(ptr %holder, i64 4)
  br i1 %c, label %yes, label %end
yes:
  call void @renew(ptr %holder)
  br label %end
end:
  call void @put(ptr %holder)
  ret void
}

define void @keep(ptr %p) {
  ret void
}

define void @release(ptr %p) {
  call void @free(ptr %p)
  ret void
}

define void @apply(ptr %f, ptr %p) {
  call void %f(ptr %p)
  ret void
}

define void @through_pointers_to_functions(i64 %i) {
  %a = alloca i32
  %place = getelementptr ptr, ptr @releases, i64 %i
  %either = load ptr, ptr %place
  call void %either(ptr %a)
  call void @apply(ptr @keep, ptr %a)
  call void @apply(ptr @free, ptr %a) ; warning invalid-free
  %second = load ptr, ptr getelementptr (ptr, ptr @releases, i64 1)
  call void %second(ptr %a) ; warning invalid-free
  ret void
}

define void @own_fault() {
  store i32 0, ptr getelementptr (i32, ptr @table, i64 2) ; warning out-of-bounds
  ret void
}

define void @set_at(i64 %i) {
  %p = getelementptr i32, ptr @table, i64 %i
  store i32 0, ptr %p
  ret void
}

define void @callers_fault() {
  call void @own_fault()
  call void @set_at(i64 1)
  call void @set_at(i64 2) ; warning out-of-bounds
  ret void
}

define void @set() {
  store i32 1, ptr @set_elsewhere
  ret void
}

define void @flags() {
  %a = alloca i8
  %first = load i32, ptr @never_set
  switch i32 %first, label %dead [i32 0, label %next]
dead:
  store i16 0, ptr %a
  ret void
next:
  %second = load i32, ptr @set_elsewhere
  switch i32 %second, label %written [i32 0, label %last]
written:
  store i32 0, ptr %a ; warning out-of-bounds
  ret void
last:
  %third = load i32, ptr @taken
  switch i32 %third, label %escaped [i32 0, label %end]
escaped:
  store i64 0, ptr %a ; warning out-of-bounds
  ret void
end:
  ret void
}
