@kept = global ptr null
@count = global i32 0
@table = constant i32 7
declare void @object(ptr noundef nonnull)
declare void @perhaps_poison(ptr nonnull align 16)
declare void @eight(ptr dereferenceable(8))
declare void @eight_or_null(ptr dereferenceable_or_null(8))
declare void @aligned(ptr noundef align 16)
declare void @result(ptr sret([4 x i64]))
declare void @value(i32 noundef)
declare void @lanes(<2 x i32> noundef)
declare void @digit(i8 noundef range(i8 0, 10))
declare void @wrapping(i8 noundef range(i8 -2, 2))
declare void @free(ptr)
declare void @stop()

define void @pointers() {
  %a = alloca [12 x i8], align 4
  %tail = getelementptr i8, ptr %a, i64 8
  call void @object(ptr %a)
  call void @perhaps_poison(ptr null)
  call void @perhaps_poison(ptr %a)
  call void @perhaps_poison(ptr noundef null) ; warning attribute-violation
  call void @eight(ptr %a)
  call void @eight(ptr %tail) ; warning attribute-violation
  call void @eight(ptr null) ; warning attribute-violation
  call void @eight_or_null(ptr null)
  call void @eight_or_null(ptr %tail) ; warning attribute-violation
  call void @aligned(ptr %a) ; warning attribute-violation
  call void @result(ptr sret([4 x i64]) %a) ; warning attribute-violation
  ret void
}

define void @null_is_memory() null_pointer_is_valid {
  call void @eight(ptr null)
  call void @object(ptr null) ; warning attribute-violation
  ret void
}

define void @numbers(i32 %x) {
  call void @value(i32 undef) ; warning attribute-violation
  %shifted = shl i32 %x, 32
  %sum = add i32 %shifted, 1
  call void @value(i32 %sum) ; warning attribute-violation
  %frozen = freeze i32 %sum
  call void @value(i32 %frozen)
  %zero = mul i32 undef, 0
  call void @value(i32 %zero)
  call void @lanes(<2 x i32> <i32 1, i32 2>)
  call void @lanes(<2 x i32> <i32 1, i32 poison>) ; warning attribute-violation
  call void @digit(i8 9)
  call void @digit(i8 10) ; warning attribute-violation
  call void @wrapping(i8 255)
  ret void
}

define noundef nonnull ptr @finds(i1 %found) {
  br i1 %found, label %yes, label %no
yes:
  ret ptr @count
no:
  ret ptr null ; warning attribute-violation
}

define nonnull ptr @only_poison() {
  ret ptr null
}

define ptr @loads_null() {
  %slot = alloca ptr
  store ptr null, ptr %slot
  %fine = load ptr, ptr %slot, !nonnull !{}
  %p = load ptr, ptr %slot, !nonnull !{}, !noundef !{} ; warning attribute-violation
  ret ptr %p
}

define i32 @keeps_to_itself(ptr byval(i32) %copy) memory(none) {
  %a = alloca [2 x i32]
  store i32 1, ptr %a
  store i32 1, ptr %copy
  %v = load i32, ptr @table
  ret i32 %v
}

define i32 @reads_an_argument(ptr %p) memory(none) {
  %v = load i32, ptr %p ; warning attribute-violation
  ret i32 %v
}

define void @bump() {
  store i32 1, ptr @count
  ret void
}

define void @writes_in_a_callee(ptr %p) memory(argmem: readwrite) {
  store i32 1, ptr %p
  call void @bump() ; warning attribute-violation
  ret void
}

define void @writes_further_on(ptr %p) memory(argmem: readwrite) {
  %inner = load ptr, ptr %p
  store i32 1, ptr %inner ; warning attribute-violation
  ret void
}

define void @trusts_a_declaration() memory(none) {
  call void @stop()
  ret void
}

define i32 @reads_back(ptr writeonly %p) {
  store i32 1, ptr %p
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @reads_first(ptr writeonly %p) {
  %v = load i32, ptr %p ; warning attribute-violation
  ret i32 %v
}

define void @keeps(ptr captures(none) %p) {
  store ptr %p, ptr @kept ; warning attribute-violation
  ret void
}

define void @keeps_for_a_while(ptr captures(none) %p) {
  %slot = alloca ptr
  store ptr %p, ptr %slot
  store ptr %p, ptr @kept
  store ptr null, ptr @kept
  ret void
}

define ptr @hands_back(ptr nocapture %p) {
  %next = getelementptr i8, ptr %p, i64 1
  ret ptr %next ; warning attribute-violation
}

define ptr @may_hand_back(ptr captures(ret: address, provenance) %p) {
  ret ptr %p
}

define void @frees(ptr %p) nofree {
  call void @free(ptr %p) ; warning attribute-violation
  ret void
}

define void @returns() noreturn {
  ret void ; warning attribute-violation
}

define void @may_have_stopped() noreturn {
  call void @stop()
  ret void
}

@letters = constant [3 x i8] c"abc"
@__counters = private global i64 0
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare ptr @memchr(ptr, i32, i64)
declare void @copied(ptr byval(i64))

define void @derived_by_the_optimizer(ptr %to) {
  %few = alloca [4 x i8]
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr dereferenceable(4) @letters, i64 3, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr dereferenceable(8) %few, ptr %to, i64 4, i1 false) ; warning attribute-violation
  %at = call ptr @memchr(ptr dereferenceable(100) %few, i32 0, i64 100)
  call void @eight(ptr @letters) ; warning attribute-violation
  call void @result(ptr sret([4 x i64]) poison)
  call void @copied(ptr byval(i64) poison) ; warning attribute-violation
  ret void
}

define void @instrumented() memory(none) {
  store i64 1, ptr @__counters
  ret void
}
