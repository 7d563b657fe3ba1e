"""What a function returns, in terms that its callers know."""

from __future__ import annotations

from irls.analysis.cfg.graph import Node
from irls.analysis.memory.access import Access
from irls.analysis.memory.effects import Fresh, Pointer, Root
from irls.analysis.memory.memory import Memory
from irls.analysis.memory.roots import Roots, may_store_pointer
from irls.analysis.pointers.aggregates import is_aggregate
from irls.analysis.scalar.induction import passed_to
from irls.analysis.scalar.linear import ZERO, Linear
from irls.analysis.scalar.offsets import START
from irls.ir.graph import Value

_CHOICES_KEPT = 4


class Result:
    """Its first four fields are a `Summary`'s."""

    def __init__(self, memory: Memory, roots: Roots, recursive: bool, is_noalias: bool) -> None:
        self._memory = memory
        self._roots = roots
        self._recursive = recursive
        self.returns: Pointer | None = None
        self.fresh: Fresh | None = None
        self.choices: tuple[Pointer, ...] = ()
        self.members: tuple[tuple[int, Pointer], ...] = ()
        self.made: tuple[Value, Node] | None = None
        """A private object that is the result or null, and the last node on all ways to it."""
        self.new_objects: list[Value] = []
        """The heap objects at whose start it is, unless it is null."""
        cfg = memory.values.cfg
        self._returned = [one for one in memory.accesses.all if one.kind == "return"]
        ends = [node.operations[-1] for node in cfg.returns if node.operations]
        self._given = [op.operands[0].value for op in ends if len(op.operands) == 1]
        if len(self._given) < len(cfg.returns):
            self._given = []
        if self._returned and not any(one.use.index for one in self._returned):
            self._find(is_noalias)
        if not (self.returns or self.fresh or recursive) and self._given:
            self._find_inner()

    def _find(self, is_noalias: bool) -> None:
        memory, returned, roots = self._memory, self._returned, self._roots
        targets = {
            one: None for access in returned for one in memory.aliasing.targets(access).objects
        }
        addresses = {access.address[:2] for access in returned}
        is_all = len(returned) >= len(memory.values.cfg.returns)
        if len(targets) == 1 and (only := next(iter(targets))) in roots.parameters:
            known = len(addresses) == 1 and (address := addresses.pop())[0] is only
            offset = roots.in_parameters(address[1]) if known and not self._recursive else None
            self.returns = (only.index, offset) if is_all else None
            return
        objects = [one for one in targets if memory.allocations.storage(one) != "null"]
        is_heap = bool(objects) and all(
            memory.allocations.storage(one) == "heap" for one in objects
        )
        is_start = is_heap and all(
            memory.aliasing.offsets(access, one) == START
            for access in returned
            for one in memory.aliasing.objects(access)
        )
        self.new_objects = objects if is_start else []
        is_one = is_start and len(objects) == 1 and not self._recursive
        size = memory.allocations.size(objects[0]) if is_one else None
        size = size and roots.in_parameters(size)
        if is_start and all(map(memory.aliasing.is_private, objects)):
            self.fresh = Fresh(size, all(map(self._is_undefined, objects)))
            if is_one and self._holds_pointers(objects[0]):
                self.made = objects[0], self._last_with(objects[0])
                roots.add(objects[0], Root("result"))
        elif is_one and is_all and addresses == {(objects[0], ZERO)} and roots.outlives(objects[0]):
            self.fresh = Fresh(size, False)
            roots.add(objects[0], Root("result"))
        elif is_noalias:
            self.fresh = Fresh(None, False)

    def _is_undefined(self, target: Value) -> bool:
        accesses = self._memory.aliasing.by_object[target]
        is_written = any(one.kind == "write" for one in accesses)
        return not is_written and self._memory.allocations.starts_undefined(target)

    def _holds_pointers(self, target: Value) -> bool:
        """An access to what `realloc` returns would tell a caller that it did not fail."""
        memory = self._memory
        own = memory.aliasing.by_op.get(target.op, ()) if target.op else ()
        if any(one.kind == "free" for one in own) or not self._roots.outlives(target):
            return False
        return any(map(may_store_pointer, memory.aliasing.by_object[target]))

    def _last_with(self, target: Value) -> Node:
        nodes = [node for access in self._returned for node in self._bringing(access, target)]
        return self._memory.values.cfg.common_dominator(nodes)

    def _bringing(self, returned: Access, target: Value) -> list[Node]:
        memory, base = self._memory, returned.address.base
        place = memory.values.mem2reg.definition(base)
        if base is target or place is None or place[1] >= 0:
            return list(filter(None, [memory.values.cfg.node_of[returned.op.index]]))
        sources = [one for one in place[0].predecessors if one.number >= 0]
        passed = (passed_to(base, place[0], source) for source in sources)
        return [
            source
            for source, value in zip(sources, passed, strict=True)
            if value is None or target in memory.origins.of(value).objects
        ]

    def _find_inner(self) -> None:
        memory, roots, given = self._memory, self._roots, self._given
        type_ = given[0].type
        if is_aggregate(type_):
            layout = memory.values.layout.of(type_)
            if len(given) == 1 and layout is not None:
                self.members = tuple(roots.members(given[0], layout.size))
        elif type_.is_pointer:
            if len({memory.origins.address(value)[:2] for value in given}) == 1:
                self.returns = roots.pointer(given[0])
            if self.returns is None:
                self.choices = self._choices()

    def _choices(self) -> tuple[Pointer, ...]:
        found: dict[tuple[Value, int | None], None] = {}
        for targets in map(self._memory.origins.of, self._given):
            if not targets.complete or len(found) + len(targets.objects) > _CHOICES_KEPT:
                return ()
            found.update(((one, offsets.single), None) for one, offsets in targets.objects.items())
        if any(self._memory.allocations.storage(one) in ("unknown", "stack") for one, _ in found):
            return ()
        choices: dict[Pointer, None] = {}
        for target, offset in found:
            if (number := self._roots.number(target)) is None:
                return ()
            choices[number, None if offset is None else Linear(offset)] = None
        return tuple(choices)
