; In each function, the lines marked `A` and `B` are asked about: the result, then a kind of reason.
; `A%p` asks about that pointer in the line, and not about what the line accesses.

@g = global i32 0
@h = global [8 x i32] zeroinitializer
@other_name = weak alias i32, ptr @g
declare void @unknown(ptr)
declare ptr @make()
declare ptr @malloc(i64)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define void @two_locals() {
  %a = alloca i32
  %b = alloca i32
  store i32 0, ptr %a ; A
  store i32 0, ptr %b ; B no distinct-objects
  ret void
}

define i32 @one_slot() {
  %a = alloca i32
  store i32 0, ptr %a ; A
  %v = load i32, ptr %a ; B must same-address
  ret i32 %v
}

define void @two_fields(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 4
  store i32 0, ptr %p ; A
  store i32 0, ptr %q ; B no offsets
  ret void
}

define void @a_field_and_the_whole(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 4
  store i64 0, ptr %p ; A
  store i32 0, ptr %q ; B partial overlap
  ret void
}

define void @two_indices(ptr %p, i64 %i, i64 %j) {
  %x = getelementptr i32, ptr %p, i64 %i
  %y = getelementptr i32, ptr %p, i64 %j
  store i32 0, ptr %x ; A
  store i32 0, ptr %y ; B may variable-offset
  ret void
}

define void @neighbours_through_zext(ptr %p, i32 %i) {
  %next = add i32 %i, 1
  %wide = zext i32 %i to i64
  %wide.next = zext i32 %next to i64
  %x = getelementptr i32, ptr %p, i64 %wide
  %y = getelementptr i32, ptr %p, i64 %wide.next
  store i32 0, ptr %x ; A
  store i32 0, ptr %y ; B no offsets
  ret void
}

define void @a_masked_index(ptr %p, i64 %i) {
  %low = and i64 %i, 3
  %x = getelementptr i32, ptr %p, i64 %low
  %y = getelementptr i32, ptr %p, i64 4
  store i32 0, ptr %x ; A
  store i32 0, ptr %y ; B no offsets
  ret void
}

define void @an_index_that_is_not_negative(ptr %p, i64 %i) {
  %tail = getelementptr inbounds nuw i8, ptr %p, i64 8
  %x = getelementptr inbounds nuw i8, ptr %tail, i64 %i
  store i64 0, ptr %p ; A
  store i8 0, ptr %x ; B no offsets
  ret void
}

define void @an_index_that_may_be_negative(ptr %p, i64 %i) {
  %tail = getelementptr inbounds nuw i8, ptr %p, i64 8
  %x = getelementptr inbounds i8, ptr %tail, i64 %i
  store i64 0, ptr %p ; A
  store i8 0, ptr %x ; B may variable-offset
  ret void
}

define void @plain_arguments(ptr %p, ptr %q) {
  store i32 0, ptr %p ; A
  store i32 0, ptr %q ; B may arguments
  ret void
}

define void @a_noalias_argument(ptr noalias %p, ptr %q) {
  store i32 0, ptr %p ; A
  store i32 0, ptr %q ; B no noalias
  ret void
}

define void @a_noalias_argument_that_escaped(ptr noalias %p) {
  call void @unknown(ptr %p)
  %q = call ptr @make()
  store i32 0, ptr %p ; A
  store i32 0, ptr %q ; B may escapes
  ret void
}

define void @escapes_too_late() {
  %a = alloca i32
  %q = call ptr @make()
  call void @unknown(ptr %a)
  store i32 0, ptr %a ; A
  store i32 0, ptr %q ; B no not-escaped
  ret void
}

define void @escaped_in_an_earlier_iteration() {
  %a = alloca i32
  br label %loop
loop:
  %q = call ptr @make()
  call void @unknown(ptr %a)
  store i32 0, ptr %a ; A
  store i32 0, ptr %q ; B may escapes
  br label %loop
}

define void @a_call_and_a_private_local(ptr %p) {
  %a = alloca [2 x i32]
  store i32 0, ptr %a ; A
  call void @unknown(ptr %p) ; B no not-escaped
  ret void
}

define void @a_call_and_a_global() {
  store i32 0, ptr @g ; A
  %q = call ptr @make() ; B may unknown-call
  ret void
}

define void @too_large_for_the_global(ptr %p) {
  store i32 0, ptr @g ; A
  store i64 0, ptr %p ; B no object-size
  ret void
}

define void @a_field_past_the_start(ptr %p) {
  %field = getelementptr inbounds i8, ptr %p, i64 16
  store i32 0, ptr @h ; A
  store i32 0, ptr %field ; B no offsets
  ret void
}

define void @an_alias_that_may_be_replaced() {
  store i32 0, ptr @g ; A
  store i32 0, ptr @other_name ; B may unknown-origin
  ret void
}

define void @crossed_selects(i1 %c) {
  %x = select i1 %c, ptr @g, ptr @h
  %y = select i1 %c, ptr @h, ptr @g
  store i32 0, ptr %x ; A
  store i32 0, ptr %y ; B no distinct-objects
  ret void
}

define void @selects_on_two_conditions(i1 %c, i1 %d) {
  %x = select i1 %c, ptr @g, ptr @h
  %y = select i1 %d, ptr @h, ptr @g
  store i32 0, ptr %x ; A
  store i32 0, ptr %y ; B may same-address
  ret void
}

define void @pointers_in_step(ptr %p) {
  %second = getelementptr i8, ptr %p, i64 4
  br label %loop
loop:
  %x = phi ptr [ %p, %0 ], [ %x.next, %loop ]
  %y = phi ptr [ %second, %0 ], [ %y.next, %loop ]
  store i32 0, ptr %x ; A
  store i32 0, ptr %y ; B no offsets
  %x.next = getelementptr i8, ptr %x, i64 4
  %y.next = getelementptr i8, ptr %y, i64 4
  br label %loop
}

define void @a_load_of_an_earlier_iteration(ptr %list) {
  %own = alloca [2 x i32]
  br label %loop
loop:
  %previous = phi ptr [ %own, %0 ], [ %after, %loop ]
  %item = load volatile ptr, ptr %list
  %after = getelementptr i8, ptr %item, i64 4
  store i32 0, ptr %previous ; A
  store i32 0, ptr %item ; B may same-object
  br label %loop
}

define void @a_copy(ptr %p) {
  %a = alloca [16 x i8]
  %in = getelementptr i8, ptr %a, i64 4
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %p, i64 16, i1 false) ; A
  store i32 0, ptr %in ; B partial overlap
  ret void
}

define void @pointers_and_not_accesses(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 1 ; A%q
  store i64 0, ptr %p ; B%p no offsets
  ret void
}

define void @two_types(ptr %p, ptr %q) {
  store i32 0, ptr %p, !tbaa !10 ; A
  store float 0.0, ptr %q, !tbaa !11 ; B no tbaa
  ret void
}

define void @a_type_and_char(ptr %p, ptr %q) {
  store i32 0, ptr %p, !tbaa !10 ; A
  store i8 0, ptr %q, !tbaa !12 ; B may arguments
  ret void
}

define void @two_members_of_one_type(ptr %p, ptr %q) {
  store i32 0, ptr %p, !tbaa !13 ; A
  store i32 0, ptr %q, !tbaa !14 ; B no tbaa
  ret void
}

define void @a_member_and_its_type(ptr %p, ptr %q) {
  store i32 0, ptr %p, !tbaa !14 ; A
  store i32 0, ptr %q, !tbaa !10 ; B may arguments
  ret void
}

define void @a_member_of_a_nested_struct(ptr %p, ptr %q) {
  store i32 0, ptr %p, !tbaa !14 ; A
  store i32 0, ptr %q, !tbaa !15 ; B may arguments
  ret void
}

define void @types_of_two_languages(ptr %p, ptr %q) {
  store i32 0, ptr %p, !tbaa !10 ; A
  store float 0.0, ptr %q, !tbaa !16 ; B may arguments
  ret void
}

define void @tags_that_the_addresses_contradict(ptr %p) {
  store i32 0, ptr %p, !tbaa !10 ; A
  store float 0.0, ptr %p, !tbaa !11 ; B must conflict
  ret void
}

define void @scopes(ptr %p, ptr %q) {
  store i32 0, ptr %p, !alias.scope !22 ; A
  store i32 0, ptr %q, !noalias !22 ; B no scope
  ret void
}

!0 = !{!"C"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!"Point", !2, i64 0, !2, i64 4}
!5 = !{!"Box", !3, i64 0, !4, i64 4}
!6 = !{!"Fortran"}
!7 = !{!"real", !6, i64 0}
!10 = !{!2, !2, i64 0}
!11 = !{!3, !3, i64 0}
!12 = !{!1, !1, i64 0}
!13 = !{!4, !2, i64 0}
!14 = !{!4, !2, i64 4}
!15 = !{!5, !2, i64 8}
!16 = !{!7, !7, i64 0}
!20 = distinct !{!20, !"call"}
!21 = distinct !{!21, !20, !"out"}
!22 = !{!21}

define void @a_product_that_may_wrap(ptr %p, i32 %x) {
  %m = mul i32 %x, 3
  %q = getelementptr i8, ptr %p, i32 %m
  %n = mul nsw i32 %x, 3
  %r = getelementptr i8, ptr %p, i32 %n
  %one = getelementptr i8, ptr %p, i32 1
  store i8 0, ptr %q ; A
  store i8 0, ptr %one ; B may variable-offset
  store i8 0, ptr %r ; A
  store i8 0, ptr %one ; B no offsets
  ret void
}

define void @signed_and_unsigned(ptr %p, i32 %x) {
  %u = zext i32 %x to i64
  %q = getelementptr i8, ptr %p, i64 %u
  %r = getelementptr i8, ptr %p, i32 %x
  store i8 0, ptr %q ; A
  store i8 0, ptr %r ; B may variable-offset
  ret void
}

define void @a_constant_of_addresses() {
  store i32 0, ptr ptrauth (ptr @g, i32 2) ; A
  store i32 0, ptr @g ; B may unknown-origin
  ret void
}

define void @null_is_valid(ptr %p) null_pointer_is_valid {
  store i32 0, ptr null ; A
  store i32 0, ptr %p ; B may unknown-origin
  ret void
}
