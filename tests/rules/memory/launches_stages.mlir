!any = !stream.resource<*>
!in = !iree_tensor_ext.dispatch.tensor<readonly:tensor<16xf32>>
!out = !iree_tensor_ext.dispatch.tensor<writeonly:tensor<16xf32>>
#layout = #hal.pipeline.layout<constants = 1, bindings = [#hal.pipeline.binding<storage_buffer>]>

stream.executable private @e {
  stream.executable.export public @copy
  builtin.module {
    func.func @copy(%from: !stream.binding, %to: !stream.binding) {
      %c0 = arith.constant 0 : index
      %0 = stream.binding.subspan %from[%c0] : !stream.binding -> !in
      %1 = stream.binding.subspan %to[%c0] : !stream.binding -> !out
      %2 = iree_tensor_ext.dispatch.tensor.load %0, offsets = [0], sizes = [16], strides = [1] : !in -> tensor<16xf32>
      iree_tensor_ext.dispatch.tensor.store %2, %1, offsets = [0], sizes = [16], strides = [1] : tensor<16xf32> -> !out
      return
    }
  }
}

hal.executable private @h {
  hal.executable.variant public @cpu target(<"llvm-cpu", "embedded-elf-x86_64">) {
    hal.executable.export public @store ordinal(0) layout(#layout)
    builtin.module {
      func.func @store() {
        %zero = arith.constant 0.0 : f32
        %0 = hal.interface.constant.load layout(#layout) ordinal(0) : i32
        %1 = arith.index_castui %0 : i32 to index
        %2 = hal.interface.binding.subspan layout(#layout) binding(0) alignment(4) offset(%1) : memref<16xf32, strided<[1], offset: ?>>
        linalg.fill ins(%zero : f32) outs(%2 : memref<16xf32, strided<[1], offset: ?>>)
        return
      }
    }
  }
}

util.func public @tensors(%r: !any, %size: index) -> (!any, !any, !any) {
  %c32 = arith.constant 32 : index
  %c64 = arith.constant 64 : index
  %0 = stream.tensor.dispatch @e::@copy(%r) : (tensor<16xf32> in !any{%c64}) -> tensor<16xf32> in !any{%c64}
  %1 = stream.tensor.dispatch @e::@copy(%r) : (tensor<16xf32> in !any{%size}) -> tensor<16xf32> in !any{%c64}
  %2 = stream.tensor.dispatch @e::@copy(%r) : (tensor<8xf32> in !any{%c32}) -> tensor<16xf32> in !any{%c64} // warning out-of-bounds
  util.return %0, %1, %2 : !any, !any, !any
}

util.func public @ranges(%r: !any, %s: !any) -> (!any, !any, !any, !any, !any) {
  %c0 = arith.constant 0 : index
  %c32 = arith.constant 32 : index
  %c64 = arith.constant 64 : index
  %c128 = arith.constant 128 : index
  %0 = stream.async.dispatch @e::@copy[%c32](%r[%c64 to %c128 for %c64]) : (!any{%c128}) -> !any{%c64}
  %1 = stream.async.dispatch @e::@copy(%0[%c0 to %c64 for %c64], %s[%c64 to %c128 for %c64]) : (!any{%c64}, !any{%c128}) -> %s{%c128}
  %2 = stream.async.dispatch @e::@copy(%r[%c32 to %c64 for %c32]) : (!any{%c128}) -> !any{%c64} // warning out-of-bounds
  %3 = "stream.async.dispatch"(%r, %c128, %c64, %c128, %c64, %c64) <{entry_points = [@e::@copy], operandSegmentSizes = array<i32: 0, 1, 1, 1, 1, 1, 1>}> : (!any, index, index, index, index, index) -> !any
  %4 = "stream.async.dispatch"(%r, %c128, %c32, %c64, %c32, %c64) <{entry_points = [@e::@copy], operandSegmentSizes = array<i32: 0, 1, 1, 1, 1, 1, 1>}> : (!any, index, index, index, index, index) -> !any // warning out-of-bounds
  util.return %0, %1, %2, %3, %4 : !any, !any, !any, !any, !any
}

util.func public @generic(%r: !stream.resource<transient>) -> !stream.timepoint {
  %c0 = arith.constant 0 : index
  %c64 = arith.constant 64 : index
  %c128 = arith.constant 128 : index
  %done = stream.cmd.execute with(%r as %a: !stream.resource<transient>{%c128}) {
    "stream.cmd.dispatch"(%a, %a, %c128, %c128, %c0, %c64, %c64, %c64) <{entry_points = [@e::@copy], operandSegmentSizes = array<i32: 0, 0, 2, 2, 2, 2>, resource_accesses = [1 : i32, 2 : i32]}> : (!stream.resource<transient>, !stream.resource<transient>, index, index, index, index, index, index) -> ()
    "stream.cmd.dispatch"(%a, %a, %c128, %c128, %c0, %c64, %c64, %c64) <{entry_points = [@e::@copy], operandSegmentSizes = array<i32: 0, 0, 2, 2, 2, 2>, resource_accesses = [1 : i32, 1 : i32]}> : (!stream.resource<transient>, !stream.resource<transient>, index, index, index, index, index, index) -> () // warning write-to-constant
  } => !stream.timepoint
  util.return %done : !stream.timepoint
}

util.func public @recorded(%cmd: !hal.command_buffer, %exe: !hal.executable, %b: !hal.buffer, %grid: !hal.buffer) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c64 = arith.constant 64 : index
  %rest = arith.constant -1 : index
  %i0 = arith.constant 0 : i32
  %i4 = arith.constant 4 : i32
  %k = hal.executable.lookup.function target(%exe : !hal.executable) function(@h::@cpu::@store) : i64
  hal.command_buffer.dispatch<%cmd : !hal.command_buffer> target(%exe : !hal.executable)[%k] workgroups([%c1, %c1, %c1]) constants([%i0]) bindings([(%c0 : index)[%c0, %c64]]) flags("None")
  hal.command_buffer.dispatch<%cmd : !hal.command_buffer> target(%exe : !hal.executable)[%k] workgroups([%c1, %c1, %c1]) constants([%i4]) bindings([(%b : !hal.buffer)[%c0, %rest]]) flags("None")
  hal.command_buffer.dispatch<%cmd : !hal.command_buffer> target(%exe : !hal.executable)[%k] workgroups([%c0, %c1, %c1]) constants([%i4]) bindings([(%b : !hal.buffer)[%c0, %c64]]) flags("None")
  hal.command_buffer.dispatch<%cmd : !hal.command_buffer> target(%exe : !hal.executable)[%k] workgroups([%c1, %c1, %c1]) constants([%i4]) bindings([(%c0 : index)[%c0, %c64]]) flags("None") // warning out-of-bounds
  hal.command_buffer.dispatch.indirect<%cmd : !hal.command_buffer> target(%exe : !hal.executable)[%k] workgroups(%grid : !hal.buffer)[%c0] constants([%i0]) bindings([(%b : !hal.buffer)[%c64, %c64]]) flags("None")
  hal.command_buffer.dispatch.indirect<%cmd : !hal.command_buffer> target(%exe : !hal.executable)[%k] workgroups(%grid : !hal.buffer)[%c0] constants([%i4]) bindings([(%b : !hal.buffer)[%c64, %c64]]) flags("None") // warning out-of-bounds
  util.return
}
