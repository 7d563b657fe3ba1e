"""Files that call one another, with a use after a free that only linking them shows."""

LINK_ALL = 'linked = [["*.ll", "*.mlir"]]'

CALLER = """\
declare ptr @malloc(i64)
declare void @release(ptr)
define i8 @main() {
  %p = call ptr @malloc(i64 4)
  store i8 1, ptr %p
  call void @release(ptr %p)
  %x = load i8, ptr %p
  ret i8 %x
}
"""
FREES = """\
declare void @free(ptr)
define void @release(ptr %p) {
  call void @free(ptr %p)
  ret void
}
"""
KEEPS = FREES.replace("  call void @free(ptr %p)\n", "  store i8 0, ptr %p\n")

MLIR_CALLER = """\
func.func private @release(memref<f32>)
func.func @main(%buffer: memref<f32>) -> f32 {
  call @release(%buffer) : (memref<f32>) -> ()
  %x = memref.load %buffer[] : memref<f32>
  return %x : f32
}
"""
MLIR_FREES = """\
func.func @release(%buffer: memref<f32>) {
  memref.dealloc %buffer : memref<f32>
  return
}
"""


def forwarding(name, callee):
    return (
        f"declare void @{callee}(ptr)\n"
        f"define void @{name}(ptr %p) {{\n  call void @{callee}(ptr %p)\n  ret void\n}}\n"
    )
