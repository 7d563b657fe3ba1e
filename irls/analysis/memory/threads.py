"""Single threads of a launch, as the constants for which to summarize its kernel.

What one thread certainly does, the launch certainly does. The threads at the edges of the grid,
and of any count that the kernel is passed, are those that overrun a buffer.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from irls.analysis.body import Body, Context, Summarizer
from irls.analysis.memory.effects import Constants
from irls.dialects import calls
from irls.dialects.effects import is_atomic
from irls.dialects.launches import parameters_of
from irls.ir.attributes import UNIT
from irls.ir.graph import Graph, Operation, Value
from irls.ir.types import Opaque

_INDICES = ("group", "thread", "groups", "threads", "global")
_DIMENSIONS = ("x", "y", "z")
_COUNTS_TRIED = 2

Sizes = tuple[int | None, ...]


class Grid(NamedTuple):
    """In each dimension. None is not known."""

    groups: Sizes
    threads: Sizes

    @property
    def width(self) -> int:
        """How many threads there certainly are along x."""
        return (_padded(self.groups)[0] or 1) * (_padded(self.threads)[0] or 1)

    def first(self) -> Constants:
        return self._at([0] * len(_DIMENSIONS), [0] * len(_DIMENSIONS))

    def last(self) -> Constants:
        """Where a size is not known, only the first is sure to run."""
        groups, threads = ([(size or 1) - 1 for size in _padded(sizes)] for sizes in self)
        return self._at(groups, threads)

    def around(self, counts: Iterable[int]) -> Iterator[Constants]:
        """Those on both sides of a test such as `i < n`, also in a loop that strides by `width`."""
        threads = _padded(self.threads)[0] or 1
        for count in sorted({one for one in counts if one > 1})[-_COUNTS_TRIED:]:
            for number in (count - 1, count):
                group, thread = divmod(number % self.width, threads)
                yield self._at([group, 0, 0], [thread, 0, 0])

    def _at(self, group: list[int], thread: list[int]) -> Constants:
        groups, threads = map(_padded, self)
        overall = [
            None if a and size is None else a * (size or 0) + b
            for a, b, size in zip(group, thread, threads, strict=True)
        ]
        numbers = (*group, *thread, *groups, *threads, *overall)
        return tuple((~n, number) for n, number in enumerate(numbers) if number is not None)


class Teamwork(NamedTuple):
    """Where a kernel's thread is more than a call with its indices."""

    has_barriers: bool = False
    has_atomics: bool = False
    elects: bool = False
    """It has a region that only one of them runs."""


def _teamwork(body: Body) -> Teamwork:
    found = set[Teamwork]()
    for op in body.graph.operations:
        role = op.model.parallel.role if op.model.parallel else None
        found.add(Teamwork(role in ("barrier", "collective"), is_atomic(op), role == "single"))
        if name := calls.callee(op):
            found.add(body.context.summary(TEAMWORK, name, op) or Teamwork())
    return Teamwork(*map(any, zip(*found, strict=True)))


TEAMWORK: Summarizer[Teamwork] = Summarizer(_teamwork, Teamwork(), nameless=True)


def _padded(sizes: Sizes) -> Sizes:
    return (*sizes, *(None,) * len(_DIMENSIONS))[: len(_DIMENSIONS)]


def given_values(graph: Graph, context: Context, constants: Constants) -> dict[Value, int | str]:
    """The values of a function that these constants are for. A grid's have negative numbers."""
    known, numbered = dict(constants), parameters_of(graph)
    if min(known, default=0) < 0:
        for op in graph.operations:
            if op.model.parallel and op.model.parallel.index in _INDICES and op.results:
                row = _INDICES.index(op.model.parallel.index) * len(_DIMENSIONS)
                if (dimension := _dimension(op, context)) is not None:
                    numbered[op.results[0]] = ~(row + dimension)
    return {value: known[number] for value, number in numbered.items() if number in known}


def _dimension(op: Operation, context: Context) -> int | None:
    stated = op.attribute("dimension", context.alias) or UNIT
    while isinstance(stated, Opaque) and stated.parameters:
        stated = stated.parameters[-1]
    place = _DIMENSIONS.index(stated.word) if stated.word in _DIMENSIONS else stated.integer
    return place if place is not None and 0 <= place < len(_DIMENSIONS) else None
