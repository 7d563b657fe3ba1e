"""A pointer's origins as they are shown, with the loads of one path taken together."""

from __future__ import annotations

from dataclasses import dataclass

from irls.analysis.paths.paths import Paths
from irls.analysis.pointers.naming import in_order
from irls.analysis.scalar.offsets import Offsets
from irls.ir.graph import Value


@dataclass(slots=True)
class Shown:
    path: str | None
    """None for an origin that is not loaded."""
    objects: list[Value]
    offsets: Offsets


def grouped(paths: Paths, objects: dict[Value, Offsets], most: int) -> list[Shown]:
    """Of the first few objects."""
    found: dict[Value | str, Shown] = {}
    for target, offsets in in_order(objects, most):
        for path in [route.text for route in paths.of(target)] or [None]:
            if (shown := found.get(path or target)) is None:
                found[path or target] = Shown(path, [target], offsets)
            else:
                shown.objects.append(target)
                shown.offsets = shown.offsets.joined(offsets)
    return list(found.values())
