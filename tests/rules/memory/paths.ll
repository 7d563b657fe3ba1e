; Correct functions, which must stay quiet, beside twins that have a fault.
declare ptr @malloc(i64)
declare ptr @realloc(ptr, i64)
declare void @free(ptr)
declare void @exit(i32) noreturn
declare void @note(i32)
declare i32 @setjmp(ptr) returns_twice
declare i1 @llvm.expect.i1(i1, i1)
@table = global [3 x i32] zeroinitializer

define void @switch_on_a_constant() {
  %a = alloca [4 x i8]
  %past = getelementptr i8, ptr %a, i64 4
  %k = urem i32 7, 4
  switch i32 %k, label %other [ i32 -1, label %negative  i32 3, label %three ]
other:
  store i8 0, ptr %past
  ret void
negative:
  store i8 1, ptr %past
  ret void
three:
  store i8 2, ptr %past ; warning out-of-bounds
  ret void
}

define void @contradiction(i32 %n) {
  %a = alloca [4 x i8]
  %past = getelementptr i8, ptr %a, i64 4
  %small = icmp ult i32 %n, 4
  br i1 %small, label %inner, label %done
inner:
  %large = icmp sgt i32 %n, 8
  br i1 %large, label %never, label %done
never:
  store i8 0, ptr %past
  br label %done
done:
  ret void
}

define void @and_with_false(i1 %c) {
  %a = alloca i8
  %null = icmp eq ptr %a, null
  %both = select i1 %c, i1 %null, i1 false
  %hint = call i1 @llvm.expect.i1(i1 %both, i1 false)
  br i1 %hint, label %never, label %next
never:
  call void @free(ptr %a)
  ret void
next:
  %either = or i1 %c, %null
  br i1 %either, label %sometimes, label %done
sometimes:
  call void @free(ptr %a) ; warning invalid-free
  ret void
done:
  ret void
}

define void @selected_by_a_constant() {
  %a = alloca i8
  %h = call ptr @malloc(i64 1)
  %same = icmp eq ptr %a, %h
  %p = select i1 %same, ptr %a, ptr %h
  call void @free(ptr %p)
  %q = select i1 %same, ptr %h, ptr %a
  call void @free(ptr %q) ; warning invalid-free
  ret void
}

define void @owner_flag_in_a_struct() {
  %buffer = alloca i8
  %s = alloca { ptr, i32 }
  %flag = getelementptr i8, ptr %s, i64 8
  store ptr %buffer, ptr %s
  store i32 2, ptr %flag
  %bits = load i32, ptr %flag
  %low = and i32 %bits, 1
  %owns = icmp ne i32 %low, 0
  %p = load ptr, ptr %s
  br i1 %owns, label %owner, label %borrower
owner:
  call void @free(ptr %p)
  ret void
borrower:
  call void @free(ptr %p) ; warning invalid-free
  ret void
}

define internal i1 @is_debugging() {
  ret i1 false
}

define void @callee_returns_a_constant(ptr %p) {
  call void @free(ptr %p)
  %debug = call i1 @is_debugging()
  br i1 %debug, label %never, label %always
never:
  store i8 0, ptr %p
  ret void
always:
  store i8 1, ptr %p ; warning use-after-free
  ret void
}

define internal void @die() {
  call void @exit(i32 1)
  unreachable
}

define void @freed_before_dying(ptr %p, i1 %bad) {
  br i1 %bad, label %fail, label %go
fail:
  call void @free(ptr %p)
  call void @die()
  br label %go
go:
  store i8 0, ptr %p
  ret void
}

define void @freed_before_a_note(ptr %p, i1 %bad) {
  br i1 %bad, label %fail, label %go
fail:
  call void @free(ptr %p)
  call void @note(i32 0)
  br label %go
go:
  store i8 0, ptr %p ; information use-after-free
  ret void
}

define void @freed_with_a_flag(ptr %p, i1 %bad) {
entry:
  br i1 %bad, label %fail, label %join
fail:
  call void @free(ptr %p)
  br label %join
join:
  %alive = phi i1 [ false, %fail ], [ true, %entry ]
  br i1 %alive, label %go, label %done
go:
  store i8 0, ptr %p
  br label %done
done:
  ret void
}

define internal void @stop_at_zero(i32 %v) {
  %zero = icmp eq i32 %v, 0
  br i1 %zero, label %stop, label %go
stop:
  call void @die()
  br label %go
go:
  ret void
}

define void @loops_with_callees() {
entry:
  br label %first
first:
  %i = phi i64 [ 0, %entry ], [ %i1, %first ]
  %p = getelementptr i32, ptr @table, i64 %i
  %v = load i32, ptr %p
  call void @stop_at_zero(i32 %v)
  %i1 = add i64 %i, 1
  %more = icmp slt i64 %i1, 9
  br i1 %more, label %first, label %between
between:
  br label %second
second:
  %j = phi i64 [ 0, %between ], [ %j1, %second ]
  %q = getelementptr i32, ptr @table, i64 %j
  %w = load i32, ptr %q ; warning out-of-bounds
  call void @note(i32 %w)
  %j1 = add i64 %j, 1
  %again = icmp slt i64 %j1, 9
  br i1 %again, label %second, label %done
done:
  ret void
}

define internal ptr @resize(ptr %p, i64 %n) {
  %q = call ptr @realloc(ptr %p, i64 %n)
  ret ptr %q
}

define void @resized_by_a_wrapper(ptr %p, i64 %n) {
  %q = call ptr @resize(ptr %p, i64 %n)
  %failed = icmp eq ptr %q, null
  br i1 %failed, label %kept, label %moved
kept:
  call void @free(ptr %p)
  ret void
moved:
  call void @free(ptr %p) ; warning double-free
  ret void
}

define void @resized_and_used(ptr %p) {
  %q = call ptr @realloc(ptr %p, i64 64)
  store i8 0, ptr %q
  store i8 0, ptr %p ; warning use-after-free
  ret void
}

define void @failure_in_a_flag(ptr %p, i1 %c) {
  %q = call ptr @realloc(ptr %p, i64 64)
  %address = ptrtoint ptr %q to i64
  %failed = icmp ult i64 %address, 1
  br i1 %failed, label %kept, label %done
kept:
  call void @free(ptr %p)
  br label %done
done:
  ret void
}

define internal void @release(ptr %p, i1 %owned) {
  br i1 %owned, label %yes, label %no
yes:
  call void @free(ptr %p)
  br label %no
no:
  ret void
}

define void @released_without_owning(ptr %p, ptr %q, i1 %c) {
  call void @release(ptr %p, i1 false)
  store i8 0, ptr %p
  call void @release(ptr %q, i1 %c)
  store i8 0, ptr %q ; information use-after-free
  ret void
}

define void @set_before_the_jump(ptr %env) {
  %slot = alloca ptr
  %local = alloca i8
  store ptr %local, ptr %slot
  %second = call i32 @setjmp(ptr %env)
  %is = icmp ne i32 %second, 0
  br i1 %is, label %recover, label %try
try:
  %h = call ptr @malloc(i64 1)
  store ptr %h, ptr %slot
  call void @note(i32 0)
  ret void
recover:
  %p = load ptr, ptr %slot
  call void @free(ptr %p)
  call void @free(ptr %local) ; warning invalid-free
  ret void
}

; A loop to %n, unrolled. It is correct for each %n up to 3.
define void @unrolled(i32 %n) {
  %two = getelementptr i32, ptr @table, i64 2
  %three = getelementptr i32, ptr @table, i64 3
  %is2 = icmp eq i32 %n, 2
  br i1 %is2, label %done, label %third
third:
  store i32 0, ptr %two
  %is3 = icmp eq i32 %n, 3
  br i1 %is3, label %done, label %fourth
fourth:
  store i32 0, ptr %three
  br label %done
done:
  ret void
}

define void @past_the_end_under_one_condition(i32 %n) {
  %three = getelementptr i32, ptr @table, i64 3
  store i32 0, ptr @table
  %is3 = icmp eq i32 %n, 3
  br i1 %is3, label %done, label %fourth
fourth:
  store i32 0, ptr %three ; warning out-of-bounds
  br label %done
done:
  ret void
}

define void @used_before_it_is_freed(ptr %p, i1 %c) {
entry:
  br i1 %c, label %loop, label %done
loop:
  store i8 0, ptr %p
  %again = call i1 @undecided()
  %last = xor i1 %again, true
  br i1 %last, label %release, label %latch
release:
  call void @free(ptr %p)
  br label %latch
latch:
  br i1 %again, label %loop, label %done
done:
  ret void
}

declare i1 @undecided()

define void @bits_that_are_known(i32 %x) {
  %a = alloca i8
  %set = or i32 1, %x
  %none = icmp eq i32 %set, 0
  %low = and i32 %x, 7
  %large = icmp ugt i32 %low, 7
  %either = or i1 %none, %large
  br i1 %either, label %never, label %next
never:
  call void @free(ptr %a)
  ret void
next:
  %seven = icmp ugt i32 %low, 6
  br i1 %seven, label %sometimes, label %done
sometimes:
  call void @free(ptr %a) ; warning invalid-free
  ret void
done:
  ret void
}

define void @checked_by_a_callee() {
  %past = getelementptr i32, ptr @table, i64 3
  store i32 0, ptr %past ; warning out-of-bounds
  call void @stop_at_zero(i32 0)
  store i32 0, ptr %past
  ret void
}

; A search that stops at the first zero, unrolled to a bound that it never reaches.
define i32 @search() {
  %second = getelementptr i32, ptr @table, i64 1
  %third = getelementptr i32, ptr @table, i64 2
  %fourth = getelementptr i32, ptr @table, i64 3
  %b = load i32, ptr %second
  %is_b = icmp eq i32 %b, 0
  br i1 %is_b, label %done, label %more
more:
  %c = load i32, ptr %third
  %is_c = icmp eq i32 %c, 0
  br i1 %is_c, label %done, label %most
most:
  %d = load i32, ptr %fourth
  ret i32 %d
done:
  ret i32 0
}

declare void @publish(ptr)

define void @size_kept_in_memory() {
  %size = alloca i32
  %a = alloca [4 x i8]
  store i32 4, ptr %size
  call void @publish(ptr %size)
  %n = load i32, ptr %size
  %long = icmp sgt i32 %n, 8
  br i1 %long, label %tail, label %done
tail:
  %p = getelementptr i8, ptr %a, i64 8
  store i8 0, ptr %p
  br label %done
done:
  ret void
}

declare i64 @llvm.smin.i64(i64, i64)

define void @groups_of_four_under_a_limit(i64 %n) {
entry:
  %few = call i64 @llvm.smin.i64(i64 %n, i64 3)
  br label %test
test:
  %i = phi i64 [ 4, %entry ], [ %next, %body ]
  %fits = icmp sle i64 %i, %few
  br i1 %fits, label %body, label %done
body:
  %p = getelementptr i32, ptr @table, i64 %i
  store i32 0, ptr %p
  %next = add i64 %i, 4
  br label %test
done:
  ret void
}

define void @chosen_limit(i64 %n, i1 %c) {
entry:
  br i1 %c, label %other, label %join
other:
  %low = and i64 %n, 1
  br label %join
join:
  %limit = phi i64 [ 3, %entry ], [ %low, %other ]
  %long = icmp sgt i64 %limit, 3
  br i1 %long, label %tail, label %done
tail:
  %p = getelementptr i32, ptr @table, i64 3
  store i32 0, ptr %p
  br label %done
done:
  ret void
}

define void @compared_after_a_jump(ptr %env) {
  %inline = alloca i64
  %data = alloca ptr
  store ptr %inline, ptr %data
  %second = call i32 @setjmp(ptr %env)
  store ptr %inline, ptr %data
  br label %test
test:
  %p = load ptr, ptr %data
  %is_inline = icmp eq ptr %p, %inline
  br i1 %is_inline, label %done, label %release
release:
  call void @free(ptr %p)
  br label %done
done:
  ret void
}

define void @size_tested_on_each_way_in(i1 %c) {
  %size = alloca i32
  %a = alloca i8
  store i32 1, ptr %size
  call void @publish(ptr %size)
  %n = load i32, ptr %size
  %long = icmp sgt i32 %n, 1
  br i1 %c, label %left, label %right
left:
  br i1 %long, label %tail, label %done
right:
  br i1 %long, label %tail, label %done
tail:
  store i16 0, ptr %a
  br label %done
done:
  ret void
}

define void @ring() {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %early = icmp ult i64 %i, 3
  %back = select i1 %early, i64 0, i64 -3
  %place = add i64 %i, %back
  %p = getelementptr i32, ptr @table, i64 %place
  store i32 0, ptr %p
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 6
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @comparison_as_a_number() {
  %a = alloca i8
  %null = icmp eq ptr %a, null
  %number = select i1 %null, i32 0, i32 5
  %zero = icmp eq i32 %number, 0
  br i1 %zero, label %never, label %always
never:
  call void @free(ptr %a)
  ret void
always:
  call void @free(ptr %a) ; warning invalid-free
  ret void
}

define void @failure_tested_as_an_integer() {
  %block = call ptr @malloc(i64 2)
  %address = ptrtoint ptr %block to i64
  %made = icmp ne i64 %address, 0
  br i1 %made, label %use, label %done
use:
  store i32 0, ptr %block ; warning out-of-bounds
  br label %done
done:
  ret void
}

define void @owner_that_was_moved_from() {
entry:
  %owner = alloca [2 x ptr]
  %block = call ptr @malloc(i64 2)
  store ptr %block, ptr %owner
  %failed = icmp eq ptr %block, null
  br i1 %failed, label %destroy, label %move
move:
  store ptr null, ptr %owner
  call void @free(ptr %block)
  br label %destroy
destroy:
  %held = load ptr, ptr %owner
  call void @free(ptr %held)
  ret void
}

define void @null_is_freed_harmlessly(ptr %p) {
  %none = icmp eq ptr %p, null
  br i1 %none, label %empty, label %done
empty:
  call void @free(ptr %p)
  call void @free(ptr %p)
  br label %done
done:
  ret void
}

define void @lowest_bit_of_a_comparison(i1 %c) {
  %a = alloca i8
  %null = icmp eq ptr %a, null
  %both = and i1 %null, %c
  %wide = zext i1 %both to i32
  %bit = and i32 %wide, 1
  %set = icmp ne i32 %bit, 0
  br i1 %set, label %never, label %done
never:
  call void @free(ptr %a)
  br label %done
done:
  ret void
}

define void @computed_goto() {
  %a = alloca i8
  br label %dispatch
dispatch:
  %to = phi ptr [ blockaddress(@computed_goto, %done), %0 ]
  indirectbr ptr %to, [label %never, label %done]
never:
  call void @free(ptr %a)
  br label %done
done:
  ret void
}

define void @assumed_away(i32 %n) {
  %a = alloca i8
  %small = icmp slt i32 %n, 4
  call void @llvm.assume(i1 %small)
  %large = icmp sgt i32 %n, 10
  br i1 %large, label %never, label %rest
never:
  call void @free(ptr %a)
  br label %rest
rest:
  %tiny = icmp slt i32 %n, 2
  br i1 %tiny, label %may, label %done
may:
  call void @free(ptr %a) ; warning invalid-free
  br label %done
done:
  ret void
}

define i64 @sum_that_a_select_drops(i1 %found, i64 %total) {
  %out = alloca i64
  %unset = load i64, ptr %out
  %sum = add i64 %total, %unset
  %kept = select i1 %found, i64 %sum, i64 %total
  ret i64 %kept
}

define i64 @sum_that_a_select_keeps(i64 %total) {
  %out = alloca i64
  %unset = load i64, ptr %out ; warning uninitialized-read
  %sum = add i64 %total, %unset
  %kept = select i1 true, i64 %sum, i64 %total
  ret i64 %kept
}

define void @status_of_an_inlined_call(i1 %fails) {
  %a = alloca i8
  br i1 %fails, label %error, label %returned
error:
  br label %returned
returned:
  %status = phi i32 [ 0, %0 ], [ 2, %error ]
  %ok = icmp eq i32 %status, 0
  br i1 %ok, label %rest, label %done
rest:
  call void @free(ptr %a) ; warning invalid-free
  br label %done
done:
  ret void
}

define void @status_that_repeats_a_later_test(i1 %fails) {
  %a = alloca i8
  br i1 %fails, label %error, label %returned
error:
  br label %returned
returned:
  %status = phi i32 [ 0, %0 ], [ 2, %error ]
  %ok = icmp eq i32 %status, 0
  br i1 %ok, label %rest, label %done
rest:
  br i1 %fails, label %never, label %done
never:
  call void @free(ptr %a)
  br label %done
done:
  ret void
}
