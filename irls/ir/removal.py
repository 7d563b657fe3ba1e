"""What must go from a unit together, by kind. Liveness plans it; the rewriter does it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from irls.ir.graph import Operation, Use, Value

Result = tuple[Operation, int]
"""A result by its place, since those of a function, and of some calls, have no value."""
Part = Value | Use | Result


@dataclass(eq=False, slots=True)
class Removal:
    operations: Sequence[Operation] = ()
    """These go whole. The other kinds go from operations that stay."""
    results: Sequence[Result] = ()
    operands: Sequence[Use] = ()
    signatures: Sequence[Value | Result] = ()
    """Parameters and results of the unit's function."""
    block_arguments: Sequence[Value] = ()
    successor_operands: Sequence[Use] = ()

    @property
    def values(self) -> list[Value]:
        """All that it leaves without a definition."""
        values = [*self.block_arguments]
        for op in self.operations:
            values += op.results
        for op, place in self.results:
            values += op.results[place : place + 1]
        return values + [one for one in self.signatures if isinstance(one, Value)]

    @property
    def uses(self) -> list[Use]:
        return [*self.operands, *self.successor_operands]
