// The callee frees its argument when told that it owns it, and so does the caller.
func.func private @consume(%box: memref<i64>, %owned: i1) {
  scf.if %owned {
    memref.dealloc %box : memref<i64>
  }
  return
}

func.func @hand_over() {
  %yes = arith.constant true
  %box = memref.alloc() : memref<i64>
  call @consume(%box, %yes) : (memref<i64>, i1) -> ()
  memref.dealloc %box : memref<i64> // warning double-free
  return
}

func.func @hand_over_fixed() {
  %no = arith.constant false
  %box = memref.alloc() : memref<i64>
  call @consume(%box, %no) : (memref<i64>, i1) -> ()
  memref.dealloc %box : memref<i64>
  return
}

// The same, before bufferization.dealloc is lowered.
func.func private @consume_early(%box: memref<i64>, %owned: i1) {
  bufferization.dealloc (%box : memref<i64>) if (%owned)
  return
}

func.func @hand_over_early() {
  %yes = arith.constant true
  %box = memref.alloc() : memref<i64>
  call @consume_early(%box, %yes) : (memref<i64>, i1) -> ()
  bufferization.dealloc (%box : memref<i64>) if (%yes) // warning double-free
  return
}

func.func @hand_over_early_fixed() {
  %yes = arith.constant true
  %no = arith.constant false
  %box = memref.alloc() : memref<i64>
  call @consume_early(%box, %no) : (memref<i64>, i1) -> ()
  bufferization.dealloc (%box : memref<i64>) if (%yes)
  return
}

// A buffer is freed while another memref still holds a cast of it.
func.func @through_holder(%x: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %items = memref.alloc() : memref<9xf32>
  %any_length = memref.cast %items : memref<9xf32> to memref<?xf32>
  %holder = memref.alloca() : memref<memref<?xf32>>
  memref.store %any_length, %holder[] : memref<memref<?xf32>>
  memref.dealloc %items : memref<9xf32>
  %again = memref.load %holder[] : memref<memref<?xf32>>
  memref.store %x, %again[%c0] : memref<?xf32> // warning use-after-free
  return %x : f32
}

func.func @through_holder_fixed(%x: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %items = memref.alloc() : memref<9xf32>
  %any_length = memref.cast %items : memref<9xf32> to memref<?xf32>
  %holder = memref.alloca() : memref<memref<?xf32>>
  memref.store %any_length, %holder[] : memref<memref<?xf32>>
  %again = memref.load %holder[] : memref<memref<?xf32>>
  memref.store %x, %again[%c0] : memref<?xf32>
  memref.dealloc %items : memref<9xf32>
  return %x : f32
}

// The same, but a callee does the access.
func.func private @put(%holder: memref<memref<?xf32>>, %x: f32) {
  %c0 = arith.constant 0 : index
  %items = memref.load %holder[] : memref<memref<?xf32>>
  memref.store %x, %items[%c0] : memref<?xf32>
  return
}

func.func @through_callee(%x: f32) {
  %items = memref.alloc() : memref<9xf32>
  %any_length = memref.cast %items : memref<9xf32> to memref<?xf32>
  %holder = memref.alloca() : memref<memref<?xf32>>
  memref.store %any_length, %holder[] : memref<memref<?xf32>>
  memref.dealloc %items : memref<9xf32>
  call @put(%holder, %x) : (memref<memref<?xf32>>, f32) -> () // warning use-after-free
  return
}

func.func @through_callee_fixed(%x: f32) {
  %items = memref.alloc() : memref<9xf32>
  %any_length = memref.cast %items : memref<9xf32> to memref<?xf32>
  %holder = memref.alloca() : memref<memref<?xf32>>
  memref.store %any_length, %holder[] : memref<memref<?xf32>>
  call @put(%holder, %x) : (memref<memref<?xf32>>, f32) -> ()
  memref.dealloc %items : memref<9xf32>
  return
}

func.func private @release(%box: memref<i64>) {
  memref.dealloc %box : memref<i64>
  return
}

func.func @through_a_function_value() {
  %box = memref.alloca() : memref<i64>
  %f = func.constant @release : (memref<i64>) -> ()
  func.call_indirect %f(%box) : (memref<i64>) -> () // warning invalid-free
  return
}

memref.global "private" @never_set : memref<i1> = dense<false>

func.func @under_a_flag_that_is_never_set() {
  %box = memref.alloca() : memref<i64>
  %flag = memref.get_global @never_set : memref<i1>
  %set = memref.load %flag[] : memref<i1>
  scf.if %set {
    memref.dealloc %box : memref<i64>
  }
  return
}
