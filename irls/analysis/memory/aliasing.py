"""Each access with its address, each object with its accesses, and which accesses meet."""

from __future__ import annotations

from functools import cached_property

from irls.analysis.budget import Answer
from irls.analysis.memory.accesses import Access, Accesses
from irls.analysis.memory.allocations import Allocations
from irls.analysis.memory.call_sites import SymbolOf
from irls.analysis.memory.origins import Origins
from irls.analysis.pointers.objects import Address, Targets
from irls.analysis.pointers.values import Values
from irls.analysis.scalar.extents import Extent, meet
from irls.analysis.scalar.linear import ZERO, Linear
from irls.analysis.scalar.mem2reg import Term
from irls.analysis.scalar.offsets import Offsets
from irls.ir.graph import Operation, Use, Value
from irls.text.cancellation import checkpoint

STEPS_TO_COMPARE = 20
"""What comparing two accesses costs of the budget."""
ESCAPES = frozenset({"capture", "unknown"})
WRITES = frozenset({"write", "unknown"})
READS = frozenset({"read", "unknown"})


class Aliasing:
    def __init__(self, values: Values, accesses: Accesses) -> None:
        self.values = values
        self.accesses = accesses
        self.origins = Origins(values, accesses)
        self.allocations = Allocations(values, accesses)
        self._is_redirected = False
        self.locate(accesses.all)
        self._locate_pairs()

    def _locate_pairs(self) -> None:
        accesses = self.accesses
        for read, write in accesses.copies + [one[:2] for one in accesses.structured_in_callees]:
            self.locate([read, write])

    def update(self, access: Access) -> None:
        """While loads are being resolved, an address may be out of date, though never wrong."""
        if access.address.base in self.origins.moved:
            self.locate([access])

    def redirect(self, call: Operation, names: list[str], symbol_of: SymbolOf) -> None:
        """Gives an open call the accesses of these functions. `refresh` must follow."""
        # Until then, what it is passed must count as escaped: its result is not yet traced to that.
        by_op, _ = self.by_op, self._private
        by_op[call] = self.accesses.redirected(call, names, symbol_of)
        self._is_redirected = True
        for result in call.results[:1]:
            self.allocations.reconsider(result)
            self.origins.reconsider(result)
        self.locate(by_op[call])

    def refresh(self) -> None:
        """Brings all up to date with the loads and calls that have been resolved."""
        accesses, node_of, moved = self.accesses, self.values.cfg.node_of, self.origins.moved
        is_redirected, self._is_redirected = self._is_redirected, False
        if is_redirected:
            places = {
                op: (node.number, op.index) for op in self.by_op if (node := node_of[op.index])
            }
            accesses.all = [
                one for op in sorted(places, key=places.__getitem__) for one in self.by_op[op]
            ]
        self.locate([one for one in accesses.all if one.address.base in moved])
        self._locate_pairs()
        self.origins.forget_objects()
        vars(self).pop("by_object", None)
        # A pointer that is loaded has escaped, so only a call can make an object private.
        if is_redirected:
            vars(self).pop("_private", None)

    def locate(self, accesses: list[Access]) -> None:
        address_of = self.origins.address
        for number, access in enumerate(accesses, 1):
            address = address_of(access.use.value)
            if access.shift is not ZERO:
                base, offset, through_memory = address
                address = Address(base, offset.plus(access.shift), through_memory)
            access.address = address
            if not number & 255:
                checkpoint()

    def targets(self, access: Access) -> Targets:
        """With the offsets of its base, to which `offsets` adds its own."""
        return self.origins.of_base(access.address.base)

    def offsets(self, access: Access, target: Value) -> Offsets:
        own = self.values.inductions.values(access.address.offset)
        return self.targets(access).objects[target].plus(own)

    def objects(self, access: Access) -> list[Value]:
        """Those that it may touch; nothing is done to null."""
        storage = self.allocations.storage
        return [one for one in self.targets(access).objects if storage(one) != "null"]

    @cached_property
    def by_object(self) -> dict[Value, list[Access]]:
        """What a forward walk over each object's uses comes to, in reverse postorder."""
        found: dict[Value, list[Access]] = {}
        by_base: dict[Term, dict[Value, Offsets]] = {}
        of_base, budget = self.origins.of_base, self.values.budget
        for number, access in enumerate(self.accesses.all):
            base = access.address.base
            if (objects := by_base.get(base)) is None:
                objects = by_base[base] = of_base(base).objects
            if len(objects) > 1 and not budget.affords(len(objects)):
                self.origins.exhausted = True
                continue
            for one in objects:
                if one in found:
                    found[one].append(access)
                else:
                    found[one] = [access]
            if not number & 255:
                checkpoint()
        return found

    @cached_property
    def by_op(self) -> dict[Operation, list[Access]]:
        found: dict[Operation, list[Access]] = {}
        for access in self.accesses.all:
            found.setdefault(access.op, []).append(access)
        return found

    @cached_property
    def _private(self) -> set[Value]:
        storage = self.allocations.storage
        return {
            one
            for one, accesses in self.by_object.items()
            if storage(one) in ("stack", "heap")
            and not one.type.is_plain
            and not any(access.kind in ESCAPES for access in accesses)
        }

    def is_private(self, target: Value) -> bool:
        """It is allocated here, and every pointer to it is known."""
        is_own = target.op is not None and self.allocations.storage(target) in ("stack", "heap")
        return is_own and target in self._private and not self.origins.exhausted

    def distance(self, first: Access, second: Access) -> Linear | None:
        """From the start of one to that of the other, if they are certainly in one allocation."""
        bases, origins = (first.address.base, second.address.base), self.origins
        distance = second.address.offset.minus(first.address.offset)
        if bases[0] is bases[1]:
            return distance
        root = origins.root(bases[0])
        if root is not origins.root(bases[1]) or not isinstance(root, Value):
            return None
        found = [origins.of_base(base).objects.get(root) for base in bases]
        start, end = (offsets.single if offsets else None for offsets in found)
        return None if start is None or end is None else distance.plus(Linear(end - start))

    def overlap(self, first: Access, second: Access) -> bool:
        """Whether they certainly share a byte, given the same values for the same names."""
        distance = self.distance(first, second)
        if distance is None or distance.terms or first.extent is None or second.extent is None:
            return False
        # A run of unknown size is taken to have its first byte, and no more.
        one, other = (
            extent._replace(size=Linear(1)) if extent.size.terms else extent
            for extent in (first.extent, second.extent)
        )
        exact = first.exact and second.exact
        return (
            exact and self._meet(one, other, self.values.inductions.values(distance)) is Answer.YES
        )

    def everything_in(self, use: Use) -> Access:
        """An access to all of a buffer, or else to the first byte behind a pointer."""
        access = Access(
            "read", use, ZERO, self.values.views.whole(use.value) or Extent(Linear(1)), True
        )
        self.locate([access])
        return access

    def buffers_overlap(self, first: Use, second: Use) -> bool:
        return self.overlap(self.everything_in(first), self.everything_in(second))

    def may_alias(self, first: Access, second: Access, in_step: bool = False) -> bool:
        """`in_step` says that no value in their addresses is computed anew between the two."""
        if in_step and first.address.base is second.address.base and first.extent and second.extent:
            distance = second.address.offset.minus(first.address.offset)
            if not distance.terms:
                apart = self.values.inductions.values(distance)
                return self._meet(first.extent, second.extent, apart) is not Answer.NO
        ours, theirs = self.targets(first).objects, self.targets(second).objects
        pairs = (
            self.may_meet(first, second, one) if one is other else not self._distinct(one, other)
            for one in ours
            for other in theirs
        )
        return self.origins.exhausted or self.values.budget.any(pairs) is not Answer.NO

    def may_meet(self, first: Access, second: Access, target: Value) -> bool:
        """Whether they may share a byte of an object that both point into."""
        if first.extent is None or second.extent is None:
            return True
        start, one = self._covered(first, first.extent, target)
        end, other = self._covered(second, second.extent, target)
        return self._meet(one, other, end.plus(start.times(-1))) is not Answer.NO

    def _meet(self, first: Extent, second: Extent, distance: Offsets) -> Answer:
        return meet(first, second, distance, self.values.budget)

    def _covered(self, access: Access, extent: Extent, target: Value) -> tuple[Offsets, Extent]:
        """A loop's body sees fewer values of its counter than the loop's test does."""
        offset, inductions = access.address.offset, self.values.inductions
        if offset.terms and (node := self.values.cfg.node_of[access.op.index]):
            offset, extent, _ = inductions.swept(offset, extent, node)
        return self.targets(access).objects[target].plus(inductions.values(offset)), extent

    def _distinct(self, one: Value, other: Value) -> bool:
        allocations = self.allocations
        kinds = {allocations.storage(one), allocations.storage(other)}
        if "unknown" in kinds:
            return self.is_private(one) or self.is_private(other)
        if kinds <= {"argument", "global"} and "argument" in kinds:
            return any("noalias" in allocations.promises(value) for value in (one, other))
        return "null" not in kinds or len(kinds) == 2
