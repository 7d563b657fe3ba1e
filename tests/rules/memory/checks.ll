; Callees that check their arguments, and loops whose first or last test is known.
declare ptr @malloc(i64)
declare void @free(ptr)
declare void @abort() noreturn
declare i1 @undecided()

define void @in_range(i32 %i, i32 %n) {
  %negative = icmp slt i32 %i, 0
  br i1 %negative, label %fail, label %upper
upper:
  %large = icmp sge i32 %i, %n
  br i1 %large, label %fail, label %fine
fail:
  call void @abort()
  unreachable
fine:
  ret void
}

define void @below_four(i32 %i) {
  call void @in_range(i32 %i, i32 4)
  ret void
}

define void @may_stop_at_four(i32 %i) {
  %four = icmp eq i32 %i, 4
  br i1 %four, label %ask, label %fine
ask:
  %stop = call i1 @undecided()
  br i1 %stop, label %fail, label %fine
fail:
  call void @abort()
  unreachable
fine:
  ret void
}

define void @check_that_fails() {
  %p = call ptr @malloc(i64 4)
  call void @free(ptr %p)
  call void @below_four(i32 4)
  call void @free(ptr %p)
  ret void
}

define void @check_that_passes() {
  %a = alloca [4 x i8]
  %past = getelementptr i8, ptr %a, i64 4
  call void @below_four(i32 3)
  store i8 0, ptr %past ; warning out-of-bounds
  ret void
}

define void @check_that_may_pass() {
  %p = call ptr @malloc(i64 4)
  call void @free(ptr %p)
  call void @may_stop_at_four(i32 4)
  call void @free(ptr %p) ; warning double-free
  ret void
}

define void @loop_that_never_starts() {
entry:
  %a = alloca [4 x i8]
  %past = getelementptr i8, ptr %a, i64 4
  br label %test
test:
  %i = phi i32 [ 4, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, 4
  br i1 %more, label %body, label %done
body:
  store i8 0, ptr %past
  %next = shl i32 %i, 1
  br label %test
done:
  ret void
}

define void @no_remainder() {
entry:
  %a = alloca [8 x i8]
  %past = getelementptr i8, ptr %a, i64 8
  br label %test
test:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %end = add i32 %i, 4
  %fits = icmp sle i32 %end, 8
  br i1 %fits, label %body, label %rest
body:
  %next = add i32 %i, 4
  br label %test
rest:
  %left = icmp slt i32 %i, 8
  br i1 %left, label %never, label %done
never:
  store i8 0, ptr %past
  ret void
done:
  ret void
}
