"""Gives operands that are in generic order the names of their groups."""

from __future__ import annotations

import re

from irls.ir.mlir.formats import group_name
from irls.text.memos import memo


@memo(4096)
def roles_in_order(
    groups: tuple[str, ...], count: int, segments: str | None, generic: bool = True
) -> list[str] | None:
    """None if the operands cannot be shared out among the groups."""
    flexible = sum(group[-1] in "*?" for group in groups)
    spare = count - (len(groups) - flexible)
    if segments is not None:
        # Both `array<i32: 1, 2>` and the older `dense<[1, 2]> : vector<2xi32>`.
        sizes = [int(size) for size in re.findall(r"\b\d{1,9}\b", segments.partition(">")[0])]
        sizes *= len(groups) if len(sizes) == 1 and segments.startswith("dense") else 1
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
