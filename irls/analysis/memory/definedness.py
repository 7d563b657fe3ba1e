"""Whether a read takes what nothing wrote, and whether anything is then computed from it."""

from __future__ import annotations

from typing import Literal

from irls.analysis.memory.accesses import Access, payload_argument
from irls.analysis.memory.aliasing import ESCAPES, Aliasing
from irls.analysis.scalar.mem2reg import Merge
from irls.dialects import calls
from irls.dialects.callees import pick_one
from irls.dialects.promises import promises
from irls.ir.graph import Operation, Use, Value
from irls.ir.models.memory import NO_DETAILS

_USES_FOLLOWED = 64
_WRITES_COMPARED = 400
_SWITCHED = ("value", "flag")

Need = Literal["computes", "passes"]
"""`passes` hands a value to a caller or a callee, which may or may not look at it."""


class Definedness:
    def __init__(self, aliasing: Aliasing) -> None:
        self._aliasing = aliasing
        self._values = aliasing.values
        self._budget = 20_000 + 10 * len(aliasing.accesses.all)
        self._writes: dict[Value, list[Access]] = {}
        self._readers: dict[Use, list[Operation]] | None = None

    def is_unwritten(self, read: Access, target: Value) -> bool:
        """Whether no write or escape of an object comes before the first time that a read runs."""
        aliasing, order = self._aliasing, self._values.order
        if target not in self._writes:
            accesses = aliasing.by_object[target]
            self._writes[target] = [
                one for one in accesses if one.kind == "write" or one.kind in ESCAPES
            ]
        writes = self._writes[target]
        if len(writes) > _WRITES_COMPARED or self._budget < 0 or aliasing.origins.exhausted:
            return False
        # Through a phi, a read may see the allocation of an earlier iteration.
        barrier = target.op if aliasing.origins.root(read.address.base) is target else None
        for write in writes:
            self._budget -= 1
            if write.kind == "write" and not aliasing.may_meet(read, write, target):
                continue
            if self._copies_nothing(write):
                continue
            if write.op is read.op:
                if write.use is not read.use and read.op.model.calls is not None:
                    return False
            elif order.precedes(write.op, read.op):
                return False
            elif not (barrier and order.precedes(read.op, write.op)):
                self._budget -= 20
                if order.reaches(write.op, read.op, barrier):
                    return False
        return True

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
        others = aliasing.by_object[base]
        return len(others) <= _USES_FOLLOWED and all(one.kind != "write" for one in others)

    def slot_state(self, load: Operation) -> Literal["never", "sometimes", "always"]:
        """Whether a slot has been written, the first time that a load of it runs."""
        slots, order = self._values.slots, self._values.order
        content = slots.contents[load]
        if not isinstance(content, Merge):
            return "never" if content is None else "always"
        if content not in slots.unwritten:
            return "always"
        self._budget -= 50
        stores = slots.stores(load)[0] if self._budget > 0 else None
        if stores is not None and all(order.precedes(load, use.op) for use in stores):
            return "never"
        return "sometimes"

    def is_flagged(self, load: Operation) -> bool:
        """Whether a load of a slot is under a condition that may say that the slot was written."""
        guards, content = self._values.guards, self._values.slots.contents[load]
        conditions = set(guards.at(load))
        if not conditions or not isinstance(content, Merge) or self._budget < 0:
            return bool(conditions)
        if any(isinstance(term, Merge) for holds in conditions for term in holds.unknowns):
            return True
        stores = self._values.slots.stores(load)[0][:_USES_FOLLOWED]
        before = set(guards.at(content.node.operations[0])) if content.node.operations else set()
        return any((conditions - before).intersection(guards.at(use.op)) for use in stores)

    def need_of_read(self, read: Access) -> tuple[Need, Operation] | None:
        op = read.op
        if read.computes is not None:
            return ("computes", op) if read.computes else None
        details = self._values.callees.model_of(op).memory or NO_DETAILS
        if details.copy or (details.partial and not op.results):
            return None
        if details.structured and (element := payload_argument(read.use)) is not None:
            return self.need(element)
        if op.model.calls is None and not op.model.writes and (op.results or op.model.results):
            return self.need(op.results[0]) if op.results else None
        if not details.structured and set(op.model.writes) - set(op.model.reads):
            return None  # It may well be a copy.
        return "computes", op

    def need(self, value: Value) -> tuple[Need, Operation] | None:
        """The first operation that needs a value to be defined, following copies of its bits."""
        pending, weaker = list(reversed(value.uses[:_USES_FOLLOWED])), None
        for _ in range(_USES_FOLLOWED):
            if not pending:
                break
            use = pending.pop()
            op = use.op
            model, details = op.model, op.model.memory or NO_DETAILS
            if details.bits == "kept":
                pending += [one for result in op.results for one in result.uses[:_USES_FOLLOWED]]
            elif use is pick_one(op, details.stores):
                pending += [one for load in self._loads_of(use) for one in load.results[0].uses]
            elif (need := self._need_of(use)) == "computes":
                return need, op
            elif need and model.known:
                weaker = weaker or (need, op)
        return weaker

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
            for load, content in self._values.slots.contents.items():
                if isinstance(content, Use):
                    self._readers.setdefault(content, []).append(load)
        return self._readers.get(stored, [])[:_USES_FOLLOWED]
