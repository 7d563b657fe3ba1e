"""Finds comparisons that cannot hold, given the ranges of values and the branches above."""

from __future__ import annotations

from collections.abc import Hashable
from math import inf
from typing import NamedTuple

from irls.analysis.budget import FREE_STEPS
from irls.analysis.cfg.graph import Cfg, Node
from irls.analysis.scalar.comparison import Comparison
from irls.analysis.scalar.evaluator import Evaluator
from irls.analysis.scalar.induction import Inductions
from irls.analysis.scalar.linear import Linear, integer_bits, unknown
from irls.analysis.scalar.offsets import UNBOUNDED
from irls.ir.graph import Operation, Value

_COMMUTATIVE = ("and", "or", "min", "max", "unsigned-min")
_DIFFERENCES = {"eq": (0, 0), "lt": (-inf, -1), "le": (-inf, 0), "gt": (1, inf), "ge": (0, inf)}


class _Interval(NamedTuple):
    """What a comparison says of a sum of unknowns."""

    sum: Linear
    low: float
    high: float
    inside: bool = True

    def allows(self, number: int) -> bool:
        return (self.low <= number <= self.high) == self.inside

    def mirrored(self) -> _Interval:
        return _Interval(self.sum.times(-1), -self.high, -self.low, self.inside)


def _hull(stated: list[_Interval]) -> tuple[float, float]:
    low = max((one.low for one in stated if one.inside), default=-inf)
    high = min((one.high for one in stated if one.inside), default=inf)
    for first, last in sorted((one.low, one.high) for one in stated if not one.inside):
        if first <= low <= last:
            low = last + 1
    return low, high


def _interval(holds: Comparison) -> _Interval:
    if holds.unsigned and holds.right.terms and not holds.left.terms:
        holds = holds.mirrored()
    relation, left, right, unsigned, _ = holds
    if relation == "ne" or (unsigned and relation in ("gt", "ge")):
        return _Interval(*_interval(holds.negated())[:3], inside=False)
    difference, (low, high) = left.minus(right), _DIFFERENCES[relation]
    if unsigned and (right.terms or right.constant < 0):
        return _Interval(unknown((left, right)), low, high)
    shift = difference.constant
    return _Interval(
        Linear(0, difference.terms), -left.constant if unsigned else low - shift, high - shift
    )


def _key(holds: Comparison) -> Hashable:
    return frozenset(holds.unknowns)


def _about(number: Linear, bits: int, facts: list[Comparison]) -> list[_Interval]:
    intervals = [_interval(holds) for holds in facts if holds.bits == bits]
    return [one for each in intervals for one in (each, each.mirrored()) if one.sum == number]


def _is_any(term: object) -> bool:
    """Most conditions test only what was loaded, and that has no range."""
    return isinstance(term, Value) and term.op is not None and bool(term.op.model.reads)


class Intervals:
    def __init__(self, cfg: Cfg, evaluator: Evaluator, inductions: Inductions) -> None:
        self._evaluator = evaluator
        self._cfg = cfg
        self._inductions = inductions
        self._known: dict[Hashable, list[tuple[Node, Comparison]]] = {}

    def assume(self, holds: Comparison, node: Node) -> None:
        """It holds in all that a node dominates."""
        self._known.setdefault(_key(holds), []).append((node, holds))

    def refutes(self, holds: Comparison, node: Node) -> bool:
        if not (holds.left.terms or holds.right.terms):
            return holds.is_false
        latest = self._known.get(_key(holds), [])[-FREE_STEPS:]
        above = [one for start, one in latest if self._cfg.dominates(start, node)]
        if (
            not above
            and holds.left.terms != holds.right.terms
            and all(map(_is_any, holds.unknowns))
        ):
            return False
        asked = _interval(holds)
        stated, values = _about(asked.sum, 0, above), self._inductions.values(asked.sum)
        if len(asked.sum.terms) == 1:
            ((term, factor),) = asked.sum.terms
            if abs(factor) == 1 and (own := self._of_operation(term)):
                stated.append(own if factor == 1 else own.mirrored())
        low = values.low if values.low > -UNBOUNDED else -inf
        high = values.high if values.high < UNBOUNDED else inf
        stated.append(_Interval(asked.sum, low, high))
        if holds.bits:
            # What is known of a number is true of its low bits only if it fits in them.
            fits = max(map(abs, _hull(stated))) < 1 << (holds.bits - 1)
            stated = (stated if fits else []) + _about(asked.sum, holds.bits, above)
        elif values.members and not any(map(asked.allows, values.members)):
            return True
        low, high = _hull([asked, *stated])
        if values.stride > 1 and not holds.bits and -inf < low < inf:
            low += (values.phase - low) % values.stride
        return low > high or low == inf

    def _of_select(self, result: Value, select: Operation) -> _Interval:
        """Each arm is bounded by the test that chooses it, as in a clamp."""
        condition, *arms = (use.value for use in select.operands)
        low, high = inf, -inf
        for arm, holds in zip(arms, (True, False), strict=True):
            number, facts = self._evaluator.of(arm), self._evaluator.facts(condition, holds)
            varying = Linear(0, number.terms)
            first, last = _hull(_about(varying, 0, facts)) if number.terms else (0, 0)
            low, high = min(low, first + number.constant), max(high, last + number.constant)
        return _Interval(unknown(result), low, high)

    def _of_operation(self, term: object) -> _Interval | None:
        """What an operation's result is, whatever its operand that is not a constant."""
        if not isinstance(term, Value):
            return None
        if (op := term.op) is not None and op.model.selects and len(op.operands) == 3:
            return self._of_select(term, op)
        if self._evaluator.is_length(term):
            # No object takes up half of the address space.
            return _Interval(unknown(term), 0, (1 << (integer_bits(term.type) - 1)) - 1)
        kind, operands = self._evaluator.arithmetic(term)
        if not operands:
            return None
        result, half = unknown(term), 1 << (integer_bits(operands[0].type) - 1)
        if kind == "zero-extend":
            return _Interval(result, 0, 2 * half - 1)
        numbers = [self._evaluator.of(one).known for one in operands]
        if (number := numbers[-1]) is None and kind in _COMMUTATIVE:
            number = numbers[0]
        if number is None:
            return None
        if kind == "or" and number:
            return _Interval(result, 0, number - 1 if number > 0 else inf, inside=False)
        if kind in ("min", "max"):
            return (
                _Interval(result, -inf, number) if kind == "min" else _Interval(result, number, inf)
            )
        ranges = {
            "and": (0, number),
            "unsigned-min": (0, number),
            "unsigned-rem": (0, number - 1),
            "rem": (1 - number, number - 1),
        }
        return _Interval(result, *ranges[kind]) if kind in ranges and number > 0 else None
