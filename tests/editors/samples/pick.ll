define float @pick(i1 %flag, float %x) {
  %heap = call ptr @malloc(i64 32)
  %stack = alloca [8 x float]
  %unused = fmul float %x, %x
  %the.buffer = select i1 %flag, ptr %heap, ptr %stack
  %twice = fadd float %x, %x
  store float %twice, ptr %the.buffer
  call void @free(ptr %heap)
  %late = load float, ptr %heap
  ret float %late
}

declare ptr @malloc(i64)
declare void @free(ptr)
