"""What a call of a function costs, as its callers need to know."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from irls.analysis.usage.amounts import NOTHING, Amount
from irls.analysis.usage.events import Position
from irls.analysis.usage.report import Pool
from irls.ir.graph import Operation

Parameter = tuple[int, int]
"""Its number, and one of its dimensions or else -1."""

Slot = tuple[int, Position | int]
"""A result's number, and a member of it or else (), or one of its dimensions."""


class Token(NamedTuple):
    """A pointer of the caller's, of which the callee can tell only which others it equals."""

    number: int


Cells = tuple[tuple[int, int, int | Token], ...]
"""A parameter's number, an index, and what is there."""


class Given(NamedTuple):
    """What one call is known to pass."""

    numbers: tuple[tuple[Parameter, int], ...] = ()
    lists: tuple[int, ...] = ()
    """The parameters whose cells the caller follows."""
    cells: Cells = ()


class PoolCost(NamedTuple):
    pool: Pool
    at_peak: Amount
    """Its share of the function's peak."""
    peak: Amount
    allocated: Amount
    kept: Amount
    """Still allocated after the call, and not among its results."""


class Returned(NamedTuple):
    """A result that is a new buffer."""

    pool: Pool
    size: Amount
    first: Slot
    """The first result that points into it."""
    is_counted: bool
    """It is released with its last reference."""


class Cost(NamedTuple):
    parameters: tuple[str, ...] = ()
    """The names that its amounts know them by."""
    asks: frozenset[Parameter] = frozenset()
    """Those that its figures depend on."""
    pools: tuple[PoolCost, ...] = ()
    copied: Amount = NOTHING
    results: tuple[tuple[Slot, Returned | int], ...] = ()
    cells: Cells = ()
    """As it leaves them."""
    is_certain: bool = True
    has_gaps: bool = False
    """Something in it, or in what it calls, is not counted."""
    is_bounded: bool = True
    """No run has a higher peak."""
    may_free: bool = True
    """Whether it may free anything that it did not allocate."""
    cycles: frozenset[str] | None = frozenset()
    """The functions at which the recursion below it starts over. None while that is sought."""

    @property
    def is_free(self) -> bool:
        return not self.pools and self.copied == NOTHING and self.cycles is not None


CostOf = Callable[[Operation, str, Given], Cost | None]
