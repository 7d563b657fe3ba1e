"""The `liveness` table of a model: how an operation folds, and what can be removed from it."""

from __future__ import annotations

from dataclasses import dataclass

from irls.ir.models.keys import Operand, key


@dataclass(frozen=True)
class LivenessModel:
    editable: bool = key(
        False,
        "A fix may take values out of its lists of operands, arguments, results and types, "
        "which are written as in `func`, `cf` or `scf`.",
    )
    kept: bool = key(False, "It says something even when its results are unused, so it stays.")
    keeps_loops: bool = key(False, "It describes the loops inside it, so even empty ones stay.")
    effect_with: tuple[str, ...] = key(
        (), "Keywords or attributes, such as `volatile`, that give it a side effect."
    )
    condition: Operand | None = key(
        None, "The operand that picks its first region or successor if true, else its second."
    )
