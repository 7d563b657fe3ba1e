"""Which of two operations runs first, and the loops and branches that blur that."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace

from irls.analysis.bufferization.budget import Budget
from irls.analysis.bufferization.regions import has_exclusive_regions, is_parallel, repeats
from irls.ir.graph import Block, Graph, Operation, Region, Value
from irls.ir.verify.dominance import Dominance

Window = tuple[int, int]
"""The operations from one index to another, both included."""


@dataclass(frozen=True, slots=True)
class Surroundings:
    """Of a region."""

    depth: int = 0
    loop: Region | None = None
    """The nearest region that runs repeatedly, which may be itself."""
    parallel: Region | None = None
    tangle: Operation | None = None
    """The outermost operation whose blocks do not simply run in the text's order or not at all."""
    writer: Operation | None = None
    """The outermost operation that has tensor operands."""


class Order:
    def __init__(self, graph: Graph, users: set[Operation], budget: Budget) -> None:
        self._dominance = Dominance()
        self._budget = budget
        self._everything = (0, len(graph.operations))
        self._around = {graph.top: Surroundings()}
        self._reached: dict[tuple[Block, Block], set[Block]] = {}
        for op in graph.operations:
            if op.regions and op.block is not None:
                self._enter(op, self._around[op.block.region], op in users)

    def _enter(self, op: Operation, outer: Surroundings, has_operands: bool) -> None:
        tangled = len(op.regions) > 1 and not has_exclusive_regions(op)
        tangled = tangled or any(len(region.blocks) > 1 for region in op.regions)
        tangle = outer.tangle or (op if tangled else None)
        writer = outer.writer or (op if has_operands else None)
        inner = Surroundings(outer.depth + 1, outer.loop, outer.parallel, tangle, writer)
        for region in op.regions:
            self._around[region] = inner
            if op.model.loop and repeats(op):
                parallel = region if is_parallel(op) else outer.parallel
                self._around[region] = replace(inner, loop=region, parallel=parallel)

    def around(self, block: Block | None) -> Surroundings:
        return self._around[block.region] if block else Surroundings()

    def _meet(self, first: Operation, second: Operation) -> tuple[Operation, Operation]:
        """Their ancestors, or themselves, that have one parent."""
        while first.parent is not second.parent:
            self._budget.spend(1)
            if self.around(first.block).depth > self.around(second.block).depth:
                first = first.parent or first
            else:
                second = second.parent or second
        return first, second

    def happens_before(self, first: Operation, second: Operation) -> bool:
        """Whether `first`, or an operation around it, has ended whenever `second` starts."""
        if first.block is not second.block:
            first, second = self._meet(first, second)
        elif (parent := first.parent) is not None and parent.model.terminator:
            # Parallel insertions have no order, which upstream takes for each coming first.
            return parent.model.graph or first.index < second.index
        above, below = first.block, second.block
        if above is below or above is None or below is None:
            return first.index < second.index
        return above.region is below.region and self._dominance.block_dominates(above, below)

    def are_exclusive(self, first: Operation, second: Operation) -> bool:
        first, second = self._meet(first, second)
        if first.block is None or second.block is None or first.block.region is second.block.region:
            return False
        return first.parent is not None and has_exclusive_regions(first.parent)

    def may_alternate(self, read: Operation, write: Operation, definition: Value) -> bool:
        """Whether a loop can run the read again after the write, without defining in between."""
        home, loop = self.around(definition.block).loop, self.around(read.block).loop
        while loop is not home and loop is not None and loop.op is not None:
            self._budget.spend(1)
            if loop.op.contains(write):
                return True
            loop = self.around(loop.op.block).loop
        reading, writing, barrier = read.block, write.block, definition.block
        if reading is None or writing is None or barrier is None or barrier in (reading, writing):
            return False
        if reading.region is not writing.region or not reading.predecessors:
            return False
        return writing in self._after(reading, barrier) and reading in self._after(writing, barrier)

    def _after(self, start: Block, barrier: Block) -> set[Block]:
        """The blocks that can follow `start` without the barrier having run."""
        if (start, barrier) not in self._reached:
            reached: set[Block] = set()
            pending = start.successors
            while pending:
                self._budget.spend(1)
                block = pending.pop()
                if block not in reached and block is not barrier:
                    reached.add(block)
                    pending += block.successors
            self._reached[start, barrier] = reached
        return self._reached[start, barrier]

    def windows(self, read: Operation, definitions: Sequence[Value]) -> list[Window]:
        """Covers every write that might come between one of the definitions and the read."""
        first = min(definitions, key=_start) if len(definitions) > 1 else definitions[0]
        home = first.block
        if home is None or not home.operations:
            return [self._everything]
        start, end = home.operations[0].index, home.operations[-1].last
        if not start <= read.index <= end or any(_start(one) > read.index for one in definitions):
            return [self._everything]
        if read.block is home:
            last = read.last
        else:
            place = bisect_right(home.operations, read.index, key=lambda op: op.index)
            last = home.operations[place - 1].last
        found = [(min(_start(first), read.index), last)]
        around = self._around[home.region]
        outer = [op.index for op in (around.tangle, around.writer) if op is not None]
        if outer and any(one.op is not None for one in definitions):
            found.append((min(outer), start - 1))
            found += [(end + 1, around.tangle.last)] if around.tangle else []
        return found


def _start(value: Value) -> int:
    if value.op is not None:
        return value.op.index
    return value.block.operations[0].index if value.block and value.block.operations else 0
