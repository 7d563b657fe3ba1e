// Correct functions, which must stay quiet, beside twins that have a fault.
func.func @nest(%x: f32, %fits: memref<2x3xf32>, %short: memref<1x3xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %own = memref.alloca() : memref<2x3xf32>
  cf.br ^rows(%c0 : index)
^rows(%i: index):
  %a = arith.cmpi slt, %i, %c2 : index
  cf.cond_br %a, ^columns(%c0 : index), ^done
^columns(%j: index):
  %b = arith.cmpi slt, %j, %c3 : index
  cf.cond_br %b, ^body, ^next
^body:
  memref.store %x, %own[%i, %j] : memref<2x3xf32>
  memref.store %x, %fits[%i, %j] : memref<2x3xf32>
  memref.store %x, %short[%i, %j] : memref<1x3xf32> // warning out-of-bounds
  %j1 = arith.addi %j, %c1 : index
  cf.br ^columns(%j1 : index)
^next:
  %i1 = arith.addi %i, %c1 : index
  cf.br ^rows(%i1 : index)
^done:
  return
}

func.func @switches(%x: f32, %m: memref<4xf32>) {
  %c5 = arith.constant 5 : index
  %k = arith.constant -3 : i32
  scf.index_switch %c5
  case 2 {
    memref.store %x, %m[%c5] : memref<4xf32>
    scf.yield
  }
  case 5 {
    memref.store %x, %m[%c5] : memref<4xf32> // warning out-of-bounds
    scf.yield
  }
  default {
    memref.store %x, %m[%c5] : memref<4xf32>
  }
  "scf.index_switch"(%c5) <{cases = array<i64: 5>}> ({
    memref.store %x, %m[%c5] : memref<4xf32>
    "scf.yield"() : () -> ()
  }, {
    memref.store %x, %m[%c5] : memref<4xf32> // warning out-of-bounds
    "scf.yield"() : () -> ()
  }) : (index) -> ()
  cf.switch %k : i32, [default: ^never, 3: ^never, -3: ^taken]
^never:
  memref.store %x, %m[%c5] : memref<4xf32>
  return
^taken:
  "cf.switch"(%k)[^never, ^never, ^last] <{case_operand_segments = array<i32: 0, 0>, case_values = dense<[4, -3]> : vector<2xi32>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i32) -> ()
^last:
  memref.store %x, %m[%c5] : memref<4xf32> // warning out-of-bounds
  return
}

func.func @unsigned_loops(%x: f32, %m: memref<4xf32>) {
  %top = arith.constant -2 : i32
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %c9 = arith.constant 9 : index
  scf.for unsigned %i = %top to %one step %one : i32 {
    memref.store %x, %m[%c9] : memref<4xf32>
  }
  scf.for unsigned %i = %zero to %top step %one : i32 {
    memref.store %x, %m[%c9] : memref<4xf32> // warning out-of-bounds
  }
  return
}

func.func @guarded_by_the_counter(%x: f32, %m: memref<4xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %c9 = arith.constant 9 : index
  scf.for %i = %c0 to %c4 step %c1 {
    %past = arith.cmpi sge, %i, %c4 : index
    scf.if %past {
      memref.store %x, %m[%c9] : memref<4xf32>
    }
    %first = arith.cmpi eq, %i, %c0 : index
    scf.if %first {
      memref.store %x, %m[%c9] : memref<4xf32> // warning out-of-bounds
    }
  }
  affine.if affine_set<(d0) : (3 - d0 >= 0)>(%c9) {
    memref.store %x, %m[%c9] : memref<4xf32>
  }
  return
}

func.func @asserted(%x: f32, %m: memref<4xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %c9 = arith.constant 9 : index
  scf.for %i = %c0 to %c9 step %c1 {
    %inside = arith.cmpi ult, %i, %c4 : index
    cf.assert %inside, "out of bounds"
    memref.store %x, %m[%i] : memref<4xf32>
  }
  %fits = arith.cmpi ult, %c9, %c4 : index
  cf.assert %fits, "out of bounds"
  memref.store %x, %m[%c9] : memref<4xf32>
  return
}

func.func @freed_later(%x: f32, %go: !async.token) {
  %c0 = arith.constant 0 : index
  %m = memref.alloc() : memref<4xf32>
  %t = async.execute [%go] {
    %v = memref.load %m[%c0] : memref<4xf32>
    %w = arith.addf %v, %v : f32
    memref.dealloc %m : memref<4xf32>
    async.yield
  }
  memref.store %x, %m[%c0] : memref<4xf32>
  async.runtime.set_available %go : !async.token
  async.await %t : !async.token
  memref.store %x, %m[%c0] : memref<4xf32> // warning use-after-free
  return
}

func.func @listed_twice() {
  %true = arith.constant true
  %a = memref.alloc() : memref<4xf32>
  bufferization.dealloc (%a, %a : memref<4xf32>, memref<4xf32>) if (%true, %true)
  memref.dealloc %a : memref<4xf32> // warning double-free
  return
}

func.func @after_a_loop_with_no_terminator(%x: f32, %m: memref<4xf32>) {
  %c4 = arith.constant 4 : index
  affine.for %i = 0 to 4 {
    memref.store %x, %m[%i] : memref<4xf32>
    %y = arith.addi %c4, %c4 : index
  }
  memref.store %x, %m[%c4] : memref<4xf32> // warning out-of-bounds
  return
}

func.func @flag_carried_by_a_loop(%n: index, %c: i1) {
  %no = arith.constant false
  %c1 = arith.constant 1 : index
  %stack = memref.alloca() : memref<2xi8>
  %owned = scf.for %i = %c1 to %n step %c1 iter_args(%was = %no) -> i1 {
    scf.yield %was : i1
  }
  scf.if %owned {
    memref.dealloc %stack : memref<2xi8>
  }
  scf.if %c {
    memref.dealloc %stack : memref<2xi8> // warning invalid-free
  }
  return
}

func.func @rows_of_a_mask(%row: vector<3xi1>) {
  %c4 = arith.constant 4 : index
  %c5 = arith.constant 5 : index
  %all = memref.alloca() : memref<vector<5x3xi1>>
  %rows = vector.type_cast %all : memref<vector<5x3xi1>> to memref<5xvector<3xi1>>
  memref.store %row, %rows[%c4] : memref<5xvector<3xi1>>
  memref.store %row, %rows[%c5] : memref<5xvector<3xi1>> // warning out-of-bounds
  return
}

func.func @a_rank_is_known(%m: memref<?x?xf32>) {
  %a = memref.alloca() : memref<4xf32>
  %rank = memref.rank %m : memref<?x?xf32>
  %two = arith.constant 2 : index
  %is_two = arith.cmpi eq, %rank, %two : index
  scf.if %is_two {
    memref.dealloc %a : memref<4xf32> // warning invalid-free
  } else {
    memref.dealloc %a : memref<4xf32>
  }
  return
}

llvm.func @assumed_away(%n: i64) {
  %four = llvm.mlir.constant(4 : i64) : i64
  %null = llvm.mlir.zero : !llvm.ptr
  %end = llvm.getelementptr %null[%four] : (!llvm.ptr, i64) -> !llvm.ptr, i64
  %bytes = llvm.ptrtoint %end : !llvm.ptr to i64
  %a = llvm.alloca %bytes x i8 : (i64) -> !llvm.ptr
  %past = llvm.getelementptr %a[32] : (!llvm.ptr) -> !llvm.ptr, i8
  %small = llvm.icmp "slt" %n, %four : i64
  llvm.intr.assume %small : i1
  %large = llvm.icmp "sgt" %n, %four : i64
  llvm.cond_br %large, ^never, ^always
^never:
  llvm.store %n, %past : i64, !llvm.ptr
  llvm.return
^always:
  llvm.store %n, %past : i64, !llvm.ptr // warning out-of-bounds
  llvm.return
}
