// flang's FIR and HLFIR.

!data = !fir.heap<!fir.array<?xf32>>
!box = !fir.box<!fir.heap<!fir.array<?xf32>>>
!slot = !fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>>

func.func @element(%n: index) -> f32 {
  %a = fir.allocmem !fir.array<?xf32>, %n {uniq_name = "a"}
  %e = fir.coordinate_of %a, %n : (!data, index) -> !fir.ref<f32>
  fir.freemem %a : !data
  %x = fir.load %e : !fir.ref<f32> // warning use-after-free
  return %x : f32
}

func.func @generic(%n: index, %x: f32) {
  %a = "fir.allocmem"(%n) <{in_type = !fir.array<?xf32>, operandSegmentSizes = array<i32: 0, 1>}> : (index) -> !data
  %e = "fir.convert"(%a) : (!data) -> !fir.ref<f32>
  "fir.freemem"(%a) : (!data) -> ()
  "fir.store"(%x, %e) : (f32, !fir.ref<f32>) -> () // warning use-after-free
  return
}

func.func @second_result(%n: index, %x: f32) {
  %a = fir.allocmem !fir.array<?xf32>, %n
  %s = fir.shape %n : (index) -> !fir.shape<1>
  %v:2 = hlfir.declare %a(%s) {uniq_name = "a"} : (!data, !fir.shape<1>) -> (!fir.box<!fir.array<?xf32>>, !data)
  fir.freemem %v#1 : !data
  %e = hlfir.designate %v#0 (%n) : (!fir.box<!fir.array<?xf32>>, index) -> !fir.ref<f32>
  hlfir.assign %x to %e : f32, !fir.ref<f32> // warning use-after-free
  return
}

func.func @through_a_descriptor(%n: index) {
  %slot = fir.alloca !fir.box<!fir.heap<!fir.array<?xf32>>>
  %a = fir.allocmem !fir.array<?xf32>, %n
  %s = fir.shape %n : (index) -> !fir.shape<1>
  %box = fir.embox %a(%s) : (!data, !fir.shape<1>) -> !box
  fir.store %box to %slot : !slot
  fir.freemem %a : !data
  %again = fir.load %slot : !slot
  %bounds:3 = fir.box_dims %again, %n : (!box, index) -> (index, index, index)
  %b = fir.box_addr %again : (!box) -> !data
  fir.freemem %b : !data // warning double-free
  return
}

func.func @destroyed_mask(%s: !fir.shape<1>, %bit: !fir.logical<4>) -> !fir.logical<4> {
  %mask = hlfir.elemental %s unordered : (!fir.shape<1>) -> !hlfir.expr<?x!fir.logical<4>> {
  ^bb0(%i: index):
    hlfir.yield_element %bit : !fir.logical<4>
  }
  hlfir.destroy %mask : !hlfir.expr<?x!fir.logical<4>>
  %any = hlfir.any %mask : (!hlfir.expr<?x!fir.logical<4>>) -> !fir.logical<4> // warning use-after-free
  return %any : !fir.logical<4>
}

func.func @stack() {
  %a = fir.alloca !fir.array<4xf32>
  %h = fir.convert %a : (!fir.ref<!fir.array<4xf32>>) -> !data
  fir.freemem %h : !data // warning invalid-free
  return
}

func.func @unset() -> f32 {
  %a = fir.alloca f32
  %v = fir.declare %a {uniq_name = "a"} : (!fir.ref<f32>) -> !fir.ref<f32>
  %x = fir.load %v : !fir.ref<f32> // warning uninitialized-read
  %y = arith.mulf %x, %x : f32
  return %y : f32
}

// The rest is correct.

func.func private @set_at(i64)

func.func @set_through_its_address() -> f32 {
  %a = fir.alloca f32
  %number = fir.convert %a : (!fir.ref<f32>) -> i64
  fir.call @set_at(%number) fastmath<contract> : (i64) -> ()
  %x = fir.load %a : !fir.ref<f32>
  %y = arith.mulf %x, %x : f32
  return %y : f32
}

func.func @temporary_in_a_loop(%n: index, %x: f32) {
  %one = arith.constant 1 : index
  fir.do_loop %i = %one to %n step %one {
    %t = fir.alloca f32
    fir.store %x to %t : !fir.ref<f32>
  }
  return
}

func.func @linear(%one: i32) {
  %first = arith.constant 1 : i32
  %last = arith.constant 100 : i32
  %a = fir.alloca i32
  %v = fir.declare %a {uniq_name = "a"} : (!fir.ref<i32>) -> !fir.ref<i32>
  fir.store %one to %v : !fir.ref<i32>
  omp.parallel {
    omp.wsloop linear(%v = %first : !fir.ref<i32>) {
      omp.loop_nest (%i) : i32 = (%first) to (%last) inclusive step (%first) {
        %old = fir.load %v : !fir.ref<i32>
        %new = arith.addi %old, %first : i32
        fir.store %new to %v : !fir.ref<i32>
        omp.yield
      }
    }
    omp.terminator
  }
  return
}

func.func @renew(%slot: !slot, %n: index) {
  %zero = arith.constant 0 : i64
  %box = fir.load %slot : !slot
  %old = fir.box_addr %box : (!box) -> !data
  %number = fir.convert %old : (!data) -> i64
  %allocated = arith.cmpi ne, %number, %zero : i64
  fir.if %allocated {
    fir.freemem %old : !data
  }
  %new = fir.allocmem !fir.array<?xf32>, %n
  %full = fir.embox %new : (!data) -> !box
  fir.store %full to %slot : !slot
  return
}

func.func @deallocated_if_allocated(%n: index) {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : index
  %slot = fir.alloca !fir.box<!fir.heap<!fir.array<?xf32>>>
  %null = fir.zero_bits !data
  %empty = fir.embox %null : (!data) -> !box
  fir.store %empty to %slot : !slot
  fir.do_loop %i = %one to %n step %one {
    %box = fir.load %slot : !slot
    %old = fir.box_addr %box : (!box) -> !data
    %number = fir.convert %old : (!data) -> i64
    %allocated = arith.cmpi ne, %number, %zero : i64
    fir.if %allocated {
      %same = fir.load %slot : !slot
      %data = fir.box_addr %same : (!box) -> !data
      fir.freemem %data : !data
      fir.store %empty to %slot : !slot
    }
    fir.call @renew(%slot, %n) : (!slot, index) -> ()
  }
  return
}
