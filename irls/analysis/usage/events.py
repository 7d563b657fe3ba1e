"""What operations do that a memory report counts. Those of one operation happen in their order."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import NamedTuple

from irls.analysis.scalar.mem2reg import Term
from irls.analysis.usage.report import Pool
from irls.ir.data_layout import Layout
from irls.ir.graph import Operation, Use, Value

Dimension = tuple[Value, int]
Position = tuple[int, ...]
Member = tuple[Value, Position]
"""Of an aggregate, such as a lowered memref's descriptor."""
Question = Term | Dimension | Member
"""What has a number, or is a pointer, at each point of a run."""

HEAP = Pool("heap")


class Size(NamedTuple):
    """A product, whose factors are evaluated each time the event happens."""

    unit: int | None
    """In bytes. None if the size is not known."""
    factors: tuple[Question, ...] = ()


def size_of(shaped: Value, layout: Layout) -> Size:
    """Of all the elements of a memref or a tensor."""
    sizes = shaped.type.dimensions
    element = None if sizes is None else layout.of(shaped.type.scalar)
    if sizes is None or element is None:
        return Size(None)
    unit = element.size
    for size in sizes:
        unit *= 1 if size is None else size
    return Size(unit, tuple((shaped, place) for place, size in enumerate(sizes) if size is None))


@dataclass(frozen=True, eq=False)
class Event:
    op: Operation
    _: KW_ONLY
    is_after: bool = False
    """It happens when the operation has ended, with its regions, and not when it starts."""


@dataclass(frozen=True, eq=False)
class Allocate(Event):
    value: Value | None
    """What stands for the buffer from now on, also where control flow hands it on."""
    size: Size
    pool: Pool = HEAP
    name: str | None = None
    """The default is that of the value."""
    type: str | None = None
    callee: str | None = None
    is_predicted: bool = False
    is_dormant: bool = False
    """It takes up no room until a `Revive`."""
    is_counted: bool = False
    """It is released with its last reference."""
    users: tuple[Operation, ...] = ()
    """Of a predicted buffer, if all are known."""


@dataclass(frozen=True, eq=False)
class Revive(Event):
    """The start of a stack slot's lifetime."""

    slot: Allocate


@dataclass(frozen=True, eq=False)
class Free(Event):
    buffer: Value | Allocate
    """A pointer, or the latest buffer of an allocation."""
    condition: Value | None = None
    retained: tuple[Value, ...] = ()
    """It frees nothing that one of these points to."""
    is_certain: bool = True


@dataclass(frozen=True, eq=False)
class Drop(Event):
    """The free that deallocation will add for a tensor's buffer, if `maker` allocated that."""

    buffer: Value
    maker: Operation
    retained: tuple[Value, ...]


@dataclass(frozen=True, eq=False)
class Unwind(Event):
    """The end of a scope on the stack."""

    slots: tuple[Allocate, ...]


@dataclass(frozen=True, eq=False)
class Transfer(Event):
    """A copy."""

    size: Size
    source: str | None
    target: str | None
    reason: str | None = None
    """Why bufferization will make it, if it is hidden."""
    callee: str | None = None


@dataclass(frozen=True, eq=False)
class Call(Event):
    """Of a function that has a body."""

    callee: str


@dataclass(frozen=True, eq=False)
class Cell(Event):
    """A load or a store of an integer in a short memref, where lowered frees keep their flags."""

    buffer: Value
    index: Question
    stored: Value | None


@dataclass(frozen=True, eq=False)
class Uncounted(Event):
    """The report may be wrong about it. Wherever it can run, it makes the report inexact."""

    why: str
    is_bounded: bool = False
    """It cannot make the peak higher."""


class Prediction(NamedTuple):
    """What bufferization will add to a function."""

    events: Sequence[Event]
    homes: Mapping[Value, Value]
    """For a tensor, the value that stands for its buffer."""
    copies: Mapping[Use | tuple[Term, Term], Value]
    """What is handed on instead: by an operand, or to a phi in place of a value."""


NO_PREDICTION = Prediction((), {}, {})
