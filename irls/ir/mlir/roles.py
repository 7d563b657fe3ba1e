"""Gives operands that are in generic order the names of their groups."""

from __future__ import annotations

from irls.ir.attributes import Typed
from irls.ir.mlir.formats import group_name
from irls.ir.mlir.terms import read
from irls.ir.terms import Term
from irls.ir.types import Opaque
from irls.text.memos import memo


@memo(4096)
def roles_in_order(
    groups: tuple[str, ...], count: int, segments: str | None, generic: bool = True
) -> list[str] | None:
    """None if the operands cannot be shared out among the groups."""
    flexible = sum(group[-1] in "*?" for group in groups)
    spare = count - (len(groups) - flexible)
    if segments is not None:
        sizes = _sizes(read(segments), len(groups))
    elif flexible <= 1 or spare == 0 or generic:
        # The generic form states the sizes of several groups, unless they are all the same.
        sizes = [spare // flexible if group[-1] in "*?" else 1 for group in groups]
    else:
        return None
    if len(sizes) != len(groups) or sum(sizes) != count or min(sizes, default=0) < 0:
        return None
    return [
        group_name(group) for group, size in zip(groups, sizes, strict=True) for _ in range(size)
    ]


def _sizes(segments: Term, count: int) -> list[int]:
    """Of `array<i32: 1, 2>`, or of the older `dense<[1, 2]> : vector<2xi32>` and its splat."""
    match segments:
        case Typed(Opaque("dense", (dense,))):
            members = dense.listed * (1 if dense.integer is None else count)
        case _:
            members = segments.listed
    return [-1 if one.integer is None else one.integer for one in members]
