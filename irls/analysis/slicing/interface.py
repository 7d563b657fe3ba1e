"""The points at which a slice may enter or leave a function, and their partners at a call."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from typing import Literal

from irls.analysis.body import Body
from irls.analysis.memory.aliasing import READS, WRITES
from irls.analysis.memory.memory import Memory
from irls.analysis.memory.summaries import memory_as_written
from irls.analysis.slicing.dependences import Access, Point, is_return
from irls.dialects import calls
from irls.ir.graph import Operation

Port = int | Literal["memory"]
"""The place of a parameter or a result, or the memory that a function shares with its caller."""


class Side:
    def __init__(self, ports: Iterable[tuple[Point, Port]]) -> None:
        self.port_of = dict(ports)
        self.points: dict[Port, list[Point]] = defaultdict(list)
        for point, port in self.port_of.items():
            self.points[port].append(point)


class Interface:
    def __init__(self, body: Body) -> None:
        inputs: list[tuple[Point, Port]] = []
        outputs: list[tuple[Point, Port]] = []
        function, memory = body.graph.function, memory_as_written(body)
        if function is not None and function.regions and function.regions[0].blocks:
            inputs += [(value, value.index) for value in function.regions[0].blocks[0].arguments]
        for op in body.graph.operations[1:]:
            if is_return(op) and op.parent is function:
                outputs += [(use, use.index) for use in op.operands]
            for writes, side in ((False, inputs), (True, outputs)):
                if _is_shared(memory, op, writes):
                    side.append((Access(op, writes), "memory"))
        self._inputs, self._outputs = Side(inputs), Side(outputs)

    def side(self, inputs: bool) -> Side:
        return self._inputs if inputs else self._outputs


def call_ports(call: Operation, inputs: bool) -> dict[Port, Point]:
    ports: dict[Port, Point] = {"memory": Access(call, writes=not inputs)}
    ports.update(enumerate(calls.arguments(call) if inputs else call.results))
    return ports


def _is_shared(memory: Memory, op: Operation, writes: bool) -> bool:
    """Whether it may read what a caller wrote, or write what a caller may read."""
    accesses, aliasing = memory.accesses, memory.aliasing
    if op in (accesses.writes_elsewhere if writes else accesses.reads_elsewhere):
        return True
    own = ("stack",) if writes else ("stack", "heap")
    return any(
        memory.allocations.storage(target) not in own
        for access in aliasing.by_op.get(op, ())
        if access.kind in (WRITES if writes else READS)
        for target in aliasing.objects(access)
    )
