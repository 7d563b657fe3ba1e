"""Spells the types that operations on vectors infer for their results."""

from __future__ import annotations

from irls.ir.mlir.terms import read, shaped_spelling


def outer_type(lhs: str | None, rhs: str | None) -> str | None:
    """The dimensions of one operand, and then those of the other, which may be a scalar."""
    first = shaped_spelling(lhs or "")
    if first is None or rhs is None or rhs.startswith("!"):
        return None
    second = shaped_spelling(rhs)
    return str(first._replace(dimensions=first.dimensions + (second.dimensions if second else "")))


def shuffled_type(source: str | None, mask: str | None) -> str | None:
    """A row of the source for each member of the mask."""
    shaped = shaped_spelling(source or "")
    if shaped is None or mask is None or not (picks := read(mask).listed):
        return None
    if any(pick.integer is None for pick in picks):
        return None
    rows = f"[{len(picks)}]" if shaped.dimensions.startswith("[") else len(picks)
    return str(shaped._replace(dimensions=f"{rows}x{shaped.dimensions.partition('x')[2]}"))
