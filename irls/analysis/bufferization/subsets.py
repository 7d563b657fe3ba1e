"""The part of a tensor that an operation extracts or overwrites."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from irls.dialects.constants import constant_integer, mixed_list
from irls.dialects.tensors.tables import is_like, table_of
from irls.ir.graph import Operation, Use, Value

Extent = tuple[int | Value | None, ...]


class Box(NamedTuple):
    offsets: Extent
    sizes: Extent
    strides: Extent


class Insertion(NamedTuple):
    source: Use
    destination: Use
    box: Box | None
    """None if it fills the whole destination."""


def _folded(members: Iterable[int | Value]) -> Extent:
    numbers = ((m, m if isinstance(m, int) else constant_integer(m)) for m in members)
    return tuple(member if number is None else number for member, number in numbers)


def _dimensions(use: Use | None) -> tuple[int | None, ...] | None:
    return use.value.type.dimensions if use else None


def _box(op: Operation) -> Box | None:
    if is_like(op, "transfer"):
        offsets = _folded(use.value for use in op.group("indices"))
        sizes = _dimensions(op.operand("valueToStore"))
        if sizes is None or (len(offsets) > 1 and op.attribute("permutation_map") is not None):
            return None
        return Box(offsets, (1,) * (len(offsets) - len(sizes)) + sizes, (1,) * len(offsets))
    lists = [mixed_list(op, f"static_{role}", role) for role in Box._fields]
    known = [_folded(members) for members in lists if members is not None]
    return Box(*known) if len(known) == len(lists) else None


def insertion(op: Operation) -> Insertion | None:
    table = table_of(op.model)
    if table is None or table.inserts is None:
        return None
    source = op.operand(table.inserts)
    written = op.group(*(table.writes or op.model.destinations))
    box = _box(op) if table.like else None
    if source is None or not written or (table.like and box is None):
        return None
    return Insertion(source, written[0], box)


def extracted(value: Value, whole: Value) -> Box | None:
    """The part of `whole` that the value is, if it is a slice of it."""
    op = value.op
    table = table_of(op.model) if op else None
    source = op.operand(table.slices) if op and table and table.slices is not None else None
    return _box(source.op) if source is not None and source.value is whole else None


def overwrites_all(destination: Use) -> bool:
    op, shape = destination.op, _dimensions(destination)
    if shape is None or None in shape:
        return False
    if not is_like(op, "transfer"):
        return _box(op) == Box((0,) * len(shape), shape, (1,) * len(shape))
    parent, vector = op.parent, _dimensions(op.operand("valueToStore"))
    if vector is None or (parent is not None and parent.operand("mask") is not None):
        return False
    # Upstream pairs the leading dimensions, and overlooks a mask that is an operand.
    covered = all((whole or 0) <= (part or 0) for whole, part in zip(shape, vector, strict=False))
    return covered and all(constant_integer(use.value) == 0 for use in op.group("indices"))
