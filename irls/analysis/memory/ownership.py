"""Which allocations a function must free, which family allocates or frees, and what may free."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

from irls.analysis.memory.access import Access
from irls.analysis.memory.aliasing import Aliasing
from irls.analysis.memory.effects import Heap
from irls.analysis.pointers.inner import Inner
from irls.dialects import calls
from irls.dialects.families import MANUAL_DEALLOCATION, is_nofree, stated_family
from irls.dialects.promises import joint_promises
from irls.ir.graph import Operation, Value

HANDING = frozenset({"free", "capture", "unknown", "return"})


class Ownership:
    def __init__(self, aliasing: Aliasing) -> None:
        self._aliasing = aliasing
        self._values = aliasing.values
        self._context = aliasing.values.context
        self._calls = aliasing.accesses.calls

    @cached_property
    def frees(self) -> list[Access]:
        return [one for one in self._aliasing.accesses.all if one.kind == "free"]

    def family_of_object(self, target: Value) -> str | None:
        op = target.op
        if op is None or self._aliasing.allocations.storage(target) != "heap":
            return None
        if (heap := self._heap_of(op)) is None:
            return self._family(op)
        return dict(heap.made).get(target.root) if isinstance(target, Inner) else heap.family

    def family_of_free(self, free: Access) -> str | None:
        if (heap := self._heap_of(free.op)) is None:
            return self._family(free.op)
        pointer, passed = free.use.value, calls.arguments(free.op)
        if free.use in passed:
            return dict(heap.freed).get(passed.index(free.use))
        return dict(heap.freed).get(pointer.root) if isinstance(pointer, Inner) else None

    def _heap_of(self, op: Operation) -> Heap | None:
        summary = self._calls.get(op)
        return summary.heap if summary and summary.from_body else None

    def _family(self, op: Operation) -> str | None:
        if op not in self._calls:
            return self._values.callees.model_of(op).family
        stated = (stated_family(one, self._context) for one in self._stating(op))
        return next(filter(None, stated), None)

    def _stating(self, call: Operation) -> list[Operation]:
        return [op for op in (call, self._values.callees.header(call)) if op]

    def may_be_inlined(self, op: Operation) -> bool:
        """Whether the program may have its own version of this allocator, or of its partner.

        An inlined `operator new` leaves a `malloc` that a call of `operator delete` rightly frees.
        """
        if op.model.calls is None:
            return False
        is_left_out = calls.callee(op) is not None and self._values.callees.header(op) is None
        return self._context.replaces_allocator() or (is_left_out and self._context.in_dump())

    def is_owed(self, target: Value) -> bool:
        """Whether it is up to this function, as it stands, to free an object or to hand it on."""
        op = target.op
        if op is None or isinstance(target, Inner) or target.type.is_plain:
            return False  # Where a handle that is a mere number goes is not followed.
        if self._aliasing.allocations.storage(target) != "heap":
            return False
        if op.model.memory is not None and op.model.memory.counted:
            return False
        if (heap := self._heap_of(op)) is not None:
            return (heap.is_owed or self._is_freed_here(target)) and heap.is_private
        if op.has(MANUAL_DEALLOCATION) or self.is_managed(target):
            return True
        is_library = op.model.calls is not None and op not in self._calls
        return is_library and bool(self._family(op)) and not self._context.awaits_deallocation()

    def is_managed(self, target: Value) -> bool:
        """Whether the IR is seen to free such objects. A collector may look after any other."""
        if self._is_freed_here(target):
            return True
        family = self.family_of_object(target)
        if family is None:
            return False
        return family in self._families_freed or family in self._context.families_freed()

    def _is_freed_here(self, target: Value) -> bool:
        accesses = self._aliasing.by_object.get(target, ())
        return any(one.kind == "free" and not self._allocates(one.op) for one in accesses)

    def _allocates(self, op: Operation) -> bool:
        return any(self._aliasing.allocations.storage(one) == "heap" for one in op.results[:1])

    @cached_property
    def _families_freed(self) -> set[str | None]:
        frees = (one for one in self.frees if not one.op.has(MANUAL_DEALLOCATION))
        return {self.family_of_free(one) for one in frees if not self._allocates(one.op)}

    def unseen_frees(self) -> Iterator[tuple[Operation, Value]]:
        """The arguments that a callee may free, and what it loads and may free or keep, though no
        access says so.
        """
        for call, summary in self._calls.items():
            if summary.from_body:
                numbers = summary.heap.may_free
            elif summary.frees_by_state:  # One of several functions is called.
                numbers = frozenset(range(summary.parameters))
            else:
                numbers = frozenset(one.parameter for one in summary.effects if one.kind == "write")
                numbers = numbers and numbers - self._not_freed(call, numbers)
            if numbers:
                passed = enumerate(calls.arguments(call))
                yield from ((call, use.value) for number, use in passed if number in numbers)
            if min(numbers, default=0) < 0:
                for read in self._aliasing.by_op.get(call, ()):
                    if isinstance(read.value, Inner) and read.value.root in numbers:
                        yield call, read.value

    def _not_freed(self, call: Operation, numbers: frozenset[int]) -> frozenset[int]:
        stating = self._stating(call)
        if any(is_nofree(op, self._context) for op in stating):
            return numbers
        return joint_promises(stating, self._context)[0].having("nofree")

    def summary(self, roots: dict[Value, int], returned: list[Value]) -> Heap:
        """`returned` has the new objects that the function may return."""
        aliasing = self._aliasing
        freed: dict[int, set[str | None]] = {}
        for free in self.frees:
            for target in aliasing.objects(free):
                if target in roots:
                    family = None if self.may_be_inlined(free.op) else self.family_of_free(free)
                    freed.setdefault(roots[target], set()).add(family)
        unseen = (aliasing.origins.of(pointer).objects for _, pointer in self.unseen_frees())
        handed = {one for objects in unseen for one in objects}
        may_free = set() if self._only_reallocates(returned) else set(freed)
        may_free.update(
            number
            for one, number in roots.items()
            if one in handed or (number < 0 and self._is_handed_on(one))
        )
        made = ((number, self._told_family(one)) for one, number in roots.items() if number < 0)
        is_private = bool(returned) and all(
            aliasing.is_private(one) and one not in handed and self._is_private_in_callee(one)
            for one in returned
        )
        return Heap(
            _only({self._told_family(one) for one in returned}),
            is_private,
            is_private and all(map(self.is_owed, returned)),
            is_private and self._may_skip(returned),
            tuple((number, family) for number, family in made if family),
            tuple((number, one) for number in sorted(freed) if (one := _only(freed[number]))),
            frozenset(may_free),
        )

    def _is_handed_on(self, target: Value) -> bool:
        return any(one.kind in HANDING for one in self._aliasing.by_object.get(target, ()))

    def _only_reallocates(self, returned: list[Value]) -> bool:
        """Whether it passes a failure of `realloc` on, and does not free or exit instead."""
        if len(returned) != 1 or [one.op for one in self.frees] != [returned[0].op]:
            return False
        nodes = self._values.cfg.nodes
        ops = (op for node in nodes for op in node.operations if op.model.calls is not None)
        return all(len(node.targets) < 2 for node in nodes) and list(ops) == [returned[0].op]

    def _told_family(self, target: Value) -> str | None:
        family = self.family_of_object(target)
        return family if family and target.op and not self.may_be_inlined(target.op) else None

    def _is_private_in_callee(self, target: Value) -> bool:
        heap = self._heap_of(target.op) if target.op else None
        return not isinstance(target, Inner) and (heap is None or heap.is_private)

    def _may_skip(self, returned: list[Value]) -> bool:
        cfg, (first, *others) = self._values.cfg, returned
        place = cfg.definition(first)
        if others or place is None or self.may_be_skipped(first):
            return True
        return not cfg.dominates(place[0], cfg.common_dominator(cfg.returns))

    def may_be_skipped(self, target: Value) -> bool:
        """Whether the callee that makes an object may return null without trying to."""
        heap = self._heap_of(target.op) if target.op else None
        return heap is not None and heap.may_skip


def _only(families: set[str | None]) -> str | None:
    return next(iter(families)) if len(families) == 1 else None
