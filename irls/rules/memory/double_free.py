"""double-free: memory is freed a second time."""

from __future__ import annotations

from collections.abc import Iterator

from irls.analysis.body import Body
from irls.rules.memory.dangling import faults, told
from irls.rules.memory.reporting import by_callee, quoted
from irls.rules.rule import Example, Finding, Rule
from irls.syntax.language import Language


def _check(body: Body) -> Iterator[Finding]:
    for fault in faults(body, "double-free"):
        access = fault.access
        action = f"{'is' if fault.certain else 'may be'} freed a second time{by_callee(access.op)}"
        yield from told(body, fault, f"the memory of {quoted(access.use.value)} {action}")


RULE = Rule(
    name="double-free",
    severity="warning",
    summary="Memory is freed twice",
    explanation="""\
The two frees may go through different aliases, or be in callees. It is a warning if the memory is
already freed on every path, or if a loop that certainly runs again frees the same allocation each
time; otherwise it is information. Freeing a buffer once on each arm of a branch is fine.
""",
    examples=(
        Example(
            Language.MLIR,
            bad="""\
func.func @release(%n: index) {
  %buf = memref.alloc(%n) : memref<?xf32>
  %any = memref.cast %buf : memref<?xf32> to memref<*xf32>
  memref.dealloc %any : memref<*xf32>
  memref.dealloc %buf : memref<?xf32>
  return
}
""",
            good="""\
func.func @release(%n: index) {
  %buf = memref.alloc(%n) : memref<?xf32>
  memref.dealloc %buf : memref<?xf32>
  return
}
""",
        ),
    ),
    check=_check,
)
