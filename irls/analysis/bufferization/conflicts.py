"""Whether a write in place would change what a read of the same buffer sees."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache

from irls.analysis.body import Body
from irls.analysis.budget import Answer
from irls.analysis.bufferization.chain import Options, walk_back
from irls.analysis.bufferization.definitions import Definitions
from irls.analysis.bufferization.happens_before import HappensBefore
from irls.analysis.bufferization.obstacles import Conflict, Race, require
from irls.analysis.bufferization.subsets import Insertion, extracted, insertion
from irls.analysis.pointers.values import Values
from irls.dialects.tensors.structured import is_elementwise
from irls.ir.graph import Use, Value

SAME_INDEXING = Options(include_leaves=False, equivalent_only=True, same_type_or_casts_only=True)
_WITH_LEAVES = Options()


class Conflicts:
    def __init__(self, body: Body, definitions: Definitions, order: HappensBefore) -> None:
        self._body = body
        self._aliasing = definitions.aliasing
        self._definitions = definitions
        self._order = order
        self._insertion = cache(insertion)

    def between(self, read: Use, definitions: Sequence[Value], write: Use) -> Conflict | None:
        order, reader, writer = self._order, read.op, write.op
        definition = next((one for one in definitions if self._overwrites(write, one)), None)
        if definition is None:
            return None
        if not any(order.may_alternate(reader, writer, one) for one in definitions):
            if read is write or order.holds(reader, writer):
                return None
            if order.are_exclusive(reader, writer) or self._is_elementwise(read, write):
                return None
        return None if self._are_apart(read, write) else Conflict(definition, write, read)

    def race(self, write: Use) -> Race | None:
        parallel = self._order.around(write.op.block).parallel
        if parallel is None:
            return None
        require(self._definitions.origins(write.value) is not None)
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
        elif maker is not writer and (maker.contains(writer) or self._order.holds(writer, maker)):
            return False
        aliases = self._aliasing.accesses[write].aliases
        return len(aliases) != 1 or aliases[0].value is not definition

    def _is_elementwise(self, read: Use, write: Use) -> bool:
        if read.op is not write.op or not is_elementwise(read, write, self._body.context):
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

    def _is_within(self, use: Use, inserted: Insertion) -> bool:
        def ends(value: Value) -> bool:
            whole = inserted.destination.value
            return _is_no_newer(value, whole) or self._is_inserted_part(value, inserted)

        found = self._walk(use, ends, _WITH_LEAVES)
        return all(self._is_inserted_part(value, inserted) for value in found)

    def _is_inserted_part(self, value: Value, inserted: Insertion) -> bool:
        """Whether the value is the very part of the destination that the insertion overwrites."""
        whole = inserted.destination.value
        if inserted.box is None:
            return value.op is not None and value is whole
        box = extracted(value, whole)
        if box is None or list(map(len, box)) != list(map(len, inserted.box)):
            return False
        return all(map(self._are_equal, sum(box, ()), sum(inserted.box, ())))

    def _are_equal(self, one: int | Value | None, other: int | Value | None) -> bool:
        if one == other or one is None or other is None or type(one) is type(other) is int:
            return one == other
        answer = self._body.analysis(Values).evaluator.are_equal(one, other)
        require(answer is not Answer.UNKNOWN)
        return answer is Answer.YES

    def _walk(self, use: Use, condition: Callable[[Value], bool], options: Options) -> list[Value]:
        chain = walk_back(self._aliasing, use, condition, options)
        require(chain.complete)
        return list(chain.found)


def _is_no_newer(value: Value, other: Value) -> bool:
    """If so, the value cannot derive from the other, so a search for the other may stop here."""
    if value is other:
        return True
    if value.block is not other.block or value.op is None or other.op is None:
        return False
    return value.op.index < other.op.index
