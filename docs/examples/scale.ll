define void @scale(ptr %out, ptr %factor, ptr %count) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %by = load float, ptr %factor, !tbaa !3
  %at = getelementptr float, ptr %out, i64 %i
  store float %by, ptr %at, !tbaa !3
  %next = add i64 %i, 1
  %n = load i64, ptr %count, !tbaa !4
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

!0 = !{!"C"}
!1 = !{!"float", !0, i64 0}
!2 = !{!"long", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
