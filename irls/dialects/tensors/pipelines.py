"""Tells the IR of compilers that give tensors their memory without One-Shot Bufferize."""

from __future__ import annotations

from irls.ir.graph import Graph
from irls.ir.types import Opaque, Shaped, Type

# Triton keeps tensors in registers.
_TRITON = ("tt.", "ttg.", "ttng.", "triton_gpu.", "triton_nvidia_gpu.", "gluon.")
# IREE plans the host's memory in its `stream` dialect, and bufferizes only outlined dispatches.
_IREE_HOST = ("util.func", "util.initializer")


def may_be_bufferized(graph: Graph) -> bool:
    function = graph.function
    if function is not None and not function.model.known:
        return False
    if any(name.startswith(_TRITON + _IREE_HOST) for name in {op.name for op in graph.operations}):
        return False
    return not any(map(_is_of_triton, {value.type for value in graph.values}))


def _is_of_triton(type_: Type) -> bool:
    parts = (type_.element, *type_.extras) if isinstance(type_, Shaped) else (type_,)
    return any(isinstance(one, Opaque) and one.name[1:].startswith(_TRITON) for one in parts)
