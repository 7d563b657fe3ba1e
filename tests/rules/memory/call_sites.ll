; The attributes of a call count as much as those of its callee.
declare void @bare(ptr, ptr)
declare void @separate(ptr noalias, ptr noalias)
declare void @variadic(i32, ...)
declare void @look(ptr readonly)
declare void @ignore(ptr readnone)
declare ptr @obtain(i64)
declare void @release(ptr)
declare i64 @llvm.objectsize.i64.p0(ptr, i1, i1, i1)

define void @hands_on(ptr noalias readonly %a, ptr noalias readonly %b) {
  call void @bare(ptr %a, ptr %b)
  ret void
}

define void @pairs(ptr %p, ptr %f) {
  call void @bare(ptr noalias readonly %p, ptr noalias readonly %p)
  call void @separate(ptr readonly %p, ptr readonly %p)
  call void @separate(ptr readnone %p, ptr %p)
  call void @separate(ptr %p, ptr %p) memory(argmem: read)
  call void @separate(ptr %p, ptr %p) #0
  call void (i32, ...) @variadic(i32 0, ptr noalias readonly %p, ptr noalias readonly %p)
  call void %f(ptr noalias %p, ptr noalias %p) memory(read)
  call void @hands_on(ptr %p, ptr %p)
  call void @separate(ptr readonly %p, ptr %p) ; warning noalias-violation
  call void @bare(ptr noalias %p, ptr %p) memory(argmem: readwrite) ; warning noalias-violation
  ret void
}

define i1 @is_null(ptr %p) {
  %c = icmp eq ptr %p, null
  ret i1 %c
}

define void @set_second(ptr %first, ptr %second) {
  store i8 0, ptr %second
  ret void
}

define void @tails(ptr %other) {
  %x = alloca i8
  store i8 1, ptr %x
  tail call i1 @is_null(ptr %x)
  tail call void @ignore(ptr %x)
  tail call void @bare(ptr readnone %x, ptr %other)
  tail call void @bare(ptr %x, ptr %x) memory(none)
  tail call void @bare(ptr %x, ptr %x) memory(inaccessiblemem: readwrite)
  tail call void @set_second(ptr %x, ptr %other)
  tail call i64 @llvm.objectsize.i64.p0(ptr %x, i1 false, i1 true, i1 false)
  tail call void @set_second(ptr %other, ptr %x) ; warning stack-escape
  tail call void @look(ptr %x) ; warning stack-escape
  tail call void @bare(ptr %x, ptr readnone %other) ; warning stack-escape
  ret void
}

define void @kinds() {
  %p = call ptr @obtain(i64 1) allockind("alloc")
  call void @release(ptr allocptr %p) allockind("free")
  store i8 0, ptr %p ; warning use-after-free
  ret void
}

attributes #0 = { nounwind memory(none) }
