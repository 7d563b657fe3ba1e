"""use-after-free: memory is used after it is freed."""

from __future__ import annotations

from collections.abc import Iterator

from irls.analysis.body import Body
from irls.rules.memory.dangling import uses_after
from irls.rules.memory.unawaited import early_frees
from irls.rules.rule import Example, Finding, Rule
from irls.syntax.language import Language


def _check(body: Body) -> Iterator[Finding]:
    yield from uses_after(
        body, "use-after-free", "its memory is freed", "its memory may have been freed"
    )
    yield from early_frees(body)


RULE = Rule(
    name="use-after-free",
    severity="warning",
    summary="Memory is read, written or returned after it is freed",
    explanation="""\
irls follows the pointer through views, casts, selects, phis, loops, stack slots and calls. It is a
warning if the memory is freed on every path to the use, or by the first iteration of a loop that
certainly runs again. It is information if that holds on some path, for some of the pointer's
objects, or if a callee only may use it. Only the first use after a free is reported.

A buffer that a loop allocates anew, or swaps with another, is told apart from the one that was
freed. A `realloc` that returns null has freed nothing.

A free before the wait for asynchronous work that uses the buffer is reported at the free. Such work
is an `async.execute`, a `gpu` operation with a token, a DMA, an `nvgpu.device_async_copy`, or any
operation whose model has a `timeline` table that says so.
""",
    examples=(
        Example(
            Language.MLIR,
            bad="""\
func.func @view() -> memref<?xf32> {
  %buf = memref.alloc() : memref<8xf32>
  %view = memref.cast %buf : memref<8xf32> to memref<?xf32>
  memref.dealloc %buf : memref<8xf32>
  return %view : memref<?xf32>
}
""",
            good="""\
func.func @view() -> memref<?xf32> {
  %buf = memref.alloc() : memref<8xf32>
  %view = memref.cast %buf : memref<8xf32> to memref<?xf32>
  return %view : memref<?xf32>
}
""",
        ),
        Example(
            Language.LLVM,
            bad="""\
declare void @free(ptr)

define ptr @pop(ptr %node) {
  %field = getelementptr i8, ptr %node, i64 8
  call void @free(ptr %node)
  %next = load ptr, ptr %field
  ret ptr %next
}
""",
            good="""\
declare void @free(ptr)

define ptr @pop(ptr %node) {
  %field = getelementptr i8, ptr %node, i64 8
  %next = load ptr, ptr %field
  call void @free(ptr %node)
  ret ptr %next
}
""",
        ),
    ),
    check=_check,
)
