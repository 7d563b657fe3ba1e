; Conditions that no input can change, beside twins that an input can.
declare ptr @malloc(i64)
declare void @free(ptr)
declare i64 @strlen(ptr)
declare i32 @get()
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
@options = constant [2 x i32] [i32 0, i32 1]
@setting = global i32 0
@name = constant [3 x i8] c"ab\00"

define i32 @square(i32 %x) {
  %y = mul i32 %x, %x
  ret i32 %y
}

define void @constant_sources(i32 %n) {
  %a = alloca [4 x i8]
  %flags = alloca [2 x i32]
  %past = getelementptr i8, ptr %a, i64 4
  call void @llvm.memset.p0.i64(ptr %flags, i8 0, i64 8, i1 false)
  %option = load i32, ptr @options
  %length = call i64 @strlen(ptr @name)
  %flag = load i32, ptr %flags
  %four = call i32 @square(i32 2)
  %short = trunc i64 %length to i32
  %some = or i32 %option, %flag
  %more = mul i32 %short, %four
  %all = and i32 %some, %more
  %set = icmp ne i32 %all, 0
  br i1 %set, label %never, label %done
never:
  store i8 0, ptr %past
  ret void
done:
  ret void
}

define void @mutable_global() {
  %a = alloca [4 x i8]
  %past = getelementptr i8, ptr %a, i64 4
  %option = load i32, ptr @setting
  %set = icmp ne i32 %option, 0
  br i1 %set, label %maybe, label %done
maybe:
  store i8 0, ptr %past ; warning out-of-bounds
  ret void
done:
  ret void
}

define void @addresses_as_integers() {
  %a = alloca [16 x i8]
  %p = getelementptr i8, ptr %a, i64 0
  %start = ptrtoint ptr %a to i64
  %here = ptrtoint ptr %p to i64
  %distance = sub i64 %here, %start
  %outside = icmp uge i64 %distance, 16
  br i1 %outside, label %never, label %done
never:
  call void @free(ptr %p)
  ret void
done:
  ret void
}

define void @allocation_succeeded() {
  %p = call ptr @malloc(i64 4)
  %failed = icmp eq ptr %p, null
  br i1 %failed, label %done, label %use
use:
  call void @free(ptr %p)
  call void @free(ptr %p) ; warning double-free
  ret void
done:
  ret void
}

define void @low_bits_say_nothing_of_the_rest(i64 %n) {
  %p = call ptr @malloc(i64 4)
  %any = icmp ne i64 %n, 0
  br i1 %any, label %test, label %done
test:
  %low = trunc i64 %n to i32
  %none = icmp eq i32 %low, 0
  br i1 %none, label %twice, label %done
twice:
  call void @free(ptr %p)
  call void @free(ptr %p) ; warning double-free
  ret void
done:
  ret void
}

define void @even_counter() {
entry:
  %a = alloca [4 x i8]
  %past = getelementptr i8, ptr %a, i64 4
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %odd = trunc i32 %i to i1
  br i1 %odd, label %never, label %latch
never:
  store i8 0, ptr %past
  br label %latch
latch:
  %next = add i32 %i, 2
  %more = icmp slt i32 %next, 8
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @between_two_constants(i1 %c) {
  %a = alloca [4 x i8]
  %past = getelementptr i8, ptr %a, i64 4
  %m = select i1 %c, i32 1, i32 5
  %three = icmp eq i32 %m, 3
  br i1 %three, label %never, label %done
never:
  store i8 0, ptr %past
  ret void
done:
  ret void
}
