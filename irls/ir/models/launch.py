"""The `launch` table of a model: which kernel an operation runs, and what it gives it."""

from __future__ import annotations

from dataclasses import dataclass

from irls.ir.models.keys import Operand, key


@dataclass(frozen=True)
class LaunchModel:
    """A kernel gets the buffers in their order and the numbers in theirs, mixed in any way."""

    # A launch.
    kernel: Operand | None = key(
        None,
        "It runs the function or the export that this attribute names, or that this operand "
        "`stands_for`.",
    )
    arguments: tuple[Operand, ...] = key(
        (), "The numbers and buffers that it passes. The default is all that no other key names."
    )
    bindings: tuple[Operand, ...] = key(
        (), "More buffers that it passes. Its kernel has no other memory of the host's."
    )
    results: bool = key(False, "Each result that is tied to no operand is one more buffer.")
    offsets: Operand | None = key(None, "For each buffer, the first byte that the kernel gets.")
    lengths: Operand | None = key(None, "For each buffer, how many bytes the kernel gets.")
    sizes: Operand | None = key(None, "For each buffer, how many bytes it has.")
    access: str | None = key(
        None,
        "The attribute with, for each buffer, 1 to read it, 2 to write it or 3 for both. A custom "
        "form has `ro`, `wo` or `rw` instead.",
    )
    groups: tuple[Operand, ...] = key((), "The operands with its groups in each dimension.")
    threads: tuple[Operand, ...] = key((), "The operands with a group's threads in each dimension.")

    # Commands that are recorded, and run later.
    recorded_in: Operand | None = key(
        None, "It is only recorded in this operand. An integer among its `bindings` is a slot."
    )
    submits: Operand | None = key(
        None, "It runs what this operand has recorded, with its own `bindings` in the slots."
    )
    keeps: str | None = key(
        None, "Its operand goes to, or its result comes from, the global that this attribute names."
    )

    # What leads to a kernel.
    exports: str | None = key(
        None,
        "Its symbol stands for the function, in a module beside it, that this attribute names.",
    )
    stands_for: str | None = key(
        None, "Its result stands for the kernel that this attribute names."
    )

    # In a kernel that has no parameters.
    binding: str | None = key(
        None, "Its result is the buffer whose number this attribute has, past any `memory.shift`."
    )
    constant: str | None = key(None, "Its result is the number whose place this attribute has.")


NO_LAUNCH = LaunchModel()
