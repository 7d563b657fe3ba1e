declare void @rebuild(ptr)
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define i32 @high_word(double %x) {
  %d = alloca double
  store double %x, ptr %d, !tbaa !12
  %high = getelementptr i8, ptr %d, i64 4
  %v = load i32, ptr %high, !tbaa !10 ; warning tbaa-violation
  %again = load i32, ptr %d, !tbaa !10
  %sum = add i32 %v, %again
  ret i32 %sum
}

define i32 @through_a_variable(ptr %p) {
  %slot = alloca ptr
  store ptr %p, ptr %slot
  %a = load ptr, ptr %slot
  store float 1.0, ptr %a, !tbaa !11
  %b = load ptr, ptr %slot
  %v = load i32, ptr %b, !tbaa !10 ; warning tbaa-violation
  ret i32 %v
}

define i32 @in_a_promoted_slot(i32 %x) {
  %slot = alloca i32
  store i32 %x, ptr %slot, !tbaa !11
  %v = load i32, ptr %slot, !tbaa !10 ; warning tbaa-violation
  ret i32 %v
}

define i32 @another_struct(ptr %p) {
  store i32 1, ptr %p, !tbaa !20
  %v = load i32, ptr %p, !tbaa !22 ; warning tbaa-violation
  ret i32 %v
}

define i32 @another_member(ptr %p, i64 %i) {
  %at = getelementptr i64, ptr %p, i64 %i
  store i32 1, ptr %at, !tbaa !21
  %v = load i32, ptr %at, !tbaa !20 ; warning tbaa-violation
  ret i32 %v
}

define i32 @member_and_scalar(ptr %p) {
  %second = getelementptr i8, ptr %p, i64 4
  store i32 1, ptr %p, !tbaa !20
  store i32 2, ptr %second, !tbaa !21
  %v = load i32, ptr %p, !tbaa !10
  ret i32 %v
}

define i32 @past_a_store_that_cannot_mend_it(ptr %p, ptr %q) {
  store float 1.0, ptr %p, !tbaa !11
  store double 1.0, ptr %q, !tbaa !12
  %v = load i32, ptr %p, !tbaa !10 ; warning tbaa-violation
  ret i32 %v
}

define i32 @past_a_store_that_may(ptr %p, ptr %q) {
  store float 1.0, ptr %p, !tbaa !11
  store i32 1, ptr %q, !tbaa !10
  %v = load i32, ptr %p, !tbaa !10
  ret i32 %v
}

define i32 @on_one_path(ptr %p, i1 %c) {
  br i1 %c, label %set, label %get
set:
  store float 1.0, ptr %p, !tbaa !11
  br label %get
get:
  %v = load i32, ptr %p, !tbaa !10 ; information tbaa-violation
  ret i32 %v
}

define i32 @filled_by_a_loop(ptr %p) {
entry:
  br label %fill
fill:
  %i = phi i64 [ 0, %entry ], [ %next, %fill ]
  %at = getelementptr float, ptr %p, i64 %i
  store float 1.0, ptr %at, !tbaa !11
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, 8
  br i1 %more, label %fill, label %done
done:
  %last = getelementptr i32, ptr %p, i64 7
  %v = load i32, ptr %last, !tbaa !10 ; warning tbaa-violation
  ret i32 %v
}

define void @converted_in_place(ptr %p) {
entry:
  br label %convert
convert:
  %i = phi i64 [ 0, %entry ], [ %next, %convert ]
  %at = getelementptr float, ptr %p, i64 %i
  %n = load i32, ptr %at, !tbaa !10
  %f = sitofp i32 %n to float
  store float %f, ptr %at, !tbaa !11
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, 8
  br i1 %more, label %convert, label %done
done:
  ret void
}

define i32 @placement_new(ptr %p) {
  store float 1.0, ptr %p, !tbaa !11
  store i32 1, ptr %p, !tbaa !10
  %v = load i32, ptr %p, !tbaa !10
  store float 2.0, ptr %p, !tbaa !11
  ret i32 %v
}

define i32 @rebuilt_by_a_callee_or_a_copy(ptr %p, ptr %q) {
  store float 1.0, ptr %p, !tbaa !11
  call void @rebuild(ptr %q)
  %v = load i32, ptr %p, !tbaa !10
  store float 1.0, ptr %p, !tbaa !11
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 4, i1 false)
  %w = load i32, ptr %p, !tbaa !10
  %sum = add i32 %v, %w
  ret i32 %sum
}

define void @reused_slot(ptr %out) {
  %slot = alloca i64
  call void @llvm.lifetime.start.p0(ptr %slot)
  store float 1.0, ptr %slot, !tbaa !11
  call void @llvm.lifetime.end.p0(ptr %slot)
  call void @llvm.lifetime.start.p0(ptr %slot)
  %padding = load i32, ptr %slot, !tbaa !10
  store i32 %padding, ptr %out
  ret void
}

define i32 @speculated_member(ptr %p, i1 %is_int) {
  store float 1.0, ptr %p, !tbaa !11
  %v = load i32, ptr %p, !tbaa !10
  %picked = select i1 %is_int, i32 %v, i32 0
  ret i32 %picked
}

define i8 @bytes_of_a_vtable_pointer(ptr %p, ptr %table) {
  store ptr %table, ptr %p, !tbaa !14
  %v = load i8, ptr %p, !tbaa !13
  ret i8 %v
}

define i32 @tags_of_two_languages(ptr %p) {
  store i32 1, ptr %p, !tbaa !32
  %v = load i32, ptr %p, !tbaa !10
  ret i32 %v
}

define i32 @after_a_loop_that_tests_first(ptr %p) {
entry:
  br label %test
test:
  %i = phi i64 [ 0, %entry ], [ %next, %fill ]
  %more = icmp slt i64 %i, 8
  br i1 %more, label %fill, label %done
fill:
  %at = getelementptr float, ptr %p, i64 %i
  store float 1.0, ptr %at, !tbaa !11
  %next = add i64 %i, 1
  br label %test
done:
  %v = load i32, ptr %p, !tbaa !10 ; warning tbaa-violation
  ret i32 %v
}

define i32 @member_picked_twice(ptr %p, i1 %is_float) {
  br i1 %is_float, label %set, label %join
set:
  store float 1.0, ptr %p, !tbaa !11
  br label %join
join:
  br i1 %is_float, label %done, label %get
get:
  %v = load i32, ptr %p, !tbaa !10
  ret i32 %v
done:
  ret i32 0
}

define void @set_float(ptr %p) {
  store float 1.0, ptr %p, !tbaa !11
  ret void
}

define void @set_float_then_int(ptr %p) {
  store float 1.0, ptr %p, !tbaa !11
  store i32 1, ptr %p, !tbaa !10
  ret void
}

define i32 @get_int(ptr %p) {
  %v = load i32, ptr %p, !tbaa !10
  ret i32 %v
}

define i32 @written_by_a_callee(ptr %p) {
  call void @set_float(ptr %p)
  %v = load i32, ptr %p, !tbaa !10 ; warning tbaa-violation
  ret i32 %v
}

define float @written_by_a_callee_as_read(ptr %p) {
  call void @set_float(ptr %p)
  %v = load float, ptr %p, !tbaa !11
  ret float %v
}

define i32 @retyped_by_a_callee(ptr %p) {
  call void @set_float_then_int(ptr %p)
  %v = load i32, ptr %p, !tbaa !10
  ret i32 %v
}

define i32 @read_by_a_callee(ptr %p) {
  store float 1.0, ptr %p, !tbaa !11
  %v = call i32 @get_int(ptr %p) ; warning tbaa-violation
  ret i32 %v
}

define i32 @two_views(ptr %i, ptr %f) {
  store i32 1, ptr %i, !tbaa !10
  store float 0.0, ptr %f, !tbaa !11
  %v = load i32, ptr %i, !tbaa !10
  ret i32 %v
}

define i32 @one_object_for_both(ptr %p) {
  %next = getelementptr i32, ptr %p, i64 1
  %apart = call i32 @two_views(ptr %p, ptr %next)
  %v = call i32 @two_views(ptr %p, ptr %p) ; warning tbaa-violation
  ret i32 %v
}

!0 = !{!"Simple C++ TBAA"}
!1 = !{!"omnipotent char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!"double", !1, i64 0}
!5 = !{!"vtable pointer", !0, i64 0}
!6 = !{!"Point", !2, i64 0, !2, i64 4}
!7 = !{!"Size", !2, i64 0, !2, i64 4}
!10 = !{!2, !2, i64 0}
!11 = !{!3, !3, i64 0}
!12 = !{!4, !4, i64 0}
!13 = !{!1, !1, i64 0}
!14 = !{!5, !5, i64 0}
!20 = !{!6, !2, i64 0}
!21 = !{!6, !2, i64 4}
!22 = !{!7, !2, i64 0}
!30 = !{!"another root"}
!31 = !{!"word", !30, i64 0}
!32 = !{!31, !31, i64 0}
