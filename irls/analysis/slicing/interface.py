"""The points at which a slice may enter or leave a function, and their partners at a call."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Literal

from irls.analysis.body import Body
from irls.analysis.memory.aliasing import READS, WRITES
from irls.analysis.memory.memory import Memory
from irls.analysis.memory.summaries import memory_as_written
from irls.analysis.slicing.dependences import Access, Point, is_return
from irls.dialects import calls, launches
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
        self._parameters = launches.parameters_of(body.graph)
        self._memory = memory
        inputs += self._parameters.items()
        for op in body.graph.operations[1:]:
            if is_return(op) and op.parent is function:
                outputs += [(use, use.index) for use in op.operands]
            for writes, side in ((False, inputs), (True, outputs)):
                if _is_shared(memory, op, writes):
                    side.append((Access(op, writes), "memory"))
        self._inputs, self._outputs = Side(inputs), Side(outputs)

    def side(self, inputs: bool) -> Side:
        return self._inputs if inputs else self._outputs

    def written(self, point: Point) -> set[int] | None:
        """The parameters that a point writes through. None if it may be through any."""
        if not isinstance(point, Access):
            return None
        aliasing = self._memory.aliasing
        writes = (one for one in aliasing.by_op.get(point.op, ()) if one.kind in WRITES)
        objects = {target for one in writes for target in aliasing.objects(one)}
        is_known = objects and objects <= self._parameters.keys()
        return {self._parameters[one] for one in objects} if is_known else None


def call_ports(call: Operation, inputs: bool) -> dict[Port, Point]:
    ports: dict[Port, Point] = {"memory": Access(call, writes=not inputs)}
    ports.update(enumerate(calls.arguments(call) if inputs else call.results))
    return ports


class LaunchPorts:
    """Pairs the points of a launch with those of its kernel."""

    def __init__(self, host: Body, launch: Operation, name: str) -> None:
        kernel = host.context.kernel(name, launch)
        ports = launches.ports(launch, kernel.parameters) if kernel else None
        self._launch = launch
        self._uses = ports.uses() if ports else {}
        buffers = ports.buffers.items() if ports else ()
        self._results = {number: one.value for number, one in buffers if one.use is None}

    def outside(self, kernel: Interface, inside: Point, inputs: bool) -> Sequence[Point]:
        launch, port = self._launch, kernel.side(inputs).port_of[inside]
        if port != "memory":
            return [self._uses[port]] if inputs and port in self._uses else []
        if not launch.model.pure:
            return [Access(launch, writes=not inputs)]
        if inputs:
            return []
        # It leaves what its kernel writes in its results: in its own, or else in a tied one.
        written, own = kernel.written(inside), self._results
        if written is None:
            return list(launch.results)
        tied = [one for one in launch.results if one not in own.values()]
        return [own[n] for n in written if n in own] + (tied if written - own.keys() else [])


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
