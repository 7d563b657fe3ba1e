"""Numbers of bytes, as polynomials in the sizes that only a run can tell."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import NamedTuple

_NOMINAL = 1024
"""What a dynamic size is taken for where amounts must be put in order."""
_TERMS_KEPT = 32
_DEGREE_KEPT = 8


class Symbol(NamedTuple):
    """The integer `name`, or one of the sizes of the buffer `name`."""

    name: str
    dimension: int = -1

    def __str__(self) -> str:
        return self.name if self.dimension < 0 else f"dim({self.name}, {self.dimension})"


Product = tuple[Symbol, ...]
_REST: Product = (Symbol("…"),)
"""Stands for the terms that an amount has no room for."""


class Amount(NamedTuple):
    constant: int = 0
    terms: tuple[tuple[Product, int], ...] = ()
    """Sorted. No factor is zero."""

    @staticmethod
    def of(symbol: Symbol) -> Amount:
        return Amount(0, (((symbol,), 1),))

    @property
    def known(self) -> int | None:
        return None if self.terms else self.constant

    @property
    def static(self) -> int:
        """The part that no dynamic size enters."""
        return max(self.constant, 0)

    @property
    def weight(self) -> int:
        """A key to sort by."""
        weight = self.constant
        for product, factor in self.terms:
            weight += factor * _NOMINAL ** len(product)
        return weight

    def plus(self, other: Amount) -> Amount:
        constant = self.constant + other.constant
        if not (self.terms and other.terms):
            return Amount(constant, self.terms or other.terms)
        return _collected(constant, (*self.terms, *other.terms))

    def minus(self, other: Amount) -> Amount:
        return self.plus(other.times(-1))

    def times(self, scale: int) -> Amount:
        terms = tuple([(product, factor * scale) for product, factor in self.terms if scale])
        return Amount(self.constant * scale, terms)

    def product(self, other: Amount) -> Amount:
        if not other.terms:
            return self.times(other.constant)
        crossed = [(tuple(sorted(a + b)), m * n) for a, m in self.terms for b, n in other.terms]
        crossed += (*self.times(other.constant).terms, *other.times(self.constant).terms)
        return _collected(self.constant * other.constant, crossed)

    def covers(self, other: Amount) -> bool:
        """Whether it is at least as large, whatever the dynamic sizes are."""
        if self.terms == other.terms:
            return self.constant >= other.constant
        excess = self.minus(other)
        return excess.constant >= 0 and all(factor > 0 for _, factor in excess.terms)

    def bound(self, other: Amount) -> Amount:
        """The least that covers both."""
        excess = other.minus(self)
        return self.plus(Amount(excess.static, tuple(one for one in excess.terms if one[1] > 0)))

    def substituted(self, replace: Callable[[Symbol], Amount]) -> Amount:
        total = Amount(self.constant)
        for product, factor in self.terms:
            term = Amount(factor)
            for symbol in product:
                term = term.product(replace(symbol))
            total = total.plus(term)
        return total

    def __str__(self) -> str:
        """As in `4 * %n * %m + 2048`."""
        parts = [
            " * ".join(map(str, product if factor == 1 else (factor, *product)))
            for product, factor in self.terms
        ]
        if self.constant or not parts:
            parts.append(str(self.constant))
        return parts[0] + "".join(
            f" - {part[1:]}" if part[0] == "-" else f" + {part}" for part in parts[1:]
        )


NOTHING = Amount()


def _collected(constant: int, terms: Iterable[tuple[Product, int]]) -> Amount:
    factors: dict[Product, int] = {}
    for product, factor in terms:
        is_kept = product in factors or len(factors) < _TERMS_KEPT
        key = product if is_kept and len(product) <= _DEGREE_KEPT else _REST
        factors[key] = factors.get(key, 0) + factor
    return Amount(constant, tuple(sorted(one for one in factors.items() if one[1])))
