"""Underlying objects, and the byte offsets at which a pointer points into them."""

from __future__ import annotations

from collections import Counter, defaultdict
from itertools import islice
from math import gcd
from typing import NamedTuple

from irls.analysis.body import Body
from irls.analysis.budget import FREE_STEPS
from irls.analysis.pointers.values import Values
from irls.analysis.scalar.evaluator import TERMS_KEPT
from irls.analysis.scalar.linear import ZERO, Linear, unknown
from irls.analysis.scalar.mem2reg import Merge, Term
from irls.analysis.scalar.offsets import ANY, START, Offsets
from irls.analysis.solver import components, settle
from irls.analysis.walk import walk
from irls.dialects import calls, flow, launches
from irls.dialects.callees import pick_one
from irls.dialects.promises import is_replaceable
from irls.ir.graph import Operation, Value, ValueKind
from irls.syntax.language import Language

_GROWTHS_BEFORE_WIDENING = 3


class Address(NamedTuple):
    """Two addresses with one base are a known distance apart, whatever the base points to."""

    base: Term
    """An object, or what chooses among several pointers."""
    offset: Linear
    through_memory: bool = False


class Targets(NamedTuple):
    """Never changed once it is made."""

    objects: dict[Value, Offsets]
    complete: bool = True
    """False if some were left out, or if one of them is a value that could not be followed."""
    through_memory: bool = False
    vague: bool = False
    """Some may well be impossible: a store or a callee only may have put them in its place."""


Step = tuple[Term, Linear | None, bool]
"""A source, the bytes from it if they are known, and whether it went through memory."""


class Objects:
    """Upstream's answer: through views and control flow, and not through memory."""

    def __init__(self, values: Values) -> None:
        self.values = values
        self.exhausted = False
        """Some answer lacks objects, because the budget ran out."""
        self._budget = values.budget
        self._addresses: dict[Term, Address] = {}
        self._targets: dict[Term, Targets] = {}
        self._globals: dict[str, Value] = {}

    def address(self, value: Term) -> Address:
        known = self._addresses
        if value not in known:
            steps: dict[Term, Step] = {}
            if sources := self._step_back(value, steps):
                walk(sources, lambda one: self._step_back(one, steps))
            for derived, (source, shift, loaded) in reversed(steps.items()):
                known[derived] = shifted(known[source], derived, shift, loaded)
        return known[value]

    def _step_back(self, value: Term, steps: dict[Term, Step]) -> tuple[Term, ...]:
        # It is its own base until more is known, which also ends a cycle in unreachable code.
        self._addresses[value] = Address(value, ZERO)
        if isinstance(value, Merge) or (step := self.step(value)) is None:
            return ()
        steps[value] = step
        return () if step[0] in self._addresses else step[:1]

    def of(self, value: Term) -> Targets:
        base, offset, loaded = self.address(value)
        targets = self.of_base(base)
        if offset == ZERO and not loaded:
            return targets
        shift = self.values.inductions.values(offset)
        objects = {one: offsets.plus(shift) for one, offsets in targets.objects.items()}
        return Targets(objects, targets.complete, loaded or targets.through_memory, targets.vague)

    def of_base(self, base: Term) -> Targets:
        known = self._targets
        if base in known:
            return known[base]
        if isinstance(base, Value) and self.choices(base) is None:
            known[base] = _itself(base)
            return known[base]
        inputs: dict[Term, list[Address]] = {}

        def unsolved(term: Term) -> list[Term]:
            choices = self.choices(term)
            if choices is None:
                assert isinstance(term, Value)
                known[term] = _itself(term)
                return []
            inputs[term] = list(map(self.address, dict.fromkeys(choices)))
            return [address.base for address in inputs[term] if address.base not in known]

        for component in components([base], unsolved):
            if component[0] not in known:
                self._solve(component, inputs)
        return known[base]

    def choices(self, term: Term) -> list[Term] | None:
        """The pointers that a base chooses among. None if it is an object."""
        return self.values.mem2reg.choices(term)

    def _solve(self, component: list[Term], inputs: dict[Term, list[Address]]) -> None:
        """Visits a member again whenever one of its inputs brings a new object or offset."""
        found: dict[Term, dict[Value, Offsets]] = {term: {} for term in component}
        users: dict[Term, list[tuple[Term, Offsets]]] = {term: [] for term in component}
        arriving: dict[Term, list[tuple[dict[Value, Offsets], Offsets]]] = defaultdict(list)
        growths: Counter[tuple[Term, Value]] = Counter()
        complete, loaded, vague = True, False, any(map(self._is_vague, component))
        for term in component:
            loaded |= isinstance(term, Merge) or self._is_loaded(term)
            for base, offset, through_memory in inputs[term]:
                shift = START if offset is ZERO else self.values.inductions.values(offset)
                loaded |= through_memory
                if base in found:
                    users[base].append((term, shift))
                else:
                    outer = self._targets[base]
                    complete, loaded = complete and outer.complete, loaded or outer.through_memory
                    vague |= outer.vague
                    arriving[term].append((outer.objects, shift))

        def update(term: Term) -> list[Term]:
            nonlocal complete
            objects, changed = found[term], dict[Value, Offsets]()
            for brought, shift in arriving.pop(term, ()):
                if not self._budget.affords(max(len(brought), min(len(objects), FREE_STEPS + 1))):
                    complete, self.exhausted = False, True
                    room = max(FREE_STEPS - len(objects), 0)
                    brought = dict(islice(brought.items(), room))
                for one, offsets in brought.items():
                    old = objects.get(one)
                    offsets = (
                        offsets.plus(shift) if old is None else old.joined(offsets.plus(shift))
                    )
                    if offsets != old:
                        objects[one] = changed[one] = offsets
                        if old is not None and users[term]:
                            growths[term, one] += 1
                            if growths[term, one] > _GROWTHS_BEFORE_WIDENING + len(inputs[term]):
                                objects[one] = changed[one] = old.widened(offsets)
                            elif not self._budget.spend():
                                objects[one] = changed[one] = ANY
            for user, shift in users[term] if changed else ():
                arriving[user].append((changed, shift))
            return [user for user, _ in users[term]] if changed else []

        settle(component[::-1], update)
        for term in component:
            self._targets[term] = Targets(found[term], complete, loaded, vague)

    def _is_loaded(self, value: Value) -> bool:
        return False

    def _is_vague(self, term: Term) -> bool:
        return False

    def step(self, value: Value) -> Step | None:
        """The one pointer that a value is derived from."""
        op = value.op
        if op is None:
            return self._global(value) if value.kind is ValueKind.GLOBAL else None
        if op.model.launch is not None and op.model.launch.results:
            tied = launches.tied_operand(op, value)
            return None if tied is None else (tied, ZERO, False)
        if value.index and not (op.model.memory and op.model.memory.all_results):
            return None
        model = op.model if op.model.calls is None else self.values.callees.model_of(op)
        if model.views is not None and (use := pick_one(op, model.views)):
            return use.value, self.values.views.shift(op, model.memory, use.value), False
        return self._other_step(value, op)

    def _other_step(self, value: Value, op: Operation) -> Step | None:
        follows = op.model.calls is not None and self.values.graph.language is Language.LLVM
        use = self.values.callees.returned(op) if follows else None
        return (use.value, ZERO, False) if use else None

    def _global(self, value: Value) -> Step | None:
        """Each global is one object, and an alias leads to what it names."""
        name = calls.addressed(value) or value.name
        first = self._globals.setdefault(name, value)
        if first is not value:
            return first, ZERO, False
        symbol = self.values.context.symbol(name, value.op)
        aliasee = symbol.op.operand("aliasee") if symbol else None
        if symbol is None or aliasee is None or "alias" not in symbol.op.form.words:
            return None
        return (
            None if is_replaceable(symbol.op, self.values.context) else (aliasee.value, ZERO, False)
        )


def shifted(source: Address, derived: Term, shift: Linear | None, loaded: bool) -> Address:
    if shift is ZERO and not loaded:
        return source
    offset = source.offset.plus(unknown((derived, "offset")) if shift is None else shift)
    if len(offset.terms) > TERMS_KEPT:
        stride = gcd(*(factor for _, factor in offset.terms))
        offset = Linear(offset.constant, unknown((derived, "offset"), stride).terms)
    return Address(source.base, offset, loaded or source.through_memory)


def aliased(symbol: Operation) -> Value | None:
    """What an alias stands for. In the `llvm` dialect its region returns that."""
    if "alias_type" in symbol.form.attributes and symbol.regions and symbol.regions[0].blocks:
        ends = symbol.regions[0].blocks[0].operations[-1:]
        return next((use.value for op in ends for use in op.operands), None)
    use = symbol.operand("aliasee") if "alias" in symbol.form.words else None
    return use.value if use else None


def is_understood(value: Value) -> bool:
    """False where the walk stops for want of knowledge, and not at an object."""
    if value.kind is ValueKind.ARGUMENT:
        return flow.is_function_argument(value)
    return value.kind is not ValueKind.UNDEFINED


def _itself(value: Value) -> Targets:
    return Targets({value: START}, is_understood(value))


def underlying_objects(body: Body) -> Objects:
    return body.analysis(_objects)


def _objects(body: Body) -> Objects:
    return Objects(body.analysis(Values))
