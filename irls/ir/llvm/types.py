"""Takes LLVM IR types apart, as text."""

from __future__ import annotations

import re
from typing import NamedTuple

from irls.ir.mlir.types import split_commas
from irls.text.memos import memo

_SEQUENCE = re.compile(r"([\[<])\s*(vscale\s+x\s+)?(\d{1,30})\s*x\s+(.*?)\s*[\]>]", re.S)
_STRUCT = re.compile(r"(<\s*)?\{(.*)\}\s*>?", re.S)
_POINTER = re.compile(
    r"(?:ptr\b\s*(addrspace\s*\([^)]*\))?|.*?(addrspace\s*\([^)]*\))?\s*\*)", re.S
)


class Sequence(NamedTuple):
    length: int
    element: str
    vector: bool
    scalable: bool


class Struct(NamedTuple):
    members: tuple[str, ...]
    packed: bool


@memo(4096)
def aggregate(type_: str) -> Sequence | Struct | None:
    """Does not look through a `%name`."""
    if sequence := _SEQUENCE.fullmatch(type_):
        return Sequence(int(sequence[3]), sequence[4], sequence[1] == "<", bool(sequence[2]))
    if struct := _STRUCT.fullmatch(type_):
        return Struct(tuple(split_commas(struct[2])), bool(struct[1]))
    return None


def is_pointer(type_: str | None) -> bool:
    return type_ is not None and (type_[-1] == "*" or type_.startswith("ptr"))


@memo(4096)
def opaque_pointer(type_: str) -> str:
    """`ptr` in the same address space as a pointer, typed or not. Other types stay as they are."""
    pointer = _POINTER.fullmatch(type_)
    if pointer is None:
        return type_
    space = pointer[1] or pointer[2]
    return f"ptr {space}" if space else "ptr"


def vector_like(type_: str, element: str) -> str:
    """`element`, in a vector of as many as `type_` has, if that is a vector."""
    vector = aggregate(type_)
    if not (isinstance(vector, Sequence) and vector.vector):
        return element
    return f"<{'vscale x ' * vector.scalable}{vector.length} x {element}>"
