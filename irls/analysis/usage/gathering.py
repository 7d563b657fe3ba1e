"""Finds the events of a function on buffers, from the models of its operations."""

from __future__ import annotations

from collections.abc import Iterator
from math import prod

from irls.analysis.memory.access import Access
from irls.analysis.memory.memory import Memory
from irls.analysis.usage import descriptors
from irls.analysis.usage.events import (
    Allocate,
    Call,
    Cell,
    Event,
    Free,
    Revive,
    Size,
    Transfer,
    Uncounted,
    Unwind,
    size_of,
)
from irls.analysis.usage.formulas import retained_by
from irls.analysis.usage.references import References, new_results
from irls.analysis.usage.report import Pool
from irls.analysis.usage.unseen import unseen_in
from irls.dialects import calls
from irls.dialects.callees import pick, pick_one
from irls.ir.attributes import UNIT, AffineMap, Strided
from irls.ir.graph import Operation, Value
from irls.ir.layouts import may_be_a_layout, shape_of_opaque
from irls.ir.models.memory import NO_DETAILS, MemoryModel
from irls.ir.models.operation import OpModel
from irls.ir.terms import Term
from irls.ir.types import INDEX, Opaque, Pointer, Shaped

_MOST_CELLS = 256


def explicit_events(memory: Memory) -> list[Event]:
    return _Gathering(memory).events()


class _Gathering:
    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self._values = memory.values
        self._references = References(memory)
        self._slots: dict[Value, Allocate] = {}

    def events(self) -> list[Event]:
        ops = [op for node in self._values.cfg.nodes for op in node.operations]
        function = self._values.graph.function
        events: list[Event] = [*self._attributions(function)] if function else []
        for op in ops:
            model = self._values.callees.model_of(op)
            details = model.memory or NO_DETAILS
            found = [*self._allocations(op, model), *self._transfers(op, model, details)]
            name = calls.callee(op) if model.calls is not None else None
            symbol = self._values.context.symbol(name, op) if name else None
            if name and symbol and symbol.has_body:
                found.append(Call(op, name))
            elif not found and (gap := unseen_in(self._memory, op, model)):
                found.append(gap)
            events += found
            if model.parallel and model.parallel.role == "grid":
                slots = tuple(self._attributions(op))
                events += [*slots, Unwind(op, slots, is_after=True)] if slots else []
            if details.indices is not None and (details.loads or details.stores is not None):
                events += self._cell(op, model, details)
        for op in ops:
            events += self._releases(op)
        return events

    def _attributions(self, kernel: Operation) -> Iterator[Allocate]:
        """The memrefs that its body gets and that nobody passes: a group's or a thread's own."""
        for block in kernel.regions[0].blocks[:1] if kernel.regions else ():
            signature = kernel.signature
            if not block.operations or (kernel.model.function and signature is None):
                return
            for value in block.arguments[len(signature.parameters) if signature else 0 :]:
                if isinstance(value.type, Shaped) and value.type.is_pointer:
                    size = size_of(value, self._values.layout)
                    pool = Pool("stack", memory_space(value))
                    yield Allocate(block.operations[0], value, size, pool, type=value.spelling)

    def _allocations(self, op: Operation, model: OpModel) -> Iterator[Event]:
        own = self._allocation(op, model) if op.results else None
        for allocation in [own] if own else _launched(op):
            yield allocation
            if allocation.is_counted and (end := self._references.release(allocation)):
                yield end

    def _transfers(self, op: Operation, model: OpModel, details: MemoryModel) -> Iterator[Event]:
        if details.descriptors:
            yield self._described_copy(op, details)
        elif details.copy and details.structured in (None, "elementwise"):
            yield from self._copy(op, model, details)

    def _described_copy(self, op: Operation, details: MemoryModel) -> Event:
        memory, unit = self._memory, pick_one(op, details.length)
        given = (pick_one(op, one) for one in details.descriptors)
        found = [descriptors.ranked_descriptor(memory, use.value) for use in given if use]
        known = [one for one in found if one]
        best = max(known, key=lambda one: descriptors.static_sizes(memory, one), default=None)
        sizes = descriptors.sizes_of(best) if best else None
        if sizes is None or unit is None or len(found) != 2:
            return Uncounted(op, "how much this copies is not known, so it is not counted", True)
        source, target = (
            self._named(descriptors.buffer_of(memory, one)) if one else None for one in found
        )
        return Transfer(op, Size(1, (unit.value, *sizes)), source, target)

    def _allocation(self, op: Operation, model: OpModel) -> Allocate | None:
        value, details = op.results[0], model.memory or NO_DETAILS
        summary = self._memory.accesses.calls.get(op)
        storage = model.allocates
        if storage is None and summary and summary.fresh and not summary.from_body:
            storage = "heap"
        if storage is None or value.type.is_tensor:
            return None
        spelling = value.spelling
        if element := op.spelled("elem_type"):
            counts = (self._values.evaluator.of(use.value).known for use in op.operands)
            spelling = element if all(one == 1 for one in counts) else f"array of {element}"
        accesses = self._memory.aliasing.by_object.get(value, ()) if storage == "stack" else ()
        event = Allocate(
            op,
            value,
            self._allocated_size(op, details),
            Pool(storage, memory_space(value)),
            type=None if spelling in ("ptr", "!llvm.ptr") and storage == "heap" else spelling,
            is_dormant=any(one.kind == "start" for one in accesses),
            is_counted=details.counted,
        )
        if storage == "stack":
            self._slots[value] = event
        return event

    def _allocated_size(self, op: Operation, details: MemoryModel) -> Size:
        value, values = op.results[0], self._values
        stated = self._memory.allocations.size(value)
        if stated is not None and not stated.terms:
            return Size(stated.constant)
        if value.type.dimensions is not None:
            buffer, extent = values.views.buffer(value), values.views.whole(value)
            element = values.layout.of(value.type.scalar)
            if buffer and element and extent and extent.bounds:
                return Size(extent.bounds[1] + (buffer.offset or 0) * element.size)
            return size_of(value, values.layout)
        factors = tuple(use.value for use in pick(op, *details.size))
        if "elem_type" in op.form.attributes:
            element = values.layout.of_attribute(op, "elem_type")
            return Size(element.size if element else None, factors)
        return Size(1, factors) if factors else self._size_by_type(op)

    def _size_by_type(self, op: Operation) -> Size:
        """Of another dialect's buffer."""
        held = op.attribute("in_type", self._values.context.alias)
        sizes, element = shape_of_opaque(held or op.results[0].type) or ((), held)
        layout = self._values.layout.of(element)
        given = tuple(use.value for use in op.group("shape"))
        if layout is None or len(given) < sizes.count(None):
            return Size(None)
        return Size(layout.size * prod(size for size in sizes if size is not None), given)

    def _copy(self, op: Operation, model: OpModel, details: MemoryModel) -> Iterator[Transfer]:
        sources = [use.value for use in pick(op, *model.reads)]
        targets = [use.value for use in pick(op, *model.writes)]
        targets += op.results[:1] if model.allocates else ()
        if not (sources and targets) or targets[0].type.is_tensor:
            return
        source, target = sources[0], targets[0]
        if details.length is None:
            # The side with fewer dynamic sizes says more.
            sizes = [size_of(one, self._values.layout) for one in (target, source)]
            size = min(sizes, key=lambda one: (one.unit is None, len(one.factors)))
        else:
            unit = self._values.context.wide_character_size() if details.wide else 1
            if length := pick_one(op, details.length):
                size = Size(unit, (length.value,))
            else:
                size = Size((op.attribute(str(details.length)) or UNIT).integer)
        yield Transfer(op, size, self._named(source), self._named(target))

    def _named(self, pointer: Value) -> str:
        """The buffer behind a view says more than the view."""
        objects = self._memory.origins.of(pointer).objects
        (only,) = objects if len(objects) == 1 else (pointer,)
        return calls.addressed(only) or (only.name if only.slot >= 0 else pointer.name)

    def _cell(self, op: Operation, model: OpModel, details: MemoryModel) -> Iterator[Cell]:
        buffers, indices = pick(op, *model.reads, *model.writes), pick(op, details.indices or "")
        if len(buffers) == len(indices) == 1 and holds_cells(self._memory, buffers[0].value):
            stored = pick_one(op, details.stores)
            yield Cell(op, buffers[0].value, indices[0].value, stored.value if stored else None)

    def _releases(self, op: Operation) -> Iterator[Event]:
        model = self._values.callees.model_of(op)
        details = model.memory or NO_DETAILS
        if details.frees_if is not None:
            pairs = zip(pick(op, *model.frees), pick(op, details.frees_if), strict=False)
            retained = tuple(retained_by(op))
            yield from (Free(op, use.value, holds.value, retained) for use, holds in pairs)
        elif model.frees:
            yield from (Free(op, use.value) for use in pick(op, *model.frees))
        elif model.calls is not None or details.lifetime:
            for access in self._memory.aliasing.by_op.get(op, ()):
                yield from self._ended_by(access)
        if details.scope:
            inside = self._values.graph.operations[op.index : op.last + 1]
            slots = (self._slots.get(one.results[0]) for one in inside if one.results)
            yield Unwind(op, tuple(filter(None, slots)), is_after=True)
        if details.stack == "restore" and op.operands:
            saved = self._memory.origins.address(calls.arguments(op)[0].value).base
            if isinstance(saved, Value) and (save := saved.op) is not None:
                precedes = self._values.cfg.precedes
                yield Unwind(op, tuple(s for s in self._slots.values() if precedes(save, s.op)))

    def _ended_by(self, access: Access) -> Iterator[Event]:
        if access.kind == "free":
            yield Free(access.op, access.use.value, is_certain=access.certain)
        elif access.kind in ("start", "end"):
            slots = filter(None, map(self._slots.get, self._memory.aliasing.objects(access)))
            for slot in slots:
                yield Revive(access.op, slot) if access.kind == "start" else Free(access.op, slot)


def _launched(op: Operation) -> list[Allocate]:
    """The results of a launch, if it states their sizes."""
    made = new_results(op)
    sized = [one for one in op.results if not one.type.is_plain and not one.type.is_tensor]
    sizes = op.group("result_sizes") if made else []
    if len(sizes) != len(sized):
        return []
    return [
        Allocate(
            op,
            value,
            Size(1, (size.value,)),
            Pool("heap", memory_space(value)),
            type=value.spelling,
            is_counted=True,
        )
        for value, size in zip(sized, sizes, strict=True)
        if value in made
    ]


def holds_cells(memory: Memory, buffer: Value) -> bool:
    """Whether it is a short list of integers, which only loads, stores and callees touch."""
    sizes = buffer.type.dimensions
    if sizes is None or len(sizes) != 1 or (sizes[0] or 0) > _MOST_CELLS:
        return False
    if not buffer.type.scalar.is_integer:
        return False
    base, offset, _ = memory.origins.address(buffer)
    if offset.known != 0 or not isinstance(base, Value) or not _is_dense(buffer):
        return False
    if memory.allocations.storage(base) not in ("heap", "stack", "argument"):
        return False
    accesses = memory.aliasing.by_object.get(base, ())
    return len(accesses) <= _MOST_CELLS and all(_is_plain(memory, one, base) for one in accesses)


def _is_dense(buffer: Value) -> bool:
    return isinstance(buffer.type, Shaped) and not buffer.type.extras


def _is_plain(memory: Memory, access: Access, base: Value) -> bool:
    op, through = access.op, access.use.value
    if access.kind not in ("write", "capture", "unknown"):
        return True
    if memory.origins.address(through).base is not base or not _is_dense(through):
        return False
    if op.model.calls is not None:
        summary = memory.accesses.calls.get(op)
        return access.kind == "write" and summary is not None and summary.from_body
    stored = pick_one(op, (op.model.memory or NO_DETAILS).stores)
    is_element = stored is not None and stored.value.type is base.type.scalar
    is_whole = through.type.dimensions is not None and len(through.type.dimensions) == 1
    return is_element and is_whole and not op.model.reads and "map" not in op.form.attributes


def memory_space(value: Value) -> str | None:
    """As in `3`, `workgroup` or `transient`."""
    type_ = value.type
    if isinstance(type_, Pointer):
        return str(type_.space) if type_.space else None
    if isinstance(type_, Opaque):
        if len(type_.parameters) == 1:
            return None if (only := type_.parameters[0]) is INDEX else only.word
        bare = (one for one in type_.parameters if isinstance(one, Opaque) and not one.parameters)
        return next((one.name for one in bare if one.name[:1] == "#"), None)
    if not isinstance(type_, Shaped) or not type_.extras:
        return None
    space = type_.extras[-1]
    if isinstance(space, Strided | AffineMap) or (not type_.extras[1:] and may_be_a_layout(space)):
        return None
    return spell_space(space)


def spell_space(space: Term) -> str | None:
    if space.integer is not None:
        return str(space.integer)
    return space.word or (space.name if isinstance(space, Opaque) else None)
