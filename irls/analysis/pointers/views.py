"""The geometry of one view or one subscript: shapes, strides, and distances in bytes."""

from __future__ import annotations

from collections.abc import Sequence

from irls.analysis.pointers.buffers import Buffer, buffer_of
from irls.analysis.scalar.evaluator import Evaluator
from irls.analysis.scalar.extents import Extent, extent_of
from irls.analysis.scalar.linear import ZERO, Linear, signed, unknown
from irls.analysis.walk import walk
from irls.dialects.callees import pick_one
from irls.dialects.constants import mixed_list
from irls.ir.data_layout import Layout
from irls.ir.graph import Operation, Value
from irls.ir.layouts import row_major
from irls.ir.models.memory import MemoryModel


class Views:
    def __init__(self, layout: Layout, evaluator: Evaluator) -> None:
        self._layout = layout
        self._evaluator = evaluator
        self._buffers: dict[Value, Buffer | None] = {}

    def shift(self, op: Operation, details: MemoryModel | None, source: Value) -> Linear | None:
        """The bytes from a view's source to its result."""
        if details is None:
            return None
        if details.offset == "same":
            return ZERO
        if details.offset == "element":
            return self._element_offset(op, source)
        if details.offset == "slice":
            return self.subscript(source, self._listed(op, "offsets"))
        if details.offset == "absolute":
            stated = (
                self._listed(op, "offsets") if "static_offsets" in op.form.attributes else [ZERO]
            )
            buffer = self.buffer(source)
            element = self._layout.of(buffer.element) if buffer else None
            if not stated or buffer is None or buffer.offset is None or element is None:
                return None
            return stated[0].minus(Linear(buffer.offset)).times(element.size)
        use = pick_one(op, details.shift)
        return self._evaluator.of(use.value) if use else None

    def subscript(self, value: Value, indices: Sequence[Linear | None]) -> Linear | None:
        """The bytes from a buffer's first element to the one at these indices."""
        buffer = self.buffer(value)
        if buffer is None or len(indices) != len(buffer.sizes):
            return None
        element, total = self._layout.of(buffer.element), ZERO
        for dimension, (index, stride) in enumerate(zip(indices, buffer.strides, strict=True)):
            if index == ZERO:
                continue
            if index is None or element is None:
                return None
            # A dynamic stride is an unknown of its own, so that equal subscripts stay equal.
            step = unknown((value, dimension, index)) if stride is None else index.times(stride)
            total = total.plus(step.times(element.size))
        return total

    def whole(self, value: Value) -> Extent | None:
        buffer = self.buffer(value)
        element = self._layout.of(buffer.element) if buffer else None
        if buffer is None or element is None:
            return None
        dimensions = []
        for count, stride in zip(buffer.sizes, buffer.strides, strict=True):
            if count is None or (stride is None and count != 1):
                dense = buffer.contiguous or buffer.strides == (1,)
                return Extent(unknown((value, "size"))) if dense else None
            dimensions.append((count, (stride or 0) * element.size))
        return extent_of(element.size, dimensions)

    def buffer(self, value: Value) -> Buffer | None:
        """What its type says, with the dynamic parts that are constants all the same."""
        if value not in self._buffers and self._enter(value):
            walk([value], self._sources, leave=self._refine)
        return self._buffers[value]

    def _enter(self, value: Value) -> bool:
        """Notes what its type says, and returns whether its operation may say more."""
        buffer = self._buffers[value] = buffer_of(value.type)
        dynamic = buffer is not None and None in (*buffer.sizes, *buffer.strides, buffer.offset)
        return dynamic and value.op is not None and not value.index

    def _sources(self, view: Value) -> list[Value]:
        use = pick_one(view.op, view.op.model.views) if view.op else None
        return (
            [use.value] if use and use.value not in self._buffers and self._enter(use.value) else []
        )

    def _refine(self, value: Value) -> None:
        buffer, op = self._buffers[value], value.op
        self._buffers[value] = self._refined(buffer, op) if buffer and op else None

    def _refined(self, buffer: Buffer, op: Operation) -> Buffer:
        details, rank = op.model.memory, len(buffer.sizes)
        viewed = pick_one(op, op.model.views)
        source = self._buffers[viewed.value] if viewed else None
        sizes: Sequence[int | None] = ()
        strides: Sequence[int | None] = ()
        if details is None:
            return buffer
        if details.offset in ("slice", "absolute"):
            sizes = [size.known for size in self._listed(op, "sizes")]
            strides = [stride.known for stride in self._listed(op, "strides")]
            if details.offset == "slice":
                outer = source.strides if source else ()
                strides = [a and b and a * b for a, b in zip(strides, outer, strict=False)]
        elif op.model.allocates or details.shift is not None:
            given = op.group("dynamicSizes", "dynamicResultSize", "sizes")
            numbers = (self._evaluator.of(use.value).known for use in given)
            sizes = [next(numbers, None) if size is None else size for size in buffer.sizes]
        elif source and len(op.operands) == 1 and len(source.sizes) == rank:
            sizes, strides = source.sizes, source.strides
            buffer = buffer._replace(offset=source.offset)
        if len(sizes) == rank:
            buffer = buffer._replace(sizes=_filled(buffer.sizes, sizes))
        if buffer.contiguous:
            strides = row_major(buffer.sizes)
        return (
            buffer._replace(strides=_filled(buffer.strides, strides))
            if len(strides) == rank
            else buffer
        )

    def _listed(self, op: Operation, role: str) -> list[Linear]:
        return list(map(self._evaluator.of, mixed_list(op, f"static_{role}", role) or ()))

    def _element_offset(self, op: Operation, source: Value) -> Linear | None:
        indices: Sequence[Value | int] | None = [use.value for use in op.operands[1:]]
        if "rawConstantIndices" in op.form.attributes:
            indices = mixed_list(op, "rawConstantIndices", "dynamicIndices")
        if indices is None:
            return None
        numbers = list(map(self._evaluator.of, indices))
        if numbers.count(ZERO) == len(numbers):
            return ZERO
        layout = self._layout.of_attribute(op, "elem_type")
        if layout is None:
            return None
        total = numbers[0].times(layout.size)
        for index in numbers[1:]:
            if layout.element is not None:
                layout = layout.element
                total = total.plus(index.times(layout.size))
            elif layout.members and not index.terms and 0 <= index.constant < len(layout.members):
                offset, layout = layout.members[index.constant]
                total = total.plus(Linear(offset))
            else:
                return None
        if abs(total.constant) >> 15:
            return Linear(signed(total.constant, self._layout.index_bits(source.type)), total.terms)
        return total


def _filled(stated: tuple[int | None, ...], found: Sequence[int | None]) -> tuple[int | None, ...]:
    return tuple(new if old is None else old for old, new in zip(stated, found, strict=True))
