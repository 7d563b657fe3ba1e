"""Turns a kernel's summary into the accesses of one launch."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from irls.analysis.memory.access import Access
from irls.analysis.memory.call_sites import Summarizers
from irls.analysis.memory.effects import Constants, Effect, Kind, Summary
from irls.analysis.memory.replay import Replay
from irls.analysis.memory.threads import TEAMWORK, Grid, Teamwork
from irls.analysis.pointers.values import Values
from irls.analysis.scalar.extents import Extent
from irls.analysis.scalar.linear import ZERO, Linear
from irls.analysis.scalar.offsets import Spread
from irls.dialects import launches
from irls.dialects.launches import READ_ONLY, Passed, Ports
from irls.ir.graph import Operation, Use, Value

_TRANSFERS = ("read", "write")


class Bound(NamedTuple):
    """A buffer as one launch gives it to its kernel."""

    use: Use
    start: Linear
    length: Linear | None
    size: Linear | None
    is_read_only: bool
    accesses: list[Access]
    """Those that the kernel's body is seen to make."""


class Launch:
    def __init__(self, values: Values, summarizers: Summarizers, op: Operation) -> None:
        self._values = values
        self._summarizers = summarizers
        self._op = op
        self._table = table = launches.launch_of(op)
        self._grid = Grid(*(self._sizes(op.group(*one)) for one in (table.groups, table.threads)))
        self.bound: list[Bound] = []
        self.accesses: list[Access] = []
        self.reads_elsewhere = self.writes_elsewhere = False
        if 0 in (*self._grid.groups, *self._grid.threads):
            return
        # The kernel is not worth a summary if it can only work on values.
        given = [one for one in launches.buffers(op) if one.use and not one.value.type.is_tensor]
        followed = self._follow() if given or not op.model.pure else None
        if followed is None:
            self.reads_elsewhere = self.writes_elsewhere = not (table.bindings or op.model.pure)
        for one in given:
            assert one.use is not None
            self._bind(one, one.use, None if followed is None else followed.get(one.use, []))

    def _sizes(self, uses: list[Use]) -> tuple[int | None, ...]:
        known = (self._values.evaluator.of(use.value).known for use in uses)
        return tuple(None if one is None or one < 0 else one for one in known)

    def _follow(self) -> dict[Use, list[Access]] | None:
        op, context, names = self._op, self._values.context, launches.kernels(self._op)
        kernel = context.kernel(names[0], op) if len(names) == 1 else None
        ports = launches.ports(op, kernel.parameters) if kernel else None
        summary = self._summary(names[0], ()) if ports else None
        if kernel is None or ports is None or summary is None:
            return None
        if not (self._table.bindings or op.model.pure):
            inner = {one.kind for one in summary.effects if one.parameter < 0}
            self.reads_elsewhere = summary.reads_elsewhere or bool(inner)
            self.writes_elsewhere = summary.writes_elsewhere or bool(inner - {"read"})
        effects, samples = _own(summary), list[Effect]()
        if kernel.is_short and any(map(_is_open, effects)):
            constants = self._constants(ports)
            summary = self._summary(names[0], constants) or summary
            effects, samples = _own(summary), self._samples(names[0], constants, summary)
        uses = ports.uses()
        passed = [uses.get(number) for number in range(max(uses, default=-1) + 1)]
        replay = Replay(self._values, {}, op, passed, Summary())
        found: dict[Use, list[Access]] = {}
        for effect in (*effects, *samples):
            if (access := replay.access(effect)) is not None:
                access.is_sample = effect in samples
                found.setdefault(access.use, []).append(access)
        return found

    def _summary(self, name: str, constants: Constants) -> Summary | None:
        found = self._values.context.summary(self._summarizers(constants), name, self._op)
        return found if found and found.from_body else None

    def _constants(self, ports: Ports) -> Constants:
        integers = {n: use.value for n, use in ports.numbers.items() if use.value.type.is_integer}
        known = {n: self._values.evaluator.of(value).known for n, value in integers.items()}
        return tuple((n, number) for n, number in known.items() if number is not None)

    def _samples(self, name: str, constants: Constants, whole: Summary) -> list[Effect]:
        """What single threads certainly do. `whole` is the summary of any thread."""
        if not (self._grid.groups or self._grid.threads):
            return []

        def done_by(thread: Constants) -> list[Effect]:
            summary = self._summary(name, (*constants, *thread))
            return list(filter(_is_decided, _own(summary))) if summary else []

        team = self._values.context.summary(TEAMWORK, name, self._op) or Teamwork(True, True, True)
        effects = _own(whole)
        found = done_by(self._grid.first() if team.elects else self._grid.last())
        misses = _transfers(effects) - _transfers(found) or any(map(self._strides_by_grid, found))
        if misses and not team.elects:
            counts = (number for _, number in constants if isinstance(number, int))
            for thread in (self._grid.first(), *self._grid.around(counts)):
                found += done_by(thread)
        # Another thread may have written what this one is the first to read.
        first = {one.parameter: one.kind for one in reversed(effects)}
        fresh = {n for n in first if first[n] == "read" and not whole.moves_pointers}
        if team.has_barriers or team.has_atomics or whole.writes_elsewhere:
            fresh -= {one.parameter for one in effects if one.kind != "read"}
        found = [one._replace(computes=one.computes and one.parameter in fresh) for one in found]
        return [one for one in dict.fromkeys(found) if one not in effects]

    def _strides_by_grid(self, effect: Effect) -> bool:
        """Then the last thread may go round its loop once less than others."""
        extent, width = effect.extent, self._grid.width
        repeats = extent.repeats if extent and width > 1 else ()
        return any(extent and stride == width * extent.size.constant for _, stride in repeats)

    def _bind(self, passed: Passed, use: Use, seen: list[Access] | None) -> None:
        start = self._bytes(passed.offset) or ZERO
        length, size = self._bytes(passed.length), self._bytes(passed.size)
        whole = Extent(length) if length else None
        for access in seen or ():
            access.shift = access.shift.plus(start)
            if access.extent is None:
                access.shift, access.extent = start, whole
        self.bound.append(Bound(use, start, length, size, passed.access == READ_ONLY, seen or []))
        found = list(seen or ())
        for kind, certain in _stated(passed, seen):
            found.append(access := Access(kind, use, start, whole, certain=certain))
            access.computes = False
        if self._op.model.pure:
            # Its results are new values, wherever a later pass decides to build them.
            found = [one for one in found if one.kind == "read"]
            found.append(Access("capture", use))
        self.accesses += found

    def _bytes(self, value: Value | None) -> Linear | None:
        """A negative length stands for all that is left."""
        number = self._values.evaluator.of(value) if value else None
        return None if number and (number.known or 0) < 0 else number


def _stated(passed: Passed, seen: list[Access] | None) -> Iterator[tuple[Kind, bool]]:
    """What the launch says that it does, as far as the kernel's body does not show it."""
    kinds = {one.kind for one in seen or ()}
    if passed.access is None:
        if seen is None:
            yield "unknown", False
        return
    reads, writes = passed.access & READ_ONLY, passed.access > READ_ONLY
    if reads and seen is None:
        yield "read", True
    # A binding must be alive, whatever the kernel makes of it.
    is_used = any(one.certain and one.kind in _TRANSFERS for one in seen or ())
    if writes and ("write" not in kinds or not is_used):
        yield "write", not is_used
    elif seen is not None and not is_used:
        yield "read", True


def _own(summary: Summary) -> list[Effect]:
    """Those on parameters. Many threads store, and free, in no order that a caller could tell."""
    return [
        Effect(one.parameter, "unknown") if one.kind == "free" else one._replace(value=None)
        for one in summary.effects
        if one.parameter >= 0
    ]


def _is_open(effect: Effect) -> bool:
    """Whether constants may tell more of it."""
    if effect.kind not in _TRANSFERS:
        return False
    extent = effect.extent
    return not effect.certain or extent is None or bool(effect.offset.terms or extent.size.terms)


def _is_decided(effect: Effect) -> bool:
    """A choice of offsets may be a guard, as in `i < n ? i : 0`."""
    return effect.certain and not any(isinstance(term, Spread) for term, _ in effect.offset.terms)


def _transfers(effects: list[Effect]) -> set[tuple[int, Kind]]:
    return {(one.parameter, one.kind) for one in effects if one.kind in _TRANSFERS}
