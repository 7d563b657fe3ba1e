"""The `tensors` table of a model: how an operation bufferizes."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from irls.ir.models.keys import Operand, key

Neutral = Literal["zero", "one", "all-ones", "lowest", "highest"]
Irregular = Literal[
    "allocation",
    "collapse",
    "concatenation",
    "counted-loop",
    "deallocation",
    "dimension",
    "expand",
    "from-buffer",
    "padding",
    "parallel-loop",
    "reshape",
    "slice",
    "structured",
    "switch",
    "to-buffer",
    "transfer",
]


@dataclass(frozen=True)
class TensorModel:
    bufferizable: bool = key(True, "If false, bufferization takes it for an unknown operation.")
    reads: tuple[Operand, ...] | None = key(
        None, "The operands whose contents it reads. The default is all that it does not hand on."
    )
    writes: tuple[Operand, ...] | None = key(
        None, "The operands whose buffers it writes. The default is its `destinations`."
    )
    computes: tuple[Operand, ...] = key(
        (), "The operands that it computes with, so that their contents must be defined."
    )
    aliases: tuple[Operand, ...] = key((), "Its first result is the whole buffer of these.")
    slices: Operand | None = key(None, "Its first result is a part of this operand's buffer.")
    inserts: Operand | None = key(None, "The operand that it puts into the one that it writes.")
    copies: tuple[Operand, ...] = key((), "The operands that it copies into its new result.")
    result: Literal["written", "undefined", "read-only"] = key(
        "written", "What is in a result that aliases no operand."
    )
    in_place: bool = key(False, "Its operands are never copied.")
    elementwise: bool = key(False, "It reads each element before it writes that same element.")
    cast: bool = key(False, "It changes only how much of the shape is known.")
    symbolic: bool = key(False, "As offsets or sizes, two with equal operands count as equal.")
    neutral: Neutral | None = key(None, "The value to start from when it accumulates.")
    like: Irregular | None = key(
        None, "A built-in behaviour that depends on its attributes, constants or regions."
    )
