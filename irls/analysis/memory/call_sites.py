"""Finds the summary that holds at each call, and turns it into accesses."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from irls.analysis.body import Summarizer
from irls.analysis.memory.access import Access, Stored
from irls.analysis.memory.effects import AMID, UNKNOWN, Constants, Pairs, Summary, stated_summary
from irls.analysis.memory.replay import Replay, in_caller
from irls.analysis.pointers.objects import Step, aliased
from irls.analysis.pointers.values import Values
from irls.analysis.scalar.linear import Linear
from irls.ir.graph import Operation, Use, Value

Summarizers = Callable[[Constants], Summarizer[Summary]]
"""Gives the summarizer for a callee some of whose arguments are known."""

SymbolOf = Callable[[Value], str | None]
"""The function or the constant that a pointer certainly is."""


class CallSites:
    """The part of `Accesses` that deals with summaries."""

    def __init__(self, values: Values, summarizers: Summarizers) -> None:
        self._values = values
        self._summarizers = summarizers
        self._by_name: dict[str, Summary] = {}
        self.all: list[Access] = []
        """In reverse postorder, without those that `Mem2Reg.explained` has."""
        self.calls: dict[Operation, Summary] = {}
        self.copies: list[tuple[Access, Access]] = []
        """The read and the write of each copy whose ranges must not overlap."""
        self.structured_in_callees: list[tuple[Access, Access, Pairs]] = []
        self.writes_elsewhere: set[Operation] = set()
        """Operations that may write any memory that has escaped."""
        self.reads_elsewhere: set[Operation] = set()
        self.acquires: set[Operation] = set()
        """Atomic reads, after which what other threads wrote to such memory may show."""
        self.transfers: dict[Operation, None] = {}
        """In reverse postorder, the operations that may move or call a pointer."""
        self.open_calls: set[Operation] = set()
        """They count as unknown until it is known what they call, or pass to be called."""
        self.deciding: list[Value] = []
        """What callees are passed that, as a constant, would give them a better summary."""
        self.derived: dict[Value, Step] = {}
        self.stored: dict[Value, Stored] = {}
        self.members: dict[Value, dict[int, Value]] = {}
        """The pointers in the aggregates that calls return, by their offsets."""

    def in_caller(self, number: Linear, call: Operation, passed: list[Use]) -> Linear | None:
        return in_caller(self._values, number, call, passed)

    def changing_elsewhere(self) -> set[Operation]:
        return self.writes_elsewhere | self.acquires

    def clobbers(self, op: Operation) -> bool:
        """Whether it may have changed any memory that has escaped, if it returns."""
        if op not in self.writes_elsewhere:
            return op in self.acquires
        return op not in self.calls or not self.calls[op].returns_unclobbered

    def _summary(
        self, op: Operation, name: str | None, passed: list[Use], symbol_of: SymbolOf | None = None
    ) -> Summary:
        """Without `symbol_of`, a call that depends on a pointer's origin is left open."""
        context = self._values.context
        summary = self._by_name.get(name) if name else None
        if name and summary is None:
            summary = context.summary(self._summarizers(()), name, op) or UNKNOWN
            # Another symbol table's names mean nothing here.
            if summary.symbols and "::@" in name:
                summary = summary.without_symbols()
            if self._values.graph.function is not None:
                self._by_name[name] = summary
        if summary is not None and summary.takes_bindings:
            return UNKNOWN
        is_open = name is None
        if name and summary and summary.deciding:
            given = {
                number: passed[number].value for number in summary.deciding if number < len(passed)
            }
            is_open = symbol_of is None and not all(one.type.is_plain for one in given.values())
            if not is_open:
                summary = self._specialized(op, name, given, symbol_of) or summary
        if summary is not None and summary.from_body and not is_open:
            return summary
        symbol = context.symbol(name, op) if name else None
        if symbol_of is None and (is_open or (symbol and aliased(symbol.op))):
            self.open_calls.add(op)
            self.transfers[op] = None
        stated = stated_summary(symbol.op, context, op) if symbol else stated_summary(op, context)
        return stated._replace(checks=summary.checks) if summary and summary.checks else stated

    def _specialized(
        self, op: Operation, name: str, given: dict[int, Value], symbol_of: SymbolOf | None
    ) -> Summary | None:
        constants: list[tuple[int, int | str]] = []
        for number, value in given.items():
            known: int | str | None = None
            if value.type.is_integer:
                known = self._values.evaluator.of(value).known
            elif symbol_of is not None:
                known = symbol_of(value)
            if known is None:
                self.deciding.append(value)
            else:
                constants.append((number, known))
        if not constants or "::@" in name:
            return None
        summary = self._values.context.summary(self._summarizers(tuple(constants)), name, op)
        return summary if summary and summary.from_body else None

    def _replay(self, op: Operation, passed: list[Use], summary: Summary) -> None:
        self.calls[op] = summary
        replay = Replay(self._values, self.derived, op, passed, summary)
        self.all += filter(None, map(replay.access, summary.effects))
        for read, write, kind in summary.pairings:
            source, target = replay.access(read), replay.access(write)
            if source and target and kind == "copy":
                self.copies.append((source, target))
            elif source and target:
                self.structured_in_callees.append((source, target, kind))
        if op.results:
            self._note_result(op.results[0], replay, summary)
        if summary.moves_pointers:
            self.transfers[op] = None

    def _note_result(self, result: Value, replay: Replay, summary: Summary) -> None:
        if summary.returns is not None:
            if (step := replay.step(summary.returns)) is not None:
                self.derived[result] = step
        elif summary.choices:
            self._note_choices(result, list(map(replay.pointer, summary.choices)))
        elif summary.members:
            members = ((offset, replay.pointer(pointer)) for offset, pointer in summary.members)
            self.members[result] = {offset: one for offset, one in members if one is not None}

    def _note_choices(self, result: Value, choices: Sequence[Value | None]) -> None:
        if choices and None not in choices:
            self.stored[result] = Stored(list(filter(None, choices)), False, True)

    def _replay_any(self, op: Operation, passed: list[Use], summaries: list[Summary]) -> Summary:
        """For a call of one of several functions. Returns what holds of the call itself."""
        results: list[Value | None] = []
        for summary in summaries:
            replay = Replay(self._values, self.derived, op, passed, summary)
            for access in filter(None, map(replay.access, summary.effects)):
                access.certain, access.indirect, access.phase = False, True, AMID
                self.all.append(access)
            returned = [summary.returns] if summary.returns else summary.choices
            results += list(map(replay.pointer, returned)) or [None]
            if summary.returns and 0 <= summary.returns[0] < len(passed):
                self.all.append(Access("capture", passed[summary.returns[0]], certain=False))
        if op.results:
            self._note_choices(op.results[0], results)
        self.calls[op] = Summary(
            min(one.parameters for one in summaries),
            writes_elsewhere=any(one.writes_elsewhere for one in summaries),
            reads_elsewhere=any(one.reads_elsewhere for one in summaries),
            recursive=any(one.recursive for one in summaries),
            returns_twice=any(one.returns_twice for one in summaries),
            frees_by_state=True,
        )
        return self.calls[op]
