; What is freed has been stepped through its allocation.
declare ptr @calloc(i64, i64)
declare void @free(ptr)
declare void @fill(ptr)

define void @counted() {
entry:
  %start = call ptr @calloc(i64 10, i64 1)
  call void @fill(ptr %start)
  br label %test
test:
  %p = phi ptr [ %start, %entry ], [ %onward, %body ]
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i64 %i, 10
  br i1 %more, label %body, label %done
body:
  %onward = getelementptr i8, ptr %p, i64 1
  %next = add i64 %i, 1
  br label %test
done:
  call void @free(ptr %p) ; warning invalid-free
  ret void
}

define void @scanned() {
entry:
  %start = call ptr @calloc(i64 10, i64 1)
  call void @fill(ptr %start)
  br label %test
test:
  %p = phi ptr [ %start, %entry ], [ %onward, %body ]
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %c = load i8, ptr %p
  %more = icmp ne i8 %c, 0
  br i1 %more, label %body, label %done
body:
  %onward = getelementptr i8, ptr %p, i64 1
  %next = add i64 %i, 1
  br label %test
done:
  call void @free(ptr %p) ; information invalid-free
  ret void
}

define void @moved_back() {
entry:
  %start = call ptr @calloc(i64 10, i64 1)
  call void @fill(ptr %start)
  br label %test
test:
  %p = phi ptr [ %start, %entry ], [ %onward, %body ]
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i64 %i, 10
  br i1 %more, label %body, label %done
body:
  %onward = getelementptr i8, ptr %p, i64 1
  %next = add i64 %i, 1
  br label %test
done:
  %first = getelementptr i8, ptr %p, i64 -10
  call void @free(ptr %first)
  ret void
}

define void @not_all_the_way() {
entry:
  %start = call ptr @calloc(i64 10, i64 1)
  call void @fill(ptr %start)
  br label %test
test:
  %p = phi ptr [ %start, %entry ], [ %onward, %body ]
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i64 %i, 10
  br i1 %more, label %body, label %done
body:
  %onward = getelementptr i8, ptr %p, i64 1
  %next = add i64 %i, 1
  br label %test
done:
  %first = getelementptr i8, ptr %p, i64 -9
  call void @free(ptr %first) ; warning invalid-free
  ret void
}

define void @moved_back_by_count() {
entry:
  %start = call ptr @calloc(i64 10, i64 1)
  call void @fill(ptr %start)
  br label %test
test:
  %p = phi ptr [ %start, %entry ], [ %onward, %body ]
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %c = load i8, ptr %p
  %more = icmp ne i8 %c, 0
  br i1 %more, label %body, label %done
body:
  %onward = getelementptr i8, ptr %p, i64 1
  %next = add i64 %i, 1
  br label %test
done:
  %back = sub i64 0, %i
  %first = getelementptr i8, ptr %p, i64 %back
  call void @free(ptr %first)
  ret void
}

define void @compared() {
entry:
  %start = call ptr @calloc(i64 10, i64 1)
  call void @fill(ptr %start)
  br label %test
test:
  %p = phi ptr [ %start, %entry ], [ %onward, %body ]
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %c = load i8, ptr %p
  %more = icmp ne i8 %c, 0
  br i1 %more, label %body, label %done
body:
  %onward = getelementptr i8, ptr %p, i64 1
  %next = add i64 %i, 1
  br label %test
done:
  %same = icmp eq ptr %p, %start
  br i1 %same, label %release, label %keep
keep:
  call void @fill(ptr %start)
  ret void
release:
  call void @free(ptr %p)
  ret void
}

define void @none_counted() {
entry:
  %start = call ptr @calloc(i64 10, i64 1)
  call void @fill(ptr %start)
  br label %test
test:
  %p = phi ptr [ %start, %entry ], [ %onward, %body ]
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %c = load i8, ptr %p
  %more = icmp ne i8 %c, 0
  br i1 %more, label %body, label %done
body:
  %onward = getelementptr i8, ptr %p, i64 1
  %next = add i64 %i, 1
  br label %test
done:
  %same = icmp slt i64 %i, 1
  br i1 %same, label %release, label %keep
keep:
  call void @fill(ptr %start)
  ret void
release:
  call void @free(ptr %p)
  ret void
}
