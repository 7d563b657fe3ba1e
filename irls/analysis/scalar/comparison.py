"""A comparison of two linear sums."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any, NamedTuple

from irls.analysis.scalar.linear import ZERO, Linear, integer_bits
from irls.ir.graph import Value

_OPPOSITE = {"eq": "ne", "ne": "eq", "lt": "ge", "ge": "lt", "gt": "le", "le": "gt"}
_MIRRORED = {"eq": "eq", "ne": "ne", "lt": "gt", "gt": "lt", "le": "ge", "ge": "le"}


class Comparison(NamedTuple):
    relation: str
    """`eq`, `ne`, `lt`, `le`, `gt` or `ge`."""
    left: Linear
    right: Linear
    unsigned: bool = False
    bits: int = 0
    """The width of the sides, if they were cut from wider unknowns."""

    def at_width_of(self, side: Value) -> Comparison:
        bits = integer_bits(side.type)
        widths = (integer_bits(one.type) for one in self.unknowns if isinstance(one, Value))
        return self._replace(bits=bits) if bits < max(widths, default=0) else self

    def substituted(self, replace: Callable[[Linear], Linear | None]) -> Comparison | None:
        left, right = replace(self.left), replace(self.right)
        return left and right and self._replace(left=left, right=right)

    def negated(self) -> Comparison:
        return Comparison(_OPPOSITE[self.relation], *self[1:])

    def mirrored(self) -> Comparison:
        return self._replace(relation=_MIRRORED[self.relation], left=self.right, right=self.left)

    @property
    def is_false(self) -> bool:
        if self.left.terms or self.right.terms:
            return False
        sides = (self.left.constant, self.right.constant)
        return not getattr(operator, self.relation)(
            *(n % (1 << 64) if self.unsigned else n for n in sides)
        )

    def is_false_for(self, number: Linear) -> bool:
        """With a constant in the place of its one unknown."""
        holds = self.substituted(lambda side: side.substituted(lambda _: number))
        return holds is not None and holds.is_false

    @property
    def unknowns(self) -> list[Any]:
        return [term for term, _ in self.left.terms | self.right.terms]

    @property
    def null_tested(self) -> Any:
        """The value that it says is, or is not, null."""
        unknowns = self.unknowns
        tests = self.relation in ("eq", "ne") and ZERO in (self.left, self.right)
        return unknowns[0] if tests and len(unknowns) == 1 else None
