module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @copy(%from: memref<8xf32>, %to: memref<8xf32>, %unused: memref<8xf32>) kernel {
      %i = gpu.thread_id x
      %v = memref.load %from[%i] : memref<8xf32>
      memref.store %v, %to[%i] : memref<8xf32>
      gpu.return
    }
  }
  func.func private @synchronize_device()

  func.func @one_stream(%host: memref<8xf32>, %x: f32) {
    %c1 = arith.constant 1 : index
    %t0 = gpu.wait async
    %a, %t1 = gpu.alloc async [%t0] () : memref<8xf32>
    %t2 = gpu.memset async [%t1] %a, %x : memref<8xf32>, f32
    %t3 = gpu.launch_func async [%t2] @kernels::@copy blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1) args(%a : memref<8xf32>, %a : memref<8xf32>, %a : memref<8xf32>)
    %t4 = gpu.memcpy async [%t3] %host, %a : memref<8xf32>, memref<8xf32>
    %t5 = gpu.dealloc async [%t4] %a : memref<8xf32>
    gpu.wait [%t5]
    memref.dealloc %host : memref<8xf32>
    return
  }

  func.func @forked(%host: memref<8xf32>, %a: memref<8xf32>) -> f32 {
    %c0 = arith.constant 0 : index
    %t0 = gpu.wait async
    %t1 = gpu.memcpy async [%t0] %host, %a : memref<8xf32>, memref<8xf32>
    %t2 = gpu.dealloc async [%t0] %a : memref<8xf32> // warning use-after-free
    gpu.wait [%t2]
    %v = memref.load %host[%c0] : memref<8xf32> // warning parallel-race
    return %v : f32
  }

  func.func @joined(%a: memref<8xf32>, %b: memref<8xf32>, %x: f32) {
    %t1 = gpu.memset async %a, %x : memref<8xf32>, f32
    %t2 = gpu.memset async %b, %x : memref<8xf32>, f32
    %both = gpu.wait async [%t1, %t2]
    gpu.memcpy [%both] %a, %b : memref<8xf32>, memref<8xf32>
    gpu.dealloc %b : memref<8xf32>
    return
  }

  func.func @kernel_arguments(%a: memref<8xf32>, %b: memref<8xf32>, %c: memref<8xf32>, %h: memref<8xf32>) {
    %c1 = arith.constant 1 : index
    %t = gpu.launch_func async @kernels::@copy blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1) args(%a : memref<8xf32>, %b : memref<8xf32>, %c : memref<8xf32>)
    gpu.memcpy %h, %a : memref<8xf32>, memref<8xf32>
    gpu.memcpy %h, %b : memref<8xf32>, memref<8xf32> // warning parallel-race
    gpu.dealloc %c : memref<8xf32>
    gpu.dealloc %a : memref<8xf32> // warning use-after-free
    gpu.wait [%t]
    return
  }

  func.func @guarded_launch(%a: memref<?xf32>, %n: index, %x: f32) {
    %c1 = arith.constant 1 : index
    %t = gpu.launch async blocks(%bx, %by, %bz) in (%gx = %n, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
      %inside = arith.cmpi ult, %bx, %n : index
      scf.if %inside {
        memref.store %x, %a[%bx] : memref<?xf32>
      }
      gpu.terminator
    }
    gpu.dealloc %a : memref<?xf32> // warning use-after-free
    return
  }

  func.func @a_call_may_wait_for_the_device(%a: memref<8xf32>, %x: f32) {
    %t = gpu.memset async %a, %x : memref<8xf32>, f32
    func.call @synchronize_device() : () -> ()
    gpu.dealloc %a : memref<8xf32> // information use-after-free
    return
  }

  func.func @generic(%a: memref<8xf32>, %x: f32) {
    %t = "gpu.memset"(%a, %x) : (memref<8xf32>, f32) -> !gpu.async.token
    %u = "gpu.memset"(%t, %a, %x) : (!gpu.async.token, memref<8xf32>, f32) -> !gpu.async.token
    "gpu.wait"(%t) : (!gpu.async.token) -> ()
    "gpu.dealloc"(%a) : (memref<8xf32>) -> () // warning use-after-free
    return
  }

  func.func @groups(%src: memref<64xf32>, %dst: memref<16xf32, 3>) -> (f32, f32, f32) {
    %c0 = arith.constant 0 : index
    %c3 = arith.constant 3 : index
    %c4 = arith.constant 4 : index
    %c7 = arith.constant 7 : index
    %a = nvgpu.device_async_copy %src[%c0], %dst[%c0], 4 : memref<64xf32> to memref<16xf32, 3>
    %ga = nvgpu.device_async_create_group %a
    %b = nvgpu.device_async_copy %src[%c4], %dst[%c4], 4 : memref<64xf32> to memref<16xf32, 3>
    %gb = nvgpu.device_async_create_group %b
    nvgpu.device_async_wait %gb {numGroups = 1 : i32}
    gpu.barrier
    %first = memref.load %dst[%c3] : memref<16xf32, 3>
    %early = memref.load %dst[%c7] : memref<16xf32, 3> // warning parallel-race
    nvgpu.device_async_wait %ga
    %late = memref.load %dst[%c4] : memref<16xf32, 3>
    return %first, %early, %late : f32, f32, f32
  }

  func.func @pipelined_groups(%src: memref<64xf32>, %dst: memref<2x4xf32, 3>, %n: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %a = nvgpu.device_async_copy %src[%c0], %dst[%c0, %c0], 4 : memref<64xf32> to memref<2x4xf32, 3>
    %ga = nvgpu.device_async_create_group %a
    %last = scf.for %i = %c0 to %n step %c1 iter_args(%g = %ga) -> !nvgpu.device.async.token {
      %j = arith.addi %i, %c1 : index
      %now = arith.remui %i, %c2 : index
      %next = arith.remui %j, %c2 : index
      %b = nvgpu.device_async_copy %src[%j], %dst[%next, %c0], 4 : memref<64xf32> to memref<2x4xf32, 3>
      %gb = nvgpu.device_async_create_group %b
      nvgpu.device_async_wait %g {numGroups = 1 : i32}
      %v = memref.load %dst[%now, %c0] : memref<2x4xf32, 3>
      scf.yield %gb : !nvgpu.device.async.token
    }
    nvgpu.device_async_wait %last
    %w = memref.load %dst[%c0, %c0] : memref<2x4xf32, 3>
    return
  }
}
