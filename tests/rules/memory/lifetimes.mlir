!buf = memref<8xf32>
func.func private @opaque(!buf) -> !buf

func.func @through_a_subview(%i: index, %v: f32) {
  %a = memref.alloc() : !buf
  %s = memref.subview %a[2] [4] [1] : !buf to memref<4xf32, strided<[1], offset: 2>>
  memref.dealloc %a : !buf
  memref.store %v, %s[%i] : memref<4xf32, strided<[1], offset: 2>> // warning use-after-free
  memref.store %v, %a[%i] : !buf
  return
}

func.func @freed_on_each_arm(%c: i1) {
  %a = memref.alloc() : !buf
  scf.if %c {
    memref.dealloc %a : !buf
  } else {
    memref.dealloc %a : !buf
  }
  return
}

func.func @freed_on_each_arm_and_again(%c: i1) {
  %a = memref.alloc() : !buf
  cf.cond_br %c, ^left, ^right
^left:
  memref.dealloc %a : !buf
  cf.br ^end(%a : !buf)
^right:
  memref.dealloc %a : !buf
  cf.br ^end(%a : !buf)
^end(%b: !buf):
  memref.dealloc %b : !buf // warning double-free
  return
}

func.func @freed_on_one_arm(%c: i1, %i: index, %v: f32) {
  %a = memref.alloc() : !buf
  scf.if %c {
    memref.dealloc %a : !buf
  }
  memref.store %v, %a[%i] : !buf // information use-after-free
  return
}

func.func @opposite_conditions(%c: i1, %a: !buf) {
  %true = arith.constant true
  %not = arith.xori %c, %true : i1
  scf.if %c {
    memref.dealloc %a : !buf
  }
  scf.if %not {
    memref.dealloc %a : !buf
  }
  return
}

func.func @same_condition(%c: i1, %a: !buf) {
  scf.if %c {
    memref.dealloc %a : !buf
  }
  scf.if %c {
    memref.dealloc %a : !buf // warning double-free
  }
  return
}

func.func @renewed(%lo: index, %hi: index, %step: index, %v: f32) {
  %first = memref.alloc() : !buf
  %last = scf.for %i = %lo to %hi step %step iter_args(%old = %first) -> !buf {
    %new = memref.alloc() : !buf
    memref.copy %old, %new : !buf to !buf
    memref.dealloc %old : !buf
    memref.store %v, %new[%i] : !buf
    scf.yield %new : !buf
  }
  memref.store %v, %last[%lo] : !buf
  memref.dealloc %last : !buf
  return
}

func.func @ping_pong(%lo: index, %hi: index, %step: index, %v: f32) {
  %a = memref.alloc() : !buf
  %b = memref.alloc() : !buf
  %r:2 = scf.for %i = %lo to %hi step %step iter_args(%x = %a, %y = %b) -> (!buf, !buf) {
    memref.copy %x, %y : !buf to !buf
    scf.yield %y, %x : !buf, !buf
  }
  memref.dealloc %r#0 : !buf
  memref.store %v, %r#1[%lo] : !buf
  memref.dealloc %r#1 : !buf
  return
}

func.func @both_of_a_pair_freed(%lo: index, %hi: index, %step: index, %v: f32) {
  %a = memref.alloc() : !buf
  %b = memref.alloc() : !buf
  %r:2 = scf.for %i = %lo to %hi step %step iter_args(%x = %a, %y = %b) -> (!buf, !buf) {
    scf.yield %y, %x : !buf, !buf
  }
  memref.dealloc %a : !buf
  memref.dealloc %b : !buf
  memref.store %v, %r#0[%lo] : !buf // warning use-after-free
  return
}

func.func @carried_unchanged(%lo: index, %hi: index, %step: index) -> !buf {
  %a = memref.alloc() : !buf
  %r = scf.for %i = %lo to %hi step %step iter_args(%x = %a) -> !buf {
    scf.yield %x : !buf
  }
  memref.dealloc %r : !buf
  return %a : !buf // warning use-after-free
}

func.func @one_of_two_freed(%c: i1, %a: !buf, %b: !buf, %i: index) -> f32 {
  %s = arith.select %c, %a, %b : !buf
  memref.dealloc %a : !buf
  %v = memref.load %s[%i] : !buf // information use-after-free
  return %v : f32
}

func.func @freed_in_each_iteration(%a: !buf) {
  affine.for %i = 0 to 4 {
    memref.dealloc %a : !buf // warning double-free
  }
  return
}

func.func @freed_in_a_loop_of_unknown_length(%a: !buf, %n: index) {
  affine.for %i = 0 to %n {
    memref.dealloc %a : !buf // information double-free
  }
  return
}

func.func @freed_in_the_only_iteration(%a: !buf) {
  affine.for %i = 0 to 1 {
    memref.dealloc %a : !buf
  }
  return
}

func.func @release(%a: !buf) {
  memref.dealloc %a : !buf
  return
}

func.func @release_later(%a: !buf) {
  call @release(%a) : (!buf) -> ()
  return
}

func.func @freed_two_calls_down(%v: f32) {
  %a = memref.alloc() : !buf
  call @release_later(%a) : (!buf) -> ()
  linalg.fill ins(%v : f32) outs(%a : !buf) // warning use-after-free
  return
}

func.func @reallocated(%a: !buf, %i: index, %v: f32) -> vector<4xf32> {
  %b = memref.realloc %a : !buf to memref<16xf32>
  memref.store %v, %b[%i] : memref<16xf32>
  %r = vector.transfer_read %a[%i], %v : !buf, vector<4xf32> // warning use-after-free
  return %r : vector<4xf32>
}

func.func @downstream_of_the_unknown(%i: index) -> f32 {
  %a = memref.alloc() : !buf
  %b = call @opaque(%a) : (!buf) -> !buf
  %c = "acme.mystery"(%a) : (!buf) -> !buf
  memref.dealloc %a : !buf
  %x = memref.load %b[%i] : !buf
  %y = memref.load %c[%i] : !buf
  %z = arith.addf %x, %y : f32
  return %z : f32
}

func.func @in_an_unknown_region(%a: !buf, %i: index, %v: f32) {
  memref.dealloc %a : !buf
  "acme.never"() ({
    memref.store %v, %a[%i] : !buf // information use-after-free
    "acme.end"() : () -> ()
  }) : () -> ()
  return
}

func.func @owned(%c: i1) {
  %a = memref.alloc() : !buf
  bufferization.dealloc (%a : !buf) if (%c)
  memref.dealloc %a : !buf
  return
}

func.func @frees_the_wrong_things() {
  %stack = memref.alloca() : !buf
  call @release(%stack) : (!buf) -> () // warning invalid-free
  %a = memref.alloc() : !buf
  %s = memref.subview %a[2] [4] [1] : !buf to memref<4xf32, strided<[1], offset: 2>>
  memref.dealloc %s : memref<4xf32, strided<[1], offset: 2>> // warning invalid-free
  return
}

func.func @out_of_its_scope(%i: index, %v: f32) {
  %r = memref.alloca_scope -> !buf {
    %a = memref.alloca() : !buf
    memref.store %v, %a[%i] : !buf
    memref.alloca_scope.return %a : !buf
  }
  memref.store %v, %r[%i] : !buf // warning use-after-scope
  return
}

func.func @stack_or_not(%c: i1, %other: !buf) -> !buf {
  %a = memref.alloca() : !buf
  %r = scf.if %c -> !buf {
    scf.yield %a : !buf
  } else {
    scf.yield %other : !buf
  }
  return %r : !buf // information stack-escape
}

func.func @freed_in_a_while_loop(%a: !buf, %c: i1) {
  %r = scf.while (%x = %a) : (!buf) -> !buf {
    scf.condition(%c) %x : !buf
  } do {
  ^bb0(%y: !buf):
    %new = memref.alloc() : !buf
    memref.dealloc %y : !buf
    scf.yield %new : !buf
  }
  memref.dealloc %r : !buf
  return
}

func.func @freed_unless_returned(%c: i1, %other: !buf) -> !buf {
  %a = memref.alloc() : !buf
  %r = arith.select %c, %a, %other : !buf
  %ours = memref.extract_aligned_pointer_as_index %a : !buf -> index
  %returned = memref.extract_aligned_pointer_as_index %r : !buf -> index
  %differ = arith.cmpi ne, %ours, %returned : index
  scf.if %differ {
    memref.dealloc %a : !buf
  }
  return %r : !buf
}
