"""Numbers the pointers in a function that its callers can find for themselves."""

from __future__ import annotations

from functools import cached_property

from irls.analysis.memory.access import Access
from irls.analysis.memory.aliasing import ESCAPES, WRITES
from irls.analysis.memory.effects import Pointer, Root
from irls.analysis.memory.memory import Memory
from irls.analysis.memory.ordering import Ordering
from irls.analysis.pointers.aggregates import is_aggregate
from irls.analysis.pointers.inner import Inner
from irls.analysis.scalar.linear import ZERO, Linear, unknown
from irls.analysis.scalar.mem2reg import Term
from irls.dialects import calls
from irls.dialects.launches import parameters_of
from irls.dialects.promises import orderings, promises
from irls.ir.graph import Operation, Value

_ROOTS_KEPT = 24
_LOADS_KEPT = 8
_STORES_KEPT = 16
_LOADS_IN_A_ROW = 4
_WORDS_KEPT = 8
"""Of an aggregate that is put together in the function."""


class Roots:
    def __init__(self, memory: Memory, function: Operation, recursive: bool) -> None:
        self._memory = memory
        self._recursive = recursive
        self.ordering = Ordering(memory.aliasing)
        self.returning = memory.values.cfg.common_dominator(memory.values.cfg.returns)
        """The last node that every call which returns passes."""
        self.parameters = parameters_of(memory.values.graph)
        self.promises = promises(function)
        by_value = self.promises.having("byval")
        self.copied = {one for one in self.parameters if one.index in by_value}
        """The parameters that point to the function's own copy."""
        self.numbers = dict(self.parameters)
        self.inner: list[Root] = []
        self.symbols: list[str] = []
        self.moved: dict[Access, Pointer] = {}
        """What reads define, and what writes store."""
        self.loads: list[Access] = []
        self._null: int | None = None
        self._unsearched = [one for one in self.parameters if one not in self.copied]

    def in_parameters(self, number: Linear) -> Linear | None:
        parameters = self.parameters
        return number.substituted(
            lambda term: unknown(parameters[term]) if term in parameters else None
        )

    def add(self, target: Value, root: Root) -> int:
        self.numbers[target] = ~len(self.inner)
        self.inner.append(root)
        self._unsearched.append(target)
        return self.numbers[target]

    def pointer(self, value: Value) -> Pointer | None:
        base, offset, _ = self._memory.origins.address(value)
        number = self.number(base)
        return None if number is None else (number, self.in_parameters(offset))

    def number(self, base: Term, loads_left: int = _LOADS_IN_A_ROW) -> int | None:
        if not isinstance(base, Value) or base in self.copied:
            return None
        if base in self.numbers or len(self.inner) >= _ROOTS_KEPT:
            return self.numbers.get(base)
        memory = self._memory
        if (name := calls.addressed(base)) is not None:
            self.symbols.append(name)
            return self.add(base, Root("global"))
        # In a cycle of calls, each round would find more of the others.
        if self._recursive or base.type.is_plain:
            return None
        storage = memory.allocations.storage(base)
        if storage == "null":
            if self._null is None and memory.values.evaluator.of(base) == ZERO:
                self._null = ~len(self.inner)
                self.inner.append(Root("null"))
            return self._null if memory.values.evaluator.of(base) == ZERO else None
        if storage == "heap" and self.outlives(base):
            size = memory.allocations.size(base)
            return self.add(base, Root("fresh", size and self.in_parameters(size)))
        return self._loaded(base, loads_left) if storage == "unknown" and loads_left else None

    def outlives(self, target: Value) -> bool:
        """Whether a heap object is made at most once, and is not freed on the way to a return."""
        accesses = self._memory.aliasing.by_object.get(target, ())
        is_freed = any(one.kind == "free" and self.ordering.may_return(one.op) for one in accesses)
        return not is_freed and target.op is not None and self.ordering.runs_once(target.op)

    def _loaded(self, value: Value, loads_left: int) -> int | None:
        memory = self._memory
        read = memory.forwarding.read_of(value)
        if read is None or len(self.loads) >= _LOADS_KEPT or not self._is_placed(read):
            return None
        if orderings(read.op):
            return None  # A caller would take it for what was last stored there.
        base = read.address.base
        if isinstance(base, Value) and base in self.copied:
            if any(one.kind in WRITES | ESCAPES for one in memory.aliasing.by_object.get(base, ())):
                return None
        elif self.number(base, loads_left - 1) is None:
            return None
        self.loads.append(read)
        self.moved[read] = self.add(value, Root("loaded")), ZERO
        return self.numbers[value]

    def _is_placed(self, access: Access) -> bool:
        """Whether a caller can tell where and when it happens."""
        self._memory.aliasing.update(access)
        extent = access.extent
        if not access.exact or extent is None or extent.repeats or extent.size.terms:
            return False
        is_known = self.in_parameters(access.address.offset) is not None
        return is_known and self.ordering.runs_once(access.op)

    def find_stores(self) -> None:
        """Into each root. What they store may be a further one."""
        while self._unsearched and not self._recursive:
            target = self._unsearched.pop(0)
            for write in self._memory.aliasing.by_object.get(target, ()):
                if len(self.moved) - len(self.loads) >= _STORES_KEPT:
                    return
                if (
                    write.value
                    and write.address.base is target
                    and self._is_worth_telling(write, target)
                ):
                    self._note_store(write)

    def _is_worth_telling(self, write: Access, target: Value) -> bool:
        """What a function only may store tells little, if it may also write anywhere."""
        if not may_store_pointer(write):
            return False
        cfg = self._memory.values.cfg
        node, number = cfg.node_of[write.op.index], self.numbers[target]
        is_result = number < 0 and self.inner[~number].kind == "result"
        if write.certain and node and (is_result or cfg.dominates(node, self.returning)):
            return True
        return not self._clobbers

    @cached_property
    def _clobbers(self) -> bool:
        accesses = self._memory.accesses
        ops = filter(accesses.clobbers, accesses.changing_elsewhere())
        return any(map(self.ordering.may_return, ops))

    def _note_store(self, write: Access) -> None:
        forwarding, value = self._memory.forwarding, write.value
        if value is None or write.extent is None or not self._is_placed(write):
            return
        size = write.extent.size.constant
        if size < forwarding.word:
            return
        whole = forwarding.part(value, 0, size) if value.type.is_plain else value
        if whole is not None and (pointer := self.pointer(whole)) is not None:
            self.moved[write] = pointer
        elif size > forwarding.word or is_aggregate(value.type):
            for offset, pointer in self.members(value, size):
                shift = write.shift.plus(Linear(offset))
                part = write.part(write.use, shift, forwarding.word, value)
                self._memory.aliasing.locate([part])
                self.moved[part] = pointer

    def members(self, aggregate: Value, size: int) -> list[tuple[int, Pointer]]:
        """The pointers in it, by their offsets."""
        forwarding, found = self._memory.forwarding, []
        for offset in range(0, size - forwarding.word + 1, forwarding.word)[:_WORDS_KEPT]:
            member = forwarding.part(aggregate, offset)
            if member is not None and (pointer := self.pointer(member)) is not None:
                found.append((offset, pointer))
        return found


def may_store_pointer(access: Access) -> bool:
    value = access.value
    if value is None or access.kind != "write":
        return False
    return not value.type.is_plain or isinstance(value, Inner) or is_aggregate(value.type)
