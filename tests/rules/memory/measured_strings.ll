; Copies that a look at the string keeps from running.
@long = constant [11 x i8] c"0123456789\00"

declare void @use(ptr)
declare i64 @strlen(ptr)
declare ptr @memchr(ptr, i32, i64)
declare ptr @strcpy(ptr, ptr)

define void @no_length_wraps(ptr %t) {
entry:
  %b = alloca [4 x i8]
  %n = call i64 @strlen(ptr %t)
  %more = add i64 %n, 10
  %never = icmp ult i64 %more, 4
  br i1 %never, label %dead, label %next
dead:
  call ptr @strcpy(ptr %b, ptr @long)
  br label %next
next:
  %short = icmp ult i64 %more, 11
  br i1 %short, label %empty, label %done
empty:
  call ptr @strcpy(ptr %b, ptr @long) ; warning out-of-bounds
  br label %done
done:
  call void @use(ptr %b)
  ret void
}

define void @searched(ptr %other) {
entry:
  %b = alloca [4 x i8]
  %end = call ptr @memchr(ptr @long, i32 0, i64 4)
  %fits = icmp ne ptr %end, null
  br i1 %fits, label %dead, label %next
dead:
  call ptr @strcpy(ptr %b, ptr @long)
  br label %next
next:
  %wrong = call ptr @memchr(ptr %other, i32 0, i64 4)
  %seems = icmp ne ptr %wrong, null
  br i1 %seems, label %copy, label %done
copy:
  call ptr @strcpy(ptr %b, ptr @long) ; warning out-of-bounds
  br label %done
done:
  call void @use(ptr %b)
  ret void
}

define void @counted() {
entry:
  %b = alloca [4 x i8]
  br label %scan
scan:
  %n = phi i64 [ 0, %entry ], [ %following, %scan ]
  %at = getelementptr i8, ptr @long, i64 %n
  %character = load i8, ptr %at
  %following = add i64 %n, 1
  %is_end = icmp eq i8 %character, 0
  br i1 %is_end, label %test, label %scan
test:
  %fits = icmp ult i64 %n, 4
  br i1 %fits, label %dead, label %done
dead:
  call ptr @strcpy(ptr %b, ptr @long)
  br label %done
done:
  call void @use(ptr %b)
  ret void
}
