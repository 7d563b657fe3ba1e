define float @overlap(ptr %p, ptr %q) {
  %next = getelementptr i8, ptr %p, i64 8
  %inside = getelementptr i8, ptr %p, i64 2
  store i32 1, ptr %p, !tbaa !3
  %same = load i32, ptr %p
  store i32 %same, ptr %inside
  store i32 3, ptr %q
  store i32 4, ptr %next
  %punned = load float, ptr %p, !tbaa !4
  ret float %punned
}

!0 = !{!"types"}
!1 = !{!"int", !0, i64 0}
!2 = !{!"float", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
