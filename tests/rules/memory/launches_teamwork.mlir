module attributes {gpu.container_module} {
  memref.global "private" constant @table : memref<8xf32> = dense<1.0>

  gpu.module @m {
    func.func @wait() {
      gpu.barrier
      return
    }
    gpu.func @consume(%b: memref<8xf32>, %to: memref<8xf32>, %x: f32) kernel {
      %c0 = arith.constant 0 : index
      %i = gpu.thread_id x
      %is_consumer = arith.cmpi ne, %i, %c0 : index
      scf.if %is_consumer {
        nvvm.barrier
        %v = memref.load %b[%c0] : memref<8xf32>
        %w = arith.addf %v, %v : f32
        memref.store %w, %to[%i] : memref<8xf32>
      } else {
        memref.store %x, %b[%c0] : memref<8xf32>
        nvvm.barrier
      }
      gpu.return
    }
    gpu.func @take_turns(%b: memref<8xf32>) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c7 = arith.constant 7 : index
      %i = gpu.thread_id x
      scf.for %k = %c0 to %i step %c1 {
        func.call @wait() : () -> ()
      }
      %v = memref.load %b[%i] : memref<8xf32>
      %w = arith.addf %v, %v : f32
      %next = arith.addi %i, %c1 : index
      memref.store %w, %b[%next] : memref<8xf32>
      scf.for %k = %i to %c7 step %c1 {
        func.call @wait() : () -> ()
      }
      gpu.return
    }
    gpu.func @spin(%flag: memref<i32>, %b: memref<8xf32>, %to: memref<8xf32>, %x: f32) kernel {
      %c0 = arith.constant 0 : index
      %no = arith.constant 0 : i32
      %yes = arith.constant 1 : i32
      %i = gpu.thread_id x
      %is_consumer = arith.cmpi ne, %i, %c0 : index
      scf.if %is_consumer {
        scf.while : () -> () {
          %seen = memref.atomic_rmw addi %no, %flag[] : (i32, memref<i32>) -> i32
          %again = arith.cmpi eq, %seen, %no : i32
          scf.condition(%again)
        } do {
          scf.yield
        }
        %v = memref.load %b[%c0] : memref<8xf32>
        %w = arith.addf %v, %v : f32
        memref.store %w, %to[%i] : memref<8xf32>
      } else {
        memref.store %x, %b[%c0] : memref<8xf32>
        %old = memref.atomic_rmw addi %yes, %flag[] : (i32, memref<i32>) -> i32
      }
      gpu.return
    }
    gpu.func @wait_and_read(%b: memref<8xf32>, %to: memref<8xf32>) kernel {
      %i = gpu.thread_id x
      gpu.barrier
      %v = memref.load %b[%i] : memref<8xf32>
      %w = arith.addf %v, %v : f32
      memref.store %w, %to[%i] : memref<8xf32>
      gpu.return
    }
    gpu.func @first_lane(%shift: index, %b: memref<8xf32>, %x: f32) kernel {
      %lane = gpu.thread_id x
      gpu.warp_execute_on_lane_0(%lane)[32] {
        %i = arith.addi %lane, %shift : index
        memref.store %x, %b[%i] : memref<8xf32>
      }
      gpu.return
    }
    gpu.func @select(%n: index, %b: memref<8xf32>, %to: memref<32xf32>) kernel {
      %c0 = arith.constant 0 : index
      %i = gpu.thread_id x
      %inside = arith.cmpi ult, %i, %n : index
      %safe = arith.select %inside, %i, %c0 : index
      %v = memref.load %b[%safe] : memref<8xf32>
      memref.store %v, %to[%i] : memref<32xf32>
      gpu.return
    }
    gpu.func @accumulate(%b: memref<8xf32>, %x: f32) kernel {
      %i = gpu.thread_id x
      %old = memref.atomic_rmw addf %x, %b[%i] : (f32, memref<8xf32>) -> f32
      gpu.return
    }
    gpu.func @scale(%b: memref<8xf32>, %x: f32) kernel {
      %i = gpu.thread_id x
      %old = memref.generic_atomic_rmw %b[%i] : memref<8xf32> {
      ^bb0(%v: f32):
        %w = arith.mulf %v, %x : f32
        memref.atomic_yield %w : f32
      }
      gpu.return
    }
    gpu.func @optional(%on: i1, %b: memref<8xf32>, %x: f32) kernel {
      %i = gpu.thread_id x
      scf.if %on {
        memref.store %x, %b[%i] : memref<8xf32>
      }
      gpu.return
    }
  }

  func.func @written_by_another_thread(%flag: memref<i32>, %to: memref<8xf32>, %x: f32) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c7 = arith.constant 7 : index
    %a = gpu.alloc () : memref<8xf32>
    %b = gpu.alloc () : memref<8xf32>
    %c = gpu.alloc () : memref<8xf32>
    %d = gpu.alloc () : memref<8xf32>
    memref.store %x, %b[%c0] : memref<8xf32>
    gpu.launch_func @m::@consume blocks in (%c1, %c1, %c1) threads in (%c7, %c1, %c1) args(%a : memref<8xf32>, %to : memref<8xf32>, %x : f32)
    gpu.launch_func @m::@take_turns blocks in (%c1, %c1, %c1) threads in (%c7, %c1, %c1) args(%b : memref<8xf32>)
    gpu.launch_func @m::@spin blocks in (%c1, %c1, %c1) threads in (%c7, %c1, %c1) args(%flag : memref<i32>, %c : memref<8xf32>, %to : memref<8xf32>, %x : f32)
    gpu.launch_func @m::@wait_and_read blocks in (%c1, %c1, %c1) threads in (%c7, %c1, %c1) args(%d : memref<8xf32>, %to : memref<8xf32>) // warning uninitialized-read
    return
  }

  func.func @left_out(%to: memref<32xf32>, %x: f32, %any: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %c32 = arith.constant 32 : index
    %b = gpu.alloc () : memref<8xf32>
    gpu.launch_func @m::@first_lane blocks in (%c1, %c1, %c1) threads in (%c32, %c1, %c1) args(%c0 : index, %b : memref<8xf32>, %x : f32)
    gpu.launch_func @m::@select blocks in (%c1, %c1, %c1) threads in (%c32, %c1, %c1) args(%any : index, %b : memref<8xf32>, %to : memref<32xf32>)
    gpu.launch_func @m::@first_lane blocks in (%c1, %c1, %c1) threads in (%c32, %c1, %c1) args(%c8 : index, %b : memref<8xf32>, %x : f32) // warning out-of-bounds
    return
  }

  func.func @two_streams(%b: memref<8xf32>, %x: f32) {
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %on = arith.constant true
    %s0 = gpu.wait async
    %s1 = gpu.wait async
    %s2 = gpu.wait async
    %t0 = gpu.launch_func async [%s0] @m::@accumulate blocks in (%c1, %c1, %c1) threads in (%c8, %c1, %c1) args(%b : memref<8xf32>, %x : f32)
    %t1 = gpu.launch_func async [%s1] @m::@scale blocks in (%c1, %c1, %c1) threads in (%c8, %c1, %c1) args(%b : memref<8xf32>, %x : f32)
    %t2 = gpu.launch_func async [%s2] @m::@optional blocks in (%c1, %c1, %c1) threads in (%c8, %c1, %c1) args(%on : i1, %b : memref<8xf32>, %x : f32) // warning parallel-race
    gpu.wait [%t0, %t1, %t2]
    return
  }

  func.func @switched_off(%x: f32) {
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %off = arith.constant false
    %on = arith.constant true
    %table = memref.get_global @table : memref<8xf32>
    gpu.launch_func @m::@optional blocks in (%c1, %c1, %c1) threads in (%c8, %c1, %c1) args(%off : i1, %table : memref<8xf32>, %x : f32)
    gpu.launch_func @m::@optional blocks in (%c1, %c1, %c1) threads in (%c8, %c1, %c1) args(%on : i1, %table : memref<8xf32>, %x : f32) // warning write-to-constant
    return
  }
}
