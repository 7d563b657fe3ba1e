"""Origins: underlying objects that also see through memory and through calls."""

from __future__ import annotations

from irls.analysis.budget import Answer
from irls.analysis.cfg.pruning import UNPRUNED
from irls.analysis.memory.accesses import Accesses
from irls.analysis.pointers.inner import Inner
from irls.analysis.pointers.objects import Address, Objects, Step, shifted
from irls.analysis.pointers.values import Values
from irls.analysis.scalar.linear import ZERO
from irls.analysis.scalar.mem2reg import Term
from irls.analysis.scalar.parts import inserted_member
from irls.analysis.walk import walk
from irls.dialects.callees import pick_one
from irls.ir.graph import Operation, Value


class Origins(Objects):
    def __init__(self, values: Values, accesses: Accesses) -> None:
        super().__init__(values)
        self._accesses = accesses
        self._stored = accesses.stored
        self._derived = accesses.derived
        self.moved: dict[Term, Address] = {}
        """What was taken for a base, until it was found to equal another pointer."""
        self._roots: dict[Term, Term] = {}
        self._sources: dict[Term, tuple[list[Term], bool]] = {}

    def address(self, value: Term) -> Address:
        found = self._addresses.get(value) or super().address(value)
        while found.base in self.moved:
            source = self.moved[found.base]
            found = self._addresses[value] = shifted(
                source, value, found.offset, found.through_memory
            )
        return found

    def reconsider(self, value: Value) -> None:
        """After more has become known of a load or a call. Earlier answers stay true."""
        if self._addresses.get(value, (value,))[0] is not value:
            return
        for answers in (self._targets, self._roots, self._sources):
            answers.pop(value, None)
        if (step := self.step(value)) and (source := self.address(step[0])).base is not value:
            self._addresses[value] = self.moved[value] = shifted(source, value, *step[1:])

    def forget_objects(self) -> None:
        """Those that were found before `reconsider` may be less exact than they can be."""
        self._targets, self._roots, self._sources = {}, {}, {}

    def step(self, value: Value) -> Step | None:
        if (stored := self._stored.get(value)) is not None:
            is_one = stored.latest and len(stored.values) == 1
            return (stored.values[0], ZERO, value.op is not None) if is_one else None
        step = self._derived.get(value) or super().step(value)
        if step is None and self.values.cfg.pruning is not UNPRUNED:
            left = self.values.mem2reg.choices(value)
            return (left[0], ZERO, False) if left and len(left) == 1 else None
        return step

    def choices(self, term: Term) -> list[Term] | None:
        if term in self._stored:
            return list(self._stored[term].values)
        return self.values.mem2reg.choices(term)

    def root(self, base: Term) -> Term:
        """The oldest value that certainly points into the same allocation.

        An operation in a loop makes a new allocation each time, so equal objects do not say that.
        """
        if base not in self._roots and (sources := self._seek_root(base)):
            walk(sources, self._seek_root, leave=self._join_roots)
            self._join_roots(base)
        return self._roots[base]

    def _seek_root(self, base: Term) -> list[Term]:
        """Returns the bases whose roots decide this one's."""
        if base in self._roots:
            return []
        self._roots[base] = base
        targets = self.of_base(base)
        if base in targets.objects:
            return []
        if len(targets.objects) == 1 and targets.complete:
            (only,) = targets.objects
            place = self.values.cfg.definition(only)
            if place is None or place[0].number == 0:
                self._roots[base] = only
                return []
        sources, only_those = self.sources(base)
        return sources if only_those else []

    def _join_roots(self, base: Term) -> None:
        sources, only_those = self._sources.get(base, ((), False))
        roots = {self._roots.get(source, source) for source in sources}
        if only_those and len(roots) == 1 and self._roots[base] is base:
            self._roots[base] = roots.pop()

    def sources(self, base: Term) -> tuple[list[Term], bool]:
        """The bases, defined before it, that a base may equal, and whether it must equal one."""
        if base in self._sources:
            return self._sources[base]
        found: list[Term] = []
        only_those = True

        def visit(term: Term) -> list[Term]:
            nonlocal only_those
            if term is not base and self._comes_before(term, base):
                found.append(term)
                return []
            choices = self.choices(term)
            if choices is None or (term in self._stored and not self._stored[term].latest):
                only_those = False
                return []
            return [self.address(choice).base for choice in choices]

        finished = walk([base], visit, self._budget) is Answer.NO
        self._sources[base] = found, only_those and finished
        return self._sources[base]

    def _comes_before(self, first: Term, second: Term) -> bool:
        mem2reg = self.values.mem2reg
        above, below = mem2reg.definition(first), mem2reg.definition(second)
        if above is None or below is None:
            return above is None
        if above[0] is below[0]:
            return above[1] < below[1]
        return self.values.cfg.dominates(above[0], below[0])

    def _is_loaded(self, value: Value) -> bool:
        is_result = value.op and value.op.model.calls and not isinstance(value, Inner)
        return value in self._stored and not is_result

    def _is_vague(self, term: Term) -> bool:
        return term in self._stored and self._stored[term].vague

    def _other_step(self, value: Value, op: Operation) -> Step | None:
        values = self.values
        if op in values.mem2reg.contents:
            loaded = values.mem2reg.loaded(value)
            return None if loaded is None else (loaded, ZERO, True)
        if (summary := self._accesses.calls.get(op)) is not None:
            return None if summary.from_body else super()._other_step(value, op)
        model = values.callees.model_of(op)
        if model.memory is not None and model.memory.member == "extract":
            member = inserted_member(op, values.budget)
            return None if member is None else (member, ZERO, False)
        if model.addresses:
            return self._global(value)
        if model.memory is not None and (use := pick_one(op, model.memory.aliases)):
            return use.value, values.views.shift(op, model.memory, use.value), False
        return None
