// Conditions that no input can change, beside a twin that has a fault.
func.func @affine_set_that_is_empty(%v: f32) {
  %m = memref.alloc() : memref<4xf32>
  affine.for %i = 0 to 4 {
    affine.if affine_set<(d0) : (d0 - 6 >= 0)>(%i) {
      affine.store %v, %m[9] : memref<4xf32>
    }
  }
  return
}

func.func @affine_loop_that_never_starts(%v: f32) {
  %m = memref.alloc() : memref<4xf32>
  affine.for %i = 0 to 4 {
    affine.for %j = 4 to affine_map<(d0) -> (d0)>(%i) {
      affine.store %v, %m[%j] : memref<4xf32>
    }
  }
  return
}

func.func @size_through_a_cast(%v: f32) {
  %m = memref.alloc() : memref<4xf32>
  %c0 = arith.constant 0 : index
  %c9 = arith.constant 9 : index
  %d = memref.cast %m : memref<4xf32> to memref<?xf32>
  %n = memref.dim %d, %c0 : memref<?xf32>
  %c = arith.cmpi ult, %c9, %n : index
  scf.if %c { memref.store %v, %m[%c9] : memref<4xf32> }
  return
}

func.func @one_buffer_under_two_names() {
  %m = memref.alloc() : memref<4xf32>
  %d = memref.cast %m : memref<4xf32> to memref<?xf32>
  %p = memref.extract_aligned_pointer_as_index %m : memref<4xf32> -> index
  %q = memref.extract_aligned_pointer_as_index %d : memref<?xf32> -> index
  %c = arith.cmpi ne, %p, %q : index
  memref.dealloc %m : memref<4xf32>
  scf.if %c { memref.dealloc %d : memref<?xf32> }
  return
}

memref.global "private" constant @k : memref<i1> = dense<false>

func.func @constant_flag(%v: f32) {
  %m = memref.alloc() : memref<4xf32>
  %c9 = arith.constant 9 : index
  %g = memref.get_global @k : memref<i1>
  %c = memref.load %g[] : memref<i1>
  scf.if %c { memref.store %v, %m[%c9] : memref<4xf32> }
  return
}

func.func @two_edges_to_one_block(%v: f32) {
  %m = memref.alloc() : memref<4xf32>
  %c0 = arith.constant 0 : index
  %c9 = arith.constant 9 : index
  %t = arith.constant true
  cf.cond_br %t, ^a(%c0 : index), ^a(%c9 : index)
^a(%i: index):
  memref.store %v, %m[%i] : memref<4xf32>
  return
}

func.func @triangle(%v: f32) {
  %m = memref.alloc() : memref<4xf32>
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  scf.for %i = %c0 to %c4 step %c1 {
    scf.for %j = %c0 to %i step %c1 {
      memref.store %v, %m[%c4] : memref<4xf32> // warning out-of-bounds
    }
  }
  return
}

func.func @unrolled_over_either_buffer(%flag: i1, %x: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %one = memref.alloca() : memref<1xf32>
  %other = memref.alloca() : memref<1xf32>
  %sums = memref.alloca() : memref<1xf32>
  %either = scf.if %flag -> memref<?xf32> {
    %a = memref.cast %one : memref<1xf32> to memref<?xf32>
    scf.yield %a : memref<?xf32>
  } else {
    %b = memref.cast %other : memref<1xf32> to memref<?xf32>
    scf.yield %b : memref<?xf32>
  }
  %size = memref.dim %either, %c0 : memref<?xf32>
  %odd = arith.remsi %size, %c2 : index
  %even = arith.subi %size, %odd : index
  scf.for %i = %c0 to %even step %c2 {
    %next = arith.addi %i, %c1 : index
    memref.store %x, %sums[%next] : memref<1xf32>
  }
  return
}

func.func @lowered_over_either_buffer(%flag: i1, %x: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %one = memref.alloca() : memref<1xf32>
  %other = memref.alloca() : memref<1xf32>
  %sums = memref.alloca() : memref<1xf32>
  %a = memref.cast %one : memref<1xf32> to memref<?xf32>
  %b = memref.cast %other : memref<1xf32> to memref<?xf32>
  cf.cond_br %flag, ^join(%a : memref<?xf32>), ^join(%b : memref<?xf32>)
^join(%either: memref<?xf32>):
  %size = memref.dim %either, %c0 : memref<?xf32>
  %odd = arith.remsi %size, %c2 : index
  %even = arith.subi %size, %odd : index
  cf.br ^test(%c0 : index)
^test(%i: index):
  %more = arith.cmpi slt, %i, %even : index
  cf.cond_br %more, ^body, ^end
^body:
  %next = arith.addi %i, %c1 : index
  memref.store %x, %sums[%next] : memref<1xf32>
  %after = arith.addi %i, %c2 : index
  cf.br ^test(%after : index)
^end:
  return
}
