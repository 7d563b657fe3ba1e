; The string functions, with the lengths of their strings.
target datalayout = "e"
target triple = "x86_64-unknown-linux-gnu"

@three = constant [4 x i8] c"abc\00"
@seven = constant [8 x i8] c"abcdefg\00"
@two_wide = constant [3 x i32] [i32 97, i32 256, i32 0]
@pair = constant [6 x i8] c"%s=%d\00"
@clipped = constant [5 x i8] c"%.3s\00"

declare void @use(ptr)
declare ptr @malloc(i64)
declare ptr @strdup(ptr)
declare ptr @memcpy(ptr, ptr, i64)
declare ptr @memset(ptr, i32, i64)
declare ptr @wmemset(ptr, i32, i64)
declare i64 @strlen(ptr)
declare i64 @wcslen(ptr)
declare i64 @strnlen(ptr, i64)
declare ptr @strcpy(ptr, ptr)
declare ptr @strcat(ptr, ptr)
declare ptr @wcscpy(ptr, ptr)
declare ptr @wcscat(ptr, ptr)
declare ptr @strncpy(ptr, ptr, i64)
declare ptr @strncat(ptr, ptr, i64)
declare i32 @sprintf(ptr, ptr, ...)
declare i32 @snprintf(ptr, i64, ptr, ...)

define void @before(ptr %t) {
  %b = alloca [4 x i8]
  %p = getelementptr i8, ptr %b, i64 -8
  call ptr @strcpy(ptr %p, ptr %t) ; warning out-of-bounds
  ret void
}

define void @unknown_length(ptr %t) {
  %b = alloca [4 x i8]
  call ptr @strcpy(ptr %b, ptr %t)
  ret void
}

define void @padded(ptr %t) {
  %b = alloca [4 x i8]
  call ptr @strncpy(ptr %b, ptr %t, i64 4)
  call ptr @strncpy(ptr %b, ptr @three, i64 5) ; warning out-of-bounds
  ret void
}

define void @local() {
  %s = alloca [8 x i8]
  %b = alloca [4 x i8]
  call ptr @memcpy(ptr %s, ptr @seven, i64 8)
  call ptr @strcpy(ptr %b, ptr %s) ; warning out-of-bounds
  ret void
}

define void @tail() {
  %s = alloca [8 x i8]
  %b = alloca [4 x i8]
  call ptr @memcpy(ptr %s, ptr @seven, i64 8)
  %p = getelementptr i8, ptr %s, i64 4
  call ptr @strcpy(ptr %b, ptr %p)
  %q = getelementptr i8, ptr %s, i64 3
  call ptr @strcpy(ptr %b, ptr %q) ; warning out-of-bounds
  ret void
}

define void @measured() {
  %s = alloca [8 x i8]
  %b = alloca [4 x i8]
  call ptr @memcpy(ptr %s, ptr @seven, i64 8)
  %n = call i64 @strlen(ptr %s)
  call ptr @memcpy(ptr %b, ptr %s, i64 %n) ; warning out-of-bounds
  ret void
}

define void @cut() {
  %s = alloca [8 x i8]
  %b = alloca [4 x i8]
  call ptr @memcpy(ptr %s, ptr @seven, i64 8)
  %p = getelementptr i8, ptr %s, i64 3
  store i8 0, ptr %p
  call ptr @strcpy(ptr %b, ptr %s)
  ret void
}

define void @cut_somewhere(i64 %i) {
  %s = alloca [8 x i8]
  %b = alloca [4 x i8]
  call ptr @memcpy(ptr %s, ptr @seven, i64 8)
  %p = getelementptr i8, ptr %s, i64 %i
  store i8 0, ptr %p
  call ptr @strcpy(ptr %b, ptr %s)
  ret void
}

define void @perhaps_cut(i1 %c) {
  %s = alloca [8 x i8]
  %b = alloca [4 x i8]
  call ptr @memcpy(ptr %s, ptr @seven, i64 8)
  br i1 %c, label %then, label %end
then:
  store i8 0, ptr %s
  br label %end
end:
  call ptr @strcpy(ptr %b, ptr %s)
  ret void
}

define void @changed_by_callee() {
  %s = alloca [8 x i8]
  %b = alloca [4 x i8]
  call ptr @memcpy(ptr %s, ptr @seven, i64 8)
  call void @use(ptr %s)
  call ptr @strcpy(ptr %b, ptr %s)
  ret void
}

define void @checked(i64 %i) {
  %b = alloca [4 x i8]
  %s = getelementptr i8, ptr @seven, i64 1
  %n = call i64 @strlen(ptr @seven)
  %sum = add i64 %n, %i
  %fits = icmp ult i64 %sum, 4
  br i1 %fits, label %then, label %end
then:
  call ptr @strcpy(ptr %b, ptr %s)
  br label %end
end:
  ret void
}

define void @filled() {
  %s = alloca [8 x i8]
  %b = alloca [4 x i8]
  call ptr @memset(ptr %s, i32 65, i64 4)
  call ptr @strcpy(ptr %b, ptr %s) ; warning out-of-bounds
  ret void
}

define void @appended() {
  %b = alloca [7 x i8]
  call ptr @strcpy(ptr %b, ptr @three)
  call ptr @strcat(ptr %b, ptr @three)
  call ptr @strncat(ptr %b, ptr @three, i64 1) ; warning out-of-bounds
  ret void
}

define void @appended_in_part() {
  %b = alloca [5 x i8]
  store i32 6513249, ptr %b
  call ptr @strncat(ptr %b, ptr @seven, i64 1)
  call ptr @strcat(ptr %b, ptr @three) ; warning out-of-bounds
  ret void
}

define void @unterminated() {
  %b = alloca [4 x i8]
  call ptr @memcpy(ptr %b, ptr @seven, i64 4)
  call i64 @strnlen(ptr %b, i64 4)
  call i64 @strlen(ptr %b) ; warning out-of-bounds
  ret void
}

define void @no_room_for_the_end(ptr %t) {
  %n = call i64 @strlen(ptr %t)
  %d = call ptr @malloc(i64 %n)
  call ptr @strcpy(ptr %d, ptr %t) ; warning out-of-bounds
  call void @use(ptr %d)
  ret void
}

define void @room_for_the_end(ptr %t) {
  %n = call i64 @strlen(ptr %t)
  %m = add i64 %n, 1
  %d = call ptr @malloc(i64 %m)
  call ptr @strcpy(ptr %d, ptr %t)
  call ptr @strcat(ptr %d, ptr @three) ; warning out-of-bounds
  call void @use(ptr %d)
  ret void
}

define void @shortened_since(ptr %t, i64 %i) {
  %n = call i64 @strlen(ptr %t)
  %d = call ptr @malloc(i64 %n)
  %p = getelementptr i8, ptr %t, i64 %i
  store i8 0, ptr %p
  call ptr @strcpy(ptr %d, ptr %t)
  call void @use(ptr %d)
  ret void
}

define void @duplicate() {
  %d = call ptr @strdup(ptr @three)
  %p = getelementptr i8, ptr %d, i64 3
  store i8 0, ptr %p
  call ptr @strcat(ptr %d, ptr @three) ; warning out-of-bounds
  call void @use(ptr %d)
  ret void
}

define void @wide() {
  %w = alloca [3 x i32]
  call ptr @wcscpy(ptr %w, ptr @two_wide)
  call ptr @wcscat(ptr %w, ptr @two_wide) ; warning out-of-bounds
  call ptr @wmemset(ptr %w, i32 0, i64 3)
  call ptr @wmemset(ptr %w, i32 0, i64 4) ; warning out-of-bounds
  ret void
}

define void @wide_in_bytes(ptr %t) {
  %n = call i64 @wcslen(ptr %t)
  %m = add i64 %n, 1
  %d = call ptr @malloc(i64 %m)
  call ptr @wcscpy(ptr %d, ptr %t) ; warning out-of-bounds
  call void @use(ptr %d)
  ret void
}

define void @printed(ptr %t) {
  %b = alloca [4 x i8]
  call i32 (ptr, ptr, ...) @sprintf(ptr %b, ptr @pair, ptr %t, i32 0)
  call i32 (ptr, ptr, ...) @sprintf(ptr %b, ptr @pair, ptr @three, i32 0) ; warning out-of-bounds
  call i32 (ptr, ptr, ...) @sprintf(ptr %b, ptr @clipped, ptr @seven)
  call i32 (ptr, i64, ptr, ...) @snprintf(ptr %b, i64 4, ptr @seven)
  call i32 (ptr, i64, ptr, ...) @snprintf(ptr %b, i64 5, ptr @seven) ; warning out-of-bounds
  ret void
}
