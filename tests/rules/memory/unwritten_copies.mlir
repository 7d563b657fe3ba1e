// A buffer that nothing wrote is copied to where the caller sees it.
memref.global "private" @state : memref<4xf32> = dense<1.0>
#id = affine_map<(i) -> (i)>

func.func @to_global() {
  %new = memref.alloc() : memref<4xf32>
  %state = memref.get_global @state : memref<4xf32>
  memref.copy %new, %state : memref<4xf32> to memref<4xf32> // information uninitialized-read
  memref.dealloc %new : memref<4xf32>
  return
}

func.func @to_part_of_argument(%out: memref<8xf32>) {
  %new = memref.alloca() : memref<4xf32>
  %half = memref.subview %out[4] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 4>>
  linalg.copy ins(%new : memref<4xf32>) outs(%half : memref<4xf32, strided<[1], offset: 4>>) // information uninitialized-read
  return
}

func.func @by_way_of_another() -> memref<4xf32> {
  %new = memref.alloca() : memref<4xf32>
  %between = memref.alloca() : memref<4xf32>
  %result = memref.alloc() : memref<4xf32>
  memref.copy %new, %between : memref<4xf32> to memref<4xf32>
  memref.copy %between, %result : memref<4xf32> to memref<4xf32> // information uninitialized-read
  return %result : memref<4xf32>
}

func.func @as_loop(%out: memref<4xf32>) {
  %new = memref.alloca() : memref<4xf32>
  affine.for %i = 0 to 4 {
    %x = affine.load %new[%i] : memref<4xf32> // information uninitialized-read
    affine.store %x, %out[%i] : memref<4xf32>
  }
  return
}

func.func @yielded(%out: memref<4xf32>) {
  %new = memref.alloca() : memref<4xf32>
  linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel"]} ins(%new : memref<4xf32>) outs(%out : memref<4xf32>) { // information uninitialized-read
  ^bb0(%x: f32, %old: f32):
    linalg.yield %x : f32
  }
  return
}

func.func @old_output(%in: memref<4xf32>, %seen: memref<f32>) {
  %new = memref.alloca() : memref<4xf32>
  linalg.map ins(%in : memref<4xf32>) outs(%new : memref<4xf32>) // information uninitialized-read
    (%x: f32, %old: f32) {
      memref.store %old, %seen[] : memref<f32>
      linalg.yield %x : f32
    }
  return
}

func.func @partly_written(%out: memref<4xf32>, %x: f32) {
  %new = memref.alloca() : memref<4xf32>
  affine.store %x, %new[1] : memref<4xf32>
  memref.copy %new, %out : memref<4xf32> to memref<4xf32>
  return
}

func.func @overwritten(%out: memref<4xf32>, %x: f32) {
  %new = memref.alloca() : memref<4xf32>
  memref.copy %new, %out : memref<4xf32> to memref<4xf32>
  linalg.fill ins(%x : f32) outs(%out : memref<4xf32>)
  return
}

func.func @destination_of_an_insertion(%x: f32) -> memref<4xf32> {
  %new = memref.alloca() : memref<4xf32>
  %result = memref.alloc() : memref<4xf32>
  memref.copy %new, %result : memref<4xf32> to memref<4xf32>
  affine.store %x, %result[0] : memref<4xf32>
  return %result : memref<4xf32>
}

func.func private @produce(memref<4xf32>)
func.func @written_by_callee(%out: memref<4xf32>) {
  %new = memref.alloca() : memref<4xf32>
  call @produce(%new) : (memref<4xf32>) -> ()
  memref.copy %new, %out : memref<4xf32> to memref<4xf32>
  return
}

func.func @initial_value_of_a_loop(%x: f32, %n: index) -> memref<8xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %empty = memref.alloc() : memref<8xf32>
  %first = memref.alloc() : memref<8xf32>
  memref.copy %empty, %first : memref<8xf32> to memref<8xf32>
  %last = scf.for %i = %c0 to %n step %c1 iter_args(%old = %first) -> (memref<8xf32>) {
    %new = memref.alloc() : memref<8xf32>
    memref.copy %old, %new : memref<8xf32> to memref<8xf32>
    memref.store %x, %new[%i] : memref<8xf32>
    scf.yield %new : memref<8xf32>
  }
  return %last : memref<8xf32>
}
