"""The bytes that a modelled read or write covers."""

from __future__ import annotations

from irls.analysis.budget import Answer
from irls.analysis.memory.access import Access
from irls.analysis.memory.effects import Kind
from irls.analysis.memory.lanes import has_active_lane, mask_of
from irls.analysis.pointers.slices import sliced
from irls.analysis.pointers.values import Values
from irls.analysis.scalar.extents import Extent, extent_of
from irls.analysis.scalar.linear import ZERO, Linear, unknown
from irls.analysis.scalar.parts import dimension_size
from irls.dialects import calls
from irls.dialects.callees import pick_one
from irls.dialects.promises import is_volatile, string_size
from irls.ir.attributes import UNIT
from irls.ir.graph import Operation, Use, Value
from irls.ir.models.memory import NO_DETAILS, MemoryModel
from irls.ir.types import Pointer, Shaped
from irls.text.memos import memo


def transfer(values: Values, kind: Kind, use: Use, details: MemoryModel) -> Access | None:
    """None if it certainly touches nothing."""
    op, value, views = use.op, use.value, values.views
    if details is not NO_DETAILS and value.type.is_tensor and value.type.is_plain:
        return None
    active = Answer.YES
    if details.partial or details.mask or details.lanes is not None:
        limited = kind == "read" or not details.copy
        if (active := has_active_lane(values, op, details, limited)) is Answer.NO:
            return None
    shift, extent, moved = ZERO, None, None
    if details.loads or details.stores is not None:
        stored = pick_one(op, details.stores)
        moved = stored.value if stored else op.results[0] if op.results else None
        if moved is not None and details.indices is None:
            type_ = moved.type
            if moved.spelling is None and stored is not None:
                type_ = stored.written_type(values.context.alias)
            layout = values.layout.of(Pointer(0) if type_.is_handle else type_)
            extent = _bytes(layout.stored) if layout else None
        elif moved is not None and not (details.partial and _is_masked(op, moved, details)):
            shift, extent = _element(values, use, moved, details)
        elif details.indices is not None and _starts_past_the_end(values, use):
            return None
    elif details.length is not None or _covers_string(kind, details):
        extent = Extent(_length(values, op, details))
    elif details.slice:
        shift, extent = sliced(values, use)
    elif details.whole:
        extent = views.whole(value)
    if details.offsets and (start := pick_one(op, details.offsets.get(use.role or ""))):
        shift = values.evaluator.of(start.value)
    exact = extent is not None
    extent = extent if exact else views.whole(value)
    access = Access(kind, use, shift, extent, exact, active is Answer.YES)
    # An atomic update may leave what it finds, and a volatile load may find anything.
    if moved and not (op.model.calls or (op.model.reads and (op.model.writes or is_volatile(op)))):
        access.value = moved
    return access


def _starts_past_the_end(values: Values, use: Use) -> bool:
    """Whether every lane of a vector transfer is out of bounds, and so is left out."""
    for dimension, index in enumerate(indices(values, use.op)):
        size = values.evaluator.size(dimension_size(use.value, dimension))
        excess = index.minus(size).known if index is not None else None
        if excess is not None and excess >= 0:
            return True
    return False


def indices(values: Values, op: Operation) -> list[Linear | None]:
    evaluator, role = values.evaluator, (op.model.memory or NO_DETAILS).indices
    return evaluator.subscripts(
        op, [evaluator.of(use.value) for use in op.operands if use.role == role]
    )


def _element(
    values: Values, use: Use, moved: Value, details: MemoryModel
) -> tuple[Linear, Extent | None]:
    views, layout = values.views, values.layout
    buffer, shift = views.buffer(use.value), views.subscript(use.value, indices(values, use.op))
    element = layout.of(buffer.element) if buffer else None
    if buffer is None or element is None or shift is None:
        return ZERO, None
    vector = moved.type
    if not isinstance(vector, Shaped) or vector.kind != "vector" or vector is buffer.element:
        fits = not isinstance(vector, Shaped) or vector is buffer.element
        return (shift, _bytes(element.size)) if fits else (ZERO, None)
    if isinstance(buffer.element, Shaped):
        return ZERO, None
    counts = vector.dimensions or ()
    pairs = list(zip(reversed(counts), reversed(buffer.strides), strict=False))
    dimensions = [(count, stride * element.size) for count, stride in pairs if count and stride]
    if len(dimensions) < len(counts):
        return ZERO, None
    return shift, extent_of(element.size, dimensions)


def character_size(values: Values, details: MemoryModel) -> int | None:
    return values.context.wide_character_size() if details.wide else 1


def _covers_string(kind: Kind, details: MemoryModel) -> bool:
    if details.text == "pads":
        return kind == "write"
    return details.string is not None and details.text is None and details.limit is None


def _length(values: Values, op: Operation, details: MemoryModel) -> Linear:
    size, unit = None, character_size(values, details)
    if unit and (use := pick_one(op, details.limit if details.text else details.length)):
        return values.evaluator.of(use.value).times(unit)
    if details.wide or details.text:
        return unknown((op, "length"))
    if isinstance(details.length, str):
        size = (op.attribute(details.length) or UNIT).integer
    elif (use := pick_one(op, details.string)) and (name := calls.addressed(use.value)):
        symbol = values.context.symbol(name, op)
        size = string_size(symbol.op, values.context) if symbol else None
    return unknown((op, "length")) if size is None else Linear(size)


def _is_masked(op: Operation, vector: Value, details: MemoryModel) -> bool:
    """Whether a vector transfer may leave out or rearrange some elements."""
    dimensions = vector.type.dimensions
    if dimensions is None or op.operand("mask") or mask_of(op, details):
        return True
    in_bounds = sum(one.integer or 0 for one in (op.attribute("in_bounds") or UNIT).listed)
    return in_bounds != len(dimensions) or "permutation_map" in op.form.attributes


@memo(256)
def _bytes(size: int) -> Extent:
    return Extent(Linear(size))
