"""A pointer's origins as they are shown, with the loads of one path taken together."""

from __future__ import annotations

from dataclasses import dataclass

from irls.analysis.paths.paths import Paths
from irls.analysis.pointers.naming import in_order
from irls.analysis.scalar.offsets import Offsets
from irls.ir.graph import Value, ValueKind


@dataclass(slots=True)
class Shown:
    path: str | None
    """None for an origin that is not loaded."""
    objects: list[Value]
    offsets: Offsets


def grouped(paths: Paths, objects: dict[Value, Offsets], most: int) -> list[Shown]:
    """Of the first few objects."""
    found: dict[Value | str, Shown] = {}
    loops: dict[tuple[str, ...], None] = {}
    for target, offsets in in_order(objects, most):
        routes = paths.of(target)
        loops.update((route.covered, None) for route in routes)
        # Each `null` in the text is a value of its own.
        own = target.name if target.kind is ValueKind.CONSTANT else target
        texts: list[str | None] = [route.text for route in routes]
        for path in texts or [None]:
            if (shown := found.get(path or own)) is None:
                found[path or own] = Shown(path, [target], offsets)
            else:
                shown.objects.append(target)
                shown.offsets = shown.offsets.joined(offsets)
    for covered in loops:
        _fold_loop(found, covered)
    return list(found.values())


def _fold_loop(found: dict[Value | str, Shown], texts: tuple[str, ...]) -> None:
    """`t->first` and `t->first(->next)+` are `t->first(->next)*`."""
    present = [text for text in texts if text in found]
    if len(present) < 2 or len({found[text].offsets for text in present}) > 1:
        return
    kept = found[present[0]]
    kept.path = texts[-1]
    others = (one for text in present[1:] for one in found.pop(text).objects)
    kept.objects = list(dict.fromkeys((*kept.objects, *others)))
