"""The source variables that a function's pointers are, by its debug information."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from irls.analysis.memory.memory import Memory
from irls.analysis.paths.debug_types import DebugTypes, Distance, Pointee
from irls.analysis.scalar.linear import ZERO
from irls.analysis.scalar.mem2reg import Merge, Term
from irls.dialects.callees import pick_one
from irls.ir.graph import Mention, Use, Value
from irls.ir.llvm.debug_records import Described, described, described_global, fields, source_name

_RECORDS_READ = 8
"""For each pointer. Inlining gives one as many variables as it was passed to functions."""


class Variable(NamedTuple):
    name: str
    pointee: Pointee
    """What is at the address. For the memory of a variable, that is the variable itself."""


class Variables:
    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self._aliases = memory.values.context.alias
        self.types = DebugTypes(self._aliases)
        self._known: dict[Term, tuple[Variable, ...]] = {}

    def of(self, base: Term) -> tuple[Variable, ...]:
        """In the order in which they are given it, so that a parameter comes before its copies."""
        if base not in self._known:
            self._known[base] = tuple(dict.fromkeys(self._find(base)))
        return self._known[base]

    def _find(self, base: Term) -> Iterator[Variable]:
        if isinstance(base, Value) and (symbol := self._memory.allocations.symbol(base)):
            if symbol.is_llvm and (stated := described_global(symbol, self._aliases)):
                yield from self._variable(stated)
            return
        own = self._records.get(base.slot, []) if isinstance(base, Merge) else []
        records = [(mention, True) for mention, _ in own[:_RECORDS_READ]]
        for mention, is_stored in records + self._records.get(base, [])[:_RECORDS_READ]:
            stated = described(mention, self._aliases)
            if stated is not None and not is_stored:
                yield from self._variable(stated)
            elif stated is not None and stated.is_address:
                yield from self._variable(stated._replace(is_address=False))

    def _variable(self, stated: Described) -> Iterator[Variable]:
        variable = fields(stated.variable, self._aliases)
        name, type_ = source_name(variable), variable.get("type")
        if name and stated.is_address and not stated.offset:
            yield Variable(name, Pointee(type_, "."))
        elif name and not stated.is_address:
            held = self.types.pointers_at(type_, Distance(stated.offset))
            if len(held) == 1:
                yield Variable(name + "".join(held[0].selectors), held[0].pointee)

    @cached_property
    def _records(self) -> dict[Term, list[tuple[Mention, bool]]]:
        """Still unread. With each, whether it is about a slot that the pointer is stored in."""
        memory, found = self._memory, dict[Term, list[tuple[Mention, bool]]]()
        slots: set[Value] = set()
        given: list[tuple[int, Value, Mention]] = []
        for mention in memory.values.graph.mentions:
            value = mention.target
            if not (isinstance(value, Value) and value.type.is_pointer):
                continue
            given.append((mention.statement.line, value, mention))
            if value not in slots and memory.allocations.storage(value) == "stack":
                slots.add(value)
                given += ((use.op.statement.line, use.value, mention) for use in _stored_in(value))
        for _, value, mention in sorted(given, key=lambda one: one[0]):
            base, offset, _ = memory.origins.address(value)
            if offset == ZERO:
                found.setdefault(base, []).append((mention, value is not mention.target))
        return found


def _stored_in(slot: Value) -> Iterator[Use]:
    for use in slot.uses:
        details = use.op.model.memory
        stored = pick_one(use.op, details.stores) if details else None
        if stored is not None and stored is not use and stored.value.type.is_pointer:
            yield stored
