"""What known values and callees say of a body's paths. A graph can be built without the rest."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from irls.ir.graph import Operation, Use, Value


class Pruning(NamedTuple):
    edges: frozenset[tuple[Operation, int]] = frozenset()
    """Never taken: the operation that ends a node, and a place in that node's `targets`."""
    ends: frozenset[Operation] = frozenset()
    """Control never gets past them."""
    resumed: frozenset[Operation] = frozenset()
    """Calls that may return again at any later time, as `setjmp` does."""
    selected: Mapping[Operation, Use] = {}
    numbers: Mapping[Value, int] = {}
    """The results of loads and of calls that are known."""

    def joined(self, more: Pruning) -> Pruning:
        return Pruning(
            self.edges | more.edges,
            self.ends | more.ends,
            self.resumed | more.resumed,
            {**self.selected, **more.selected},
            {**self.numbers, **more.numbers},
        )


UNPRUNED = Pruning()
