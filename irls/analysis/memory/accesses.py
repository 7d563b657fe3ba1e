"""Sorts a unit's operations, once, into what each does to the memory behind its operands."""

from __future__ import annotations

from collections.abc import Callable

from irls.analysis.body import Summarizer
from irls.analysis.budget import Answer
from irls.analysis.memory.effects import UNKNOWN, Effect, Kind, Pairs, Summary, stated_summary
from irls.analysis.memory.lanes import has_active_lane, mask_of
from irls.analysis.pointers.objects import Address
from irls.analysis.pointers.values import Values
from irls.analysis.scalar.affine import subscripts_of
from irls.analysis.scalar.extents import Extent, extent_of
from irls.analysis.scalar.linear import ZERO, Linear, unknown
from irls.analysis.scalar.offsets import Spread
from irls.analysis.scalar.parts import dimension_size
from irls.dialects import calls, flow
from irls.dialects.callees import pick, pick_one
from irls.dialects.promises import string_size
from irls.dialects.tensors.structured import indexing_maps
from irls.dialects.tensors.tables import is_among
from irls.ir.attributes import UNIT
from irls.ir.graph import Operation, Use, Value, ValueKind
from irls.ir.models.memory import NO_DETAILS, MemoryModel
from irls.ir.models.operation import OpModel
from irls.ir.types import Shaped
from irls.text.cancellation import checkpoint
from irls.text.memos import memo

_CONSTANT = ValueKind.CONSTANT


class Access:
    """One thing that an operation does with a pointer. The fields mean what an `Effect`'s do."""

    __slots__ = ("address", "certain", "computes", "exact", "extent", "kind", "op", "shift", "use")

    address: Address
    """Where it starts. It is filled in once the origins of pointers are known."""

    def __init__(
        self,
        kind: Kind,
        use: Use,
        shift: Linear = ZERO,
        extent: Extent | None = None,
        exact: bool = False,
        certain: bool = True,
    ) -> None:
        self.kind = kind
        self.op = use.op
        self.use = use
        self.shift = shift
        self.extent = extent
        self.exact = exact
        self.certain = certain
        self.computes: bool | None = None
        """Set for a read in a callee."""


class Accesses:
    def __init__(self, values: Values, summarizer: Summarizer[Summary]) -> None:
        self._values = values
        self._summarizer = summarizer
        self._by_name: dict[str, Summary] = {}
        self._plain_handles = False
        """Some model has allocated or freed what its type says is a mere number."""
        self.all: list[Access] = []
        """In reverse postorder, without those that `Mem2Reg.explained` has."""
        self.calls: dict[Operation, Summary] = {}
        self.copies: list[tuple[Access, Access]] = []
        """The read and the write of each copy whose ranges must not overlap."""
        self.structured: list[Operation] = []
        self.structured_in_callees: list[tuple[Access, Access, Pairs]] = []
        self.reads_to_free: list[Access] = []
        """Where a callee finds a pointer that it frees."""
        self.writes_elsewhere: set[Operation] = set()
        """Operations that may write any memory that has escaped."""
        self.reads_elsewhere: set[Operation] = set()
        explained = values.mem2reg.explained
        for node in values.cfg.nodes:
            for op in node.operations:
                if op not in explained and (sort := _sorter(op.model)) is not None:
                    sort(self, op)
                if not op.index & 127:
                    checkpoint()

    def _pure(self, op: Operation) -> None:
        """A result that may hold an address may hold that of any operand."""
        for result in op.results:
            if not result.type.is_plain:
                self._keep(op.operands, "capture")
                return

    def _terminator(self, op: Operation) -> None:
        parent = op.parent
        if not op.operands or parent is None:
            return
        if parent.model.function and op.model.returns:
            self._keep(op.operands, "return")
        elif not parent.model.flow:
            self._keep(op.operands, "capture")
        elif op.model.forwards is not None:
            forwarded = set(flow.forwarded(op))
            self._keep([use for use in op.operands if use not in forwarded], "capture")

    def _unknown(self, op: Operation) -> None:
        self._keep(op.operands, "unknown")
        self.writes_elsewhere.add(op)
        self.reads_elsewhere.add(op)

    def _keep(self, uses: list[Use], kind: Kind) -> None:
        for use in uses:
            value = use.value
            is_pointer = not value.type.is_plain or (self._plain_handles and kind == "return")
            if is_pointer and (value.kind is not _CONSTANT or value.op):
                self.all.append(Access(kind, use, certain=kind != "unknown"))

    def _call(self, op: Operation) -> None:
        model = self._values.callees.model_of(op)
        if model is not op.model and _is_stated(model):
            self._modelled(op, model)
            return
        summary = self.calls[op] = self._summary(op)
        passed = calls.arguments(op)
        for effect in summary.effects:
            if effect.parameter < len(passed) and (access := self._instance(effect, passed)):
                self.all.append(access)
        for read, write, kind in summary.pairings:
            if max(read.parameter, write.parameter) < len(passed):
                source, target = self._instance(read, passed), self._instance(write, passed)
                if source and target and kind == "copy":
                    self.copies.append((source, target))
                elif source and target:
                    self.structured_in_callees.append((source, target, kind))
        if len(passed) > summary.parameters:
            self._keep(passed[summary.parameters :], "unknown")
        if len(op.operands) > len(passed) + 1:
            self._keep([use for use in op.operands if "bundle" in (use.role or "")], "capture")
        if summary.writes_elsewhere:
            self.writes_elsewhere.add(op)
        if summary.reads_elsewhere:
            self.reads_elsewhere.add(op)

    def _summary(self, op: Operation) -> Summary:
        name, context = calls.callee(op), self._values.context
        summary = self._by_name.get(name) if name else None
        if name and summary is None:
            summary = context.summary(self._summarizer, name, op) or UNKNOWN
            if self._values.graph.function is not None:
                self._by_name[name] = summary
        if summary is not None and summary.from_body:
            return summary
        header = self._values.callees.header(op)
        stated = stated_summary(header, context, op) if header else stated_summary(op, context)
        return stated._replace(checks=summary.checks) if summary and summary.checks else stated

    def _instance(self, effect: Effect, passed: list[Use]) -> Access | None:
        """A callee's effect in the caller's terms."""
        number, kind, offset, extent, exact, certain, computes, frees = effect
        use = passed[number]
        value = use.value
        if (value.kind is _CONSTANT and not value.op) or (not certain and value.type.is_plain):
            return None
        if offset.terms or (extent is not None and extent.size.terms):
            shift = self.in_caller(offset, use.op, passed)
            size = self.in_caller(extent.size, use.op, passed) if extent else None
            extent = Extent(size, extent.repeats) if extent and size and shift else None
            offset = shift or ZERO
        access = Access(kind, use, offset, extent, exact and extent is not None, certain)
        access.computes = computes
        if frees:
            self.reads_to_free.append(access)
        return access

    def add_frees(self, freed: dict[Access, Value]) -> None:
        """What each of `reads_to_free` finds is freed, as if the call were passed it."""
        accesses, self.all = self.all, []
        for access in accesses:
            self.all.append(access)
            if (pointer := freed.get(access)) is not None:
                passed = access.use
                use = Use(passed.op, passed.index, pointer, None, passed.statement, passed.where)
                self.all.append(Access("free", use))

    def in_caller(self, number: Linear, call: Operation, passed: list[Use]) -> Linear | None:
        def replace(term: int | Spread) -> Linear | None:
            if isinstance(term, Spread):
                return unknown(Spread(term.offsets, (call, term.identity)))
            return self._values.evaluator.of(passed[term].value) if term < len(passed) else None

        return number.substituted(replace)

    def _modelled(self, op: Operation, model: OpModel | None = None) -> None:
        model = model or op.model
        details = model.memory or NO_DETAILS
        given = op.operands if model is op.model else calls.arguments(op)
        if details.lifetime:
            self.all += [Access(details.lifetime, use) for use in given[-1:]]
            return
        if model.allocates or model.frees:
            handles = pick(op, *model.frees)
            pointers = [use.value for use in handles] if handles else op.results[:1]
            self._plain_handles |= any(pointer.type.is_plain for pointer in pointers)
        first = len(self.all)
        reads = pick(op, *model.reads) if model.reads else []
        writes = pick(op, *model.writes) if model.writes else []
        if details.structured:
            self._structured(op, details, reads, writes)
        else:
            for use in reads:
                self._transfer("read", use, details)
            for use in writes:
                self._transfer("write", use, details)
            if details.copy == "disjoint" and len(self.all) == first + 2:
                self.copies.append((self.all[first], self.all[first + 1]))
        if len(given) == len(reads) + len(writes) and not (model.frees or model.captures):
            return
        frees = pick(op, *model.frees) if model.frees else []
        for number, use in enumerate(frees):
            self.all.append(Access("free", use, certain=self._frees(op, details, number)))
        if model.captures:
            self._keep(pick(op, *model.captures), "capture")
        listed = {*reads, *writes, *frees, pick_one(op, model.views), pick_one(op, details.aliases)}
        listed.update(pick(op, *details.ignores))
        self._keep([use for use in given if use not in listed], "capture")

    def _frees(self, op: Operation, details: MemoryModel, number: int) -> bool:
        if details.frees_if is None:
            return True
        conditions = pick(op, details.frees_if)
        if len(op.operands) != 2 * len(conditions) or number >= len(conditions):
            return False
        return bool(self._values.evaluator.of(conditions[number].value).known)

    def _structured(
        self, op: Operation, details: MemoryModel, ins: list[Use], outs: list[Use]
    ) -> None:
        buffers = [
            use
            for use in (*ins, *outs)
            if not use.value.type.is_plain and not use.value.type.is_tensor
        ]
        if not buffers:
            return
        self.structured.append(op)
        maps = indexing_maps(op, self._values.context)
        for use in buffers:
            extent = self._values.views.whole(use.value)
            exact = extent is not None and (
                use.index >= len(maps) or _is_onto(subscripts_of(maps[use.index]))
            )
            element = payload_argument(use)
            if element is not None:
                is_read = bool(element.uses)
            else:
                is_read = use in ins or details.structured in ("accumulating", "generic")
                is_read = is_read and not _is_only_a_shape(use)
            if is_read:
                self.all.append(Access("read", use, ZERO, extent, exact))
            if use in outs:
                self.all.append(Access("write", use, ZERO, extent, exact))

    def _transfer(self, kind: Kind, use: Use, details: MemoryModel) -> None:
        op, value, views = use.op, use.value, self._values.views
        if details is not NO_DETAILS and value.type.is_tensor and value.type.is_plain:
            return
        active = Answer.YES
        if details.partial or details.mask or details.lanes is not None:
            limited = kind == "read" or not details.copy
            if (active := has_active_lane(self._values, op, details, limited)) is Answer.NO:
                return
        shift, extent = ZERO, None
        if details.loads or details.stores is not None:
            stored = pick_one(op, details.stores)
            moved = stored.value if stored else op.results[0] if op.results else None
            if moved is not None and details.indices is None:
                type_ = moved.type
                if moved.spelling is None and stored is not None:
                    type_ = stored.written_type(self._values.context.alias)
                layout = self._values.layout.of(type_)
                extent = _bytes(layout.stored) if layout else None
            elif moved is not None and not (details.partial and _is_masked(op, moved, details)):
                shift, extent = self._element(use, moved, details)
            elif details.indices is not None and self._starts_past_the_end(use):
                return
        elif details.length is not None or details.string is not None:
            extent = Extent(self._length(op, details))
        elif details.whole:
            extent = views.whole(value)
        exact = extent is not None
        extent = extent if exact else views.whole(value)
        self.all.append(Access(kind, use, shift, extent, exact, active is Answer.YES))

    def _starts_past_the_end(self, use: Use) -> bool:
        """Whether every lane of a vector transfer is out of bounds, and so is left out."""
        for dimension, index in enumerate(self.indices(use.op)):
            size = self._values.evaluator.size(dimension_size(use.value, dimension))
            excess = index.minus(size).known if index is not None else None
            if excess is not None and excess >= 0:
                return True
        return False

    def indices(self, op: Operation) -> list[Linear | None]:
        evaluator, role = self._values.evaluator, (op.model.memory or NO_DETAILS).indices
        return evaluator.subscripts(
            op, [evaluator.of(use.value) for use in op.operands if use.role == role]
        )

    def _element(
        self, use: Use, moved: Value, details: MemoryModel
    ) -> tuple[Linear, Extent | None]:
        views, layout = self._values.views, self._values.layout
        buffer, shift = views.buffer(use.value), views.subscript(use.value, self.indices(use.op))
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

    def _length(self, op: Operation, details: MemoryModel) -> Linear:
        size = None
        if use := pick_one(op, details.length):
            return self._values.evaluator.of(use.value)
        if isinstance(details.length, str):
            size = (op.attribute(details.length) or UNIT).integer
        elif (use := pick_one(op, details.string)) and (name := calls.addressed(use.value)):
            symbol = self._values.context.symbol(name, op)
            size = string_size(symbol.op, self._values.context) if symbol else None
        return unknown((op, "length")) if size is None else Linear(size)


def payload_argument(use: Use) -> Value | None:
    """The argument of a structured operation's region that holds an operand's element."""
    op = use.op
    arguments = op.regions[0].blocks[0].arguments if op.regions and op.regions[0].blocks else []
    # A `linalg.map` of older releases has none for its output.
    fits = len(arguments) in (len(op.operands), len(op.operands) - len(op.group(*op.model.writes)))
    return arguments[use.index] if fits and use.index < len(arguments) else None


def _is_only_a_shape(use: Use) -> bool:
    """An input that is not read as a tensor, such as a pooling window, is not read as a buffer."""
    model = use.op.model
    reads = model.tensors.reads if model.tensors else None
    return reads is not None and not is_among(use, (*reads, *model.writes))


def _is_onto(subscripts: tuple[Linear | None, ...]) -> bool:
    """Whether an indexing map reaches every element: each subscript is a loop of its own."""
    loops = {term for one in subscripts if one and len(one.terms) == 1 for term in one.terms}
    return len(loops) == len(subscripts) and all(factor == 1 for _, factor in loops)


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


def _is_stated(model: OpModel) -> bool:
    return model.states_effects or (model.memory is not None and model.memory.lifetime is not None)


@memo(4096)
def _sorter(model: OpModel) -> Callable[[Accesses, Operation], None] | None:
    details = model.memory or NO_DETAILS
    if model.calls is not None:
        return Accesses._call
    if model.reads or model.writes or model.frees or model.captures or details.lifetime:
        return Accesses._modelled if "unknown" not in model.other_effects else Accesses._unknown
    if model.views is not None or details.aliases is not None or model.selects or model.flow:
        return None
    if model.branch or model.symbol or model.constant or details.arithmetic:
        return None
    if model.terminator and (model.returns or model.states_effects):
        return Accesses._terminator
    if model.pure:
        return Accesses._pure
    return Accesses._modelled if model.states_effects else Accesses._unknown
