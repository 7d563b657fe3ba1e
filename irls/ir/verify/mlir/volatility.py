"""How far a dialect's next release may stray from what irls knows of it."""

from __future__ import annotations

from irls.syntax.pieces import words

SETTLED = words(
    "affine arith bufferization builtin cf complex func index linalg llvm math memref scf tensor "
    "vector"
)
"""These gain few operations, and their forms change little but for new attributes."""

EXTENSIBLE = frozenset(("transform",))
"""Other projects add operations to these, so no release has them all."""

TOLERANT = frozenset(("llvm", "nvvm", "rocdl", "spirv"))
"""These accept any name in the generic form."""


def is_of_settled_dialect(operation: str) -> bool:
    """LLVM's intrinsics change along with LLVM."""
    return operation.partition(".")[0] in SETTLED and not operation.startswith("llvm.intr.")
