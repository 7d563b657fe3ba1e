module attributes {gpu.container_module} {
  memref.global "private" constant @table : memref<8xf32> = dense<1.0>

  gpu.module @m {
    gpu.func @fill(%b: memref<?xf32>, %x: f32) kernel {
      %group = gpu.block_id x
      %size = gpu.block_dim x
      %thread = gpu.thread_id x
      %first = arith.muli %group, %size : index
      %i = arith.addi %first, %thread : index
      memref.store %x, %b[%i] : memref<?xf32>
      gpu.return
    }
    gpu.func @fill_below(%n: index, %b: memref<?xf32>, %x: f32) kernel {
      %i = gpu.global_id x
      %inside = arith.cmpi ult, %i, %n : index
      scf.if %inside {
        memref.store %x, %b[%i] : memref<?xf32>
      }
      gpu.return
    }
    gpu.func @fill_up_to(%n: index, %b: memref<?xf32>, %x: f32) kernel {
      %i = gpu.global_id x
      %inside = arith.cmpi ule, %i, %n : index
      scf.if %inside {
        memref.store %x, %b[%i] : memref<?xf32>
      }
      gpu.return
    }
    gpu.func @fill_by_size(%b: memref<?xf32>, %x: f32) kernel {
      %c0 = arith.constant 0 : index
      %i = gpu.thread_id x
      %n = memref.dim %b, %c0 : memref<?xf32>
      %inside = arith.cmpi ult, %i, %n : index
      scf.if %inside {
        memref.store %x, %b[%i] : memref<?xf32>
      }
      gpu.return
    }
    gpu.func @fill_in_strides(%n: index, %b: memref<?xf32>, %x: f32) kernel {
      %thread = gpu.thread_id x
      %size = gpu.block_dim x
      scf.for %i = %thread to %n step %size {
        memref.store %x, %b[%i] : memref<?xf32>
      }
      gpu.return
    }
    gpu.func @double(%from: memref<8xf32>, %to: memref<8xf32>) kernel {
      %i = gpu.thread_id x
      %v = memref.load %from[%i] : memref<8xf32>
      %w = arith.addf %v, %v : f32
      memref.store %w, %to[%i] : memref<8xf32>
      gpu.return
    }
    gpu.func @broadcast(%b: memref<8xf32>, %to: memref<8xf32>, %x: f32) kernel {
      %c0 = arith.constant 0 : index
      %i = gpu.thread_id x
      %is_first = arith.cmpi eq, %i, %c0 : index
      scf.if %is_first {
        memref.store %x, %b[%c0] : memref<8xf32>
      }
      gpu.barrier
      %v = memref.load %b[%c0] : memref<8xf32>
      %w = arith.addf %v, %v : f32
      memref.store %w, %to[%i] : memref<8xf32>
      gpu.return
    }
    // As outlining leaves it, with every constant an argument.
    gpu.func @sum(%zero: index, %one: index, %n: index, %to: memref<8xf32>, %x: f32) kernel {
      %i = gpu.block_id x
      scf.for %k = %zero to %n step %one {
        %v = memref.load %to[%i] : memref<8xf32>
        %w = arith.addf %v, %x : f32
        memref.store %w, %to[%i] : memref<8xf32>
      }
      gpu.return
    }
    gpu.func @ignore(%b: memref<8xf32>) kernel {
      gpu.return
    }
  }

  func.func @sizes(%x: f32, %any: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c4 = arith.constant 4 : index
    %c5 = arith.constant 5 : index
    %c8 = arith.constant 8 : index
    %c30 = arith.constant 30 : index
    %c32 = arith.constant 32 : index
    %c33 = arith.constant 33 : index
    %b = gpu.alloc (%c32) : memref<?xf32>
    gpu.launch_func @m::@fill blocks in (%c4, %c1, %c1) threads in (%c8, %c1, %c1) args(%b : memref<?xf32>, %x : f32)
    gpu.launch_func @m::@fill blocks in (%c5, %c1, %c1) threads in (%c8, %c1, %c1) args(%b : memref<?xf32>, %x : f32) // warning out-of-bounds
    gpu.launch_func @m::@fill blocks in (%any, %c1, %c1) threads in (%c8, %c1, %c1) args(%b : memref<?xf32>, %x : f32)
    gpu.launch_func @m::@fill blocks in (%c5, %c0, %c1) threads in (%c8, %c1, %c1) args(%b : memref<?xf32>, %x : f32)
    gpu.launch_func @m::@fill_below blocks in (%c5, %c1, %c1) threads in (%c8, %c1, %c1) args(%c32 : index, %b : memref<?xf32>, %x : f32)
    gpu.launch_func @m::@fill_below blocks in (%c5, %c1, %c1) threads in (%c8, %c1, %c1) args(%any : index, %b : memref<?xf32>, %x : f32)
    gpu.launch_func @m::@fill_below blocks in (%c5, %c1, %c1) threads in (%c8, %c1, %c1) args(%c33 : index, %b : memref<?xf32>, %x : f32) // warning out-of-bounds
    gpu.launch_func @m::@fill_below blocks in (%c4, %c1, %c1) threads in (%c8, %c1, %c1) args(%c33 : index, %b : memref<?xf32>, %x : f32)
    gpu.launch_func @m::@fill_up_to blocks in (%c5, %c1, %c1) threads in (%c8, %c1, %c1) args(%c30 : index, %b : memref<?xf32>, %x : f32)
    gpu.launch_func @m::@fill_up_to blocks in (%c5, %c1, %c1) threads in (%c8, %c1, %c1) args(%c32 : index, %b : memref<?xf32>, %x : f32) // warning out-of-bounds
    gpu.launch_func @m::@fill_by_size blocks in (%c1, %c1, %c1) threads in (%c33, %c1, %c1) args(%b : memref<?xf32>, %x : f32)
    gpu.launch_func @m::@fill_in_strides blocks in (%c1, %c1, %c1) threads in (%c8, %c1, %c1) args(%c32 : index, %b : memref<?xf32>, %x : f32)
    gpu.launch_func @m::@fill_in_strides blocks in (%c1, %c1, %c1) threads in (%c33, %c1, %c1) args(%c32 : index, %b : memref<?xf32>, %x : f32)
    gpu.launch_func @m::@fill_in_strides blocks in (%c1, %c1, %c1) threads in (%c8, %c1, %c1) args(%c33 : index, %b : memref<?xf32>, %x : f32) // warning out-of-bounds
    return
  }

  func.func @freed(%from: memref<8xf32>) {
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %b = gpu.alloc () : memref<8xf32>
    gpu.dealloc %b : memref<8xf32>
    gpu.launch_func @m::@ignore blocks in (%c1, %c1, %c1) threads in (%c8, %c1, %c1) args(%b : memref<8xf32>)
    gpu.launch_func @m::@double blocks in (%c1, %c1, %c1) threads in (%c8, %c1, %c1) args(%from : memref<8xf32>, %b : memref<8xf32>) // warning use-after-free
    return
  }

  func.func @constant(%other: memref<8xf32>) {
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %table = memref.get_global @table : memref<8xf32>
    gpu.launch_func @m::@double blocks in (%c1, %c1, %c1) threads in (%c8, %c1, %c1) args(%table : memref<8xf32>, %other : memref<8xf32>)
    gpu.launch_func @m::@double blocks in (%c1, %c1, %c1) threads in (%c8, %c1, %c1) args(%other : memref<8xf32>, %table : memref<8xf32>) // warning write-to-constant
    return
  }

  func.func @unwritten(%to: memref<8xf32>, %x: f32) -> f32 {
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %a = gpu.alloc () : memref<8xf32>
    %b = gpu.alloc () : memref<8xf32>
    %c = gpu.alloc () : memref<8xf32>
    %d = memref.alloc() : memref<8xf32>
    gpu.launch_func @m::@double blocks in (%c1, %c1, %c1) threads in (%c8, %c1, %c1) args(%a : memref<8xf32>, %b : memref<8xf32>) // warning uninitialized-read
    gpu.launch_func @m::@double blocks in (%c1, %c1, %c1) threads in (%c8, %c1, %c1) args(%b : memref<8xf32>, %to : memref<8xf32>)
    gpu.launch_func @m::@broadcast blocks in (%c1, %c1, %c1) threads in (%c8, %c1, %c1) args(%c : memref<8xf32>, %to : memref<8xf32>, %x : f32)
    gpu.launch_func @m::@ignore blocks in (%c1, %c1, %c1) threads in (%c8, %c1, %c1) args(%d : memref<8xf32>)
    %v = memref.load %d[%c1] : memref<8xf32> // warning uninitialized-read
    %w = arith.addf %v, %v : f32
    return %w : f32
  }

  func.func @accumulated(%x: f32, %any: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %a = gpu.alloc () : memref<8xf32>
    %b = gpu.alloc () : memref<8xf32>
    gpu.launch_func @m::@sum blocks in (%c8, %c1, %c1) threads in (%c1, %c1, %c1) args(%c0 : index, %c1 : index, %any : index, %a : memref<8xf32>, %x : f32)
    gpu.launch_func @m::@sum blocks in (%c8, %c1, %c1) threads in (%c1, %c1, %c1) args(%c0 : index, %c1 : index, %c8 : index, %b : memref<8xf32>, %x : f32) // warning uninitialized-read
    return
  }

  func.func private @launch(%b: memref<?xf32>, %x: f32) {
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    gpu.launch_func @m::@fill blocks in (%c1, %c1, %c1) threads in (%c8, %c1, %c1) args(%b : memref<?xf32>, %x : f32)
    return
  }

  func.func @through_a_wrapper(%x: f32) {
    %c7 = arith.constant 7 : index
    %b = gpu.alloc (%c7) : memref<?xf32>
    func.call @launch(%b, %x) : (memref<?xf32>, f32) -> () // warning out-of-bounds
    return
  }
}
