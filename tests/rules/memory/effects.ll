; Masked lanes, exchanges, prefetches and loads of dead stack objects. Each has a faulty twin.
@fixed = constant [2 x i32] [i32 1, i32 2]
@kept = global i32 0

declare ptr @malloc(i64)
declare void @free(ptr)

define void @no_lane(<2 x i32> %v) {
  call void @llvm.masked.store.v2i32.p0(<2 x i32> %v, ptr @fixed, <2 x i1> <i1 false, i1 false>)
  call void @llvm.masked.compressstore.v2i32(<2 x i32> %v, ptr @fixed, <2 x i1> splat (i1 false))
  call void @llvm.vp.store.v2i32.p0(<2 x i32> %v, ptr @fixed, <2 x i1> splat (i1 true), i32 0)
  call void @llvm.vp.store.v2i32.p0(<2 x i32> %v, ptr @fixed, <2 x i1> <i1 false, i1 true>, i32 1)
  %each = getelementptr i32, ptr @fixed, <2 x i64> <i64 0, i64 1>
  call void @llvm.masked.scatter.v2i32.v2p0(<2 x i32> %v, <2 x ptr> %each, <2 x i1> zeroinitializer)
  ret void
}

define void @some_lane(<2 x i32> %v, <2 x i1> %any, i32 %n) {
  call void @llvm.masked.store.v2i32.p0(<2 x i32> %v, ptr @fixed, <2 x i1> <i1 false, i1 true>) ; warning write-to-constant
  call void @llvm.masked.compressstore.v2i32(<2 x i32> %v, ptr @fixed, <2 x i1> splat (i1 true)) ; warning write-to-constant
  call void @llvm.vp.store.v2i32.p0(<2 x i32> %v, ptr @fixed, <2 x i1> <i1 false, i1 true>, i32 2) ; warning write-to-constant
  %each = getelementptr i32, ptr @fixed, <2 x i64> <i64 0, i64 1>
  call void @llvm.masked.scatter.v2i32.v2p0(<2 x i32> %v, <2 x ptr> %each, <2 x i1> splat (i1 true)) ; warning write-to-constant
  call void @llvm.masked.store.v2i32.p0(<2 x i32> %v, ptr @fixed, <2 x i1> %any) ; information write-to-constant
  call void @llvm.vp.store.v2i32.p0(<2 x i32> %v, ptr @fixed, <2 x i1> splat (i1 true), i32 %n) ; information write-to-constant
  ret void
}

define void @alignment_before_the_mask(<2 x i64> %v) {
  %p = call ptr @malloc(i64 16)
  call void @free(ptr %p)
  call void @llvm.prefetch.p0(ptr %p, i32 0, i32 3, i32 1)
  call void @llvm.masked.store.v2i64.p0(<2 x i64> %v, ptr %p, i32 8, <2 x i1> zeroinitializer)
  %a = call <2 x i64> @llvm.masked.load.v2i64.p0(ptr %p, i32 8, <2 x i1> zeroinitializer, <2 x i64> %v)
  %b = call <2 x i32> @llvm.masked.load.v2i32.p0(ptr %p, <2 x i1> splat (i1 true), <2 x i32> zeroinitializer) ; warning use-after-free
  ret void
}

define void @masked_copy_of_unwritten_memory(ptr %to) {
  %a = alloca <2 x i32>
  %v = call <2 x i32> @llvm.masked.load.v2i32.p0(ptr %a, <2 x i1> splat (i1 true), <2 x i32> poison)
  store <2 x i32> %v, ptr %to
  %w = call <2 x i32> @llvm.masked.load.v2i32.p0(ptr %a, <2 x i1> splat (i1 true), <2 x i32> poison) ; warning uninitialized-read
  %sum = add <2 x i32> %w, %w
  ret void
}

define i32 @exchanges() {
  %a = alloca i32
  %b = alloca i32
  %c = alloca i32
  %d = alloca i32
  %unused = atomicrmw volatile xchg ptr %a, i32 1 release
  %cleared = atomicrmw and ptr %b, i32 0 release
  %counted = atomicrmw add ptr %c, i32 1 release ; warning uninitialized-read
  %old = atomicrmw xchg ptr %d, i32 1 release ; warning uninitialized-read
  %next = add i32 %old, 1
  ret i32 %next
}

define i32 @poison_is_dropped() {
  %x = alloca i32
  %copy = alloca i32
  call void @llvm.lifetime.start.p0(ptr %x)
  store i32 1, ptr %x
  call void @llvm.lifetime.end.p0(ptr %x)
  %unused = load i32, ptr %x
  %v = load i32, ptr %x
  store i32 %v, ptr %copy
  %sum = add i32 %v, 1
  %other = select i1 true, i32 0, i32 %sum
  %frozen = freeze i32 %v
  %r = and i32 %frozen, %other
  store i32 0, ptr %x ; warning use-after-scope
  ret i32 %r
}

define i32 @poison_is_returned() {
entry:
  %x = alloca i32
  %copy = alloca i32
  call void @llvm.lifetime.start.p0(ptr %x)
  store i32 1, ptr %x
  call void @llvm.lifetime.end.p0(ptr %x)
  %v = load i32, ptr %x ; warning use-after-scope
  store i32 %v, ptr %copy
  %again = load i32, ptr %copy
  %picked = select i1 false, i32 0, i32 %again
  br label %done
done:
  %r = phi i32 [ %picked, %entry ]
  ret i32 %r
}

define void @poison_may_be_stored(i1 %c) {
entry:
  %x = alloca i32
  %y = alloca i32
  %z = alloca i32
  call void @llvm.lifetime.end.p0(ptr %x)
  call void @llvm.lifetime.end.p0(ptr %y)
  call void @llvm.lifetime.end.p0(ptr %z)
  %v = load i32, ptr %x ; information use-after-scope
  %w = load i32, ptr %y ; information use-after-scope
  %seen = load volatile i32, ptr %z ; warning use-after-scope
  %picked = select i1 %c, i32 %v, i32 0
  store i32 %picked, ptr @kept
  br i1 %c, label %keep, label %done
keep:
  store i32 %w, ptr @kept
  br label %done
done:
  ret void
}
