"""Chooses values for what is only known at run time, so that a race does not rest on one choice."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence

from irls.analysis.parallel.formulas import Formulas, Point
from irls.analysis.parallel.sites import Site
from irls.analysis.scalar.linear import integer_bits
from irls.ir.graph import Value

_SMALL = 2
_LARGE = 1 << 12
_LARGER = 1 << 18
_LARGEST = 1 << 26
SYMBOLS_KEPT = 12


class Symbols:
    def __init__(self, formulas: Formulas, sites: Sequence[Site]) -> None:
        self._formulas = formulas
        leaves = formulas.leaves
        dimensions = {one: None for site in sites for one in site.dimensions}
        counters = {counter.term for one in dimensions for counter in one.counters}
        self._deciding = leaves(one for site in sites for one in site.deciding) - counters
        self._all = self._deciding | leaves(one for s in sites for one in s.footprint.numbers)
        self._all -= counters
        self._sizes = leaves(one for site in sites for one in site.footprint.capacity)
        self._sizes |= {one for one in self._all if isinstance(one, tuple)}
        self._starts: set[Hashable] = set()
        for one in dimensions:
            self._starts |= leaves([one.counters[0].start]) - leaves([one.end])
        self._steps = leaves(one.counters[0].step for one in dimensions)

    def choices(self) -> Iterator[tuple[Point, bool]]:
        """Each with whether it makes loops long."""
        yield self._chosen(_SMALL, True), False
        if self._deciding:
            yield self._chosen(_LARGE, True), True
        if any(map(_is_flag, self._deciding)):
            yield self._chosen(_LARGE, False), True

    def _chosen(self, size: int, flag: bool) -> Point:
        def choose(symbol: Hashable) -> int:
            if _is_flag(symbol):
                return -flag
            if symbol not in self._deciding:
                return _LARGER if symbol in self._sizes else 1
            if symbol in self._steps:
                return 1 if size == _SMALL else _SMALL
            return 0 if symbol in self._starts else size

        return {symbol: choose(symbol) for symbol in self._all}

    def of(self, *sites: Site) -> set[Hashable]:
        numbers = (one for site in sites for one in (*site.footprint.numbers, *site.deciding))
        return self._formulas.leaves(numbers) & self._all

    def variations(self, chosen: Point, symbols: set[Hashable]) -> Iterator[list[Point]]:
        """For another value of one symbol, ways to set the rest, of which one may still let the
        same iterations run.
        """
        others = sorted((one for one in symbols & self._deciding if not _is_flag(one)), key=_place)
        for symbol in symbols:
            for value in (0, -1) if _is_flag(symbol) else (0, 1, _LARGER):
                if value != chosen[symbol] and (value or symbol not in self._sizes):
                    varied = {**chosen, symbol: value}
                    raised = [one for one in others if one != symbol and one not in self._starts]
                    yield [
                        varied,
                        *({**varied, one: _LARGEST} for one in raised),
                        {**varied, **{one: _LARGEST for one in raised if one not in self._steps}},
                    ]


def _is_flag(symbol: Hashable) -> bool:
    return isinstance(symbol, Value) and integer_bits(symbol.type) == 1


def _place(symbol: Hashable) -> tuple[int, int, str]:
    """An order that is the same in every run."""
    value, *rest = symbol if isinstance(symbol, tuple) else (symbol,)
    if not isinstance(value, Value):
        return -1, 0, ""
    return value.statement.line, value.slot, str(rest)
