"""The `memory` table of a model: how an operation addresses and accesses memory."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from irls.ir.models.keys import Operand, key, table_key

Arithmetic = Literal[
    "add", "sub", "mul", "shl", "xor", "cast", "zero-extend", "zero", "affine", "compare", "size",
    "rank", "address", "same", "and", "or", "div", "rem", "shr", "min", "max",
    "unsigned-div", "unsigned-rem", "unsigned-shr", "unsigned-min", "unsigned-max",
    "floordiv", "ceildiv", "unsigned-ceildiv", "affine-min", "affine-max", "linearize",
    "delinearize",
]  # fmt: skip


@dataclass(frozen=True)
class MemoryModel:
    """It refines `views`, `allocates`, `reads`, `writes` and `frees`, which work without it."""

    # Addresses.
    aliases: Operand | None = key(
        None, "Like `views`, where upstream's underlying objects stop at the result."
    )
    offset: Literal["same", "element", "slice", "absolute"] | None = key(
        None,
        "Where a view starts: at the `same` byte as its source, or as for a getelementptr "
        "(`element`), a subview (`slice`) or a reinterpret_cast (`absolute`).",
    )
    all_results: bool = key(False, "All of its results point where its first does.")
    converts: bool = key(
        False, "It may give the address that it `views` as a number, which is not followed."
    )
    shift: Operand | None = key(None, "The operand that holds a view's offset in bytes.")

    at_address: Operand | None = key(None, "Its result points to the address in this integer.")
    assumes_alignment: bool = key(
        False, "It promises that the buffer that it `views` starts at a multiple of `alignment`."
    )

    member: Literal["insert", "extract"] | None = key(
        None, "It inserts its `value` into its `container` at a `position`, or extracts from there."
    )

    # Allocations.
    size: tuple[Operand, ...] = key(
        (), "The operands whose product, times any `elem_type`, is the bytes that it allocates."
    )
    initial: Literal["undefined", "defined"] | None = key(
        None, "Whether the memory that it allocates may be read before it is written."
    )
    counted: bool = key(
        False, "What it allocates is released with its last reference, if nothing frees it before."
    )
    aligned_to: int | None = key(None, "The alignment, in bytes, of what it allocates.")
    aligned_by: Operand | None = key(None, "The operand that says so, in place of `aligned_to`.")
    frees_if: Operand | None = key(None, "The operands that say, each, whether a buffer is freed.")
    lifetime: Literal["start", "end"] | None = key(
        None, "It starts or ends the lifetime of its last operand."
    )
    reclaimed: bool = key(
        False, "The compiler sees to it that the stack memory that it allocates does not pile up."
    )
    scope: bool = key(False, "Stack memory allocated in its regions is released when it ends.")
    stack: Literal["save", "restore"] | None = key(
        None, "It returns the stack pointer, or sets it to its operand."
    )

    declares_scopes: bool = key(False, "It marks where the alias scopes of an inlined call start.")

    # Accesses.
    loads: bool = key(False, "Its result is exactly what it reads.")
    by_value: bool = key(
        False, "An operand that it `reads` may be a mere value, such as a number or a tensor."
    )
    stores: Operand | None = key(None, "The operand that is exactly what it writes.")
    indices: Operand | None = key(None, "The operands that index the buffer that it accesses.")
    length: Operand | None = key(None, "The operand or attribute with the bytes that it accesses.")
    offsets: Mapping[str, str] = table_key(
        "For an operand that it reads or writes, the operand with the byte where that starts."
    )
    string: Operand | None = key(None, "It accesses as many bytes as this C string takes up.")
    text: Literal["measures", "duplicates", "pads", "appends", "formats"] | None = key(
        None,
        "What it does with its `string`, other than reading or copying it: as `strlen`, `strdup`, "
        "`strncpy`, `strcat` or `sprintf` does.",
    )
    limit: Operand | None = key(
        None, "The operand with the most characters that it takes of its `string`, or prints."
    )
    wide: bool = key(False, "Its `string`, `limit`, `length` and `fills` are in `wchar_t`s.")
    fills: Operand | None = key(None, "The operand with the byte that it writes all over.")
    slice: bool = key(
        False,
        "It accesses the `offsets`, `sizes` and `strides` of the tensor in its buffer's type.",
    )
    whole: bool = key(False, "It accesses every element of its buffers.")
    partial: bool = key(False, "It may leave out part of what the other keys describe, or all.")
    mask: tuple[Operand, ...] = key(
        (), "The first of these operands that holds booleans says which lanes it accesses."
    )
    lanes: Operand | None = key(
        None, "The operand with how many leading lanes it accesses; in a copy, how many it reads."
    )
    mask_sizes: str | None = key(
        None, "Its result is a mask; the operands or attribute with how many leading lanes are on."
    )
    ignores: tuple[Operand, ...] = key(
        (), "The operands whose memory it does not access and whose address it does not keep."
    )
    exchanges: tuple[int | str, ...] = key(
        (),
        "The keywords, or numbers in its `kind` or `bin_op`, with which an atomic update only "
        "replaces bits.",
    )
    copy: Literal["disjoint", "overlapping"] | None = key(
        None, "It copies what it reads to what it writes; whether the two may overlap."
    )
    descriptors: tuple[Operand, ...] = key(
        (),
        "It copies a memref to another, `length` bytes an element; the two operands that point to "
        "their unranked descriptors.",
    )
    structured: Literal["elementwise", "permuting", "accumulating", "generic"] | None = key(
        None, "How a structured operation's output depends on its inputs."
    )
    bits: Literal["kept", "replaced"] | None = key(
        None, "It only moves bits: undefined ones are `kept` in its result, or may be `replaced`."
    )

    # Undefined behaviour.
    undefined: Literal["poison", "undef"] | None = key(None, "Its result is such a value.")
    divisor: Operand | None = key(
        None, "The operand that must not be zero, if `arithmetic` does not say that it divides."
    )
    lane: Operand | None = key(
        None, "The operand that picks a lane of its `vector`. Past the last, its result is poison."
    )
    jumps_to: Operand | None = key(None, "The operand with the address of the block to go to.")
    dereferences: tuple[Operand, ...] = key(
        (), "The operands that must point to memory, if it does not say what it reads and writes."
    )

    # The integers and branches that decide addresses.
    arithmetic: Arithmetic | None = key(None, "What it computes from integer operands.")
    condition: Operand | None = key(
        None, "Control goes to its first successor or region if this is true, else to the second."
    )
    cases: str | None = key(
        None, "It switches on its first operand; the operands or the attribute with the cases."
    )
    asserts: Operand | None = key(None, "It ends the program unless this is true.")
    assumes: Operand | None = key(None, "The program is wrong if it gets here and this is false.")
    asynchronous: bool = key(
        False, "Its region runs at any time until something takes one of its results."
    )
    bounds: tuple[str, str, str] | None = key(
        None, "The operands or attributes with a counted loop's starts, exclusive ends and steps."
    )


NO_DETAILS = MemoryModel()
