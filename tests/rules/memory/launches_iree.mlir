!buffer = !stream.resource<transient>
#map = affine_map<(d0) -> (d0)>
#layout = #hal.pipeline.layout<constants = 1, bindings = [#hal.pipeline.binding<storage_buffer>]>

stream.executable private @e {
  stream.executable.export public @double
  stream.executable.export public @double as("twice")
  builtin.module {
    func.func @double(%from: !stream.binding, %to: !stream.binding) {
      %c0 = arith.constant 0 : index
      %0 = stream.binding.subspan %from[%c0] : !stream.binding -> !iree_tensor_ext.dispatch.tensor<readonly:tensor<16xf32>>
      %1 = stream.binding.subspan %to[%c0] : !stream.binding -> !iree_tensor_ext.dispatch.tensor<writeonly:tensor<16xf32>>
      %2 = iree_tensor_ext.dispatch.tensor.load %0, offsets = [0], sizes = [16], strides = [1] : !iree_tensor_ext.dispatch.tensor<readonly:tensor<16xf32>> -> tensor<16xf32>
      %3 = tensor.empty() : tensor<16xf32>
      %4 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel"]} ins(%2 : tensor<16xf32>) outs(%3 : tensor<16xf32>) {
      ^bb0(%in: f32, %out: f32):
        %5 = arith.addf %in, %in : f32
        linalg.yield %5 : f32
      } -> tensor<16xf32>
      iree_tensor_ext.dispatch.tensor.store %4, %1, offsets = [0], sizes = [16], strides = [1] : tensor<16xf32> -> !iree_tensor_ext.dispatch.tensor<writeonly:tensor<16xf32>>
      return
    }
  }
}

hal.executable private @h {
  hal.executable.variant public @cpu target(<"llvm-cpu", "embedded-elf-x86_64">) {
    hal.executable.export public @store ordinal(0) layout(#layout)
    hal.executable.export public @packed ordinal(1) layout(#layout)
    hal.executable.export public @lowered ordinal(2) layout(#layout)
    builtin.module {
      func.func @store() {
        %zero = arith.constant 0.0 : f32
        %0 = hal.interface.constant.load layout(#layout) ordinal(0) : i32
        %1 = arith.index_castui %0 : i32 to index
        %2:2 = util.assume.int %1<umin = 0>, %1<umin = 0, umax = 128> : index, index
        %3 = hal.interface.binding.subspan layout(#layout) binding(0) alignment(4) offset(%2#1) : memref<16xf32, strided<[1], offset: ?>>
        linalg.fill ins(%zero : f32) outs(%3 : memref<16xf32, strided<[1], offset: ?>>)
        return
      }
      func.func @packed() {
        %zero = arith.constant 0 : i4
        %0 = hal.interface.binding.subspan layout(#layout) binding(0) : memref<256xi4>
        linalg.fill ins(%zero : i4) outs(%0 : memref<256xi4>)
        return
      }
      llvm.func @lowered(%state: !llvm.ptr) {
        %zero = llvm.mlir.constant(0 : i32) : i32
        %0 = llvm.getelementptr %state[512] : (!llvm.ptr) -> !llvm.ptr, i8
        llvm.store %zero, %0 : i32, !llvm.ptr
        llvm.return
      }
    }
  }
}

util.func public @correct() {
  %c0 = arith.constant 0 : index
  %c64 = arith.constant 64 : index
  %c128 = arith.constant 128 : index
  %i0 = arith.constant 0 : i32
  %i64 = arith.constant 64 : i32
  %r, %t0 = stream.resource.alloca uninitialized : !buffer{%c128} => !stream.timepoint
  %t1 = stream.cmd.execute await(%t0) => with(%r as %a: !buffer{%c128}) {
    stream.cmd.fill %i0, %a[%c0 for %c64] : i32 -> !buffer{%c128}
    stream.cmd.dispatch @e::@double {
      ro %a[%c0 for %c64] : !buffer{%c128},
      wo %a[%c64 for %c64] : !buffer{%c128}
    }
    stream.cmd.dispatch @e::@double {
      ro %a[%c64 for %c64] : !buffer{%c128},
      wo %a[%c0 for %c64] : !buffer{%c128}
    }
    stream.cmd.dispatch @h::@cpu::@store(%i64 : i32) {
      wo %a[%c0 for %c128] : !buffer{%c128}
    }
    stream.cmd.dispatch @h::@cpu::@packed(%i0 : i32) {
      wo %a[%c0 for %c128] : !buffer{%c128}
    }
    stream.cmd.dispatch @h::@cpu::@lowered {
      wo %a[%c0 for %c128] : !buffer{%c128}
    }
  } => !stream.timepoint
  %t2 = stream.resource.dealloca await(%t1) => %r : !buffer{%c128} => !stream.timepoint
  util.return
}

util.func public @too_small() {
  %c0 = arith.constant 0 : index
  %c32 = arith.constant 32 : index
  %c64 = arith.constant 64 : index
  %c128 = arith.constant 128 : index
  %i0 = arith.constant 0 : i32
  %i68 = arith.constant 68 : i32
  %r, %t0 = stream.resource.alloca uninitialized : !buffer{%c128} => !stream.timepoint
  %t1 = stream.cmd.execute await(%t0) => with(%r as %a: !buffer{%c128}) {
    stream.cmd.fill %i0, %a[%c0 for %c64] : i32 -> !buffer{%c128}
    stream.cmd.dispatch @e::@double { // warning out-of-bounds
      ro %a[%c0 for %c64] : !buffer{%c128},
      wo %a[%c64 for %c32] : !buffer{%c128}
    }
    stream.cmd.dispatch @e::@twice { // warning out-of-bounds
      ro %a[%c0 for %c32] : !buffer{%c128},
      wo %a[%c64 for %c64] : !buffer{%c128}
    }
    stream.cmd.dispatch @e::@double { // warning out-of-bounds
      ro %a[%c0 for %c64] : !buffer{%c128},
      wo %a[%c64 for %c128] : !buffer{%c128}
    }
    stream.cmd.dispatch @h::@cpu::@store(%i68 : i32) { // warning out-of-bounds
      wo %a[%c0 for %c128] : !buffer{%c128}
    }
  } => !stream.timepoint
  util.return
}

util.func public @read_only() {
  %c0 = arith.constant 0 : index
  %c64 = arith.constant 64 : index
  %c128 = arith.constant 128 : index
  %i0 = arith.constant 0 : i32
  %r, %t0 = stream.resource.alloca uninitialized : !buffer{%c128} => !stream.timepoint
  %t1 = stream.cmd.execute await(%t0) => with(%r as %a: !buffer{%c128}) {
    stream.cmd.fill %i0, %a[%c0 for %c64] : i32 -> !buffer{%c128}
    stream.cmd.dispatch @e::@double { // warning write-to-constant
      ro %a[%c0 for %c64] : !buffer{%c128},
      ro %a[%c64 for %c64] : !buffer{%c128}
    }
  } => !stream.timepoint
  util.return
}

util.func public @unwritten_half() {
  %c0 = arith.constant 0 : index
  %c64 = arith.constant 64 : index
  %c128 = arith.constant 128 : index
  %i0 = arith.constant 0 : i32
  %r, %t0 = stream.resource.alloca uninitialized : !buffer{%c128} => !stream.timepoint
  %t1 = stream.cmd.execute await(%t0) => with(%r as %a: !buffer{%c128}) {
    stream.cmd.fill %i0, %a[%c0 for %c64] : i32 -> !buffer{%c128}
    stream.cmd.dispatch @e::@double { // warning uninitialized-read
      ro %a[%c64 for %c64] : !buffer{%c128},
      wo %a[%c0 for %c64] : !buffer{%c128}
    }
  } => !stream.timepoint
  util.return
}

util.func public @freed_before() {
  %c0 = arith.constant 0 : index
  %c128 = arith.constant 128 : index
  %r, %t0 = stream.resource.alloca uninitialized : !buffer{%c128} => !stream.timepoint
  %t1 = stream.resource.dealloca await(%t0) => %r : !buffer{%c128} => !stream.timepoint
  %t2 = stream.cmd.execute await(%t1) => with(%r as %a: !buffer{%c128}) {
    stream.cmd.dispatch @h::@cpu::@lowered { // warning use-after-free
      wo %a[%c0 for %c128] : !buffer{%c128}
    }
  } => !stream.timepoint
  util.return
}

util.func public @freed_without_a_wait() {
  %c0 = arith.constant 0 : index
  %c64 = arith.constant 64 : index
  %c128 = arith.constant 128 : index
  %i0 = arith.constant 0 : i32
  %r, %t0 = stream.resource.alloca uninitialized : !buffer{%c128} => !stream.timepoint
  %t1 = stream.cmd.execute await(%t0) => with(%r as %a: !buffer{%c128}) {
    stream.cmd.fill %i0, %a[%c0 for %c64] : i32 -> !buffer{%c128}
    stream.cmd.dispatch @e::@double {
      ro %a[%c0 for %c64] : !buffer{%c128},
      wo %a[%c64 for %c64] : !buffer{%c128}
    }
  } => !stream.timepoint
  %t2 = stream.resource.dealloca await(%t0) => %r : !buffer{%c128} => !stream.timepoint // warning use-after-free
  util.return
}

util.func public @freed_after_a_join() {
  %c0 = arith.constant 0 : index
  %c64 = arith.constant 64 : index
  %c128 = arith.constant 128 : index
  %i0 = arith.constant 0 : i32
  %r, %t0 = stream.resource.alloca uninitialized : !buffer{%c128} => !stream.timepoint
  %t1 = stream.cmd.execute await(%t0) => with(%r as %a: !buffer{%c128}) {
    stream.cmd.fill %i0, %a[%c0 for %c64] : i32 -> !buffer{%c128}
    stream.cmd.dispatch @e::@double {
      ro %a[%c0 for %c64] : !buffer{%c128},
      wo %a[%c64 for %c64] : !buffer{%c128}
    }
  } => !stream.timepoint
  %both = stream.timepoint.join max(%t0, %t1) => !stream.timepoint
  %t2 = stream.resource.dealloca await(%both) => %r : !buffer{%c128} => !stream.timepoint
  util.return
}

util.func public @unordered() {
  %c0 = arith.constant 0 : index
  %c64 = arith.constant 64 : index
  %c128 = arith.constant 128 : index
  %i0 = arith.constant 0 : i32
  %r, %t0 = stream.resource.alloca uninitialized : !buffer{%c128} => !stream.timepoint
  %t1 = stream.cmd.execute await(%t0) => with(%r as %a: !buffer{%c128}) {
    stream.cmd.fill %i0, %a[%c0 for %c64] : i32 -> !buffer{%c128}
  } => !stream.timepoint
  %t2 = stream.cmd.execute await(%t0) => with(%r as %a: !buffer{%c128}) {
    stream.cmd.dispatch @e::@double { // warning parallel-race
      ro %a[%c0 for %c64] : !buffer{%c128},
      wo %a[%c64 for %c64] : !buffer{%c128}
    }
  } => !stream.timepoint
  util.return
}

util.func public @disjoint() {
  %c0 = arith.constant 0 : index
  %c64 = arith.constant 64 : index
  %c128 = arith.constant 128 : index
  %i0 = arith.constant 0 : i32
  %i64 = arith.constant 64 : i32
  %r, %t0 = stream.resource.alloca uninitialized : !buffer{%c128} => !stream.timepoint
  %t1 = stream.cmd.execute await(%t0) => with(%r as %a: !buffer{%c128}) {
    stream.cmd.fill %i0, %a[%c0 for %c64] : i32 -> !buffer{%c128}
  } => !stream.timepoint
  %t2 = stream.cmd.execute await(%t0) => with(%r as %a: !buffer{%c128}) {
    stream.cmd.dispatch @h::@cpu::@store(%i64 : i32) {
      wo %a[%c0 for %c128] : !buffer{%c128}
    }
  } => !stream.timepoint
  util.return
}

util.func public @recorded(%cmd: !hal.command_buffer, %exe: !hal.executable, %b: !hal.buffer) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c128 = arith.constant 128 : index
  %i64 = arith.constant 64 : i32
  %i68 = arith.constant 68 : i32
  %function = hal.executable.lookup.function target(%exe : !hal.executable) function(@h::@cpu::@store) : i64
  hal.command_buffer.dispatch<%cmd : !hal.command_buffer> target(%exe : !hal.executable)[%function] workgroups([%c1, %c1, %c1]) constants([%i64]) bindings([
    (%b : !hal.buffer)[%c0, %c128]
  ]) flags("None")
  hal.command_buffer.dispatch<%cmd : !hal.command_buffer> target(%exe : !hal.executable)[%function] workgroups([%c1, %c1, %c1]) constants([%i68]) bindings([ // warning out-of-bounds
    (%b : !hal.buffer)[%c0, %c128]
  ]) flags("None")
  util.return
}

util.func public @offset_goes_with_its_buffer(%p: i1) {
  %c0 = arith.constant 0 : index
  %c64 = arith.constant 64 : index
  %c128 = arith.constant 128 : index
  %i0 = arith.constant 0 : i32
  %small = stream.resource.alloc uninitialized : !buffer{%c64}
  %large = stream.resource.alloc uninitialized : !buffer{%c128}
  cf.cond_br %p, ^use(%small, %c64, %c0 : !buffer, index, index), ^use(%large, %c128, %c64 : !buffer, index, index)
^use(%r: !buffer, %size: index, %offset: index):
  %t = stream.cmd.execute with(%r as %a: !buffer{%size}) {
    stream.cmd.fill %i0, %a[%offset for %c64] : i32 -> !buffer{%size}
  } => !stream.timepoint
  util.return
}
