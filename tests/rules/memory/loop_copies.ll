declare void @show(ptr)
declare void @emit(i32)

; The test for null was a destructor's, later in the loop.
define void @unswitched_and_unrolled(ptr %p) {
  %none = icmp eq ptr %p, null
  %frozen = freeze i1 %none
  br i1 %frozen, label %without, label %with
without:
  %a = load i32, ptr %p
  call void @emit(i32 %a)
  ret void
with:
  %b = load i32, ptr %p
  call void @emit(i32 %b)
  call void @show(ptr %p)
  ret void
}

define void @unswitched(ptr noundef %p, i32 %n) {
entry:
  %none = icmp eq ptr %p, null
  br i1 %none, label %start_without, label %start_with
start_without:
  br label %without
without:
  %i = phi i32 [ 0, %start_without ], [ %i1, %without ]
  %a = load i32, ptr %p
  call void @emit(i32 %a)
  %i1 = add i32 %i, 1
  %more = icmp slt i32 %i1, %n
  br i1 %more, label %without, label %end
start_with:
  br label %with
with:
  %j = phi i32 [ 0, %start_with ], [ %j1, %with ]
  %b = load i32, ptr %p
  call void @emit(i32 %b)
  call void @show(ptr %p)
  %j1 = add i32 %j, 1
  %again = icmp slt i32 %j1, %n
  br i1 %again, label %with, label %end
end:
  ret void
}

define void @only_when_null(ptr noundef %p, i32 %n) {
entry:
  %none = icmp eq ptr %p, null
  br i1 %none, label %start, label %end
start:
  br label %loop
loop:
  %i = phi i32 [ 0, %start ], [ %i1, %loop ]
  %a = load i32, ptr %p ; warning null-dereference
  call void @emit(i32 %a)
  %i1 = add i32 %i, 1
  %more = icmp slt i32 %i1, %n
  br i1 %more, label %loop, label %end
end:
  ret void
}

; The pairs only run if the end is far enough, which the program rules out.
define void @unrolled_up_to_a_pointer(i1 %empty, i64 %n) {
entry:
  %one = alloca [1 x i8]
  call void @show(ptr %one)
  br i1 %empty, label %join, label %some
some:
  %last = getelementptr i8, ptr %one, i64 %n
  br label %join
join:
  %end = phi ptr [ %one, %entry ], [ %last, %some ]
  %from = ptrtoint ptr %one to i64
  %to = ptrtoint ptr %end to i64
  %count = sub i64 %to, %from
  %few = icmp ult i64 %count, 2
  br i1 %few, label %done, label %pairs
pairs:
  %at = phi ptr [ %one, %join ], [ %next, %pairs ]
  store i8 0, ptr %at
  %second = getelementptr i8, ptr %at, i64 1
  store i8 0, ptr %second
  %next = getelementptr i8, ptr %at, i64 2
  %over = icmp eq ptr %next, %end
  br i1 %over, label %done, label %pairs
done:
  call void @show(ptr %one)
  ret void
}
