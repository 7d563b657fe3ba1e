; Offsets that are not linear in their counters.

define void @in_slots() {
entry:
  %ring = alloca [2 x i32]
  %i = alloca i32
  store i32 0, ptr %i
  br label %test
test:
  %now = load i32, ptr %i
  %more = icmp slt i32 %now, 9
  br i1 %more, label %body, label %done
body:
  %k = load i32, ptr %i
  %r = srem i32 %k, 3
  %wide = sext i32 %r to i64
  %p = getelementptr [2 x i32], ptr %ring, i64 0, i64 %wide
  store i32 0, ptr %p ; warning out-of-bounds
  %bit = and i32 %k, 1
  %q = getelementptr i32, ptr %ring, i32 %bit
  store i32 0, ptr %q
  %next = add i32 %k, 1
  store i32 %next, ptr %i
  br label %test
done:
  ret void
}

@bits = global [12 x i8] zeroinitializer

define void @rotated(i64 %seed) {
entry:
  br label %body
body:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %down = phi i64 [ 99, %entry ], [ %lower, %body ]
  %byte = lshr i64 %i, 3
  %p = getelementptr i8, ptr @bits, i64 %byte
  store i8 0, ptr %p ; warning out-of-bounds
  ; The counters move in step, so their sum is always 99.
  %sum = add i64 %i, %down
  %ninth = udiv i64 %sum, 9
  %q = getelementptr i8, ptr @bits, i64 %ninth
  store i8 0, ptr %q
  %any = and i64 %seed, 15
  %r = getelementptr i8, ptr @bits, i64 %any
  store i8 0, ptr %r
  ; The product wraps before it is widened.
  %short = trunc i64 %i to i32
  %hash = mul i32 %short, 1640531535
  %long = zext i32 %hash to i64
  %top = lshr i64 %long, 29
  %s = getelementptr i8, ptr @bits, i64 %top
  store i8 0, ptr %s
  %next = add i64 %i, 1
  %lower = add i64 %down, -1
  %end = icmp eq i64 %next, 100
  br i1 %end, label %done, label %body
done:
  ret void
}

define void @leaves_early(ptr %stop) {
entry:
  br label %body
body:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %r = urem i64 %i, 16
  %p = getelementptr i8, ptr @bits, i64 %r
  %c = load i8, ptr %p
  %last = icmp eq i8 %c, 0
  br i1 %last, label %done, label %latch
latch:
  %next = add i64 %i, 1
  %end = icmp eq i64 %next, 100
  br i1 %end, label %done, label %body
done:
  ret void
}
