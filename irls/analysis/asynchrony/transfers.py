"""The elements that a DMA or a queued copy moves, and the tag that it signals."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from irls.analysis.memory.access import Access
from irls.analysis.memory.aliasing import Aliasing
from irls.analysis.memory.effects import Kind
from irls.analysis.pointers.values import Values
from irls.analysis.scalar import affine
from irls.analysis.scalar.extents import Extent
from irls.analysis.scalar.linear import ZERO, Linear
from irls.dialects.callees import pick, pick_one
from irls.ir.attributes import UNIT, AffineMap
from irls.ir.graph import Operation, Use
from irls.ir.models.memory import NO_DETAILS
from irls.ir.models.timeline import TimelineModel

_ONE = Linear(1)


class _Place(NamedTuple):
    buffer: Use
    indices: Sequence[Linear | None]
    rest: list[Use]
    """The operands between its indices and the next buffer."""


def tag_of(aliasing: Aliasing, op: Operation, timeline: TimelineModel) -> Access | None:
    places = _places(aliasing.values, op, timeline)
    return _access(aliasing, "capture", places[-1], _ONE) if places else None


def moved_by(aliasing: Aliasing, op: Operation, timeline: TimelineModel) -> list[Access]:
    """Without `reads` and `writes`, it copies from its first buffer to its second."""
    values = aliasing.values
    places = _places(values, op, timeline)
    rest = [use for place in places for use in place.rest] if timeline.tag else []
    places = places[:-1] if timeline.tag else places
    count = values.evaluator.of(rest[0].value) if rest else _ONE
    if timeline.elements:
        count = Linear((op.attribute(timeline.elements) or UNIT).integer or 0)
    reads, writes = pick(op, *op.model.reads), pick(op, *op.model.writes)
    if not (reads or writes):
        reads, writes = ([one.buffer for one in places[at : at + 1]] for at in (0, 1))
    lanes = pick_one(op, (op.model.memory or NO_DETAILS).lanes)
    read = values.evaluator.of(lanes.value) if lanes else count
    sides: list[tuple[Kind, list[Use], Linear]] = [("read", reads, read), ("write", writes, count)]
    return [
        _access(aliasing, kind, place, elements, is_strided=len(rest) > 1)
        for kind, uses, elements in sides
        for place in places
        if place.buffer in uses and elements != ZERO
    ]


def _places(values: Values, op: Operation, timeline: TimelineModel) -> list[_Place]:
    """Each buffer is followed by its indices."""
    runs: list[list[Use]] = []
    for use in op.operands:
        if values.views.buffer(use.value) is not None:
            runs.append([use])
        elif runs:
            runs[-1].append(use)
    places = []
    for number, (use, *after) in enumerate(runs):
        names = timeline.maps[number : number + 1]
        stated = op.attribute(names[0], values.context.alias) if names else None
        count = len(use.value.type.dimensions or ())
        if isinstance(stated, AffineMap):
            count = stated.dimensions + stated.symbols
        elif stated is not None:
            count = sum(one.role == _role_after(use) for one in after)
        given = [values.evaluator.of(one.value) for one in after]
        indices = affine.evaluate(stated, given) if stated is not None else given[:count]
        places.append(_Place(use, indices, after[count:]))
    return places


def _role_after(use: Use) -> str | None:
    roles = [name.rstrip("*?") for name in use.op.model.operands]
    return dict(pairwise(roles)).get(use.role or "")


def _access(
    aliasing: Aliasing, kind: Kind, place: _Place, count: Linear, is_strided: bool = False
) -> Access:
    views, value = aliasing.values.views, place.buffer.value
    buffer, shift = views.buffer(value), views.subscript(value, place.indices)
    element = aliasing.values.layout.of(buffer.element) if buffer else None
    access = Access(kind, place.buffer)
    if buffer is not None and element is not None and shift is not None:
        whole, run = views.whole(value), Extent(count.times(element.size))
        # Only the first element is certain, unless there are no gaps or it takes all there are.
        is_dense = whole is not None and not whole.repeats and (whole == run or not is_strided)
        access = Access(
            kind, place.buffer, shift, run if is_dense else Extent(Linear(element.size))
        )
        access.exact = True
    aliasing.locate([access])
    return access
