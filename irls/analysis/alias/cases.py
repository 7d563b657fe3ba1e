"""Takes the phis and selects of two addresses apart, to compare them case by case."""

from __future__ import annotations

from collections.abc import Callable
from itertools import count

from irls.analysis.alias.locations import Location
from irls.analysis.alias.verdict import Verdict, of_alternatives
from irls.analysis.budget import FREE_STEPS, Answer, Budget
from irls.analysis.memory.memory import Memory
from irls.analysis.pointers.objects import Address
from irls.analysis.scalar.induction import passed_to
from irls.analysis.scalar.linear import unknown
from irls.analysis.scalar.mem2reg import Term
from irls.analysis.scalar.offsets import UNBOUNDED, Spread, strided
from irls.analysis.walk import Stop, walk
from irls.ir.graph import Value

Pair = tuple[Location, Location]

_FREE_CASES = 4
_STEPS_OF_A_CASE = 5
_ITERATIONS = strided(0, UNBOUNDED, 1, 0)


def by_cases(
    memory: Memory, pair: Pair, compare: Callable[[Location, Location], Verdict]
) -> Verdict | None:
    """Takes phis and selects apart until `compare` is certain. None if it never is."""
    verdicts, visited = list[Verdict](), count()

    def visit(case: Pair) -> list[Pair] | Stop:
        # Many queries may share the body's budget, and each would take all of the walk's.
        if next(visited) >= _FREE_CASES and not memory.values.budget.spend(_STEPS_OF_A_CASE):
            return Stop.INTERRUPT
        verdict = compare(*case)
        if verdict.result != "may":
            verdicts.append(verdict)
            return []
        return _cases(memory, *case) or Stop.INTERRUPT

    cases = _cases(memory, *pair)
    if not cases or walk(cases, visit, Budget(4 * FREE_STEPS)) is not Answer.NO or not verdicts:
        return None
    return of_alternatives(verdicts)


def _cases(memory: Memory, first: Location, second: Location) -> list[Pair]:
    """The newer base is replaced by each pointer that it may be, or both if they choose alike."""
    bases = first.address.base, second.address.base
    if bases[0] is bases[1]:
        return []
    ours, theirs = (_choices(memory, base) for base in bases)
    if ours and theirs and ours[0] == theirs[0]:
        both = zip(ours[1], theirs[1], strict=True)
        return [(_rebased(first, one), _rebased(second, other)) for one, other in both]
    if ours and (not theirs or _age(memory, bases[0]) >= _age(memory, bases[1])):
        return [(_rebased(first, one), second) for one in ours[1]]
    return [(first, _rebased(second, other)) for other in theirs[1]] if theirs else []


def _age(memory: Memory, base: Term) -> tuple[int, int]:
    place = memory.values.mem2reg.definition(base)
    return (place[0].number, place[1]) if place else (-1, -1)


def _rebased(location: Location, base: Address) -> Location:
    address = Address(base.base, base.offset.plus(location.address.offset))
    return location._replace(address=address, starts_at_pointer=False)


def _choices(memory: Memory, base: Term) -> tuple[object, list[Address]] | None:
    """What decides a choice, and its pointers. No back edge is followed, because the same names
    would stand for the values of another iteration there.
    """
    values, address = memory.values, memory.origins.address
    if isinstance(base, Value) and (op := base.op) is not None and op.model.selects:
        arms = [address(use.value) for use in op.group(*op.model.selects)]
        return (op.operands[0].value if len(op.operands) == 3 else op), arms
    place = values.mem2reg.definition(base)
    if place is None or place[1] >= 0 or values.mem2reg.choices(base) is None:
        return None
    node = place[0]
    sources = [source for source in node.predecessors if source.number >= 0]
    if any(source.number >= node.number for source in sources):
        induction = values.inductions.of(base)
        start = induction and passed_to(base, node, min(sources, key=lambda one: one.number))
        if induction is None or start is None:
            return None
        stepped = unknown(Spread(_ITERATIONS, node), induction.step)
        return node, [Address(address(start).base, address(start).offset.plus(stepped))]
    passed = [passed_to(base, node, source) for source in sources]
    if len(set(sources)) < len(sources) or None in passed:
        return None
    return node, [address(one) for one in passed if one is not None]
