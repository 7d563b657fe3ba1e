// Structured loops, buffers, views, a callee that writes, and branches.
memref.global "private" constant @table : memref<4xi32> = dense<[3, 1, 4, 1]>

func.func private @bump(%m: memref<8xi32>, %i: index) {
  %one = arith.constant 1 : i32
  %old = memref.load %m[%i] : memref<8xi32>
  %new = arith.addi %old, %one : i32
  memref.store %new, %m[%i] : memref<8xi32>
  return
}

func.func @subject(%n: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %zero = arith.constant 0 : i32
  %two = arith.constant 2 : i32
  %table = memref.get_global @table : memref<4xi32>
  %buffer = memref.alloc() : memref<8xi32>
  linalg.fill ins(%n : i32) outs(%buffer : memref<8xi32>)
  %upper = memref.subview %buffer[4] [4] [1] : memref<8xi32> to memref<4xi32, strided<[1], offset: 4>>
  memref.copy %table, %upper : memref<4xi32> to memref<4xi32, strided<[1], offset: 4>>
  %r:3 = scf.for %i = %c0 to %c4 step %c1 iter_args(%sum = %zero, %a = %n, %b = %two) -> (i32, i32, i32) {
    %j = arith.addi %i, %c4 : index
    %v = memref.load %buffer[%j] : memref<8xi32>
    %big = arith.cmpi sgt, %v, %two : i32
    %picked:2 = scf.if %big -> (i32, i32) {
      func.call @bump(%buffer, %i) : (memref<8xi32>, index) -> ()
      %doubled = arith.muli %v, %two : i32
      scf.yield %doubled, %a : i32, i32
    } else {
      scf.yield %v, %b : i32, i32
    }
    %next = arith.addi %sum, %picked#0 : i32
    %fib = arith.addi %a, %picked#1 : i32
    scf.yield %next, %b, %fib : i32, i32, i32
  }
  %w:2 = scf.while (%x = %r#0, %steps = %zero) : (i32, i32) -> (i32, i32) {
    %more = arith.cmpi sgt, %x, %two : i32
    scf.condition(%more) %x, %steps : i32, i32
  } do {
  ^bb0(%y: i32, %k: i32):
    %half = arith.divsi %y, %two : i32
    %k2 = arith.addi %k, %two : i32
    scf.yield %half, %k2 : i32, i32
  }
  affine.for %p = 1 to 8 {
    %before = affine.load %buffer[%p - 1] : memref<8xi32>
    %here = affine.load %buffer[%p] : memref<8xi32>
    %prefix = arith.addi %before, %here : i32
    affine.store %prefix, %buffer[%p] : memref<8xi32>
  }
  %total = affine.load %buffer[7] : memref<8xi32>
  memref.dealloc %buffer : memref<8xi32>
  cf.br ^head(%total, %r#2 : i32, i32)
^head(%left: i32, %mixed: i32):
  %stop = arith.cmpi slt, %left, %w#1 : i32
  cf.cond_br %stop, ^done(%mixed : i32), ^body
^body:
  %less = arith.subi %left, %n : i32
  %remixed = arith.xori %mixed, %less : i32
  cf.br ^head(%less, %remixed : i32, i32)
^done(%result: i32):
  return %result : i32
}
