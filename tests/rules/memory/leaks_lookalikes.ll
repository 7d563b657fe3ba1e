declare ptr @malloc(i64)
declare ptr @realloc(ptr, i64)
declare void @free(ptr)
declare void @unknown(ptr)

define void @switch_lists_an_enumeration(i32 %kind) {
  %p = call ptr @malloc(i64 8)
  switch i32 %kind, label %end [i32 0, label %first
                                i32 1, label %second]
first:
  call void @free(ptr %p)
  br label %end
second:
  call void @unknown(ptr %p)
  br label %end
end:
  ret void
}

define i32 @default_forgets(i32 %kind) {
  %p = call ptr @malloc(i64 8) ; information memory-leak
  switch i32 %kind, label %other [i32 0, label %first
                                  i32 1, label %second]
first:
  call void @free(ptr %p)
  ret i32 0
second:
  call void @unknown(ptr %p)
  ret i32 1
other:
  ret i32 -1
}

define void @frees_by_realloc() {
  %p = call ptr @malloc(i64 8)
  %none = call ptr @realloc(ptr %p, i64 0)
  %q = call ptr @malloc(i64 8)
  %more = call ptr @realloc(ptr %q, i64 16) ; information memory-leak
  ret void
}

define void @aligned_and_lost() {
  %p = call ptr @malloc(i64 128) ; information memory-leak
  %address = ptrtoint ptr %p to i64
  %above = add i64 %address, 63
  %rest = urem i64 %above, 64
  %rounded = sub i64 %above, %rest
  %aligned = inttoptr i64 %rounded to ptr
  store i8 1, ptr %aligned
  ret void
}

define ptr @aligned_and_returned() {
  %p = call ptr @malloc(i64 128)
  %address = ptrtoint ptr %p to i64
  %above = add i64 %address, 63
  %rounded = and i64 %above, -64
  %aligned = inttoptr i64 %rounded to ptr
  %second = getelementptr i8, ptr %aligned, i64 1
  ret ptr %second
}

define void @aligned_and_tested() {
  %p = call ptr @malloc(i64 128)
  %address = ptrtoint ptr %p to i64
  %above = add i64 %address, 63
  %rounded = and i64 %above, -64
  %aligned = inttoptr i64 %rounded to ptr
  %failed = icmp eq ptr %aligned, null
  br i1 %failed, label %end, label %work
work:
  store i8 1, ptr %aligned
  call void @free(ptr %p)
  br label %end
end:
  ret void
}

define void @grows_in_each_round() {
entry:
  %first = call ptr @malloc(i64 8)
  br label %round
round:
  %old = phi ptr [%first, %entry], [%new, %grown]
  %number = phi i32 [0, %entry], [%next, %grown]
  %new = call ptr @realloc(ptr %old, i64 16)
  %failed = icmp eq ptr %new, null
  br i1 %failed, label %end, label %grown
grown:
  %next = add i32 %number, 1
  %is_last = icmp eq i32 %next, 3
  br i1 %is_last, label %end, label %round
end:
  %last = phi ptr [%old, %round], [%new, %grown]
  call void @free(ptr %last)
  ret void
}
