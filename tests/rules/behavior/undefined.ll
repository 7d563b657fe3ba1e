declare void @work()

define i32 @zero() {
  ret i32 0
}

define void @divisors(i32 %x, <2 x i32> %v) {
  %slot = alloca i32
  store i32 0, ptr %slot
  %n = load i32, ptr %slot
  %a = urem i32 %x, %n ; warning undefined-behavior
  %z = call i32 @zero()
  %b = sdiv i32 %x, %z ; warning undefined-behavior
  %c = udiv <2 x i32> %v, <i32 1, i32 0> ; warning undefined-behavior
  %d = udiv <2 x i32> %v, <i32 1, i32 2>
  %e = sdiv i32 %x, undef ; warning undefined-behavior
  %f = sdiv i32 -2147483648, -1 ; warning undefined-behavior
  %g = udiv i32 -2147483648, -1
  %h = sdiv i32 poison, 2
  %i = fdiv float 1.0, 0.0
  ret void
}

define i32 @ratio(i32 %a, i32 %b) {
  %r = udiv i32 %a, %b
  ret i32 %r
}

define i32 @safe_ratio(i32 %a, i32 %b) {
  %none = icmp eq i32 %b, 0
  br i1 %none, label %done, label %divide
divide:
  %r = call i32 @ratio(i32 %a, i32 %b)
  ret i32 %r
done:
  ret i32 0
}

define void @in_a_callee(i32 %x) {
  %a = call i32 @ratio(i32 0, i32 %x)
  %b = call i32 @safe_ratio(i32 %x, i32 0)
  %c = call i32 @ratio(i32 %x, i32 0) ; warning undefined-behavior
  ret void
}

define i32 @tested(i32 %x, i32 %n) {
  %none = icmp eq i32 %n, 0
  br i1 %none, label %wrong, label %right
wrong:
  %a = sdiv i32 %x, %n ; warning undefined-behavior
  ret i32 %a
right:
  %b = sdiv i32 %x, %n
  ret i32 %b
}

define i32 @guarded_constant(i32 %x) {
  %some = icmp ne i32 0, 0
  br i1 %some, label %divide, label %done
divide:
  %a = sdiv i32 %x, 0
  ret i32 %a
done:
  ret i32 0
}

define void @branches() {
  br i1 poison, label %yes, label %no ; warning undefined-behavior
yes:
  ret void
no:
  ret void
}

define void @switches(<4 x i32> %v) {
  %lane = extractelement <4 x i32> %v, i32 4
  switch i32 %lane, label %no [ i32 1, label %yes ] ; warning undefined-behavior
yes:
  ret void
no:
  ret void
}

define i32 @only_poison(i32 %x, i1 %c) {
  %far = shl i32 %x, 40
  %picked = select i1 %c, i32 %far, i32 0
  %frozen = freeze i1 poison
  br i1 %frozen, label %yes, label %no
yes:
  ret i32 %picked
no:
  ret i32 %far
}

define void @left_by_an_optimizer(i1 %c) {
  br i1 %c, label %dead, label %done
dead:
  br i1 poison, label %more, label %done
more:
  call void @work()
  br label %done
done:
  store i1 true, ptr poison
  br i1 poison, label %done, label %end
end:
  ret void
}

define i32 @addresses() {
  %field = getelementptr i8, ptr poison, i64 4
  %v = load i32, ptr %field ; warning undefined-behavior
  store i8 0, ptr @zero ; warning undefined-behavior
  %code = load i8, ptr @zero
  ret i32 %v
}

define void @jumps(i1 %c) {
  br i1 %c, label %fine, label %wrong
fine:
  indirectbr ptr blockaddress(@jumps, %done), [label %done]
wrong:
  indirectbr ptr @zero, [label %done] ; warning undefined-behavior
done:
  ret void
}
