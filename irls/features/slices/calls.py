"""Follows a slice into the functions that it calls, and out to those that call it.

As in Horwitz, Reps and Binkley's algorithm, it first goes out to callers and only then into
callees, so a function that is entered by one call is never left by another.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator

from irls.analysis.slicing.dependences import Access, Point
from irls.analysis.slicing.interface import Interface, LaunchPorts, call_ports
from irls.analysis.slicing.slicer import MAX_EDGES_KEPT, Direction, Slicer, starting_points
from irls.dialects.calls import callee
from irls.dialects.launches import kernels
from irls.features.slices.subject import Subject
from irls.ir.graph import Operation, Use, Value
from irls.text.cancellation import checkpoint

MAX_FUNCTIONS = 500

Place = tuple[int, Point]
"""A point, with the index of its unit."""


class CallSlicer:
    def __init__(self, subject: Subject, direction: Direction) -> None:
        self._view = view = subject.view
        self._direction = direction
        self._backward = direction == "backward"
        self._calls: dict[int, dict[int, list[Operation]]] = {}
        self._launches: dict[tuple[Operation, str], LaunchPorts] = {}
        self._cut_short = False
        self.slicers = {view.index: Slicer(subject.body, direction)}
        self.crossings: list[tuple[Place, Place]] = []
        """Each from what is depended on to what depends on it."""
        roots = starting_points(subject.body, subject.target, direction)
        places = [(view.index, point) for point in self.slicers[view.index].add(roots)]
        self._spread(places, self._to_callers)
        self._spread(places, self._to_callees)
        self._link_ways_back()

    @property
    def complete(self) -> bool:
        return not self._cut_short and all(slicer.complete for slicer in self.slicers.values())

    def _spread(self, places: list[Place], across: Callable[[int, Point], Iterator[Place]]) -> None:
        for place in places:
            checkpoint()
            for index, point in across(*place):
                added = self.slicers[index].add([point])
                places += [(index, one) for one in added]
                if added or len(self.crossings) < MAX_EDGES_KEPT:
                    self._cross(place, (index, point))

    def _cross(self, origin: Place, reached: Place) -> None:
        self.crossings.append((reached, origin) if self._backward else (origin, reached))

    def _enter(self, index: int) -> Slicer | None:
        if index not in self.slicers:
            if len(self.slicers) == MAX_FUNCTIONS:
                self._cut_short = True
                return None
            self.slicers[index] = Slicer(self._view.sibling(index).body, self._direction)
        return self.slicers[index]

    def _to_callers(self, index: int, point: Point) -> Iterator[Place]:
        interface = self.slicers[index].body.analysis(Interface)
        port = interface.side(inputs=self._backward).port_of.get(point)
        if port is None or index < 0:
            return
        for caller in self._view.module.calls.callers(index):
            for call in self._calls_in(caller)[index] if self._enter(caller) else ():
                if (launch := self._launch(caller, call, index)) is not None:
                    partners = launch.outside(interface, point, inputs=self._backward)
                    yield from ((caller, one) for one in partners)
                elif (outside := call_ports(call, inputs=self._backward).get(port)) is not None:
                    yield caller, outside

    def _to_callees(self, index: int, point: Point) -> Iterator[Place]:
        for call, outside in self._at_calls(point):
            for target in self._callees(index, call):
                yield from ((target, one) for one in self._inside(index, call, outside, target))

    def _inside(self, index: int, call: Operation, outside: Point, target: int) -> Iterator[Point]:
        if (slicer := self._enter(target)) is None:
            return
        interface, inputs = slicer.body.analysis(Interface), not self._backward
        side = interface.side(inputs)
        if (launch := self._launch(index, call, target)) is not None:
            for inside in side.port_of:
                if outside in launch.outside(interface, inside, inputs):
                    yield inside
            return
        for port, one in call_ports(call, inputs).items():
            if one == outside:
                yield from side.points.get(port, ())

    def _launch(self, index: int, op: Operation, target: int) -> LaunchPorts | None:
        if (name := self._callees(index, op)[target]) not in kernels(op):
            return None
        if (op, name) not in self._launches:
            self._launches[op, name] = LaunchPorts(self.slicers[index].body, op, name)
        return self._launches[op, name]

    def _at_calls(self, point: Point) -> list[tuple[Operation, Point]]:
        """The calls that a point may come out of, or go into, each with that port."""
        if isinstance(point, Access):
            return [(point.op, point)]
        if not isinstance(point, Value):
            return []
        if self._backward:
            return [(point.op, point)] if point.op is not None else []
        return [(use.op, use) for use in point.uses]

    def _link_ways_back(self) -> None:
        """A call depends on all of its arguments, so these edges add no point."""
        for index, slicer in self.slicers.items():
            for target, calls in self._calls_in(index).items():
                if (inner := self.slicers.get(target)) is None:
                    continue
                insides = inner.body.analysis(Interface).side(inputs=self._backward).port_of
                reached = [p for p in insides if isinstance(p, Value | Use) and p in inner.points]
                for call in (call for call in calls if call in slicer.points):
                    for inside in reached:
                        self._cross((target, inside), (index, call))

    def _callees(self, index: int, op: Operation) -> dict[int, str]:
        """Each with the name that leads to it. A launch may name one kernel for each device."""
        module, found = self._view.module, {}
        for name in filter(None, (callee(op), *kernels(op))):
            definition = module.function_behind(name, index, op.index)
            function = definition.function if definition else None
            if function is not None and module.has_body(function):
                found[function] = name
        return found

    def _calls_in(self, index: int) -> dict[int, list[Operation]]:
        if index not in self._calls:
            calls = self._calls[index] = defaultdict(list)
            for op in self.slicers[index].body.graph.operations:
                for target in self._callees(index, op):
                    calls[target].append(op)
        return self._calls[index]
