"""Origins: underlying objects that also see through memory and through calls."""

from __future__ import annotations

from typing import NamedTuple

from irls.analysis.memory.accesses import Accesses
from irls.analysis.pointers.objects import Objects, Step
from irls.analysis.pointers.values import Values
from irls.analysis.scalar.linear import ZERO
from irls.analysis.scalar.mem2reg import Term
from irls.dialects import calls
from irls.dialects.callees import pick_one
from irls.dialects.parts import inserted_member
from irls.ir.graph import Operation, Value

_WEB_SEARCHED = 64
_ROOT_DEPTH = 8


class Stored(NamedTuple):
    """The pointers that a load may read."""

    values: list[Value]
    latest: bool
    """It reads the last that was stored, and not, say, any element of an array."""


class Origins(Objects):
    def __init__(self, values: Values, accesses: Accesses, stored: dict[Value, Stored]) -> None:
        super().__init__(values)
        self._accesses = accesses
        self._stored = stored
        self._roots: dict[Term, Term] = {}

    def choices(self, term: Term) -> list[Term] | None:
        if term in self._stored:
            return list(self._stored[term].values)
        return self.values.slots.choices(term)

    def root(self, base: Term, depth: int = 0) -> Term:
        """The oldest value that certainly points into the same allocation.

        An operation in a loop makes a new allocation each time, so equal objects do not say that.
        """
        if base not in self._roots:
            self._roots[base] = base
            targets = self.of_base(base)
            if base not in targets.objects and len(targets.objects) == 1 and targets.complete:
                (only,) = targets.objects
                place = self.values.order.definition(only)
                if place is None or place[0].number == 0:
                    self._roots[base] = only
                    return only
            sources, only_those = self.sources(base) if depth < _ROOT_DEPTH else ([], False)
            roots = {self.root(source, depth + 1) for source in sources[:_ROOT_DEPTH]}
            if only_those and len(roots) == 1 and len(sources) <= _ROOT_DEPTH:
                self._roots[base] = roots.pop()
        return self._roots[base]

    def sources(self, base: Term) -> tuple[list[Term], bool]:
        """The bases, defined before it, that a base may equal, and whether it must equal one."""
        found: list[Term] = []
        pending, seen, only_those = [base], {base}, True
        while pending:
            term = pending.pop()
            choices = self.choices(term)
            if (
                choices is None
                or len(seen) + len(choices) > _WEB_SEARCHED
                or (term in self._stored and not self._stored[term].latest)
            ):
                only_those = False
            else:
                for choice in choices:
                    if (source := self.address(choice).base) not in seen:
                        seen.add(source)
                        (found if self._comes_before(source, base) else pending).append(source)
        return found, only_those

    def _comes_before(self, first: Term, second: Term) -> bool:
        slots = self.values.slots
        above, below = slots.definition(first), slots.definition(second)
        if above is None or below is None:
            return above is None
        if above[0] is below[0]:
            return above[1] < below[1]
        return self.values.order.dominates(above[0], below[0])

    def _is_loaded(self, value: Value) -> bool:
        return value in self._stored

    def _other_step(self, value: Value, op: Operation) -> Step | None:
        values = self.values
        if op in values.slots.contents:
            loaded = values.slots.loaded(value)
            return None if loaded is None else (loaded, ZERO, True)
        if (stored := self._stored.get(value)) is not None:
            return (
                (stored.values[0], ZERO, True)
                if stored.latest and len(stored.values) == 1
                else None
            )
        if (summary := self._accesses.calls.get(op)) is not None:
            if summary.returns is None:
                return None if summary.from_body else super()._other_step(value, op)
            (number, offset), passed = summary.returns, calls.arguments(op)
            if number >= len(passed):
                return None
            return (
                passed[number].value,
                offset and self._accesses.in_caller(offset, op, passed),
                False,
            )
        model = values.callees.model_of(op)
        if model.memory is not None and model.memory.member == "extract":
            member = inserted_member(op)
            return None if member is None else (member, ZERO, False)
        if model.addresses:
            return self._global(value)
        if model.memory is not None and (use := pick_one(op, model.memory.aliases)):
            return use.value, values.views.shift(op, model.memory, use.value), False
        return None
