"""Sums of a constant and multiples of unknowns, in which offsets and sizes are expressed."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

from irls.ir.types import Integer, Type

_NO_TERMS: frozenset[tuple[Any, int]] = frozenset()


class Linear(NamedTuple):
    constant: int
    terms: frozenset[tuple[Any, int]] = _NO_TERMS
    """Each unknown with its factor, which is not zero."""

    @property
    def known(self) -> int | None:
        return None if self.terms else self.constant

    def plus(self, other: Linear) -> Linear:
        if other is ZERO:
            return self
        if self is ZERO:
            return other
        constant = self.constant + other.constant
        if not (self.terms and other.terms):
            return Linear(constant, self.terms or other.terms)
        factors = dict(self.terms)
        for unknown, factor in other.terms:
            factors[unknown] = factors.get(unknown, 0) + factor
        return Linear(constant, frozenset(term for term in factors.items() if term[1]))

    def minus(self, other: Linear) -> Linear:
        if self.terms == other.terms:
            return Linear(self.constant - other.constant)
        return self.plus(other.times(-1))

    def times(self, scale: int) -> Linear:
        if not scale or self is ZERO:
            return ZERO
        if not self.terms:
            return Linear(self.constant * scale)
        terms = frozenset((unknown, factor * scale) for unknown, factor in self.terms)
        return Linear(self.constant * scale, terms)

    def product(self, other: Linear) -> Linear | None:
        if not other.terms:
            return self.times(other.constant)
        return None if self.terms else other.times(self.constant)

    def substituted(self, replace: Callable[[Any], Linear | None]) -> Linear | None:
        """None if an unknown has no replacement."""
        if not self.terms:
            return self
        total = Linear(self.constant)
        for unknown, factor in self.terms:
            if (replacement := replace(unknown)) is None:
                return None
            total = total.plus(replacement.times(factor))
        return total


ZERO = Linear(0)


def unknown(name: Hashable, factor: int = 1) -> Linear:
    return Linear(0, frozenset(((name, factor),)))


def integer_bits(type_: Type) -> int:
    """64 for `index`, and for what is no integer."""
    return max(1, min(type_.bits, 256)) if isinstance(type_, Integer) else 64


def signed(number: int, bits: int) -> int:
    half = 1 << (bits - 1)
    return number if -half <= number < half else (number + half) % (2 * half) - half


def binary(operator: str, left: Linear, right: Linear) -> Linear | None:
    """By the name that an affine map or a model gives the operator. None if it is not linear."""
    if operator in ("+", "add"):
        return left.plus(right)
    if operator in ("-", "sub"):
        return left.minus(right)
    if operator in ("*", "mul"):
        return left.product(right)
    if right.terms:
        return None
    if operator == "shl":
        return left.times(1 << right.constant) if 0 <= right.constant < 64 else None
    if left.terms:
        return None
    if operator == "xor":
        return Linear(left.constant ^ right.constant)
    if right.constant <= 0 or operator not in ("mod", "floordiv", "ceildiv"):
        return None
    quotient, remainder = divmod(left.constant, right.constant)
    return Linear(
        remainder if operator == "mod" else quotient + (operator == "ceildiv" and remainder > 0)
    )
