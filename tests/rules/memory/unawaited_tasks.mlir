func.func private @other_work()
func.func private @consume(memref<8xf32>)
func.func private @join(!async.token)

func.func private @release(%m: memref<8xf32>) {
  memref.dealloc %m : memref<8xf32>
  return
}

func.func @freed_by_a_callee(%to: memref<8xf32>, %x: f32) {
  %m = memref.alloc() : memref<8xf32>
  %t = async.execute {
    linalg.fill ins(%x : f32) outs(%m : memref<8xf32>)
    async.yield
  }
  func.call @other_work() : () -> ()
  func.call @release(%m) : (memref<8xf32>) -> () // warning use-after-free
  async.await %t : !async.token
  return
}

func.func @given_to_unknown_code(%m: memref<8xf32>) {
  %t = async.execute {
    func.call @consume(%m) : (memref<8xf32>) -> ()
    async.yield
  }
  memref.dealloc %m : memref<8xf32> // information use-after-free
  async.await %t : !async.token
  return
}

func.func @read_early(%m: memref<8xf32>, %x: f32, %i: index) -> f32 {
  %t = async.execute {
    linalg.fill ins(%x : f32) outs(%m : memref<8xf32>)
    async.yield
  }
  %v = memref.load %m[%i] : memref<8xf32> // warning parallel-race
  %again = memref.load %m[%i] : memref<8xf32>
  async.await %t : !async.token
  return %v : f32
}

func.func @halves(%m: memref<8xf32>, %x: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %t = async.execute {
    scf.for %i = %c0 to %c4 step %c1 {
      memref.store %x, %m[%i] : memref<8xf32>
    }
    async.yield
  }
  memref.store %x, %m[%c4] : memref<8xf32>
  memref.store %x, %m[%c3] : memref<8xf32> // warning parallel-race
  async.await %t : !async.token
  return
}

func.func @two_readers_and_two_counters(%m: memref<f32>, %n: memref<f32>, %x: f32) {
  %t = async.execute {
    %a = memref.load %m[] : memref<f32>
    %b = memref.atomic_rmw addf %x, %n[] : (f32, memref<f32>) -> f32
    async.yield
  }
  %c = memref.atomic_rmw addf %x, %n[] : (f32, memref<f32>) -> f32
  %d = memref.load %m[] : memref<f32>
  async.await %t : !async.token
  return
}

func.func @missing_dependency(%m: memref<f32>, %x: f32) {
  %a = async.execute {
    memref.store %x, %m[] : memref<f32>
    async.yield
  }
  %b = async.execute {
    %v = memref.load %m[] : memref<f32> // warning parallel-race
    async.yield
  }
  async.await %a : !async.token
  async.await %b : !async.token
  return
}

func.func @ordered_in_each_way(%m: memref<f32>, %x: f32) {
  %a, %value = async.execute -> !async.value<f32> {
    memref.store %x, %m[] : memref<f32>
    async.yield %x : f32
  }
  %b = async.execute (%value as %y: !async.value<f32>) {
    memref.store %y, %m[] : memref<f32>
    async.yield
  }
  %c = async.execute {
    async.await %b : !async.token
    memref.store %x, %m[] : memref<f32>
    async.yield
  }
  %d = async.execute [%c] {
    async.yield
  }
  async.await %d : !async.token
  memref.dealloc %m : memref<f32>
  return
}

func.func @only_another_task_waits(%m: memref<f32>, %x: f32) {
  %a = async.execute {
    memref.store %x, %m[] : memref<f32>
    async.yield
  }
  %b = async.execute {
    async.await %a : !async.token
    async.yield
  }
  memref.dealloc %m : memref<f32> // warning use-after-free
  return
}

func.func @inner_task_outlives_the_outer(%m: memref<f32>, %x: f32) {
  %outer = async.execute {
    %inner = async.execute {
      memref.store %x, %m[] : memref<f32>
      async.yield
    }
    async.yield
  }
  async.await %outer : !async.token
  memref.dealloc %m : memref<f32> // warning use-after-free
  return
}

func.func @group(%m: memref<8xf32>, %early: memref<8xf32>, %x: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %g = async.create_group %c8 : !async.group
  scf.for %i = %c0 to %c8 step %c1 {
    %t = async.execute {
      memref.store %x, %m[%i] : memref<8xf32>
      memref.store %x, %early[%i] : memref<8xf32>
      async.yield
    }
    %rank = async.add_to_group %t, %g : !async.token
  }
  memref.dealloc %early : memref<8xf32> // warning use-after-free
  async.await_all %g
  memref.dealloc %m : memref<8xf32>
  return
}

func.func @iterations(%shared: memref<f32>, %chained: memref<f32>, %x: f32, %first: !async.token) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %last = scf.for %i = %c0 to %c8 step %c1 iter_args(%before = %first) -> !async.token {
    %t = async.execute {
      memref.store %x, %shared[] : memref<f32> // warning parallel-race
      async.yield
    }
    %next = async.execute [%before] {
      memref.store %x, %chained[] : memref<f32>
      async.yield
    }
    scf.yield %next : !async.token
  }
  async.await %last : !async.token
  memref.dealloc %chained : memref<f32>
  return
}

func.func @waits_for_the_previous_iteration(%x: f32, %first: !async.token, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %last = scf.for %i = %c0 to %n step %c1 iter_args(%before = %first) -> !async.token {
    %m = memref.alloc() : memref<f32>
    %t = async.execute {
      memref.store %x, %m[] : memref<f32>
      async.yield
    }
    async.await %before : !async.token
    memref.dealloc %m : memref<f32> // warning use-after-free
    scf.yield %t : !async.token
  }
  return
}

func.func @waits_on_one_path(%m: memref<f32>, %n: memref<f32>, %x: f32, %c: i1) {
  %t = async.execute {
    memref.store %x, %m[] : memref<f32>
    memref.store %x, %n[] : memref<f32>
    async.yield
  }
  scf.if %c {
    async.await %t : !async.token
  }
  memref.dealloc %m : memref<f32> // information use-after-free
  scf.if %c {
    memref.dealloc %n : memref<f32>
  }
  return
}

func.func @token_is_handed_over(%m: memref<f32>, %x: f32) {
  %t = async.execute {
    memref.store %x, %m[] : memref<f32>
    async.yield
  }
  func.call @join(%t) : (!async.token) -> ()
  memref.dealloc %m : memref<f32>
  return
}

func.func @started_by_a_later_signal(%m: memref<f32>, %x: f32) {
  %go = async.runtime.create : !async.token
  %t = async.execute [%go] {
    %v = memref.load %m[] : memref<f32>
    async.yield
  }
  memref.store %x, %m[] : memref<f32>
  async.runtime.set_available %go : !async.token
  async.await %t : !async.token
  return
}

func.func @signals_by_its_own_means(%m: memref<f32>, %x: f32) {
  %done = async.runtime.create : !async.token
  %t = async.execute {
    memref.store %x, %m[] : memref<f32>
    async.runtime.set_available %done : !async.token
    async.yield
  }
  async.await %done : !async.token
  memref.dealloc %m : memref<f32>
  return
}

func.func @started_in_one_iteration(%m: memref<f32>, %x: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  scf.for %i = %c0 to %c8 step %c1 {
    %first = arith.cmpi eq, %i, %c0 : index
    scf.if %first {
      %t = async.execute {
        memref.store %x, %m[] : memref<f32>
        async.yield
      }
    }
  }
  return
}

func.func @used_or_freed(%m: memref<f32>, %x: f32, %c: i1) {
  %t = async.execute {
    scf.if %c {
      memref.store %x, %m[] : memref<f32>
    }
    async.yield
  }
  scf.if %c {
  } else {
    memref.dealloc %m : memref<f32>
  }
  async.await %t : !async.token
  return
}

func.func @freed_by_the_task(%m: memref<f32>) -> f32 {
  %t = async.execute {
    memref.dealloc %m : memref<f32>
    async.yield
  }
  %v = memref.load %m[] : memref<f32> // warning parallel-race
  async.await %t : !async.token
  return %v : f32
}

func.func @freed_only_if_owned(%lent: memref<8xf32>, %own: memref<8xf32>, %x: f32) {
  %no = arith.constant false
  %yes = arith.constant true
  %t = async.execute {
    linalg.fill ins(%x : f32) outs(%lent : memref<8xf32>)
    linalg.fill ins(%x : f32) outs(%own : memref<8xf32>)
    async.yield
  }
  bufferization.dealloc (%lent : memref<8xf32>) if (%no)
  bufferization.dealloc (%own : memref<8xf32>) if (%yes) // warning use-after-free
  async.await %t : !async.token
  return
}
