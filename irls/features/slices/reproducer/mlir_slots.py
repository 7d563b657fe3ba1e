"""Carries an MLIR value out of the region or the loop that defines it, through a stack slot."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from irls.ir import types
from irls.ir.graph import Value
from irls.ir.mlir.terms import shaped_spelling
from irls.ir.types import Type

_LLVM_FLOATS = ("f16", "bf16", "f32", "f64", "f80", "f128")


class Slot(NamedTuple):
    create: list[str]
    store: Callable[[str], list[str]]
    load: Callable[[str], list[str]]
    """Defines the name that it is given."""


def is_llvm_type(type_: Type) -> bool:
    if isinstance(type_, types.Shaped):
        return (
            type_.kind == "vector" and len(type_.shape or ()) == 1 and is_llvm_type(type_.element)
        )
    if isinstance(type_, types.Integer):
        return not type_.sign
    return _is_llvm_only(type_) or (isinstance(type_, types.Float) and type_.name in _LLVM_FLOATS)


def _is_llvm_only(type_: Type) -> bool:
    if isinstance(type_, types.Opaque):
        return type_.name.startswith("!llvm.")
    return isinstance(type_, types.Pointer | types.Struct | types.Array) or type_.word == "token"


def _is_scalar(type_: Type) -> bool:
    return type_.is_integer or isinstance(type_, types.Float | types.Complex)


def slot_for(value: Value, slot: str, in_llvm: bool) -> Slot | None:
    """None if no memory can hold its type. Its names all start with that of the `slot`."""
    type_, spelling = value.type, value.spelling or ""
    if _is_llvm_only(type_) or (in_llvm and is_llvm_type(type_)):
        return None if type_.word == "token" else _llvm_slot(spelling, slot)
    if _is_scalar(type_) or (isinstance(type_, types.Shaped) and not type_.is_tensor):
        return _memref_slot(spelling, slot)
    tensor = shaped_spelling(spelling)
    if tensor and not tensor.extras and _is_scalar(type_.scalar):
        return _tensor_slot(spelling, str(tensor._replace(kind="memref")), slot)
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
