"""Whether a read takes what nothing wrote, and whether anything is then computed from it."""

from __future__ import annotations

from typing import Literal

from irls.analysis.budget import Answer
from irls.analysis.memory.accesses import Access, payload_argument
from irls.analysis.memory.aliasing import ESCAPES, STEPS_TO_COMPARE, Aliasing
from irls.analysis.memory.poison import may_be_speculated
from irls.analysis.scalar.mem2reg import Merge
from irls.analysis.walk import Stop, walk
from irls.dialects import calls
from irls.dialects.callees import pick_one
from irls.dialects.launches import is_launch
from irls.dialects.promises import promises
from irls.dialects.tensors.tables import is_among
from irls.ir.attributes import UNIT
from irls.ir.graph import Operation, Use, Value
from irls.ir.models.memory import NO_DETAILS, MemoryModel

_SWITCHED = ("value", "flag")

Need = Literal["computes", "passes"]
"""`passes` hands a value to a caller or a callee, which may or may not look at it."""


class Definedness:
    def __init__(self, aliasing: Aliasing) -> None:
        self._aliasing = aliasing
        self._values = aliasing.values
        self._budget = aliasing.values.budget
        self._writes: dict[Value, list[Access]] = {}
        self._readers: dict[Use, list[Operation]] | None = None

    def is_unwritten(self, read: Access, target: Value) -> bool:
        """Whether certainly no write or escape of an object comes before a read first runs."""
        aliasing, cfg, detours = self._aliasing, self._values.cfg, self._values.detours
        if target not in self._writes:
            accesses = aliasing.by_object[target]
            self._writes[target] = [
                one for one in accesses if one.kind == "write" or one.kind in ESCAPES
            ]
        if aliasing.origins.exhausted:
            return False
        # Through a phi, a read may see the allocation of an earlier iteration.
        barrier = target.op if aliasing.origins.root(read.address.base) is target else None

        def may_come_first(write: Access) -> bool:
            if write.kind == "write" and not aliasing.may_meet(read, write, target):
                return False
            if self._copies_nothing(write):
                return False
            if write.op is read.op:
                runs_code = read.op.model.calls is not None or is_launch(read.op)
                return write.use is not read.use and runs_code
            if cfg.precedes(write.op, read.op) or detours.may_overtake(write.op, read.op):
                return True
            if barrier and cfg.precedes(read.op, write.op):
                return False
            return cfg.reaches(write.op, read.op, barrier) is not Answer.NO

        return (
            self._budget.any(map(may_come_first, self._writes[target]), STEPS_TO_COMPARE)
            is Answer.NO
        )

    def _copies_nothing(self, write: Access) -> bool:
        """Whether a write is a copy of an object that is never written at all."""
        aliasing, details = self._aliasing, self._values.callees.model_of(write.op).memory
        if write.kind != "write" or details is None or not details.copy:
            return False
        source = aliasing.by_op[write.op][0]
        base = source.address.base
        if source.kind != "read" or isinstance(base, Merge):
            return False
        if not (aliasing.allocations.starts_undefined(base) and aliasing.is_private(base)):
            return False
        return (
            self._budget.any(one.kind == "write" for one in aliasing.by_object[base]) is Answer.NO
        )

    def slot_state(self, load: Operation) -> Literal["never", "sometimes", "always"]:
        """Whether a slot has been written, the first time that a load of it runs."""
        mem2reg, cfg = self._values.mem2reg, self._values.cfg
        content = mem2reg.contents[load]
        if not isinstance(content, Merge):
            return "never" if content is None else "always"
        if content not in mem2reg.unwritten:
            return "always"
        earlier = mem2reg.has_store(content, lambda use: not cfg.precedes(load, use.op))
        return "never" if earlier is Answer.NO else "sometimes"

    def is_flagged(self, load: Operation) -> bool:
        """Whether a load of a slot is under a condition that may say that the slot was written."""
        conditions, content = self._values.conditions, self._values.mem2reg.contents[load]
        held = conditions.all_at(load)
        if not held or not isinstance(content, Merge):
            return held is None or bool(held)
        if any(isinstance(term, Merge) for holds in held for term in holds.unknowns):
            return True
        ops = content.node.operations
        since = held - ((conditions.all_at(ops[0]) if ops else None) or set())

        def is_under_the_same(store: Use) -> bool:
            return conditions.any_at(store.op, since.__contains__) is not Answer.NO

        return self._values.mem2reg.has_store(content, is_under_the_same) is not Answer.NO

    def need_of_read(self, read: Access) -> tuple[Need, Operation] | None:
        op = read.op
        if read.computes is not None:
            return ("computes", op) if read.computes else None
        details = self._values.callees.model_of(op).memory or NO_DETAILS
        if details.copy or (details.partial and not op.results):
            return None
        if details.slice and op.results:
            return self._need_of_tensor(op.results[0])
        if details.structured and (element := payload_argument(read.use)) is not None:
            return self.need(element)
        if details.structured and (table := op.model.tensors) and table.computes:
            return ("computes", op) if is_among(read.use, table.computes) else None
        if not details.structured and (old := _old_values(op, details)) is not None:
            return min(filter(None, map(self.need, old)), key=_is_passed, default=None)
        is_load = op.model.calls is None or details.partial
        if is_load and not op.model.writes and (op.results or op.model.results):
            return self.need(op.results[0]) if op.results else None
        if not details.structured and set(op.model.writes) - set(op.model.reads):
            return None  # It may well be a copy.
        return "computes", op

    def _need_of_tensor(self, tensor: Value) -> tuple[Need, Operation] | None:
        """The first structured operation that computes with its elements."""
        for use in tensor.uses:
            model = use.op.model
            if model.memory is None or not model.memory.structured:
                continue
            if (element := payload_argument(use)) is not None:
                computes = (self.need(element) or ("passes",))[0] == "computes"
            else:
                computes = model.tensors is not None and is_among(use, model.tensors.computes or ())
            if computes:
                return "computes", use.op
        return None

    def need(self, value: Value) -> tuple[Need, Operation] | None:
        """The first operation that needs a value to be defined, following copies of its bits."""
        found: dict[Need, Operation] = {}

        def visit(use: Use) -> list[Use] | Stop:
            op, details = use.op, use.op.model.memory or NO_DETAILS
            if details.bits == "kept":
                return [one for result in op.results for one in result.uses]
            if use is pick_one(op, details.stores):
                return [one for load in self._loads_of(use) for one in load.results[0].uses]
            if (need := self._need_of(use)) and may_be_speculated(self._values, op):
                return []
            if need == "computes" or (need and op.model.known):
                found.setdefault(need, op)
            return Stop.INTERRUPT if need == "computes" else []

        walk(value.uses, visit, self._budget)
        return min(found.items(), key=_is_passed, default=None)

    def _need_of(self, use: Use) -> Need | None:
        op, parent = use.op, use.op.parent
        model, details = op.model, op.model.memory or NO_DETAILS
        if model.calls is not None:
            passed = calls.arguments(op)
            if use not in passed:
                return (
                    "computes"
                    if use is calls.callee_operand(op) and use.role != "incoming"
                    else None
                )
            called = self._values.callees.model_of(op)
            summary = self._aliasing.accesses.calls.get(op)
            if "noundef" in promises(op).of(passed.index(use)) or called.frees:
                return "computes"
            return "passes" if summary is not None else None
        if model.returns and parent is not None and parent.model.function:
            return "computes" if "noundef" in promises(parent).result else "passes"
        if model.terminator or model.flow or model.selects:
            decides = use is pick_one(op, details.condition) or use.role == "condition"
            decides = decides or (
                len(op.successors) > 1 and not use.index and use.role in _SWITCHED
            )
            return "computes" if decides else None
        only_stores = not model.reads and (model.writes or model.destinations)
        if details.bits or details.structured or only_stores:
            return None
        return "computes" if model.states_effects else None

    def _loads_of(self, stored: Use) -> list[Operation]:
        if self._readers is None:
            self._readers = {}
            for load, content in self._values.mem2reg.contents.items():
                if isinstance(content, Use):
                    self._readers.setdefault(content, []).append(load)
        return self._readers.get(stored, [])


def _is_passed(need: tuple[Need, Operation]) -> bool:
    return need[0] != "computes"


def _old_values(op: Operation, details: MemoryModel) -> list[Value] | None:
    """Where an atomic update puts what it reads. None if it computes with that itself."""
    if not op.model.writes:
        return None
    blocks = op.regions[0].blocks if op.regions else []
    if blocks and len(blocks[0].arguments) == 1:
        return [*blocks[0].arguments, *op.results]
    kind = (op.attribute("kind") or op.attribute("bin_op") or UNIT).integer
    if any(op.has(one) if isinstance(one, str) else one == kind for one in details.exchanges):
        return list(op.results)
    return None
