// Triton's shared memory and tensor memory.

#s = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [0]}>
!ring = !ttg.memdesc<2x8xf32, #s, #ttg.shared_memory, mutable>
!slot = !ttg.memdesc<8xf32, #s, #ttg.shared_memory, mutable>

tt.func @slot_of_a_ring(%i: i32, %x: tensor<8xf32>) {
  %ring = ttg.local_alloc : () -> !ring
  %slot = ttg.memdesc_index %ring[%i] : !ring -> !slot
  ttg.local_dealloc %ring : !ring
  ttg.local_store %x, %slot : tensor<8xf32> -> !slot // warning use-after-free
  tt.return
}

tt.func @earlier_release(%i: i32, %from: tensor<8x!tt.ptr<f32>>) {
  %ring = ttg.local_alloc : () -> !ring
  %slot = ttg.memdesc_subview %ring[%i, %i] : !ring -> !slot
  ttg.local_dealloc %ring : !ring
  %t = ttg.async_copy_global_to_local %from, %slot : tensor<8x!tt.ptr<f32>> -> <8xf32, #s, #ttg.shared_memory, mutable> // warning use-after-free
  tt.return
}

tt.func @generic() {
  %m = "ttg.local_alloc"() : () -> !slot
  "ttg.local_dealloc"(%m) : (!slot) -> ()
  %x = "ttg.local_load"(%m) : (!slot) -> tensor<8xf32> // warning use-after-free
  "ttg.local_dealloc"(%m) : (!slot) -> () // warning double-free
  tt.return
}

tt.func @multiplied(%a: tensor<8xf32>) {
  %b = ttg.local_alloc %a : (tensor<8xf32>) -> !slot
  ttg.local_dealloc %b : !slot
  %d = ttng.warp_group_dot %a, %b, %a : tensor<8xf32> * !slot -> tensor<8xf32> // warning use-after-free
  tt.return
}

tt.func @switched_off(%phase: i32) {
  %off = arith.constant false
  %barrier = ttg.local_alloc : () -> !slot
  ttg.local_dealloc %barrier : !slot
  ttng.wait_barrier %barrier, %phase, %off : !slot
  tt.return
}
