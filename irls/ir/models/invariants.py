"""The `invariants` table of a model."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from irls.ir.models.keys import key, table_key

Conversion = Literal["wider", "narrower", "same-width", "index", "pointers-kept"]
Archetype = Literal[
    "affine.apply",
    "affine.delinearize_index",
    "affine.for",
    "affine.parallel",
    "arith.constant",
    "builtin.module",
    "func.call_indirect",
    "func.constant",
    "func.func",
    "llvm.atomicrmw",
    "llvm.extractvalue",
    "llvm.func",
    "llvm.getelementptr",
    "llvm.invoke",
    "llvm.landingpad",
    "llvm.load",
    "llvm.mlir.addressof",
    "llvm.mlir.constant",
    "llvm.mlir.global",
    "scf.for",
    "scf.forall",
    "scf.index_switch",
    "scf.parallel",
    "scf.reduce",
    "scf.while",
]


@dataclass(frozen=True)
class InvariantModel:
    """What else makes it valid."""

    passing: Literal["exact", "awaited", "any"] | None = key(
        None,
        "How what it passes must fit its callee, its function's results or the targets of its "
        "`flow`. With `awaited`, a type such as `!async.value<T>` stands for T, and a token for "
        "nothing. By default only builtin types must agree, and a dynamic size fits any other.",
    )
    initial: str | None = key(None, "The operands that have the types of its results, one by one.")
    converts: Conversion | None = key(
        None,
        "It is a cast that keeps the shape. Its result's elements are wider, narrower or as wide "
        "as its operand's, or just one side is `index`, or both sides or neither are pointers.",
    )
    refers_to: Mapping[str, str] = table_key(
        "For an attribute that names a symbol, the operations that may define it, with spaces "
        "between them."
    )
    excludes: Mapping[str, str] = table_key(
        "For an enumerated attribute, the cases that it cannot have here, with spaces between them."
    )
    maps: Mapping[str, str] = table_key(
        "For an attribute that is an affine map or set, the operands that it is applied to. They "
        "must be valid dimensions and symbols."
    )
    subscripts: Mapping[str, str] = table_key(
        "For one of `maps`, the memref that it indexes, and whose elements are accessed."
    )
    needs_body: bool = key(
        False, "It is a function that cannot be written with `{}` to only declare it."
    )
    like: Archetype | None = key(
        None,
        "It obeys the further rules of this operation, and has the same names for its operands and "
        "attributes.",
    )
