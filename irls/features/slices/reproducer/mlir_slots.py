"""Carries an MLIR value out of the region or the loop that defines it, through a stack slot."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import NamedTuple

from irls.ir.mlir.types import shaped

_SCALAR = re.compile(r"[su]?i\d+|index|b?f\d+\w*|tf32|complex<.*>")
_LLVM_SCALAR = re.compile(r"i\d+|b?f(?:16|32|64|80|128)|vector<\[?\d+\]?x[^x]*>")


class Slot(NamedTuple):
    create: list[str]
    store: Callable[[str], list[str]]
    load: Callable[[str], list[str]]
    """Defines the name that it is given."""


def is_llvm_type(type_: str) -> bool:
    element = container.element if (container := shaped(type_)) else type_
    if element == "index" or element.startswith(("si", "ui")):
        return False
    return type_.startswith("!llvm.") or _LLVM_SCALAR.fullmatch(type_) is not None


def slot_for(type_: str, slot: str, in_llvm: bool) -> Slot | None:
    """None if no memory can hold the type. Its names all start with that of the `slot`."""
    if type_.startswith("!llvm.") or (in_llvm and is_llvm_type(type_)):
        return None if type_ == "!llvm.token" else _llvm_slot(type_, slot)
    container = shaped(type_)
    if _SCALAR.fullmatch(type_) or (container and container.kind != "tensor"):
        return _memref_slot(type_, slot)
    if container and not container.extras and _SCALAR.fullmatch(container.element):
        return _tensor_slot(type_, f"memref<{container.prefix}{container.element}>", slot)
    return None


def _llvm_slot(type_: str, slot: str) -> Slot:
    create = [
        f"{slot}_size = llvm.mlir.constant(1 : i32) : i32",
        f"{slot} = llvm.alloca {slot}_size x {type_} : (i32) -> !llvm.ptr",
    ]
    return Slot(
        create,
        lambda name: [f"llvm.store {name}, {slot} : {type_}, !llvm.ptr"],
        lambda name: [f"{name} = llvm.load {slot} : !llvm.ptr -> {type_}"],
    )


def _memref_slot(type_: str, slot: str) -> Slot:
    return Slot(
        [f"{slot} = memref.alloca() : memref<{type_}>"],
        lambda name: [f"memref.store {name}, {slot}[] : memref<{type_}>"],
        lambda name: [f"{name} = memref.load {slot}[] : memref<{type_}>"],
    )


def _tensor_slot(type_: str, buffer: str, slot: str) -> Slot:
    """It holds a copy, which later iterations cannot overwrite."""
    inner = _memref_slot(buffer, slot)

    def store(name: str) -> list[str]:
        return [
            f"{slot}_buffer = bufferization.to_buffer {name} read_only : {type_} to {buffer}",
            f"{slot}_copy = bufferization.clone {slot}_buffer : {buffer} to {buffer}",
            *inner.store(f"{slot}_copy"),
        ]

    def load(name: str) -> list[str]:
        to_tensor = f"bufferization.to_tensor {name}_buffer restrict : {buffer} to {type_}"
        return [*inner.load(f"{name}_buffer"), f"{name} = {to_tensor}"]

    return Slot(inner.create, store, load)
