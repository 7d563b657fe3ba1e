"""Families of allocators: memory must be freed by a member of the family that allocated it."""

from __future__ import annotations

from irls.dialects.declarations import Declarations
from irls.dialects.promises import function_attributes
from irls.ir.graph import Operation

MANUAL_DEALLOCATION = "bufferization.manual_deallocation"
"""On an allocation or a free that MLIR's deallocation leaves alone, and that may come before it."""

# The families of C++ have the names that LLVM gives them.
_OPERATORS = {
    "_Znwm": ("new", "delete"),
    "_Znam": ("new[]", "delete[]"),
    "_ZnwmSt11align_val_t": ("new(align_val_t)", "delete(align_val_t)"),
    "_ZnamSt11align_val_t": ("new[](align_val_t)", "delete[](align_val_t)"),
    "??2@YAPAXI@Z": ("new", "delete"),
    "??_U@YAPAXI@Z": ("new[]", "delete[]"),
    "malloc": ("malloc", "free"),
    "_aligned_malloc": ("_aligned_malloc", "_aligned_free"),
    "__rust_alloc": ("__rust_alloc", "__rust_dealloc"),
    "memref.alloc": ("memref.alloc", "memref.dealloc"),
    "gpu.alloc": ("gpu.alloc", "gpu.dealloc"),
}


def spelled_pair(family: str) -> tuple[str, str] | None:
    """How a programmer writes the allocation and the free of a built-in family."""
    return _OPERATORS.get(family)


def stated_family(op: Operation, declarations: Declarations) -> str | None:
    """The `"alloc-family"` attribute of a function or a call."""
    attributes = function_attributes(op, declarations)
    stated = attributes.get("alloc-family") or attributes.get('"alloc-family"')
    return stated.word if stated else None


def is_nofree(op: Operation, declarations: Declarations) -> bool:
    """Whether a function or a call promises to free nothing."""
    return function_attributes(op, declarations).get("nofree") is not None
