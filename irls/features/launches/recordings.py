"""Where a value that holds recorded commands comes from, as far as its own unit says."""

from __future__ import annotations

from typing import NamedTuple

from irls.analysis.walk import closure
from irls.dialects import calls, flow, launches
from irls.ir.graph import Value


class Source(NamedTuple):
    symbol: str
    """The global, or the function whose result it is. It is empty for what the unit makes."""
    number: int
    """Of the operation that made it, or of the result."""
    at: int | None = None
    """The operation at which its symbol is looked up."""


def sources(value: Value) -> tuple[Source, ...]:
    behind = closure([value], lambda one: [use.value for use in flow.incoming(one) or ()])
    return tuple(filter(None, (_source(one) for one in behind if flow.incoming(one) is None)))


def _source(value: Value) -> Source | None:
    if (op := value.op) is None:
        return None
    if name := calls.callee(op):
        return Source(name, value.index, op.index)
    if name := op.spelled(launches.launch_of(op).keeps or ""):
        return Source(name, 0, op.index)
    return Source("", op.index)
