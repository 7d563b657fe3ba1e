"""Which bytes of a struct or an array each member takes up, and what was inserted there."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable

from irls.ir.attributes import UNIT
from irls.ir.data_layout import Layout, TypeLayout
from irls.ir.graph import Operation, Value
from irls.ir.types import Array, Named, Struct, Type

_INSERTIONS_PASSED = 512


def is_aggregate(type_: Type) -> bool:
    return isinstance(type_, Struct | Named | Array)


def member_at(layout: TypeLayout, offset: int) -> tuple[int, int, TypeLayout] | None:
    """The number, the start and the layout of the member that a byte is in, or is padding after."""
    if not 0 <= offset < layout.size:
        return None
    if layout.element is not None:
        number = offset // layout.element.size
        return number, number * layout.element.size, layout.element
    if not layout.members:
        return None
    number = bisect_right(layout.members, offset, key=lambda member: member[0]) - 1
    return number, *layout.members[number]


def nested_member(
    layout: TypeLayout | None, indices: Iterable[int | None]
) -> tuple[int, TypeLayout] | None:
    """Its start and its layout."""
    start = 0
    for index in indices:
        if layout is None or index is None:
            return None
        if layout.element is not None:
            offset, layout = index * layout.element.size, layout.element
        elif layout.members and 0 <= index < len(layout.members):
            offset, layout = layout.members[index]
        else:
            return None
        start += offset
    return layout and (start, layout)


def holder_of(value: Value, offset: int, size: int, layout: Layout) -> tuple[Value, int] | None:
    """Back through insertions and extractions to the value that has these bytes, and where."""
    for _ in range(_INSERTIONS_PASSED):
        op = value.op
        kind = op.model.memory.member if op and op.model.memory and not value.index else None
        if op is None or kind is None:
            return value, offset
        container, inserted = op.operand("container"), op.operand("value")
        place = container and nested_member(layout.of(container.value.type), _position(op))
        if container is None or not place:
            return None
        start, end = place[0], place[0] + place[1].size
        if kind == "extract":
            value, offset = container.value, offset + start
        elif offset + size <= start or offset >= end:
            value = container.value
        elif inserted is not None and start <= offset and offset + size <= end:
            value, offset = inserted.value, offset - start
        else:
            return None
    return None


def _position(op: Operation) -> list[int | None]:
    return [one.integer for one in (op.attribute("position") or UNIT).listed] or [None]
