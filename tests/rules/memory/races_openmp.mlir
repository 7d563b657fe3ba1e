// OpenMP, on pointers.

omp.private {type = private} @own : i64
omp.declare_reduction @add : i64 init {
^bb0(%x: i64):
  %zero = llvm.mlir.constant(0 : i64) : i64
  omp.yield(%zero : i64)
} combiner {
^bb0(%x: i64, %y: i64):
  %sum = llvm.add %x, %y : i64
  omp.yield(%sum : i64)
}

llvm.func @sums(%a: !llvm.ptr, %n: i64) {
  %c0 = llvm.mlir.constant(0 : i64) : i64
  %c1 = llvm.mlir.constant(1 : i64) : i64
  %one = llvm.mlir.constant(1 : i32) : i32
  omp.parallel {
    omp.wsloop {
      omp.loop_nest (%i) : i64 = (%c0) to (%n) step (%c1) {
        %s = llvm.load %a : !llvm.ptr -> i64
        %t = llvm.add %s, %n : i64
        llvm.store %t, %a : i64, !llvm.ptr // warning parallel-race
        omp.yield
      }
    }
    omp.terminator
  }
  omp.parallel {
    omp.wsloop reduction(@add %a -> %own : !llvm.ptr) {
      omp.loop_nest (%i) : i64 = (%c0) to (%n) step (%c1) {
        %s = llvm.load %own : !llvm.ptr -> i64
        %t = llvm.add %s, %n : i64
        llvm.store %t, %own : i64, !llvm.ptr
        omp.yield
      }
    }
    omp.terminator
  }
  omp.parallel num_threads(%one : i32) {
    omp.wsloop {
      omp.loop_nest (%i) : i64 = (%c0) to (%n) step (%c1) {
        %s = llvm.load %a : !llvm.ptr -> i64
        %t = llvm.add %s, %n : i64
        llvm.store %t, %a : i64, !llvm.ptr
        omp.yield
      }
    }
    omp.terminator
  }
  omp.parallel {
    omp.wsloop {
      omp.loop_nest (%i) : i64 = (%c0) to (%c1) step (%c1) {
        %s = llvm.load %a : !llvm.ptr -> i64
        %t = llvm.add %s, %n : i64
        llvm.store %t, %a : i64, !llvm.ptr
        omp.yield
      }
    }
    omp.terminator
  }
  omp.parallel {
    omp.wsloop {
      omp.loop_nest (%i) : i64 = (%c0) to (%c1) inclusive step (%c1) {
        %s = llvm.load %a : !llvm.ptr -> i64
        %t = llvm.add %s, %n : i64
        llvm.store %t, %a : i64, !llvm.ptr // warning parallel-race
        omp.yield
      }
    }
    omp.terminator
  }
  omp.parallel {
    %sum = llvm.alloca %c1 x i64 : (i64) -> !llvm.ptr
    llvm.store %c0, %sum : i64, !llvm.ptr
    omp.wsloop {
      omp.loop_nest (%i) : i64 = (%c0) to (%n) step (%c1) {
        %s = llvm.load %sum : !llvm.ptr -> i64
        %t = llvm.add %s, %n : i64
        llvm.store %t, %sum : i64, !llvm.ptr
        omp.yield
      }
    }
    omp.terminator
  }
  omp.parallel {
    omp.wsloop {
      omp.loop_nest (%i) : i64 = (%c0) to (%n) step (%c1) {
        omp.critical {
          %s = llvm.load %a : !llvm.ptr -> i64
          %t = llvm.add %s, %n : i64
          llvm.store %t, %a : i64, !llvm.ptr
          omp.terminator
        }
        omp.yield
      }
    }
    omp.terminator
  }
  omp.parallel {
    omp.wsloop {
      omp.loop_nest (%i) : i64 = (%c0) to (%n) step (%c1) {
        omp.atomic.update %a : !llvm.ptr {
        ^bb0(%s: i64):
          %t = llvm.add %s, %i : i64
          omp.yield(%t : i64)
        }
        omp.yield
      }
    }
    omp.terminator
  }
  llvm.return
}

llvm.func @private_counter(%a: !llvm.ptr, %counter: !llvm.ptr, %n: i64) {
  %c0 = llvm.mlir.constant(0 : i64) : i64
  %c1 = llvm.mlir.constant(1 : i64) : i64
  %one = llvm.mlir.constant(1 : i32) : i32
  omp.parallel {
    omp.wsloop private(@own %counter -> %own : !llvm.ptr) {
      omp.loop_nest (%i) : i64 = (%c0) to (%n) step (%c1) {
        llvm.store %i, %own : i64, !llvm.ptr
        %k = llvm.load %own : !llvm.ptr -> i64
        %j = llvm.add %k, %c0 : i64
        %p = llvm.getelementptr %a[%k] : (!llvm.ptr, i64) -> !llvm.ptr, i64
        %q = llvm.getelementptr %a[%j] : (!llvm.ptr, i64) -> !llvm.ptr, i64
        %x = llvm.load %q : !llvm.ptr -> i64
        llvm.store %x, %p : i64, !llvm.ptr
        omp.yield
      }
    }
    omp.terminator
  }
  omp.parallel {
    omp.wsloop private(@own %counter -> %own : !llvm.ptr) {
      omp.loop_nest (%i) : i64 = (%c0) to (%n) step (%c1) {
        llvm.store %i, %own : i64, !llvm.ptr
        %k = llvm.load %own : !llvm.ptr -> i64
        %j = llvm.add %k, %c1 : i64
        %p = llvm.getelementptr %a[%k] : (!llvm.ptr, i64) -> !llvm.ptr, i64
        %q = llvm.getelementptr %a[%j] : (!llvm.ptr, i64) -> !llvm.ptr, i64
        %x = llvm.load %q : !llvm.ptr -> i64
        llvm.store %x, %p : i64, !llvm.ptr // warning parallel-race
        omp.yield
      }
    }
    omp.terminator
  }
  llvm.return
}

llvm.func @blocks(%a: !llvm.ptr, %n: i64) {
  %c0 = llvm.mlir.constant(0 : i64) : i64
  %c1 = llvm.mlir.constant(1 : i64) : i64
  %one = llvm.mlir.constant(1 : i32) : i32
  %c8 = llvm.mlir.constant(8 : i64) : i64
  omp.parallel {
    omp.wsloop {
      omp.loop_nest (%i) : i64 = (%c0) to (%n) step (%c1) {
        %first = llvm.icmp "eq" %i, %c0 : i64
        llvm.cond_br %first, ^then, ^end
      ^then:
        %s = llvm.load %a : !llvm.ptr -> i64
        %t = llvm.add %s, %n : i64
        llvm.store %t, %a : i64, !llvm.ptr
        llvm.br ^end
      ^end:
        omp.yield
      }
    }
    omp.terminator
  }
  omp.parallel {
    omp.wsloop {
      omp.loop_nest (%i) : i64 = (%c0) to (%n) step (%c1) {
        %first = llvm.icmp "ne" %i, %c0 : i64
        llvm.cond_br %first, ^then, ^end
      ^then:
        %s = llvm.load %a : !llvm.ptr -> i64
        %t = llvm.add %s, %n : i64
        llvm.store %t, %a : i64, !llvm.ptr // warning parallel-race
        llvm.br ^end
      ^end:
        omp.yield
      }
    }
    omp.terminator
  }
  omp.parallel {
    omp.wsloop {
      omp.loop_nest (%i) : i64 = (%c0) to (%n) step (%c1) {
        %start = llvm.mul %i, %c8 : i64
        llvm.br ^head(%c0 : i64)
      ^head(%k: i64):
        %more = llvm.icmp "slt" %k, %c8 : i64
        llvm.cond_br %more, ^body, ^end
      ^body:
        %at = llvm.add %start, %k : i64
        %p = llvm.getelementptr %a[%at] : (!llvm.ptr, i64) -> !llvm.ptr, i64
        llvm.store %k, %p : i64, !llvm.ptr
        %next = llvm.add %k, %c1 : i64
        llvm.br ^head(%next : i64)
      ^end:
        omp.yield
      }
    }
    omp.terminator
  }
  omp.parallel {
    omp.wsloop {
      omp.loop_nest (%i) : i64 = (%c0) to (%n) step (%c1) {
        %start = llvm.mul %i, %c8 : i64
        llvm.br ^head(%c0 : i64)
      ^head(%k: i64):
        %more = llvm.icmp "sle" %k, %c8 : i64
        llvm.cond_br %more, ^body, ^end
      ^body:
        %at = llvm.add %start, %k : i64
        %p = llvm.getelementptr %a[%at] : (!llvm.ptr, i64) -> !llvm.ptr, i64
        llvm.store %k, %p : i64, !llvm.ptr // warning parallel-race
        %next = llvm.add %k, %c1 : i64
        llvm.br ^head(%next : i64)
      ^end:
        omp.yield
      }
    }
    omp.terminator
  }
  llvm.return
}

llvm.func @teams(%a: !llvm.ptr, %n: i64) {
  %c0 = llvm.mlir.constant(0 : i64) : i64
  %c1 = llvm.mlir.constant(1 : i64) : i64
  %one = llvm.mlir.constant(1 : i32) : i32
  omp.parallel {
    %s = llvm.load %a : !llvm.ptr -> i64
    %t = llvm.add %s, %n : i64
    llvm.store %t, %a : i64, !llvm.ptr // warning parallel-race
    omp.terminator
  }
  omp.parallel {
    omp.master {
      llvm.store %n, %a : i64, !llvm.ptr
      omp.terminator
    }
    %x = llvm.load %a : !llvm.ptr -> i64 // warning parallel-race
    omp.terminator
  }
  omp.parallel {
    omp.master {
      llvm.store %n, %a : i64, !llvm.ptr
      omp.terminator
    }
    omp.barrier
    %x = llvm.load %a : !llvm.ptr -> i64
    omp.terminator
  }
  omp.parallel {
    omp.single {
      llvm.store %n, %a : i64, !llvm.ptr
      omp.terminator
    }
    %x = llvm.load %a : !llvm.ptr -> i64
    omp.terminator
  }
  omp.parallel {
    omp.single nowait {
      llvm.store %n, %a : i64, !llvm.ptr
      omp.terminator
    }
    %x = llvm.load %a : !llvm.ptr -> i64 // warning parallel-race
    omp.terminator
  }
  omp.teams {
    omp.distribute {
      omp.loop_nest (%i) : i64 = (%c0) to (%n) step (%c1) {
        %s = llvm.load %a : !llvm.ptr -> i64
        %t = llvm.add %s, %n : i64
        llvm.store %t, %a : i64, !llvm.ptr // warning parallel-race
        omp.yield
      }
    }
    omp.terminator
  }
  llvm.return
}

llvm.func @omp_get_thread_num() -> i32
llvm.mlir.global internal thread_local @mine(0 : i64) : i64
llvm.mlir.global internal @ours(0 : i64) : i64

llvm.func @one_for_each_thread(%a: !llvm.ptr, %n: i64) {
  %c0 = llvm.mlir.constant(0 : i64) : i64
  %c1 = llvm.mlir.constant(1 : i64) : i64
  omp.parallel {
    %thread = llvm.call @omp_get_thread_num() : () -> i32
    omp.wsloop {
      omp.loop_nest (%i) : i64 = (%c0) to (%n) step (%c1) {
        %p = llvm.getelementptr %a[%thread] : (!llvm.ptr, i32) -> !llvm.ptr, i64
        llvm.store %i, %p : i64, !llvm.ptr
        %mine = llvm.mlir.addressof @mine : !llvm.ptr
        %here = "llvm.intr.threadlocal.address"(%mine) : (!llvm.ptr) -> !llvm.ptr
        llvm.store %i, %here : i64, !llvm.ptr
        %ours = llvm.mlir.addressof @ours : !llvm.ptr
        %copy = omp.threadprivate %ours : !llvm.ptr -> !llvm.ptr
        llvm.store %i, %copy : i64, !llvm.ptr
        omp.yield
      }
    }
    omp.wsloop {
      omp.loop_nest (%i) : i64 = (%c0) to (%n) step (%c1) {
        %ours = llvm.mlir.addressof @ours : !llvm.ptr
        llvm.store %i, %ours : i64, !llvm.ptr // warning parallel-race
        omp.yield
      }
    }
    omp.terminator
  }
  llvm.return
}

llvm.func @opaque()

llvm.func @lowered(%m: !llvm.struct<(ptr, ptr)>, %n: i64, %flag: i1) {
  %c0 = llvm.mlir.constant(0 : i64) : i64
  %c1 = llvm.mlir.constant(1 : i64) : i64
  omp.parallel {
    omp.wsloop {
      omp.loop_nest (%i) : i64 = (%c0) to (%n) step (%c1) {
        llvm.cond_br %flag, ^call, ^rest
      ^call:
        llvm.call @opaque() : () -> ()
        llvm.br ^rest
      ^rest:
        %from = llvm.extractvalue %m[1] : !llvm.struct<(ptr, ptr)>
        %x = llvm.load %from : !llvm.ptr -> i64
        %to = llvm.extractvalue %m[1] : !llvm.struct<(ptr, ptr)>
        %p = llvm.getelementptr %to[%i] : (!llvm.ptr, i64) -> !llvm.ptr, i64
        llvm.store %x, %p : i64, !llvm.ptr // warning parallel-race
        omp.yield
      }
    }
    omp.wsloop {
      omp.loop_nest (%i) : i64 = (%c0) to (%n) step (%c1) {
        llvm.br ^lock
      ^unlock:
        llvm.call @opaque() : () -> ()
        omp.yield
      ^lock:
        llvm.call @opaque() : () -> ()
        %to = llvm.extractvalue %m[1] : !llvm.struct<(ptr, ptr)>
        llvm.store %i, %to : i64, !llvm.ptr
        llvm.br ^unlock
      }
    }
    omp.terminator
  }
  llvm.return
}
