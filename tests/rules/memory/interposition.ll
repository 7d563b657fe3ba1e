; With semantic interposition, the dynamic linker may replace what is exported.
@exported = global i8 0
@bound = dso_local global i8 0
@unseen = hidden global i8 0

define void @fill(ptr %p) {
  store i32 0, ptr %p
  ret void
}

define internal void @own_fill(ptr %p) {
  store i32 0, ptr %p
  ret void
}

define dso_local void @f() {
  %byte = alloca i8
  call void @fill(ptr %byte)
  call void @own_fill(ptr %byte) ; warning out-of-bounds
  store i32 0, ptr @exported
  store i32 0, ptr @bound ; warning out-of-bounds
  store i32 0, ptr @unseen ; warning out-of-bounds
  ret void
}

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"SemanticInterposition", i32 1}
