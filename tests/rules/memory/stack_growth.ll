; Loops that grow the stack, and loops that do not.

declare i1 @poll(ptr)
declare ptr @llvm.stacksave.p0()
declare void @llvm.stackrestore.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)

define void @markers_release_nothing() {
entry:
  br label %loop
loop:
  %a = alloca [64 x i8] ; information alloca-in-loop
  %more = call i1 @poll(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @before_and_after_the_save(i64 %n) {
entry:
  %slot = alloca ptr
  br label %loop
loop:
  %before = alloca i64 ; information alloca-in-loop
  %saved = call ptr @llvm.stacksave.p0()
  store ptr %saved, ptr %slot
  %after = alloca i8, i64 %n
  %ignored = call i1 @poll(ptr %before)
  %more = call i1 @poll(ptr %after)
  %loaded = load ptr, ptr %slot
  call void @llvm.stackrestore.p0(ptr %loaded)
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @restored_after_the_loop() {
entry:
  %saved = call ptr @llvm.stacksave.p0()
  br label %loop
loop:
  %a = alloca i64 ; information alloca-in-loop
  %more = call i1 @poll(ptr %a)
  br i1 %more, label %loop, label %done
done:
  call void @llvm.stackrestore.p0(ptr %saved)
  ret void
}

define void @when_first_needed_or_on_the_way_out(i64 %n) {
entry:
  br label %loop
loop:
  %old = phi ptr [ null, %entry ], [ %buffer, %use ]
  %missing = icmp eq ptr %old, null
  br i1 %missing, label %make, label %use
make:
  %new = alloca i8, i64 %n
  br label %use
use:
  %buffer = phi ptr [ %old, %loop ], [ %new, %make ]
  %more = call i1 @poll(ptr %buffer)
  br i1 %more, label %loop, label %done
done:
  %last = alloca i64
  %ignored = call i1 @poll(ptr %last)
  ret void
}
