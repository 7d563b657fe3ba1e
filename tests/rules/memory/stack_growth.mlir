// Loops that grow the stack once they are lowered, and loops that do not.

func.func private @use(memref<8xf32>)

func.func @sequential(%n: index, %c: i1) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    scf.if %c {
      %a = memref.alloca() : memref<8xf32> // information alloca-in-loop
      func.call @use(%a) : (memref<8xf32>) -> ()
    }
    memref.alloca_scope {
      %b = memref.alloca() : memref<8xf32>
      func.call @use(%b) : (memref<8xf32>) -> ()
      affine.for %j = 0 to 100 {
        %d = memref.alloca() : memref<8xf32> // information alloca-in-loop
        func.call @use(%d) : (memref<8xf32>) -> ()
      }
    }
  }
  return
}

func.func @once() {
  affine.for %i = 0 to 1 {
    %a = memref.alloca() : memref<8xf32>
    func.call @use(%a) : (memref<8xf32>) -> ()
  }
  return
}

func.func @own_stacks(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    scf.parallel (%j) = (%c0) to (%n) step (%c1) {
      %a = memref.alloca() : memref<8xf32>
      func.call @use(%a) : (memref<8xf32>) -> ()
    }
    "acme.launch"() ({
      %b = memref.alloca() : memref<8xf32>
      func.call @use(%b) : (memref<8xf32>) -> ()
      "acme.end"() : () -> ()
    }) : () -> ()
  }
  return
}

llvm.func @poll(!llvm.ptr) -> i1

llvm.func @lowered(%n: i64) {
  llvm.br ^loop
^loop:
  %a = llvm.alloca %n x i8 : (i64) -> !llvm.ptr // information alloca-in-loop
  %saved = llvm.intr.stacksave : !llvm.ptr
  %b = llvm.alloca %n x i8 : (i64) -> !llvm.ptr
  %ignored = llvm.call @poll(%a) : (!llvm.ptr) -> i1
  %more = llvm.call @poll(%b) : (!llvm.ptr) -> i1
  llvm.intr.stackrestore %saved : !llvm.ptr
  llvm.cond_br %more, ^loop, ^done
^done:
  llvm.return
}

llvm.func @shared_by_threads(%n: i64) {
  %one = llvm.mlir.constant(1 : i64) : i64
  omp.parallel {
    %per_thread = llvm.alloca %one x f32 : (i64) -> !llvm.ptr
    omp.wsloop {
      omp.loop_nest (%i) : i64 = (%one) to (%n) step (%one) {
        %a = llvm.alloca %one x f32 : (i64) -> !llvm.ptr // information alloca-in-loop
        %first = llvm.call @poll(%a) : (!llvm.ptr) -> i1
        memref.alloca_scope {
          %b = llvm.alloca %one x f32 : (i64) -> !llvm.ptr
          %second = llvm.call @poll(%b) : (!llvm.ptr) -> i1
        }
        %third = llvm.call @poll(%per_thread) : (!llvm.ptr) -> i1
        omp.yield
      }
    }
    omp.terminator
  }
  llvm.return
}
