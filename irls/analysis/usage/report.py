"""A function's use of memory, as plain data. Spans and lines count from its first line."""

from __future__ import annotations

from typing import Literal, NamedTuple

from irls.analysis.usage.amounts import NOTHING, Amount
from irls.text.span import Span

Fate = Literal["freed", "scoped", "returned", "kept"]
"""How a live range ends. What is `kept` is still allocated when the function returns."""


class Pool(NamedTuple):
    storage: Literal["heap", "stack"]
    space: str | None = None
    """The memory space that the type names, if it is not the default."""

    def __str__(self) -> str:
        return self.storage if self.space is None else f"{self.storage} ({self.space})"


class Buffer(NamedTuple):
    """All that one operation allocates."""

    name: str
    span: Span
    type: str | None
    pool: Pool
    size: Amount
    """Of one allocation: the largest, if they differ."""
    times: int
    allocated: Amount
    first_line: int
    last_line: int
    last_use: int | None
    """The line after which it only takes up room, if that is known."""
    fate: Fate
    callee: str | None = None
    """The function that allocates it, if the operation is a call."""
    is_predicted: bool = False


class Copy(NamedTuple):
    span: Span
    source: str | None
    target: str | None
    size: Amount
    """Of one copy: the largest, if they differ."""
    times: int
    copied: Amount
    callee: str | None = None
    """The function that copies, if the operation is a call. `size` is then all of one call's."""
    reason: str | None = None
    """Why bufferization will make it, if it is hidden."""


class Held(NamedTuple):
    buffer: int
    """Its place in `Report.buffers`."""
    size: Amount


class Peak(NamedTuple):
    size: Amount
    span: Span
    live: tuple[Held, ...]
    """The largest first."""


class PoolUse(NamedTuple):
    pool: Pool
    peak: Amount
    allocated: Amount


class Doubt(NamedTuple):
    """Why a run may count otherwise."""

    span: Span
    message: str


class Report(NamedTuple):
    function: str
    span: Span
    """Of its name."""
    last_line: int
    buffers: tuple[Buffer, ...] = ()
    copies: tuple[Copy, ...] = ()
    peaks: tuple[Peak, ...] = ()
    """Several, if dynamic sizes decide which is highest. The likeliest comes first."""
    allocated: Amount = NOTHING
    copied: Amount = NOTHING
    pools: tuple[PoolUse, ...] = ()
    levels: tuple[tuple[int, Amount], ...] = ()
    """How much is live from each of these lines on, in the order of the text."""
    doubts: tuple[Doubt, ...] = ()
    is_bounded: bool = True
    """No run has a higher peak than `peak_bytes`, even if the report is not exact."""
    failure: str | None = None
    """Why it may be wrong altogether. That is among the doubts too."""

    @property
    def is_eventful(self) -> bool:
        return bool(self.buffers or self.copies or self.doubts)

    @property
    def peak(self) -> Amount:
        return self.peaks[0].size if self.peaks else NOTHING

    @property
    def peak_bytes(self) -> int:
        """Without what depends on dynamic sizes."""
        return max((one.size.static for one in self.peaks), default=0)

    @property
    def is_exact(self) -> bool:
        return not (self.doubts or self.allocated.terms or self.copied.terms or self.peak.terms)
