"""The bytes that an operation touches in a given iteration, through any views."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from math import prod
from typing import NamedTuple

from irls.analysis.memory.access import Access
from irls.analysis.memory.lanes import mask_of
from irls.analysis.memory.memory import Memory
from irls.analysis.parallel.formulas import computed, expression, listed
from irls.analysis.pointers.buffers import Buffer
from irls.analysis.scalar import affine
from irls.analysis.scalar.linear import ZERO, Linear
from irls.analysis.scalar.mem2reg import Term
from irls.analysis.scalar.parts import dimension_size
from irls.dialects import calls
from irls.dialects.callees import pick_one
from irls.dialects.constants import constant_lanes, mixed_list
from irls.dialects.tensors.structured import indexing_maps
from irls.ir.attributes import UNIT, Variable
from irls.ir.graph import Operation, Use, Value
from irls.ir.layouts import row_major
from irls.ir.models.memory import NO_DETAILS, MemoryModel
from irls.ir.types import Shaped

_ONE = Linear(1)
_VIEWS_KEPT = 32
_ANY_SIZE = 1 << 40


class Footprint(NamedTuple):
    """A view, or an access. In a tensor, an element counts as one byte."""

    base: Term
    offset: Linear
    run: Linear
    """The bytes of an element."""
    sizes: tuple[Linear, ...] = ()
    strides: tuple[Linear, ...] = ()
    """In bytes."""
    slack: tuple[Linear, ...] = ()
    """None of these is negative while it stays within each view on the way."""
    capacity: tuple[Linear, ...] = ()
    """The sizes of the base."""

    @property
    def numbers(self) -> tuple[Linear, ...]:
        return self.offset, self.run, *self.sizes, *self.strides, *self.slack

    def sliced(
        self, offsets: Sequence[Linear], sizes: Sequence[Linear], steps: Sequence[Linear]
    ) -> Footprint | None:
        if not len(self.sizes) == len(offsets) == len(sizes) == len(steps):
            return None
        offset, slack = self.offset, list(self.slack)
        for start, size, step, limit, stride in zip(
            offsets, sizes, steps, self.sizes, self.strides, strict=True
        ):
            offset = offset.plus(_times(start, stride))
            last = start.plus(_times(size.minus(_ONE), step))
            slack += start, limit.minus(last).minus(_ONE)
        return self._replace(
            offset=offset,
            sizes=tuple(sizes),
            strides=tuple(map(_times, steps, self.strides)),
            slack=tuple(dict.fromkeys(one for one in slack if one.terms or one.constant < 0)),
        )


class Footprints:
    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self._values = memory.values
        self._evaluator = memory.values.evaluator
        self._views: dict[Value, Footprint | None] = {}

    def of(self, access: Access) -> Footprint | None:
        """None unless it certainly touches all of the footprint."""
        use, op = access.use, access.op
        details = self._values.callees.model_of(op).memory or NO_DETAILS
        view = self._view(use.value)
        if view is None:
            return None
        if op.model.calls is None and isinstance(use.value.type, Shaped):
            if details.indices is not None:
                return self._indexed(use, view, details)
            if details.whole or (details.structured and self._is_onto(use)):
                return view
            # An update of one element by an operation that says no more may well be atomic.
            is_plain = not (details.partial or (op.model.reads and op.model.writes))
            if is_plain and all(size == _ONE for size in view.sizes):
                return view
        if not (access.exact and access.certain and access.extent) or access.is_guarded:
            return None
        run, repeats = access.extent
        return Footprint(
            view.base,
            view.offset.plus(access.shift),
            run,
            tuple(Linear(count) for count, _ in repeats),
            tuple(Linear(stride) for _, stride in repeats),
            view.slack,
            view.capacity,
        )

    def inserted(self, destination: Use) -> Footprint | None:
        """The slice of a tensor that an operation inserts into."""
        tensor = destination.value
        shape = [_ANY_SIZE if size is None else size for size in tensor.type.dimensions or ()]
        strides = tuple(Linear(stride or 0) for stride in row_major(tuple(shape)))
        whole = Footprint(tensor, ZERO, _ONE, tuple(map(Linear, shape)), strides)
        return self._sliced(whole, destination.op)

    def base_of(self, value: Value) -> Hashable:
        """Equal for all views of one buffer."""
        view = self._view(value)
        return identity(view.base if view else self._memory.origins.address(value).base)

    def _is_onto(self, use: Use) -> bool:
        maps = indexing_maps(use.op, self._values.context)
        results = maps[use.index].results if use.index < len(maps) else ()
        return len(results) == len({one for one in results if isinstance(one, Variable)})

    def _indexed(self, use: Use, view: Footprint, details: MemoryModel) -> Footprint | None:
        op, evaluator = use.op, self._evaluator
        starts = [evaluator.of(one.value) for one in op.operands if one.role == details.indices]
        if (stated := evaluator.map_of(op)) is not None:
            starts = [expression(one, starts) for one in affine.results_of(stated)]
        stored = pick_one(op, details.stores)
        moved = stored.value if stored else op.results[0] if op.results else None
        counts: list[Linear] | None = [_ONE] * len(starts)
        if moved is None or len(starts) != len(view.sizes):
            return None
        if isinstance(moved.type, Shaped) and moved.type is not use.value.type.scalar:
            is_nested = isinstance(use.value.type.scalar, Shaped)
            counts = None if is_nested else self._lanes(op, moved, len(starts), details)
        elif details.partial:
            return None
        if counts is not None and details.partial:
            rooms = (limit.minus(start) for limit, start in zip(view.sizes, starts, strict=True))
            counts = list(map(_least, counts, rooms))
        return None if counts is None else view.sliced(starts, counts, [_ONE] * len(starts))

    def _lanes(
        self, op: Operation, vector: Value, rank: int, details: MemoryModel
    ) -> list[Linear] | None:
        """How many elements a vector covers in each dimension of its buffer."""
        shape = vector.type.dimensions or ()
        stated = op.attribute("permutation_map", self._values.context.alias)
        axes = list(range(rank - len(shape), rank))
        if stated is not None:
            results = affine.results_of(stated)
            axes = [one.number if isinstance(one, Variable) else -1 for one in results]
        if None in shape or len(axes) != len(shape) or len(shape) > rank:
            return None
        counts = {axis: Linear(size or 0) for axis, size in zip(axes, shape, strict=True)}
        if (mask := mask_of(op, details)) is not None and constant_lanes(mask) != [1]:
            maker = mask.op
            name = (maker.model.memory or NO_DETAILS).mask_sizes if maker else None
            if maker is None or name is None:
                return None
            limits = mixed_list(maker, name, name) or [one.value for one in maker.group(name)]
            # A mask has the order of the buffer's dimensions, and not that of the vector's.
            masked = sorted(axis for axis in counts if axis >= 0)
            if len(limits) != len(masked):
                return None
            for axis, limit in zip(masked, limits, strict=True):
                counts[axis] = _least(counts[axis], self._evaluator.of(limit))
        return [counts.get(axis, _ONE) for axis in range(rank)]

    def _view(self, value: Value) -> Footprint | None:
        chain, current = list[tuple[Value, Operation]](), value
        while current not in self._views:
            op = current.op
            details = op.model.memory if op else None
            source = None
            if op is not None and details is not None and not current.index:
                source = pick_one(op, op.model.views) or pick_one(op, details.aliases)
            if op is None or source is None or not isinstance(source.value.type, Shaped):
                self._views[current] = self._root(current)
            elif len(chain) == _VIEWS_KEPT:
                return None
            else:
                chain.append((current, op))
                current = source.value
        view = self._views[current]
        for result, op in reversed(chain):
            view = self._views[result] = view and self._derived(view, result, op)
        return view

    def _root(self, value: Value) -> Footprint | None:
        base, offset, _ = self._memory.origins.address(value)
        if not isinstance(value.type, Shaped):
            return Footprint(base, offset, ZERO)
        found = self._typed(Footprint(base, offset, ZERO), value, self._sizes(value), True)
        return found and found._replace(capacity=found.sizes)

    def _sizes(self, value: Value) -> tuple[Linear, ...]:
        rank = len(value.type.dimensions or ())
        return tuple(self._evaluator.size(dimension_size(value, one)) for one in range(rank))

    def _element(self, value: Value) -> tuple[Buffer, Linear] | None:
        buffer = self._values.views.buffer(value)
        layout = self._values.layout.of(buffer.element) if buffer else None
        return (buffer, Linear(layout.size)) if buffer and layout else None

    def _typed(
        self, view: Footprint, value: Value, sizes: tuple[Linear, ...], is_dense: bool
    ) -> Footprint | None:
        """With the strides of a value's type. If `is_dense`, those that it leaves open are taken
        to be the smallest that keep its elements apart.
        """
        if (typed := self._element(value)) is None:
            return None
        buffer, run = typed
        if None in buffer.strides and not (is_dense or buffer.contiguous):
            return None
        strides, beyond = list[Linear](), run
        for size, stride in zip(sizes, buffer.strides, strict=True):
            if stride is not None and not buffer.contiguous:
                beyond = beyond.plus(_times(size.minus(_ONE), run.times(abs(stride))))
        for size, stride in zip(reversed(sizes), reversed(buffer.strides), strict=True):
            is_open = stride is None or buffer.contiguous
            strides.append(beyond if is_open else run.times(stride or 0))
            beyond = _times(beyond, size) if is_open else beyond
        return view._replace(run=run, sizes=sizes, strides=tuple(reversed(strides)))

    def _derived(self, source: Footprint, value: Value, op: Operation) -> Footprint | None:
        details, shape = op.model.memory or NO_DETAILS, value.type.dimensions
        if shape is None or (typed := self._element(value)) is None:
            return None
        if details.offset == "slice":
            view = self._sliced(source, op)
            return view and _without_unit_dimensions(view, shape)
        shift = self._values.views.shift(op, details, op.operands[0].value)
        if shift is None:
            return None
        source = source._replace(offset=source.offset.plus(shift))
        if details.offset == "absolute":
            sizes, steps = (listed(self._values, op, role) or [] for role in ("sizes", "strides"))
            strides = tuple(_times(step, typed[1]) for step in steps)
            fits = len(sizes) == len(strides) == len(shape)
            return source._replace(sizes=tuple(sizes), strides=strides) if fits else None
        if details.offset == "same" and len(op.operands) == 1 and len(shape) == len(source.sizes):
            stated = op.attribute("permutation", self._values.context.alias)
            order = [
                one.number for one in affine.results_of(stated or UNIT) if isinstance(one, Variable)
            ]
            if stated is None and typed[1] == source.run:
                return source
            if sorted(order) == list(range(len(shape))) and stated is not None:
                return source._replace(
                    sizes=tuple(source.sizes[one] for one in order),
                    strides=tuple(source.strides[one] for one in order),
                )
        given = mixed_list(op, "static_output_shape", "output_shape")
        reshaped = tuple(map(self._evaluator.of, given)) if given else self._sizes(value)
        if len(shape) == 1 and shape[0] is None and details.offset == "same":
            reshaped = (computed(prod, source.sizes),)
        return self._typed(source, value, reshaped, False) if len(reshaped) == len(shape) else None

    def _sliced(self, source: Footprint, op: Operation) -> Footprint | None:
        lists = (listed(self._values, op, role) or [] for role in ("offsets", "sizes", "strides"))
        return source.sliced(*lists)


def identity(base: Term) -> Hashable:
    """The address of a global, or a member of a descriptor, is taken anew for each access."""
    if not isinstance(base, Value):
        return base
    op = base.op
    is_member = op is not None and op.model.memory and op.model.memory.member == "extract"
    if op is not None and is_member and (whole := op.operand("container")):
        return whole.value, op.attribute("position")
    return calls.addressed(base) or base


def _without_unit_dimensions(view: Footprint, shape: Sequence[int | None]) -> Footprint | None:
    """Which of several a rank-reducing slice drops makes no difference: its index is 0."""
    kept: list[int] = []
    for place, size in enumerate(view.sizes):
        is_spare = len(view.sizes) - place > len(shape) - len(kept)
        if not (is_spare and size == _ONE and shape[len(kept) : len(kept) + 1] != (1,)):
            kept.append(place)
    if len(kept) != len(shape):
        return None
    return view._replace(
        sizes=tuple(view.sizes[one] for one in kept),
        strides=tuple(view.strides[one] for one in kept),
    )


def _times(first: Linear, second: Linear) -> Linear:
    return first.product(second) or computed(prod, (first, second))


def _least(first: Linear, second: Linear) -> Linear:
    return computed(min, (first, second)) if first.terms or second.terms else min(first, second)
