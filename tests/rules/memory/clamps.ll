declare void @show(ptr)

define void @selected(i32 %n) {
  %few = alloca [3 x i8]
  %small = icmp slt i32 %n, 3
  %used = select i1 %small, i32 %n, i32 3
  %four = icmp sle i32 4, %used
  br i1 %four, label %wide, label %end
wide:
  store i32 0, ptr %few, align 1
  br label %end
end:
  call void @show(ptr %few)
  ret void
}

define void @clamped_from_below(i32 %n) {
  %few = alloca [3 x i8]
  %small = icmp slt i32 %n, 3
  %used = select i1 %small, i32 3, i32 %n
  %four = icmp sle i32 4, %used
  br i1 %four, label %wide, label %end
wide:
  store i32 0, ptr %few, align 1 ; warning out-of-bounds
  br label %end
end:
  call void @show(ptr %few)
  ret void
}

define void @widened_conditions(i1 %big, i32 %flags) {
entry:
  %few = alloca [3 x i8]
  %n = select i1 %big, i32 3, i32 2
  %short = icmp sle i32 %n, 3
  %wide_short = zext i1 %short to i32
  %either = or i32 %wide_short, %flags
  %skip = icmp ne i32 %either, 0
  br i1 %skip, label %end, label %wide
wide:
  store i32 0, ptr %few, align 1
  br label %end
end:
  call void @show(ptr %few)
  ret void
}

define void @widened_and(i1 %big, i1 %wanted) {
entry:
  %few = alloca [3 x i8]
  %n = select i1 %big, i32 3, i32 2
  %long = icmp sgt i32 %n, 3
  %wide_long = zext i1 %long to i32
  %wide_wanted = zext i1 %wanted to i32
  %both = and i32 %wide_long, %wide_wanted
  %go = icmp ne i32 %both, 0
  br i1 %go, label %wide, label %end
wide:
  store i32 0, ptr %few, align 1
  br label %end
end:
  call void @show(ptr %few)
  ret void
}
