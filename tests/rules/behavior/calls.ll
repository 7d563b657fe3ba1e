%big = type { i64, i64, i64 }
%same = type { i64, i64, i64 }
@other_name = alias i32 (i32), ptr @fast
declare void @fill(ptr sret(%big))
declare void @narrow(i8 zeroext)
declare void @in_register(i8 inreg)
declare void @takes_two(i32, i32)
declare void @unprototyped(...)
declare arm_aapcscc void @default_on_arm()

define fastcc i32 @fast(i32 %n) {
  ret i32 %n
}

define void @by_value(ptr byval(%big) %p) {
  ret void
}

define void @signed(i8 signext %c) {
  ret void
}

define ptr @identity(ptr %p) {
  ret ptr %p
}

define void @whole(%big %s) {
  ret void
}

define void @variadic(i32 %n, ...) {
  ret void
}

define weak void @replaceable(i32 %n) {
  ret void
}

define void @conventions() {
  %a = call cc 8 i32 @fast(i32 1)
  %b = call coldcc i32 @fast(i32 1) ; warning call-mismatch
  %c = call i32 @other_name(i32 1) ; warning call-mismatch
  %slot = alloca ptr
  store ptr @fast, ptr %slot
  %f = load ptr, ptr %slot
  %d = call fastcc i32 %f(i32 1)
  %e = call i32 %f(i32 1) ; warning call-mismatch
  call void @default_on_arm()
  ret void
}

define double @types(ptr %p, %same %s) {
  call void @identity(ptr %p)
  %a = call i64 @identity(i64 0)
  %b = call ptr (ptr, ...) @identity(ptr %p)
  %c = call ptr @identity(i32 0) ; warning call-mismatch
  %d = call ptr @identity(ptr %p, ptr %p) ; warning call-mismatch
  %e = call double @identity(ptr %p) ; warning call-mismatch
  call void @whole(%same %s)
  call void (i32, ...) @variadic(i32 1, double 2.0)
  call void @variadic() ; warning call-mismatch
  call void (i32, ...) @unprototyped(i32 1)
  call void @takes_two(i32 1) ; information call-mismatch
  call void @replaceable() ; information call-mismatch
  ret double %e
}

define void @attributes(ptr %p) {
  call void @fill(ptr sret(%same) %p)
  call void @fill(ptr %p) ; warning call-mismatch
  call void @by_value(ptr noundef byval(%big) %p)
  call void @by_value(ptr %p) ; warning call-mismatch
  call void @by_value(ptr byval(i64) %p) ; warning call-mismatch
  %r = call ptr @identity(ptr byval(i64) %p) ; warning call-mismatch
  call void @signed(i8 signext 1)
  call void @signed(i8 zeroext 1) ; warning call-mismatch
  call void (...) @unprototyped(ptr byval(%big) %p)
  call void @narrow(i8 1)
  call void @in_register(i8 1) ; information call-mismatch
  ret void
}

define void @thunk(ptr %this, ...) {
  musttail call void (ptr, ...) @whole(ptr %this, ...)
  ret void
}

define void @any_virtual(ptr %this, ...) "thunk" {
  %target = load ptr, ptr %this
  musttail call void (ptr, ...) %target(ptr %this, ...)
  ret void
}

define i32 @through_a_member_pointer(ptr %this) {
  %r = call i32 @any_virtual(ptr %this, i32 1)
  ret i32 %r
}

define swiftcc void @thin(i64 %n) {
  ret void
}

define void @as_a_closure(ptr swifterror %error) {
  call swiftcc void @thin(i64 1, ptr swiftself null, ptr swifterror %error)
  call swiftcc void @thin(i64 1, ptr null) ; warning call-mismatch
  ret void
}

declare x86_stdcallcc void @raise(ptr)

define void @who_pops(ptr %p) {
  call void @raise(ptr %p) ; warning call-mismatch
  call void @raise(ptr %p) noreturn
  unreachable
}
