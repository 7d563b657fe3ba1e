"""Sorts a unit's operations, once, into what each does to the memory behind its operands."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from irls.analysis.memory.access import Access as Access
from irls.analysis.memory.call_sites import CallSites, Summarizers, SymbolOf
from irls.analysis.memory.effects import Kind
from irls.analysis.memory.formats import formatting, takes_format
from irls.analysis.memory.launching import Bound, Launch
from irls.analysis.memory.transfers import indices, transfer
from irls.analysis.pointers.aggregates import is_aggregate
from irls.analysis.pointers.inner import Inner, name_behind
from irls.analysis.pointers.values import Values
from irls.analysis.scalar.affine import subscripts_of
from irls.analysis.scalar.linear import ZERO, Linear
from irls.dialects import calls, flow
from irls.dialects.callees import pick, pick_one
from irls.dialects.promises import orderings
from irls.dialects.tensors.structured import indexing_maps
from irls.dialects.tensors.tables import is_among
from irls.ir.graph import Operation, Use, Value, ValueKind
from irls.ir.models.memory import NO_DETAILS, MemoryModel
from irls.ir.models.operation import OpModel
from irls.ir.types import Integer
from irls.text.cancellation import checkpoint
from irls.text.memos import memo

_CONSTANT = ValueKind.CONSTANT
_BYTE = Integer(8, "")
_ACQUIRING = frozenset({"acquire", "acq_rel", "seq_cst"})


class Accesses(CallSites):
    def __init__(self, values: Values, summarizers: Summarizers) -> None:
        super().__init__(values, summarizers)
        self._plain_handles = False
        """Some model has allocated or freed what its type says is a mere number."""
        self.structured: list[Operation] = []
        self.bindings: list[Bound] = []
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
                if result.type.is_pointer and _extracts_from_elsewhere(op):
                    self.transfers[op] = None
                return

    def _converted(self, op: Operation) -> None:
        if all(result.type.is_plain for result in op.results):
            self._keep(op.operands, "capture")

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

    def _call(
        self, op: Operation, names: Sequence[str] = (), symbol_of: SymbolOf | None = None
    ) -> None:
        model = self._values.callees.model_of(op)
        if model is not op.model and _is_stated(model):
            if not takes_format(self._values, op, model):
                self._modelled(op, model)
                return
            if (accesses := formatting(self._values, op, model)) is not None:
                self.all += accesses
                return
        passed = calls.arguments(op)
        if len(names) > 1:
            summaries = [self._summary(op, name, passed, symbol_of) for name in names]
            summary = self._replay_any(op, passed, summaries)
        else:
            summary = self._summary(op, names[0] if names else calls.callee(op), passed, symbol_of)
            self._replay(op, passed, summary)
        if len(passed) > summary.parameters:
            self._keep(passed[summary.parameters :], "unknown")
        if len(op.operands) > len(passed) + 1:
            self._keep([use for use in op.operands if "bundle" in (use.role or "")], "capture")
        if summary.writes_elsewhere:
            self.writes_elsewhere.add(op)
        if summary.reads_elsewhere:
            self.reads_elsewhere.add(op)

    def _launch(self, op: Operation) -> None:
        launch = Launch(self._values, self._summarizers, op)
        self.all += launch.accesses
        self.bindings += launch.bound
        self._keep(op.group(*op.model.captures), "capture")
        if launch.writes_elsewhere:
            self.writes_elsewhere.add(op)
        if launch.reads_elsewhere:
            self.reads_elsewhere.add(op)

    def redirected(self, call: Operation, names: list[str], symbol_of: SymbolOf) -> list[Access]:
        """The accesses of an open call to one of these functions. They are not yet among `all`."""
        for ops in (self.open_calls, self.writes_elsewhere, self.reads_elsewhere):
            ops.discard(call)
        del self.calls[call]
        if len(names) == 1:
            self._values.callees.redirect(call, names[0])
        others, self.all = self.all, []
        self._call(call, names, symbol_of)
        found, self.all = self.all, others
        return found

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
        if details.by_value:
            reads = [use for use in reads if not use.value.type.is_plain]
        if details.structured:
            self._structured(op, details, reads, writes)
        else:
            for use in reads:
                self._transfer("read", use, details)
            for use in writes:
                self._transfer("write", use, details)
            if details.copy and len(self.all) == first + 2:
                self._copy(self.all[first], self.all[first + 1], details)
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

    def _copy(self, read: Access, write: Access, details: MemoryModel) -> None:
        if details.copy == "disjoint":
            self.copies.append((read, write))
        is_plain = not (details.partial or details.offsets) and details.lanes is None
        if details.length is not None and is_plain:
            read.value = write.value = Inner(name_behind(read.use.value, ZERO), read.op, _BYTE)
            self.transfers[read.op] = None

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
        if (access := transfer(self._values, kind, use, details)) is not None:
            self.all.append(access)
            if kind == "read" and not _ACQUIRING.isdisjoint(orderings(use.op)):
                self.acquires.add(use.op)
            moved = access.value
            if moved is not None and (not moved.type.is_plain or is_aggregate(moved.type)):
                self.transfers[use.op] = None

    def indices(self, op: Operation) -> list[Linear | None]:
        return indices(self._values, op)


def payload_argument(use: Use) -> Value | None:
    """The argument of a structured operation's region that holds an operand's element."""
    op = use.op
    arguments = op.regions[0].blocks[0].arguments if op.regions and op.regions[0].blocks else []
    # A `linalg.map` of older releases has none for its output.
    fits = len(arguments) in (len(op.operands), len(op.operands) - len(op.group(*op.model.writes)))
    return arguments[use.index] if fits and use.index < len(arguments) else None


def _extracts_from_elsewhere(op: Operation) -> bool:
    """From an aggregate that is loaded or returned, and not put together here."""
    if op.model.memory is None or op.model.memory.member != "extract" or not op.operands:
        return False
    source = op.operands[0].value.op
    return source is not None and not (
        source.model.memory and source.model.memory.member == "insert"
    )


def _is_only_a_shape(use: Use) -> bool:
    """An input that is not read as a tensor, such as a pooling window, is not read as a buffer."""
    model = use.op.model
    reads = model.tensors.reads if model.tensors else None
    return reads is not None and not is_among(use, (*reads, *model.writes))


def _is_onto(subscripts: tuple[Linear | None, ...]) -> bool:
    """Whether an indexing map reaches every element: each subscript is a loop of its own."""
    loops = {term for one in subscripts if one and len(one.terms) == 1 for term in one.terms}
    return len(loops) == len(subscripts) and all(factor == 1 for _, factor in loops)


def _is_stated(model: OpModel) -> bool:
    return model.states_effects or (model.memory is not None and model.memory.lifetime is not None)


@memo(4096)
def _sorter(model: OpModel) -> Callable[[Accesses, Operation], None] | None:
    details = model.memory or NO_DETAILS
    if model.calls is not None:
        return Accesses._call
    if model.launch is not None and model.launch.kernel is not None:
        return Accesses._launch
    if model.reads or model.writes or model.frees or model.captures or details.lifetime:
        return Accesses._modelled if "unknown" not in model.other_effects else Accesses._unknown
    if details.converts:
        return Accesses._converted
    if model.views is not None or details.aliases is not None or model.selects or model.flow:
        return None
    if model.branch or model.symbol or model.constant or details.arithmetic:
        return None
    if model.terminator and (model.returns or model.states_effects):
        return Accesses._terminator
    if model.pure:
        return Accesses._pure
    return Accesses._modelled if model.states_effects else Accesses._unknown
