"""Tells two locations apart by the objects that they may be in."""

from __future__ import annotations

from irls.analysis.alias.distances import are_apart
from irls.analysis.alias.locations import Location, null_is_an_address
from irls.analysis.alias.ranges import floor_of, possible_values
from irls.analysis.alias.verdict import (
    GAVE_UP,
    Verdict,
    because,
    claimed,
    of_alternatives,
    until_in_doubt,
)
from irls.analysis.budget import FREE_STEPS, Answer
from irls.analysis.memory.accesses import Access
from irls.analysis.memory.aliasing import ESCAPES, STEPS_TO_COMPARE
from irls.analysis.memory.memory import Memory
from irls.analysis.paths.paths import Paths
from irls.analysis.pointers.inner import Inner
from irls.analysis.pointers.naming import kind_of, name_of, place_of, spell_bytes
from irls.analysis.pointers.objects import is_understood
from irls.analysis.scalar.offsets import Offsets
from irls.dialects import calls
from irls.dialects.promises import dereferenceable
from irls.ir.graph import Operation, Value, ValueKind

_STEPS_OF_AN_ITEM = 5
_OWN = ("stack", "heap")
_ALLOCATED = (*_OWN, "global")
_FRESH = (("stack", "argument"), ("heap", "argument"))


class ObjectReasons:
    def __init__(self, memory: Memory, paths: Paths) -> None:
        self._paths = paths
        self._memory = memory
        self._values = memory.values
        self._escapes: dict[Value, list[Access]] = {}

    def compare(self, first: Location, second: Location) -> Verdict:
        """Never `must` or `partial`: an operation in a loop makes a new object each time."""
        ours, theirs = self._targets(first), self._targets(second)
        if not ours or not theirs:
            return GAVE_UP
        if not self._values.budget.affords(len(ours) * len(theirs), STEPS_TO_COMPARE):
            return GAVE_UP
        return until_in_doubt(
            self._within(one, first, second, theirs[one].plus(ours[one].times(-1)))
            if one is other
            else self._between((one, first), (other, second))
            for one in ours
            for other in theirs
        )

    def compare_with_rest(self, location: Location, op: Operation) -> Verdict:
        """With all that an operation may access other than through its operands."""
        if not (targets := self._targets(location)):
            return GAVE_UP
        obstacle = because("may", "unknown-call", self._why_roaming(op), op.span)
        verdicts: list[Verdict | None] = []
        for target in targets:
            verdict = self._hidden_from(target, op, "this operation")
            verdicts += [verdict] if verdict and verdict.result == "no" else [obstacle, verdict]
        return of_alternatives(filter(None, verdicts))

    def _named(self, target: Value) -> str:
        path = self._paths.spelled(target)
        if path and isinstance(target, Inner):
            return path
        return f"`{name_of(target)}` ({path or kind_of(target)})"

    def _why_roaming(self, op: Operation) -> str:
        name, summary = calls.callee(op), self._memory.accesses.calls.get(op)
        if name is None and summary is not None:
            return "the target of this call is not known, so it may access any memory"
        if summary is not None and summary.from_body:
            return f"`{name}` accesses more memory than its arguments point into"
        return f"it is not known what `{name or op.name}` does, so it may access any memory"

    def _targets(self, location: Location) -> dict[Value, Offsets] | None:
        targets = self._memory.origins.of_base(location.address.base)
        if self._memory.origins.exhausted and not targets.complete:
            return None
        if not self._values.budget.affords(len(targets.objects), _STEPS_OF_AN_ITEM):
            return None
        shift = possible_values(self._values, location.address.offset)
        return {one: offsets.plus(shift) for one, offsets in targets.objects.items()}

    def _storage(self, target: Value) -> str:
        allocations = self._memory.allocations
        if "byval" in allocations.promises(target):
            return "stack"
        if target.kind is ValueKind.CONSTANT and "@" in target.name and target.op is None:
            return "unknown"
        symbol = allocations.symbol(target)
        if symbol is not None and (symbol.has("alias") or symbol.has("ifunc")):
            return "unknown"
        return allocations.storage(target)

    def _within(
        self, target: Value, first: Location, second: Location, distance: Offsets
    ) -> Verdict:
        # A load in a loop gives another pointer each time, so offsets from it do not compare.
        repeats = target.block is not None and self._values.cfg.repeats(target.block)
        is_fixed = self._storage(target) in _ALLOCATED or not repeats
        if is_fixed and is_understood(target) and are_apart(self._memory, first, second, distance):
            message = f"both may be in {self._named(target)}, but at disjoint offsets"
            return because("no", "offsets", message, place_of(target))
        return because(
            "may", "same-object", f"both may be in {self._named(target)}", place_of(target)
        )

    def _between(self, *sides: tuple[Value, Location]) -> Verdict:
        obstacles = []
        for (one, ours), (other, theirs) in (sides, sides[::-1]):
            found = self._apart(one, other, theirs)
            if found is None or found.result != "no" or found.rests_on_claims:
                found = self._too_early(one, ours, theirs) or found
            if found is not None and found.result == "no" and not found.rests_on_claims:
                return found
            obstacles += [found] if found else []
        one, other = sides[0][0], sides[1][0]
        if promised := [verdict for verdict in obstacles if verdict.result == "no"]:
            return promised[0]
        return of_alternatives(obstacles) if obstacles else self._unrelated(one, other)

    def _apart(self, one: Value, other: Value, theirs: Location) -> Verdict | None:
        """What follows from the kind of object that `one` is. None if nothing does."""
        kind, other_kind = self._storage(one), self._storage(other)
        places = place_of(one), place_of(other)
        if kind == "null":
            if not null_is_an_address(self._values.graph, one):
                return because("no", "null", f"`{name_of(one)}` points to no object", places[0])
            return None
        if (kind in _ALLOCATED and other_kind in _ALLOCATED) or (kind, other_kind) in _FRESH:
            message = f"{self._named(one)} and {self._named(other)} are distinct objects"
            return because("no", "distinct-objects", message, *places)
        if kind in _ALLOCATED and (small := self._too_small(one, other, theirs)):
            return small
        if other_kind in ("argument", "global") and self._is_noalias(one):
            message = (
                f"`{one.name}` is a `noalias` argument, and `{name_of(other)}` is not based on it"
            )
            return claimed("noalias", message, *places)
        if other_kind == "unknown" and other.op is not None and is_understood(other):
            return self._hidden_from(one, other.op, self._named(other))
        return None

    def _is_noalias(self, target: Value) -> bool:
        return "noalias" in self._memory.allocations.promises(target)

    def _too_small(self, target: Value, other: Value, theirs: Location) -> Verdict | None:
        size = self._memory.allocations.size(target)
        needed = (theirs.extent.size.known or 0) if theirs.extent and theirs.exact else 0
        if self._storage(other) == "argument" and other.block and other.block.region.op:
            needed = max(needed, dereferenceable(other.block.region.op, other.index))
        if size is None or size.terms or not theirs.is_access or size.constant >= needed:
            return None
        message = (
            f"{self._named(target)} has {spell_bytes(size.constant)}, "
            f"and the other object has at least {needed}"
        )
        return because("no", "object-size", message, place_of(target))

    def _too_early(self, target: Value, ours: Location, theirs: Location) -> Verdict | None:
        """A field at +16 of anything is not in the first 16 bytes of an allocation."""
        if self._storage(target) not in _ALLOCATED or not theirs.starts_at_pointer:
            return None
        floor, bounds = floor_of(self._values, theirs.pointer), ours.extent and ours.extent.bounds
        offsets = (self._targets(ours) or {}).get(target)
        if not (floor.in_bounds and bounds and offsets) or offsets.high + bounds[1] > floor.least:
            return None
        message = (
            f"`{theirs.pointer.name}` is at least {spell_bytes(floor.least)} into its object, "
            f"and the other ends before that in {self._named(target)}"
        )
        return because("no", "offsets", message, place_of(theirs.pointer), place_of(target))

    def _hidden_from(self, target: Value, op: Operation, name: str) -> Verdict | None:
        """Whether an operation can know the address of an object that only this function has."""
        is_own = self._storage(target) in _OWN
        if not (is_own or self._is_noalias(target)) or target.type.is_plain or op is target.op:
            return None
        cfg, detours = self._values.cfg, self._values.detours
        if target not in self._escapes:
            accesses = self._memory.aliasing.by_object.get(target, ())
            self._escapes[target] = [one for one in accesses if one.kind in ESCAPES]
        if self._memory.origins.exhausted:
            return GAVE_UP
        # A constant expression is in no order with the escapes.
        is_ordered = op.block is not None and cfg.node_of[op.index] is not None
        for steps, escape in enumerate(self._escapes[target]):
            if steps >= FREE_STEPS and not self._values.budget.spend(_STEPS_OF_AN_ITEM):
                return GAVE_UP
            if (
                op.contains(escape.op)
                or not is_ordered
                or cfg.reaches(escape.op, op) is not Answer.NO
                or detours.may_overtake(escape.op, op)
            ):
                message = f"{self._named(target)} escapes here, so {name} may reach it"
                return because("may", "escapes", message, escape.op.span)
        when = "has not escaped before" if self._escapes[target] else "never escapes to"
        if is_own:
            message = f"{self._named(target)} {when} {name}"
            return because("no", "not-escaped", message, place_of(target), op.span)
        message = f"`{target.name}` is a `noalias` argument, and {when} {name}"
        return claimed("noalias", message, place_of(target), op.span)

    def _unrelated(self, one: Value, other: Value) -> Verdict:
        kinds, places = {self._storage(one), self._storage(other)}, map(place_of, (one, other))
        names = f"`{name_of(one)}` and `{name_of(other)}`"
        if kinds == {"argument"}:
            return because(
                "may", "arguments", f"{names} are arguments, and neither is `noalias`", *places
            )
        if kinds == {"argument", "global"}:
            message = f"of {names}, the argument is not `noalias`, and may point to the global"
            return because("may", "arguments", message, *places)
        if (path := self._paths.spelled(one)) and path == self._paths.spelled(other):
            message = f"{names} are both loaded as {path}, but need not be equal"
            return because("may", "unknown-origin", message, *places)
        vague = [target for target in (one, other) if self._storage(target) == "unknown"] or [one]
        message = f"it is not known where {' or '.join(map(self._named, vague))} points"
        return because("may", "unknown-origin", message, *map(place_of, vague))
