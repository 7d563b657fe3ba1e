"""The bytes of a slice of a tensor that lies in memory behind a handle."""

from __future__ import annotations

from irls.analysis.pointers.values import Values
from irls.analysis.scalar.extents import Extent, extent_of
from irls.analysis.scalar.linear import ZERO, Linear
from irls.dialects.constants import mixed_list
from irls.ir.attributes import Typed
from irls.ir.graph import Use
from irls.ir.layouts import row_major
from irls.ir.types import Opaque, Shaped, Type


def tensor_behind(values: Values, type_: Type) -> tuple[Shaped, int] | None:
    """The tensor that a type is or wraps, and the bytes of an element, if its layout is plain."""
    term = type_.parameters[-1] if isinstance(type_, Opaque) and type_.parameters else type_
    tensor = term.type if isinstance(term, Typed) else term
    if not isinstance(tensor, Shaped) or not tensor.is_tensor or tensor.extras:
        return None
    element = None if may_be_packed(tensor) else values.layout.of(tensor.element)
    return (tensor, element.size) if element and tensor.shape is not None else None


def may_be_packed(type_: Type) -> bool:
    """Whether a device may put several of its elements into one byte."""
    return isinstance(type_, Shaped) and bool(getattr(type_.element, "bits", 8) % 8)


def sliced(values: Values, use: Use) -> tuple[Linear, Extent | None]:
    """For an access with lists of `offsets`, `sizes` and `strides`."""
    found = tensor_behind(values, use.value.type)
    if found is None:
        return ZERO, None
    tensor, element = found
    strides = row_major(tensor.shape or ())
    offsets, sizes, steps = (
        list(map(values.evaluator.of, mixed_list(use.op, f"static_{role}", role) or ()))
        for role in ("offsets", "sizes", "strides")
    )
    if not len(strides) == len(offsets) == len(sizes) == len(steps):
        return ZERO, None
    shift, dimensions = ZERO, []
    for stride, offset, size, step in zip(strides, offsets, sizes, steps, strict=True):
        if stride is None or size.terms or step.terms:
            return ZERO, None
        shift = shift.plus(offset.times(stride * element))
        dimensions.append((size.constant, step.constant * stride * element))
    return shift, extent_of(element, dimensions)
