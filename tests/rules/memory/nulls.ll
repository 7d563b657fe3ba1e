%pair = type { i32, ptr }
declare i64 @strlen(ptr)
declare i32 @strncmp(ptr, ptr, i64)
declare ptr @malloc(i64)
declare void @free(ptr)
declare void @abort() noreturn
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.prefetch.p0(ptr, i32, i32, i32)

define i32 @through_a_variable() {
  %p = alloca ptr
  store ptr null, ptr %p
  %a = load ptr, ptr %p
  %field = getelementptr inbounds %pair, ptr %a, i32 0, i32 1
  store ptr null, ptr %field ; warning null-dereference
  %b = load ptr, ptr %p
  %again = load i32, ptr %b
  ret i32 %again
}

define i32 @through_a_field() {
  %s = alloca %pair
  %field = getelementptr %pair, ptr %s, i32 0, i32 1
  store ptr null, ptr %field
  %p = load ptr, ptr %field
  %v = load i32, ptr %p ; warning null-dereference
  ret i32 %v
}

define ptr @nothing() {
  ret ptr null
}

define void @set(ptr %p) {
  store i32 1, ptr %p
  ret void
}

define void @set_if_given(ptr %p) {
  %none = icmp eq ptr %p, null
  br i1 %none, label %done, label %write
write:
  store i32 1, ptr %p
  br label %done
done:
  ret void
}

define void @set_or_abort(ptr %p) {
  %none = icmp eq ptr %p, null
  br i1 %none, label %fail, label %write
fail:
  call void @abort()
  unreachable
write:
  store i32 1, ptr %p
  ret void
}

define void @from_a_callee() {
  %p = call ptr @nothing()
  store i32 0, ptr %p ; warning null-dereference
  ret void
}

define void @in_a_callee() {
  call void @set_if_given(ptr null)
  call void @set(ptr null) ; warning null-dereference
  ret void
}

define void @checked_by_the_callee() {
  call void @set_or_abort(ptr null)
  ret void
}

define i64 @in_the_library(ptr %s, i64 %n) {
  call void @free(ptr null)
  call void @llvm.prefetch.p0(ptr null, i32 0, i32 3, i32 1)
  call void @llvm.memset.p0.i64(ptr null, i8 0, i64 0, i1 false)
  call void @llvm.memset.p0.i64(ptr null, i8 0, i64 %n, i1 false)
  call void @llvm.memset.p0.i64(ptr null, i8 0, i64 8, i1 true)
  %same = call i32 @strncmp(ptr null, ptr %s, i64 %n)
  %length = call i64 @strlen(ptr null) ; warning null-dereference
  ret i64 %length
}

define void @calls_null() {
  call void null() ; warning null-dereference
  ret void
}

define void @from_an_integer() {
  %p = inttoptr i64 0 to ptr
  store i32 0, ptr %p ; warning null-dereference
  ret void
}

define ptr @test_the_wrong_way() {
  %p = call ptr @malloc(i64 4)
  %failed = icmp eq ptr %p, null
  br i1 %failed, label %write, label %done
write:
  store i32 0, ptr %p ; warning null-dereference
  br label %done
done:
  ret ptr %p
}

define void @tested_and_then_flagged(ptr %p, i1 %wanted) {
  %none = icmp eq ptr %p, null
  br i1 %none, label %ask, label %done
ask:
  br i1 %wanted, label %write, label %done
write:
  store i32 0, ptr %p
  br label %done
done:
  ret void
}

define void @after_an_unrelated_branch(i32 %n) {
  %small = icmp slt i32 %n, 3
  br i1 %small, label %first, label %second
first:
  call void @free(ptr null)
  br label %second
second:
  %large = icmp sgt i32 %n, 5
  br i1 %large, label %write, label %done
write:
  store i32 0, ptr null ; warning null-dereference
  br label %done
done:
  ret void
}

define void @under_tests_that_exclude_each_other(i32 %n) {
  %square = mul i32 %n, %n
  %odd = trunc i32 %n to i1
  br i1 %odd, label %second, label %done
second:
  %even = icmp eq i32 %square, 16
  br i1 %even, label %write, label %done
write:
  store i32 0, ptr null
  br label %done
done:
  ret void
}

define i32 @on_one_path(i1 %c, ptr %given) {
  %p = select i1 %c, ptr %given, ptr null
  %v = load i32, ptr %p ; information null-dereference
  ret i32 %v
}

define i32 @cast_to_a_base(ptr %derived) {
  %none = icmp eq ptr %derived, null
  %base = getelementptr i8, ptr %derived, i64 8
  %p = select i1 %none, ptr null, ptr %base
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @on_the_other_path(i1 %c, ptr %given) {
  %p = select i1 %c, ptr %given, ptr null
  br i1 %c, label %read, label %done
read:
  %v = load i32, ptr %p
  ret i32 %v
done:
  ret i32 0
}

define void @allowed() null_pointer_is_valid {
  store i32 0, ptr null
  ret void
}

define void @not_faults(i64 %address) {
  store volatile i32 0, ptr null
  store i32 0, ptr addrspace(3) null
  %cast = addrspacecast ptr addrspace(5) null to ptr
  store i32 0, ptr %cast
  %p = getelementptr i8, ptr null, i64 %address
  store i32 0, ptr %p
  store i32 0, ptr inttoptr (i64 4096 to ptr)
  ret void
}

define void @marks_dead_code(i1 %c) {
  br i1 %c, label %old, label %new
old:
  store i32 0, ptr null
  unreachable
new:
  store i1 true, ptr poison
  br label %after
after:
  store i32 0, ptr null
  ret void
}

@mode = global i32 0

define i32 @current_mode() {
  %m = load i32, ptr @mode
  ret i32 %m
}

define void @stored_under_own_state() {
  %early = alloca ptr
  %late = alloca ptr
  %owner = alloca { i64, ptr }
  %data = getelementptr i8, ptr %owner, i64 8
  store ptr null, ptr %early
  %m = call i32 @current_mode()
  switch i32 %m, label %done [ i32 1, label %flagged  i32 2, label %variable  i32 3, label %field ]
flagged:
  %p = load ptr, ptr %early
  store i8 0, ptr %p
  br label %done
variable:
  store ptr null, ptr %late
  %q = load ptr, ptr %late
  %second = getelementptr inbounds i8, ptr %q, i64 1
  store i8 0, ptr %second ; warning null-dereference
  br label %done
field:
  store ptr null, ptr %data
  %r = load ptr, ptr %data
  store i8 0, ptr %r ; warning null-dereference
  br label %done
done:
  ret void
}
