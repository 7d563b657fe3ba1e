"""Whether a write in place would change what a read of the same buffer sees."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from irls.analysis.body import Body
from irls.analysis.bufferization.aliasing import Aliasing
from irls.analysis.bufferization.budget import Budget
from irls.analysis.bufferization.chain import Options, walk_back
from irls.analysis.bufferization.definitions import Definitions
from irls.analysis.bufferization.order import Order
from irls.analysis.bufferization.subsets import Insertion, insertion, is_inserted_part
from irls.dialects.tensors.structured import is_elementwise
from irls.ir.graph import Operation, Use, Value

SAME_INDEXING = Options(include_leaves=False, equivalent_only=True, same_type_or_casts_only=True)
_WITH_LEAVES = Options()


class Conflict(NamedTuple):
    definition: Value
    write: Use
    read: Use


class ReadOnly(NamedTuple):
    """The write would go to the buffer of a value that is not writable."""

    value: Value
    write: Use


class Race(NamedTuple):
    """The threads of a parallel loop would all write to a buffer from outside it."""

    definition: Value
    write: Use


Obstacle = Conflict | ReadOnly | Race


class Conflicts:
    def __init__(self, body: Body, order: Order, budget: Budget) -> None:
        self._aliasing = body.analysis(Aliasing)
        self._definitions = body.analysis(Definitions)
        self._context = body.context
        self._order = order
        self._budget = budget
        self._insertions: dict[Operation, Insertion | None] = {}

    def between(self, read: Use, definitions: Sequence[Value], write: Use) -> Conflict | None:
        self._budget.spend(len(definitions))
        order, reader, writer = self._order, read.op, write.op
        definition = next((one for one in definitions if self._overwrites(write, one)), None)
        if definition is None:
            return None
        if not any(order.may_alternate(reader, writer, one) for one in definitions):
            if read is write or order.happens_before(reader, writer):
                return None
            if order.are_exclusive(reader, writer) or self._is_elementwise(read, write):
                return None
        return None if self._are_apart(read, write) else Conflict(definition, write, read)

    def race(self, write: Use) -> Race | None:
        parallel = self._order.around(write.op.block).parallel
        if parallel is None:
            return None
        for value in self._walk(write, self._definitions.is_definition, _WITH_LEAVES):
            if self._order.around(value.block).parallel is not parallel:
                return Race(value, write)
        return None

    def _overwrites(self, write: Use, definition: Value) -> bool:
        """Whether the write can come after the definition, and is not what makes it."""
        writer, maker, block = write.op, definition.op, definition.block
        if maker is None:
            inside = block.operations if block else []
            if not inside or not inside[0].index <= writer.index <= inside[-1].last:
                return False
        elif maker is not writer and (
            maker.contains(writer) or self._order.happens_before(writer, maker)
        ):
            return False
        aliases = self._aliasing.accesses[write].aliases
        return len(aliases) != 1 or aliases[0].value is not definition

    def _is_elementwise(self, read: Use, write: Use) -> bool:
        if read.op is not write.op or not is_elementwise(read, write, self._context):
            return False
        return self._leads_to(read, write.value) or self._leads_to(write, read.value)

    def _leads_to(self, use: Use, other: Value) -> bool:
        return other in self._walk(use, lambda value: _is_no_newer(value, other), SAME_INDEXING)

    def _are_apart(self, read: Use, write: Use) -> bool:
        """An insertion does not read the part that it overwrites, nor change it if it is there."""
        reading, writing = self._insertion(read.op), self._insertion(write.op)
        if reading and read is reading.destination and self._is_within(write, reading):
            return True
        if writing and write is writing.destination and read.value is writing.source.value:
            return self._is_within(writing.source, writing)
        return False

    def _insertion(self, op: Operation) -> Insertion | None:
        if op not in self._insertions:
            self._insertions[op] = insertion(op)
        return self._insertions[op]

    def _is_within(self, use: Use, inserted: Insertion) -> bool:
        def ends(value: Value) -> bool:
            whole = inserted.destination.value
            return _is_no_newer(value, whole) or is_inserted_part(value, inserted)

        found = self._walk(use, ends, _WITH_LEAVES)
        return all(is_inserted_part(value, inserted) for value in found)

    def _walk(self, use: Use, condition: Callable[[Value], bool], options: Options) -> list[Value]:
        chain = walk_back(self._aliasing, use, condition, options)
        self._budget.spend(len(chain.visited))
        return list(chain.found)


def _is_no_newer(value: Value, other: Value) -> bool:
    """If so, nothing behind the value can come from the other, and a walk for that may stop."""
    if value is other:
        return True
    if value.block is not other.block or value.op is None or other.op is None:
        return False
    return value.op.index < other.op.index
