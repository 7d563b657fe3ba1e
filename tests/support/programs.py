"""A module in each language that uses most of its syntax, for tests that mangle their input."""

MLIR = """\
#map = affine_map<(d0) -> (d0)>
!buffer = memref<4xf32>
module attributes {acme.note = "a } in a string"} {
  memref.global "private" constant @table : memref<2xi32> = dense<[1, 2]>
  func.func private @opaque(!buffer)
  func.func private @release(%m: !buffer) {
    memref.dealloc %m : !buffer
    return
  }
  func.func @loop(%n: index, %c: i1,
                  %t: tensor<4xf32> {bufferization.writable = true}) -> (f32, tensor<4xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %a = memref.alloc() : !buffer
    %b = memref.alloca() : !buffer
    %r:2 = scf.for %i = %c0 to %n step %c1 iter_args(%x = %a, %y = %b) -> (!buffer, !buffer) {
      func.call @opaque(%x) : (!buffer) -> ()
      scf.yield %y, %x : !buffer, !buffer
    }
    %g = linalg.generic {indexing_maps = [#map], iterator_types = ["parallel"]}
        outs(%t : tensor<4xf32>) {
    ^bb0(%old: f32):
      %new = arith.addf %old, %old : f32 // a { in a comment
      linalg.yield %new : f32
    } -> tensor<4xf32>
    cf.cond_br %c, ^free(%a : !buffer), ^done
  ^free(%m: !buffer):
    call @release(%m) : (!buffer) -> ()
    %late = memref.load %a[%c0] : !buffer
    cf.br ^done
  ^done:
    %v = memref.load %r#1[%c0] : !buffer
    return %v, %g : f32, tensor<4xf32>
  }
}
// -----
"func.func"() <{function_type = (i32) -> i32, sym_name = "generic"}> ({
^bb0(%x: i32):
  %y = acme.twice %x as %z : i32 {
    acme.yield %z : i32
  }
  "func.return"(%y) : (i32) -> ()
}) : () -> ()
"""

LLVM = """\
target datalayout = "e-i64:64"
%pair = type { i32, ptr }
@table = constant [2 x i32] [i32 1, i32 2]
declare ptr @malloc(i64)
declare void @free(ptr)
define internal void @release(ptr %p) {
  call void @free(ptr %p)
  ret void
}
define i32 @walk(i32 %0, i1 %c) #0 {
  %2 = call ptr @malloc(i64 16)
  %3 = getelementptr %pair, ptr %2, i64 0, i32 1
  store ptr @table, ptr %3, align 8, !note !0 ; a { in a comment
  switch i32 %0, label %"the end" [
    i32 1, label %loop
    i32 2, label %"the end"
  ]
loop:
  %i = phi i32 [ 0, %1 ], [ %next, %loop ]
  %next = add nsw i32 %i, 1
  br i1 %c, label %loop, label %"the end"
"the end":
  call void @release(ptr %2)
  %late = load i32, ptr %2
  ret i32 %late
}
attributes #0 = { nounwind "frame-pointer"="all" }
!0 = !{!"a } in a string"}
"""
