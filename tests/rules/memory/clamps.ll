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
