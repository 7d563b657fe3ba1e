"""Finds comparisons that cannot hold, given the ranges of values and the branches above."""

from __future__ import annotations

from collections.abc import Hashable
from math import inf
from typing import NamedTuple

from irls.analysis.budget import FREE_STEPS
from irls.analysis.cfg.graph import Cfg, Node
from irls.analysis.scalar.comparison import Comparison
from irls.analysis.scalar.induction import Inductions
from irls.analysis.scalar.linear import Linear, unknown
from irls.analysis.scalar.offsets import UNBOUNDED

_DIFFERENCES = {"eq": (0, 0), "lt": (-inf, -1), "le": (-inf, 0), "gt": (1, inf), "ge": (0, inf)}


class _Interval(NamedTuple):
    """What a comparison says of a sum of unknowns."""

    sum: Linear
    low: float
    high: float
    inside: bool = True

    def mirrored(self) -> _Interval:
        return _Interval(self.sum.times(-1), -self.high, -self.low, self.inside)


def _interval(holds: Comparison) -> _Interval:
    if holds.unsigned and not holds.left.terms:
        holds = holds.mirrored()
    relation, left, right, unsigned = holds
    if relation == "ne" or (unsigned and relation in ("gt", "ge")):
        return _interval(holds.negated())._replace(inside=False)
    difference, (low, high) = left.minus(right), _DIFFERENCES[relation]
    if unsigned and (right.terms or right.constant < 0):
        return _Interval(unknown((left, right)), low, high)
    shift = difference.constant
    return _Interval(
        Linear(0, difference.terms), -left.constant if unsigned else low - shift, high - shift
    )


class Intervals:
    def __init__(self, cfg: Cfg, inductions: Inductions) -> None:
        self._cfg = cfg
        self._inductions = inductions
        self._known: dict[Hashable, list[tuple[Node, _Interval]]] = {}

    def assume(self, holds: Comparison, node: Node) -> None:
        """It holds in all that a node dominates."""
        interval = _interval(holds)
        for one in (interval, interval.mirrored()):
            self._known.setdefault(one.sum, []).append((node, one))

    def refutes(self, holds: Comparison, node: Node) -> bool:
        if not (holds.left.terms or holds.right.terms):
            return holds.is_false
        asked = _interval(holds)
        latest = self._known.get(asked.sum, [])[-FREE_STEPS:]
        stated = [asked, *(one for above, one in latest if self._cfg.dominates(above, node))]
        values = self._inductions.values(asked.sum)
        low: float = values.low if values.low > -UNBOUNDED else -inf
        high: float = values.high if values.high < UNBOUNDED else inf
        for one in stated:
            if one.inside:
                low, high = max(low, one.low), min(high, one.high)
        for first, last in sorted((one.low, one.high) for one in stated if not one.inside):
            if first <= low <= last:
                low = last + 1
        return low > high or low == inf
