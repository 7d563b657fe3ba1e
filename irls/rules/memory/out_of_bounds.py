"""out-of-bounds: an access at a known offset falls outside an object of known size."""

from __future__ import annotations

from collections.abc import Iterator

from irls.analysis.body import Body
from irls.analysis.memory.summaries import memory_of
from irls.ir.graph import Operation
from irls.rules.memory.bounds import overruns
from irls.rules.memory.reporting import provenance, report
from irls.rules.rule import Example, Finding, Rule
from irls.syntax.language import Language


def _check(body: Body) -> Iterator[Finding]:
    memory = memory_of(body)
    reported: set[Operation] = set()
    for access, (certain, message, objects) in body.analysis(overruns).items():
        if access.op not in reported:
            reported.add(access.op)
            related = provenance(memory, objects, access.use)
            yield from report(memory, "out-of-bounds", certain, access.op, message, related)


RULE = Rule(
    name="out-of-bounds",
    severity="warning",
    summary="An access falls outside its object",
    explanation="""\
Offsets and sizes come from the data layout, from memref shapes and strides, and from the arguments
of allocators. An index must also lie within its own dimension of a memref. A loop counts if its
bounds are known and the access runs in every iteration, and so does an access in a callee. It is
information if only some of the pointer's objects or offsets are affected.

An index with a remainder, a quotient, a mask or a select is computed for single iterations, and the
warning names one. The string functions of C, wide ones too, count as far as the lengths of their
strings are known, or were measured: `strcpy(malloc(strlen(s)), s)` is one byte too long.

Making a pointer one past the end, or further, is fine as long as nothing is accessed there.
""",
    examples=(
        Example(
            Language.LLVM,
            bad="""\
define void @last() {
  %a = alloca [4 x i32]
  %p = getelementptr [4 x i32], ptr %a, i64 0, i64 4
  store i32 0, ptr %p
  ret void
}
""",
            good="""\
define void @last() {
  %a = alloca [4 x i32]
  %p = getelementptr [4 x i32], ptr %a, i64 0, i64 3
  store i32 0, ptr %p
  ret void
}
""",
        ),
        Example(
            Language.MLIR,
            bad="""\
func.func @fill(%m: memref<8xf32>, %v: f32) {
  affine.for %i = 0 to 8 {
    affine.store %v, %m[%i + 1] : memref<8xf32>
  }
  return
}
""",
            good="""\
func.func @fill(%m: memref<8xf32>, %v: f32) {
  affine.for %i = 0 to 7 {
    affine.store %v, %m[%i + 1] : memref<8xf32>
  }
  return
}
""",
        ),
    ),
    check=_check,
)
