"""The layout that bufferization gives a tensor's memref type. Only what the type says counts."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from irls.analysis.bufferization.subsets import Box
from irls.ir.attributes import UNIT, AffineMap, Strided
from irls.ir.graph import Operation, Value
from irls.ir.types import Shaped

Numbers = Sequence[int | None]


class Strides(NamedTuple):
    """In elements. None is dynamic."""

    steps: tuple[int | None, ...]
    offset: int | None


Layout = Strides | None
"""None is the identity, of a type that names no layout."""


def _times(first: int | None, second: int | None) -> int | None:
    if first == 0 or second == 0:
        return 0
    return None if first is None or second is None else first * second


def _shape(value: Value) -> Numbers:
    return value.type.dimensions or ()


def _spelled_out(layout: Layout, shape: Numbers) -> Strides:
    if layout is not None:
        return layout if len(layout.steps) == len(shape) else Strides((None,) * len(shape), None)
    steps: list[int | None] = [1]
    for size in reversed(shape):
        steps.append(_times(steps[-1], size))
    return Strides(tuple(steps[-2::-1]), 0)


def of_buffer(buffer: Value) -> Layout:
    extras = buffer.type.extras if isinstance(buffer.type, Shaped) else ()
    for one in extras:
        if isinstance(one, Strided):
            return Strides(one.strides, one.offset)
        if isinstance(one, AffineMap):
            return dynamic(buffer)
    return None


def dynamic(value: Value) -> Strides:
    return Strides((None,) * len(_shape(value)), None)


def joined(layouts: Sequence[Layout], value: Value) -> Layout:
    """Of a value that control flow gives one of several buffers."""
    return layouts[0] if len(set(layouts)) == 1 else dynamic(value)


def is_dense(layout: Layout, value: Value) -> bool:
    """Whether a cast to the identity layout is sure to hold."""
    if layout is None:
        return True
    shape = _shape(value)
    found, dense = _spelled_out(layout, shape), _spelled_out(None, shape)
    pairs = zip(found.steps, dense.steps, strict=True)
    return found.offset == 0 and all(wanted in (None, step) for step, wanted in pairs)


def sliced(layout: Layout, whole: Value, box: Box, part: Value) -> Strides:
    outer, kept = _spelled_out(layout, _shape(whole)), list(_shape(part))
    offset, steps = outer.offset, []
    for step, *extents in zip(outer.steps, *box, strict=False):
        start, size, stride = (one if isinstance(one, int) else None for one in extents)
        skipped = _times(start, step)
        offset = None if offset is None or skipped is None else offset + skipped
        # A slice may drop dimensions of size 1.
        if kept and (size != 1 or kept[0] in (1, None)):
            steps.append(_times(step, stride))
            del kept[0]
    return Strides(tuple(steps), offset)


def groups_of(op: Operation, rank: int) -> list[list[int]]:
    listed = (op.attribute("reassociation") or UNIT).listed
    groups = [[one.integer or 0 for one in group.listed] for group in listed]
    return [[one for one in group if 0 <= one < rank] for group in groups]


def expanded(layout: Strides, op: Operation, result: Value) -> Strides:
    shape, steps = _shape(result), list[int | None]()
    for group, outer in reversed(list(zip(groups_of(op, len(shape)), layout.steps, strict=False))):
        step = outer
        for place in reversed(group):
            steps.append(step)
            step = _times(step, shape[place])
    return Strides(tuple(steps[::-1]) if layout.steps else (1,) * len(shape), layout.offset)


def collapsed(layout: Strides, op: Operation, source: Value) -> Strides | None:
    """None unless each group of dimensions is sure to be contiguous."""
    shape = _shape(source)
    outer, steps = _spelled_out(layout, shape).steps, list[int | None]()
    for group in filter(None, groups_of(op, len(shape))):
        wide = [place for place in group if shape[place] != 1] or group[:1]
        is_static = shape[wide[-1]] is not None or wide[-1] == group[0]
        steps.append(step := outer[wide[-1]] if is_static else None)
        for inner, place in zip(group[:0:-1], group[-2::-1], strict=True):
            step = _times(step, shape[inner])
            if shape[place] != 1 and (step is None or step != outer[place]):
                return None
    return Strides(tuple(steps), layout.offset)
