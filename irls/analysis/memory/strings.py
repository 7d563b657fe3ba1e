"""What is known of the C strings that calls are given, and so how many bytes those calls touch."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator
from itertools import count
from typing import Literal

from irls.analysis.budget import Answer
from irls.analysis.memory.access import Access
from irls.analysis.memory.aliasing import WRITES, Aliasing
from irls.analysis.memory.characters import BYTES_KEPT, Pieces, Text, least_printed, text_of
from irls.analysis.memory.reaching import Reach
from irls.analysis.memory.transfers import character_size
from irls.analysis.pointers.initializers import Initializers
from irls.analysis.scalar.extents import Extent
from irls.analysis.scalar.linear import ZERO, Linear, unknown
from irls.dialects import calls
from irls.dialects.callees import pick, pick_one
from irls.ir.graph import Operation, Use, Value
from irls.ir.models.memory import NO_DETAILS, MemoryModel

_COPIES_FOLLOWED = 8
_PIECES_KEPT = 128
_OTHER_WRITES_PASSED = 30
_ONE = Linear(1)

_Run = tuple[int, bytes, int | None]
"""Where a write starts, the bytes that it begins with, and how many it writes if that is known."""


class Strings:
    def __init__(self, aliasing: Aliasing, reach: Reach, initializers: Initializers) -> None:
        self._aliasing = aliasing
        self._values = aliasing.values
        self._reach = reach
        self._initializers = initializers
        self._texts: dict[tuple[Use, int], Text] = {}
        self._depth = 0
        self.calls: dict[Operation, MemoryModel] = {}
        """Those that take a string, in reverse postorder."""
        self._measures: dict[object, list[Operation]] = {}
        """The calls to `strlen`, by the address that they are given."""
        model_of = self._values.callees.model_of
        for op, accesses in aliasing.by_op.items():
            details = model_of(op).memory
            if details is not None and (source := pick_one(op, details.string)) and accesses:
                self.calls[op] = details
                if details.text == "measures" and details.limit is None and op.results:
                    address = aliasing.origins.address(source.value)[:2]
                    self._measures.setdefault((address, details.wide), []).append(op)

    def touched(self, call: Operation) -> Iterator[Access]:
        """What a call certainly reads and writes. It may well go further."""
        details, unit = self.calls[call], self._unit(call)
        source, limit = pick_one(call, details.string), self._limit(call)
        if unit is None or source is None or limit == 0:
            return
        target = self._destination(call)
        if not any(use and self._is_sized(use) for use in (source, target)):
            return
        text = self.text(source, unit)
        if details.text == "formats":
            if target and limit is not None:
                printed = min(self._printed(source, text) + 1, limit)
                yield self._access("write", target, ZERO, Linear(printed * unit))
            return
        if limit is not None:
            yield self._access("read", source, ZERO, Linear(min(text.least + 1, limit) * unit))
        if target is None or details.text == "pads":
            return
        before = (
            self.text(target, unit) if details.text == "appends" else text_of(bytes(unit), unit)
        )
        if details.text == "appends":
            yield self._access("read", target, ZERO, Linear((before.least + 1) * unit))
        taken = min(text.least, limit or 0)
        yield self._access("write", target, Linear(before.least * unit), Linear((taken + 1) * unit))
        if details.limit is None and before.length and text.length:
            size = before.length.plus(text.length).plus(_ONE)
            yield self._access("write", target, ZERO, size.times(unit))

    def resolved(self, number: Linear) -> Linear:
        """With the lengths of strings in the place of what `strlen` returns."""
        if not self.calls:
            return number
        return number.substituted(lambda term: self._length(term) or unknown(term)) or number

    def at_least(self, number: Linear) -> int | None:
        """No length is negative."""
        grows = all(factor > 0 and self.measured(term) for term, factor in number.terms)
        return number.constant if grows else None

    def measured(self, term: object) -> Text | None:
        """The string that a value is the length of."""
        op = term.op if isinstance(term, Value) else None
        details = self.calls.get(op) if op else None
        return self._source_text(op) if op and details and details.text == "measures" else None

    def known_source(self, call: Operation) -> Use | None:
        text = self._source_text(call) if call in self.calls else None
        return pick_one(call, self.calls[call].string) if text and text.known else None

    def size_of_duplicate(self, target: Value) -> Linear | None:
        text = self._duplicated(target)
        return text.length.plus(_ONE).times(text.unit) if text and text.length else None

    def text(self, pointer: Use, unit: int) -> Text:
        """The string behind an operand, as its operation finds it."""
        if (pointer, unit) not in self._texts:
            if self._depth >= _COPIES_FOLLOWED:
                return Text(b"", unit)
            self._texts[pointer, unit] = Text(b"", unit)
            self._depth += 1
            read = self._access("read", pointer, ZERO, unknown(pointer))
            found = self._constant(read, unit) or self._written(read, unit)
            if found.length is None:
                found = found._replace(length=self._earlier_measure(read, unit))
            self._depth -= 1
            self._texts[pointer, unit] = found
        return self._texts[pointer, unit]

    def _details(self, op: Operation) -> MemoryModel:
        return self._values.callees.model_of(op).memory or NO_DETAILS

    def _unit(self, op: Operation) -> int | None:
        return character_size(self._values, self._details(op))

    def _source_text(self, call: Operation) -> Text | None:
        source, unit = pick_one(call, self._details(call).string), self._unit(call)
        return self.text(source, unit) if source and unit else None

    def _destination(self, call: Operation) -> Use | None:
        model = self._values.callees.model_of(call)
        which = (0,) if self.calls[call].text == "formats" else model.writes
        return next(iter(pick(call, *which)), None)

    def _limit(self, call: Operation) -> int | None:
        """In characters. None if there is one that is not known."""
        if self.calls[call].limit is None:
            return BYTES_KEPT * BYTES_KEPT
        number = self._number(pick_one(call, self.calls[call].limit))
        return number if number is not None and number >= 0 else None

    def _number(self, use: Use | None) -> int | None:
        return self.resolved(self._values.evaluator.of(use.value)).known if use else None

    def _length(self, term: object) -> Linear | None:
        text = self.measured(term)
        if text is None or not isinstance(term, Value) or term.op is None:
            return None
        if self.calls[term.op].limit is None:
            return text.length
        limit = self._limit(term.op)
        is_known = limit is not None and (text.ends or limit <= text.least)
        return Linear(min(text.least, limit or 0)) if is_known else None

    def _is_sized(self, use: Use) -> bool:
        size = self._aliasing.allocations.size
        objects = self._aliasing.origins.of(use.value).objects
        return any(size(one) or one.op in self.calls for one in objects)

    def _access(
        self, kind: Literal["read", "write"], use: Use, shift: Linear, size: Linear
    ) -> Access:
        access = Access(kind, use, shift, Extent(size), exact=True)
        self._aliasing.locate([access])
        return access

    def _printed(self, format_: Use, text: Text) -> int:
        passed = calls.arguments(format_.op)
        given = passed[passed.index(format_) + 1 :] if format_ in passed else []

        def string(number: int, is_wide: bool) -> int:
            # What `%s` takes in a wide format differs between libraries.
            is_alike = number < len(given) and is_wide == (text.unit > 1)
            return self.text(given[number], text.unit).least if is_alike else 0

        return least_printed(text.characters, string)

    def _duplicated(self, target: object) -> Text | None:
        op = target.op if isinstance(target, Value) else None
        details = self.calls.get(op) if op else None
        is_whole = details and details.text == "duplicates" and details.limit is None
        return self._source_text(op) if op and is_whole else None

    def _constant(self, read: Access, unit: int) -> Text | None:
        base, offset, _ = read.address
        if not isinstance(base, Value) or not self._initializers.fixed(base):
            return None
        if offset.terms or offset.constant < 0:
            return Text(b"", unit)
        return text_of(self._initializers.string(base, offset.constant, unit, BYTES_KEPT), unit)

    def _written(self, read: Access, unit: int) -> Text:
        """From the writes that come before a read on every path, if no other is among them."""
        cfg, pieces = self._values.cfg, Pieces(unit)
        passed: dict[Operation, bool] = {}
        others = count()
        length: Linear | None = None

        def ends_at(op: Operation, in_step: bool, returned: bool) -> Answer:
            nonlocal length
            if not self._may_change(op, read):
                return _goes_on(others)
            if not (in_step and returned and cfg.precedes(op, read.op)):
                return Answer.UNKNOWN
            if op not in passed:
                length = length if passed else self._length_left_by(op, read, unit)
                pieces.add(*self._run(op, read, unit))
                passed[op] = pieces.is_settled
            return Answer.UNKNOWN if len(passed) > _PIECES_KEPT else Answer.of(passed[op])

        reached = self._reach.back_from(read, ends_at)
        if reached is Answer.UNKNOWN:
            return Text(b"", unit)
        base, offset, _ = read.address
        if reached is Answer.YES and not offset.terms and (first := self._duplicated(base)):
            pieces.add(-offset.constant, first.known, None)
            length = length if passed or offset.constant or first.unit != unit else first.length
        text = pieces.text
        return text if text.ends else text._replace(length=length)

    def _may_change(self, op: Operation, read: Access) -> bool:
        aliasing = self._aliasing
        if op in aliasing.accesses.writes_elsewhere and not self._reach.is_private(read):
            return True
        accesses = aliasing.by_op.get(op, ())
        return any(one.kind in WRITES and aliasing.may_alias(read, one) for one in accesses)

    def _only_write(self, op: Operation, read: Access) -> tuple[Access, int] | None:
        """An operation's write, with the bytes from the read's start to its own."""
        aliasing = self._aliasing
        writes = [one for one in aliasing.by_op.get(op, ()) if one.kind in WRITES]
        if len(writes) != 1 or not writes[0].certain or op in aliasing.accesses.writes_elsewhere:
            return None
        distance = aliasing.distance(read, writes[0])
        start = self.resolved(distance).known if distance else None
        return None if start is None else (writes[0], start)

    def _length_left_by(self, op: Operation, read: Access, unit: int) -> Linear | None:
        """Of the string that a call has just copied, or appended to."""
        found, details = self._only_write(op, read), self.calls.get(op)
        if not (found and details) or found[1] or details.limit is not None:
            return None
        text = self._source_text(op)
        before = self.text(found[0].use, unit).length if details.text == "appends" else ZERO
        is_known = text and text.unit == unit and details.text != "formats"
        return before.plus(text.length) if is_known and before and text and text.length else None

    def _run(self, op: Operation, read: Access, unit: int) -> _Run:
        if (found := self._only_write(op, read)) is None:
            return 0, b"", None
        (write, start), details = found, self._details(op)
        if op in self.calls:
            return self._run_of_string(write, start)
        extent = write.extent if write.exact and write.extent and not write.extent.repeats else None
        if extent is None:
            return 0, b"", None
        size = self.resolved(extent.size).known
        if size is None or size < 0:
            return start, b"", None
        source = next(iter(pick(op, *self._values.callees.model_of(op).reads)), None)
        is_plain = not (details.partial or details.offsets)
        if details.copy and source and details.length is not None and is_plain:
            return start, self.text(source, unit).known[:size], size
        if (filler := self._number(pick_one(op, details.fills))) is not None:
            one = self._encoded(filler, self._unit(op) or 1, unit)
            return start, (one * min(size, BYTES_KEPT))[:size], size
        stored = write.value if details.stores is not None else None
        number = self._values.evaluator.of(stored).known if stored else None
        is_bytes = stored and stored.type.is_integer and size <= BYTES_KEPT
        return (
            start,
            self._encoded(number, size, unit) if is_bytes and number is not None else b"",
            size,
        )

    def _run_of_string(self, write: Access, start: int) -> _Run:
        op = write.op
        how, text, limit = self.calls[op].text, self._source_text(op), self._limit(op)
        if text is None or limit is None or how == "formats":
            return start, b"", None
        size, data = limit * text.unit, text.known
        if how == "pads":
            return start, data.ljust(min(size, BYTES_KEPT) * text.ends, b"\0")[:size], size
        if how == "appends":
            before = self.text(write.use, text.unit)
            if not before.ends:
                return start, before.known, None
            if text.least >= limit:
                return start, before.known[: -text.unit] + data[:size] + bytes(text.unit), None
            data = before.known[: -text.unit] + data
        return start, data, len(data) if text.ends else None

    def _encoded(self, number: int, size: int, unit: int) -> bytes:
        """Nothing, where the byte order matters and is not stated."""
        stated = self._values.context.data_layout().specification.split("-")
        data = (number % (1 << 8 * size)).to_bytes(size, "big" if "E" in stated else "little")
        is_plain = size <= unit or not number or "e" in stated or "E" in stated
        return data if is_plain else b""

    def _place(self, op: Operation) -> tuple[int, int]:
        node = self._values.cfg.node_of[op.index]
        return node.number if node else -1, op.index

    def _earlier_measure(self, read: Access, unit: int) -> Linear | None:
        """What `strlen` returned for the same string, if nothing has written it since."""
        cfg, measures = self._values.cfg, self._measures.get((read.address[:2], unit > 1), [])
        end, others = bisect_left(measures, self._place(read.op), key=self._place), count()
        earlier = reversed(measures[max(0, end - _COPIES_FOLLOWED) : end])
        if (measure := next((op for op in earlier if cfg.precedes(op, read.op)), None)) is None:
            return None

        def ends_at(op: Operation, _in_step: bool, _returned: bool) -> Answer:
            if cfg.precedes(op, measure) or cfg.reaches(measure, op) is Answer.NO:
                return Answer.YES
            return Answer.UNKNOWN if self._may_change(op, read) else _goes_on(others)

        is_kept = self._reach.back_from(read, ends_at) is not Answer.UNKNOWN
        return self.resolved(unknown(measure.results[0])) if is_kept else None


def _goes_on(others: Iterator[int]) -> Answer:
    """Past one more write to other memory. Without a limit, many calls would take squared time."""
    return Answer.NO if next(others) < _OTHER_WRITES_PASSED else Answer.UNKNOWN
