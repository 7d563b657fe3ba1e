"""One access to memory, and what a load is found to read."""

from __future__ import annotations

from typing import NamedTuple

from irls.analysis.memory.effects import AMID, Kind
from irls.analysis.pointers.objects import Address
from irls.analysis.scalar.extents import Extent
from irls.analysis.scalar.linear import ZERO, Linear
from irls.ir.graph import Use, Value


class Access:
    """One thing that an operation does with a pointer. The fields mean what an `Effect`'s do."""

    __slots__ = (
        "address",
        "certain",
        "computes",
        "exact",
        "extent",
        "indirect",
        "is_checked",
        "is_guarded",
        "is_sample",
        "kind",
        "op",
        "phase",
        "shift",
        "use",
        "value",
    )

    address: Address
    """Where it starts. It is filled in once the origins of pointers are known."""

    def __init__(
        self,
        kind: Kind,
        use: Use,
        shift: Linear = ZERO,
        extent: Extent | None = None,
        exact: bool = False,
        certain: bool = True,
    ) -> None:
        self.kind = kind
        self.op = use.op
        self.use = use
        self.shift = shift
        self.extent = extent
        self.exact = exact
        self.certain = certain
        self.computes: bool | None = None
        """Set for a read in a callee."""
        self.value: Value | None = None
        """All that it reads or writes, if a value stands for that."""
        self.phase = AMID
        self.is_checked = self.is_guarded = False
        self.is_sample = False
        """It is one thread's share of another access of the same launch."""
        self.indirect = False
        """A callee makes it through a pointer that is none of the call's operands."""

    def part(self, use: Use, shift: Linear, size: int, value: Value) -> Part:
        part = Part(self.kind, use, shift, Extent(Linear(size)), self.exact, self.certain)
        part.whole = self.whole if isinstance(self, Part) else self
        part.value, part.phase, part.computes, part.is_checked = value, self.phase, False, True
        part.is_guarded = self.is_guarded
        return part


class Part(Access):
    """A pointer's worth of an access, or one of the places where it may be. It is in no list."""

    __slots__ = ("whole",)

    whole: Access


class Stored(NamedTuple):
    """The pointers that a load may read, or that a call may return."""

    values: list[Value]
    latest: bool
    """It reads the last that was stored, and not, say, any element of an array."""
    vague: bool = False
    """Some of them may well be impossible, so no finding may rest on one."""
