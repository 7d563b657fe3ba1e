; What an exception skips has not happened.
declare ptr @malloc(i64)
declare void @free(ptr)
declare void @may_throw()
declare i32 @personality(...)

define void @consume(ptr %p) {
  call void @may_throw()
  call void @free(ptr %p)
  ret void
}

define void @freed_by_the_handler() personality ptr @personality {
  %p = call ptr @malloc(i64 1)
  invoke void @consume(ptr %p) to label %returned unwind label %handler
returned:
  store i8 0, ptr %p ; warning use-after-free
  ret void
handler:
  %caught = landingpad { ptr, i32 } cleanup
  call void @free(ptr %p)
  resume { ptr, i32 } %caught
}

define void @freed_before_the_call() personality ptr @personality {
  %p = call ptr @malloc(i64 1)
  call void @free(ptr %p)
  invoke void @may_throw() to label %returned unwind label %handler
returned:
  ret void
handler:
  %caught = landingpad { ptr, i32 } cleanup
  call void @free(ptr %p) ; warning double-free
  resume { ptr, i32 } %caught
}

declare void @throw_closed() noreturn

define void @require_open(ptr %open) {
  %is_open = load i1, ptr %open
  br i1 %is_open, label %end, label %closed
closed:
  call void @throw_closed()
  unreachable
end:
  ret void
}

define void @put(ptr %open, ptr %p) {
  call void @require_open(ptr %open)
  store i8 0, ptr %p
  ret void
}

define void @close(ptr %open, ptr %p) {
  call void @require_open(ptr %open)
  call void @free(ptr %p)
  store i1 false, ptr %open
  ret void
}

define i8 @next(ptr %open, ptr %p) {
  call void @require_open(ptr %open)
  %old = load i8, ptr %p
  %new = add i8 %old, 1
  ret i8 %new
}

define void @put_first(ptr %open, ptr %p) {
  store i8 0, ptr %p
  call void @require_open(ptr %open)
  ret void
}

define void @methods_of_a_closed_file(ptr %open, ptr %p) {
  %unwritten = alloca i8
  call void @close(ptr %open, ptr %p)
  call void @put(ptr %open, ptr %p)
  call void @close(ptr %open, ptr %p)
  %value = call i8 @next(ptr %open, ptr %unwritten)
  ret void
}

define void @checked_too_late(ptr %open, ptr %p) {
  call void @close(ptr %open, ptr %p)
  call void @put_first(ptr %open, ptr %p) ; warning use-after-free
  ret void
}

define i8 @value_of_an_empty_optional() {
  %optional = alloca [2 x i8]
  store i1 false, ptr %optional
  call void @require_open(ptr %optional)
  %payload = getelementptr i8, ptr %optional, i64 1
  %value = load i8, ptr %payload
  %sum = add i8 %value, 1
  ret i8 %sum
}

define void @put_or_die(ptr %open, ptr %p) nounwind {
  call void @require_open(ptr %open)
  store i8 0, ptr %p
  ret void
}

define void @nothing_to_catch(ptr %open, ptr %p) {
  call void @free(ptr %p)
  call void @put_or_die(ptr %open, ptr %p) ; warning use-after-free
  ret void
}
