"""Spells a function's pointers in terms of its nodes."""

from __future__ import annotations

from irls.analysis.alias.locations import null_is_an_address
from irls.analysis.body import Body
from irls.analysis.memory.memory import Memory
from irls.analysis.pointers.objects import Objects, Step, Targets
from irls.analysis.pointers.values import Values
from irls.analysis.program.constraints import (
    ANYWHERE,
    NOWHERE,
    Pointers,
    shifted,
)
from irls.analysis.scalar.linear import ZERO
from irls.analysis.scalar.offsets import START
from irls.dialects import calls
from irls.dialects.callees import pick_one
from irls.ir.graph import Operation, Value, ValueKind


class _Roots(Objects):
    """It sees through promoted slots, but asks for no summary: the solver follows the calls."""

    def _other_step(self, value: Value, op: Operation) -> Step | None:
        if (loaded := self.values.mem2reg.loaded(value)) is not None:
            return loaded, ZERO, True
        details = self.values.callees.model_of(op).memory
        if details is not None and (use := pick_one(op, details.aliases)):
            return use.value, self.values.views.shift(op, details, use.value), False
        return None


class Nodes:
    def __init__(self, body: Body) -> None:
        self.values = body.analysis(Values)
        self.roots = _Roots(self.values)
        self.numbers = {value: number for number, value in enumerate(body.graph.values)}

    def pointers(self, value: Value) -> Pointers:
        """A number may be an address too, but only one that has escaped."""
        if value.type.is_plain:
            return NOWHERE if self.values.evaluator.of(value) == ZERO else ANYWHERE
        return self._of(self.roots.of(value))

    def traced(self, memory: Memory, value: Value) -> Pointers:
        """By its origins if it can, since those know the order of the stores."""
        targets = memory.origins.of(value)
        is_known = targets.complete and all(map(self.knows, targets.objects))
        return self._of(targets) if is_known and not value.type.is_plain else self.pointers(value)

    def _of(self, targets: Targets) -> Pointers:
        found = (shifted(self.of_root(one), offsets) for one, offsets in targets.objects.items())
        return tuple(one for each in found for one in each) + ANYWHERE * (not targets.complete)

    def knows(self, value: Value) -> bool:
        """Whether `of_root` tells where it points."""
        if value.kind is ValueKind.GLOBAL:
            return True
        is_root = self.roots.address(value).base is value and self.roots.choices(value) is None
        return is_root and (value in self.numbers or value.kind is ValueKind.CONSTANT)

    def of_root(self, root: Value) -> Pointers:
        if name := calls.addressed(root):
            return ((name, START),)
        if root in self.numbers and not root.type.is_plain:
            return ((self.numbers[root], START),)
        if root.kind is not ValueKind.CONSTANT:
            return ANYWHERE
        is_address = root.op or "@" in root.name or null_is_an_address(self.values.graph, root)
        return ANYWHERE if is_address else NOWHERE
