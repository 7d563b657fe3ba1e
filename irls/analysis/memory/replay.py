"""Puts a callee's summary in the terms of one call."""

from __future__ import annotations

from collections.abc import Sequence

from irls.analysis.memory.access import Access
from irls.analysis.memory.effects import Effect, Pointer, Summary
from irls.analysis.pointers.inner import Inner, literal, name_behind
from irls.analysis.pointers.objects import Step
from irls.analysis.pointers.values import Values
from irls.analysis.scalar.extents import Extent
from irls.analysis.scalar.linear import ZERO, Linear, unknown
from irls.analysis.scalar.offsets import Spread
from irls.dialects import calls
from irls.ir.graph import Operation, Use, Value, ValueKind


def in_caller(
    values: Values, number: Linear, call: Operation, passed: Sequence[Use | None]
) -> Linear | None:
    def replace(term: int | Spread) -> Linear | None:
        if isinstance(term, Spread):
            return unknown(Spread(term.offsets, (call, term.identity)))
        use = passed[term] if term < len(passed) else None
        given = values.evaluator.of(use.value) if use else None
        # The callee may cut it to 32 bits, which its summary does not show.
        return given if given and -(1 << 31) <= given.constant < 1 << 31 else None

    return number.substituted(replace)


class Replay:
    def __init__(
        self,
        values: Values,
        derived: dict[Value, Step],
        call: Operation,
        passed: Sequence[Use | None],
        summary: Summary,
    ) -> None:
        """It adds to `derived` the pointers that it makes from others."""
        self._values = values
        self._derived = derived
        self._call = call
        self._passed = passed
        self._inner = self._inner_uses(summary) if summary.inner else []

    def _inner_uses(self, summary: Summary) -> list[Use | None]:
        call, symbols, found = self._call, iter(summary.symbols), list[Use | None]()
        where = call.operands[0].where if call.operands else 0
        for kind, size in summary.inner:
            value: Value | None
            if kind == "global":
                value = self._values.global_named(next(symbols), call)
            elif kind == "null":
                value = literal(ValueKind.CONSTANT, "null", call)
            elif kind == "result":
                value = call.results[0] if call.results else None
            else:
                value = Inner(f"{calls.callee(call) or 'call'}(…)", call)
                value.root = ~len(found)
                value.is_fresh, value.size = kind == "fresh", size and self._number(size)
            found.append(Use(call, 0, value, None, call.statement, where) if value else None)
        return found

    def _number(self, number: Linear) -> Linear | None:
        return in_caller(self._values, number, self._call, self._passed) if number.terms else number

    def _use(self, root: int) -> Use | None:
        if root < 0:
            return self._inner[~root]
        return self._passed[root] if root < len(self._passed) else None

    def step(self, pointer: Pointer) -> Step | None:
        root, offset = pointer
        use = self._use(root)
        if use is None or (root < 0 and use.value.type.is_plain):
            return None
        is_loaded = isinstance(use.value, Inner) and not use.value.is_fresh
        return use.value, offset and self._number(offset), is_loaded

    def pointer(self, pointer: Pointer) -> Value | None:
        if (use := self._use(pointer[0])) is None or pointer[1] == ZERO:
            return use.value if use else None
        if (step := self.step(pointer)) is None:
            return None
        value = Inner(use.value.name, self._call)
        self._derived[value] = step
        return value

    def access(self, effect: Effect) -> Access | None:
        root, kind, offset, extent, exact, certain, computes, moved, phase, *checks = effect
        if (use := self._use(root)) is None:
            return None
        value = use.value
        is_literal = value.kind is ValueKind.CONSTANT and not value.op
        if is_literal or (not certain and value.type.is_plain):
            return None
        if offset.terms or (extent is not None and extent.size.terms):
            shift = self._number(offset)
            size = self._number(extent.size) if extent else None
            extent = Extent(size, extent.repeats) if extent and size and shift else None
            offset = shift or ZERO
        access = Access(kind, use, offset, extent, exact and extent is not None, certain)
        access.computes, access.indirect = computes, root < 0
        access.is_checked, access.is_guarded = checks
        if moved is not None and access.exact:
            access.value, access.phase = self.pointer(moved), phase
            held = access.value
            if isinstance(held, Inner) and held.op is self._call and held.name[-1] == ")":
                held.name = name_behind(value, offset)
        return access
