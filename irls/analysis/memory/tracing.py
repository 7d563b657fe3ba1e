"""Turns a function's accesses into the effects of its summary, in the order in which they run."""

from __future__ import annotations

from bisect import bisect_left

from irls.analysis.memory.access import Access
from irls.analysis.memory.aliasing import ESCAPES, READS, WRITES
from irls.analysis.memory.describing import EFFECTS_KEPT, Describing, hull
from irls.analysis.memory.effects import AFTER, BEFORE, Effect, Kind
from irls.analysis.memory.memory import Memory
from irls.analysis.memory.ordering import ENTRY, Clobbers, Position
from irls.analysis.memory.results import Result
from irls.analysis.memory.roots import Roots
from irls.analysis.scalar.linear import ZERO, Linear
from irls.dialects import calls
from irls.ir.graph import Value

_Groups = list[tuple[Effect, list[Access]]]
"""Each effect with the accesses that it stands for."""


class Tracing:
    def __init__(
        self, memory: Memory, roots: Roots, result: Result, describing: Describing, recursive: bool
    ) -> None:
        self._memory = memory
        self._roots = roots
        self._result = result
        self._describing = describing
        self._recursive = recursive
        self._name_roots()
        self.reads_elsewhere = bool(memory.accesses.reads_elsewhere)
        unnamed = self._unnamed_writes()
        self.writes_elsewhere = bool(unnamed or memory.accesses.changing_elsewhere())
        self.clobbers = Clobbers(memory.aliasing, roots.ordering, unnamed)

    def _name_roots(self) -> None:
        memory, roots = self._memory, self._roots
        roots.find_stores()
        storage = memory.allocations.storage
        outside = [
            one for one in memory.aliasing.by_object if storage(one) in ("global", "unknown")
        ]
        if not outside:
            return
        if self._recursive:
            outside.sort(key=lambda one: calls.addressed(one) or "")
        for kinds in (("free", "write", "unknown"), ("read",)):
            for target in outside:
                if target not in roots.numbers and self._is_worth_naming(target, kinds):
                    roots.number(target)
            roots.find_stores()

    def _is_worth_naming(self, target: Value, kinds: tuple[Kind, ...]) -> bool:
        """Where the function may touch anything anyway, only what is certain tells more."""
        memory, accesses = self._memory, self._memory.accesses
        vague = accesses.reads_elsewhere if "read" in kinds else accesses.writes_elsewhere
        is_global = memory.allocations.storage(target) == "global"
        if is_global and (memory.allocations.is_constant(target) or (vague and "read" in kinds)):
            return False
        for access in memory.aliasing.by_object[target]:
            if access.kind == "free" and "free" in kinds:
                if not is_global and memory.lifetimes.freed_on_return.get(target):
                    return True
            elif access.kind in kinds:
                is_needed = not vague and (is_global or access.kind != "read")
                if is_needed or (not self._recursive and self._describing.happens(access, target)):
                    return True
        return False

    def _is_told(self, target: Value) -> bool:
        """A write to a constant is the function's own fault, and is reported there alone."""
        number = self._roots.numbers.get(target)
        return number is not None and (
            number >= 0 or not self._memory.allocations.is_constant(target)
        )

    def _unnamed_writes(self) -> list[Access]:
        """Also notes whether there are such reads."""
        memory, found = self._memory, list[Access]()
        for target, accesses in memory.aliasing.by_object.items():
            if target in self._roots.parameters:
                continue
            storage = memory.allocations.storage(target)
            if storage == "null" or self._is_told(target):
                continue
            if storage in ("stack", "heap"):
                found += self._writes_in_sight(accesses) if self._roots.loads else ()
            else:
                found += (one for one in accesses if one.kind in WRITES)
                self.reads_elsewhere |= any(one.kind in READS for one in accesses)
        return found

    def _writes_in_sight(self, accesses: list[Access]) -> list[Access]:
        """A pointer that is loaded after one of the function's own objects escaped may be to it."""
        ordering, roots = self._roots.ordering, self._roots
        escapes = [ordering.of_operation(one.op) for one in accesses if one.kind in ESCAPES]
        if not escapes:
            return []
        first = min(escapes)
        later = {one.value for one in roots.loads if ordering.of_operation(one.op) >= first}
        if not any(one.address.base in later for one in roots.moved):
            return []
        writes = (one for one in accesses if one.kind in WRITES)
        return [one for one in writes if ordering.of_operation(one.op) >= first]

    def effects(self) -> list[Effect]:
        roots, groups = self._roots, _Groups()
        for target, number in roots.numbers.items():
            if target in roots.copied:
                if target in self._memory.aliasing.by_object:
                    groups.append((Effect(number, "read", certain=True), []))
            elif target in self._memory.aliasing.by_object and self._is_told(target):
                groups += self._effects_on(target, number)
        if not roots.moved:
            return [effect for effect, _ in groups]
        placed = [(self._position(access), self._moving(access)) for access in roots.moved]
        loads = sorted(map(self._position, roots.loads))
        for effect, accesses in groups:
            if effect.kind not in WRITES or not accesses:
                placed.append((ENTRY, effect))
                continue
            # A load must come after just the writes that it does come after.
            # No load, and no return, comes after one that is on the way to unwind.
            unwinding = (*loads[-1][:2], loads[-1][2] + 1) if loads else ENTRY
            positions = sorted(
                roots.ordering.of(one) if roots.ordering.may_return(one.op) else unwinding
                for one in accesses
            )
            last = {bisect_left(loads, position): position for position in positions}
            placed += ((position, effect) for position in last.values())
        return [effect for _, effect in sorted(placed, key=lambda pair: pair[0])]

    def _position(self, access: Access) -> Position:
        is_copy = access.address.base in self._roots.copied
        return ENTRY if is_copy else self._roots.ordering.of(access)

    def _moving(self, access: Access) -> Effect:
        """The effect of a load or a store of a pointer that callers know."""
        target, made = access.address.base, self._result.made
        assert isinstance(target, Value)
        effect = self._describing.effect(access, target, self._is_untouched(access, target))
        phase = self.clobbers.phase(access)
        if target in self._roots.copied:
            phase, effect = BEFORE, effect._replace(computes=False, is_checked=True)
        elif made is not None and target is made[0]:
            phase = AFTER
        return effect._replace(value=self._roots.moved[access], phase=phase)

    def _is_untouched(self, read: Access, target: Value) -> bool:
        if read.kind != "read" or target not in self._roots.parameters:
            return False
        for access in self._memory.aliasing.by_object.get(target, ()):
            if access is read or access.kind in WRITES or access.kind in ESCAPES:
                return access is read
        return False

    def _effects_on(self, target: Value, number: int) -> _Groups:
        memory, moved = self._memory, self._roots.moved
        by_kind: dict[Kind, dict[Effect, list[Access]]] = {}
        may_be_private = number >= 0 or memory.allocations.storage(target) == "heap"
        escapes = ESCAPES if may_be_private else {"unknown"}
        if may_be_private and not self._is_result(number):
            escapes |= {"return"}
        untouched = number >= 0
        for access in memory.aliasing.by_object.get(target, ()):
            kind = access.kind
            if kind == "read" and number < 0 and not self._is_read_told(access, target):
                continue
            if kind == "read" or kind == "write":
                if access not in moved or access.address.base is not target:
                    effects = by_kind.setdefault(kind, {})
                    if self._recursive and number < 0:
                        effect = Effect(number, kind)
                    elif len(effects) <= EFFECTS_KEPT:
                        effect = self._describing.effect(access, target, untouched)
                    else:
                        effect = next(reversed(effects))
                    effects.setdefault(effect, []).append(access)
                untouched = untouched and kind == "read"
            elif kind == "free":
                if (free := self._free(access, target, number)) is not None:
                    by_kind[kind] = {free: []}
            elif kind in escapes:
                kind = "capture" if kind == "return" else kind
                by_kind.setdefault(kind, {}).setdefault(Effect(number, kind), []).append(access)
                untouched = False
        found = _Groups()
        for kind, effects in by_kind.items():
            groups = list(effects.items())
            if len(groups) > EFFECTS_KEPT:
                rest = [access for _, accesses in groups[2:] for access in accesses]
                certain = any(effect.certain for effect in effects)
                is_guarded = all(effect.is_guarded for effect in effects if effect.certain)
                effect = Effect(number, kind, certain=certain, is_guarded=certain and is_guarded)
                groups[2:] = [(effect if self._recursive else hull(effect, rest, target), rest)]
            if kind != "capture" or "unknown" not in by_kind:
                found += groups
        if number >= 0 and target.op is not None:
            return [(self._describing.in_binding(one, target), made) for one, made in found]
        return found

    def _is_read_told(self, read: Access, target: Value) -> bool:
        """Of a root that is no parameter. A caller has put nothing in a new object."""
        storage = self._memory.allocations.storage(target)
        if storage == "heap" or (read in self._roots.moved and read.address.base is target):
            return False
        if storage == "global" or self._describing.happens(read, target):
            return True
        self.reads_elsewhere = True
        return False

    def _is_result(self, number: int) -> bool:
        if number < 0:
            return self._roots.inner[~number].kind == "result"
        return self._result.returns is not None and self._result.returns[0] == number

    def _free(self, access: Access, target: Value, number: int) -> Effect | None:
        """Of a pointer that was loaded, a caller hears only if it is certain."""
        memory = self._memory
        certain = memory.lifetimes.freed_on_return.get(target)
        start = None if certain is None else memory.aliasing.offsets(access, target).single
        if certain is None or (number < 0 and not (certain and start is not None)):
            return None
        offset = Linear(start) if start and not self._recursive else ZERO
        effect = Effect(number, "free", offset, certain=certain and start is not None)
        return effect._replace(is_guarded=self._describing.is_guarded(access))
