; A string keeps short text inside itself, and frees its pointer only if that is elsewhere.
declare void @make(ptr)
declare void @free(ptr)
declare ptr @malloc(i64)
declare void @llvm.lifetime.end.p0(ptr)

define i8 @temporary() {
entry:
  %s = alloca [32 x i8]
  call void @make(ptr %s)
  %text = load ptr, ptr %s
  %inside = getelementptr i8, ptr %s, i64 16
  %short = icmp eq ptr %text, %inside
  br i1 %short, label %gone, label %long
long:
  call void @free(ptr %text)
  br label %gone
gone:
  call void @llvm.lifetime.end.p0(ptr %s)
  %c = load i8, ptr %text ; warning use-after-free
  ret i8 %c
}

define i8 @deleted(ptr %s) {
entry:
  %text = load ptr, ptr %s
  %inside = getelementptr i8, ptr %s, i64 16
  %long = icmp ne ptr %inside, %text
  br i1 %long, label %release, label %gone
release:
  call void @free(ptr %text)
  br label %gone
gone:
  call void @free(ptr %s)
  %second = getelementptr i8, ptr %text, i64 1
  %c = load i8, ptr %second ; warning use-after-free
  ret i8 %c
}

define i8 @owner_lives(ptr %s) {
entry:
  %text = load ptr, ptr %s
  %inside = getelementptr i8, ptr %s, i64 16
  %short = icmp eq ptr %text, %inside
  br i1 %short, label %gone, label %long
long:
  call void @free(ptr %text)
  br label %gone
gone:
  %c = load i8, ptr %text ; information use-after-free
  ret i8 %c
}

define i8 @only_if_short(ptr %s, i64 %length) {
entry:
  %text = load ptr, ptr %s
  %inside = getelementptr i8, ptr %s, i64 16
  %short = icmp eq ptr %text, %inside
  br i1 %short, label %gone, label %long
long:
  call void @free(ptr %text)
  br label %gone
gone:
  %fits = icmp ult i64 %length, 16
  br i1 %fits, label %read, label %done
read:
  %c = load i8, ptr %text
  ret i8 %c
done:
  ret i8 0
}

define i8 @read_first() {
entry:
  %s = alloca [32 x i8]
  br label %again
again:
  call void @make(ptr %s)
  %text = load ptr, ptr %s
  %c = load i8, ptr %text
  %inside = getelementptr i8, ptr %s, i64 16
  %short = icmp eq ptr %text, %inside
  br i1 %short, label %gone, label %long
long:
  call void @free(ptr %text)
  br label %gone
gone:
  %last = icmp eq i8 %c, 0
  br i1 %last, label %done, label %again
done:
  ret i8 %c
}
