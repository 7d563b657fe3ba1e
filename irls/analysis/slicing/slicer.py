"""Grows a slice of one unit, backward or forward."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Literal

from irls.analysis.body import Body
from irls.analysis.memory.reaching import Passed
from irls.analysis.slicing.dependences import Access, Dependences, Point, outcome
from irls.analysis.slicing.through_memory import MemoryDependences
from irls.analysis.slicing.through_slots import Link
from irls.analysis.walk import walk
from irls.ir.graph import Operation, Value

Direction = Literal["backward", "forward"]

MAX_EDGES_KEPT = 20_000


class Slicer:
    def __init__(self, body: Body, direction: Direction) -> None:
        self.body = body
        self.direction = direction
        self.dependences = body.analysis(Dependences)
        self.points: dict[Point, None] = {}
        self.memory: list[tuple[Operation, Operation]] = []
        """Each write with a read that it reaches. Past a limit, only those that add a point."""
        self._met: set[Operation] = set()
        self._has_met_all = False
        self._passed: Passed = {}
        self._seen_in_slots: dict[Link, Link | None] = {}

    @property
    def complete(self) -> bool:
        return self.dependences.complete

    def add(self, roots: Iterable[Point]) -> list[Point]:
        """Takes in the slices of these points, and returns the points that are new."""
        added: list[Point] = []

        def visit(point: Point) -> Iterable[Point]:
            if point in self.points:
                return ()
            self.points[point] = None
            added.append(point)
            return self._neighbours(point)

        walk(roots, visit)
        return added

    def _neighbours(self, point: Point) -> Iterable[Point]:
        backward = self.direction == "backward"
        if isinstance(point, Access) and point.writes != backward:
            return self._through_memory(point)
        if backward:
            return (source for source, _ in self.dependences.sources(point))
        return self.dependences.dependents(point)

    def _through_memory(self, access: Access) -> list[Point]:
        op, dependences = access.op, self.body.analysis(MemoryDependences)
        is_full = len(self.memory) >= MAX_EDGES_KEPT
        # Once the edges are no longer wanted, no walk repeats what an earlier one has done.
        slots, seen = dependences.slots, self._seen_in_slots if is_full else {}
        if access.writes:
            others, vague = dependences.reads(op)
            others = [*others, *slots.loads(op, seen)]
        elif slots.is_load(op):
            others, vague = slots.stores(op, seen), []
        elif not is_full:
            others, vague = dependences.writes(op)
        elif self._has_met_all:
            return []
        else:
            others, vague = dependences.further_writes(op, self._passed)
        if vague and not (self._has_met_all and is_full):
            others, self._has_met_all = [*others, *vague], True
        fresh = [other for other in others if other not in self._met]
        self._met.update(fresh)
        kept = fresh if is_full else others
        self.memory += [(op, other) if access.writes else (other, op) for other in kept]
        return [Access(other, not access.writes) for other in fresh]


def starting_points(
    body: Body, subject: Value | Operation, direction: Direction
) -> Iterator[Point]:
    """An operation stands for all that is written in it, its regions included."""
    if isinstance(subject, Value):
        yield subject
        return
    for op in body.graph.operations[subject.index : subject.last + 1]:
        yield from (op, outcome(op), *op.results)
        if direction == "backward":
            # A branch carries the operands of the phis that it leads to, but does not spell them.
            yield from (use for use in op.operands if use.statement is op.statement)
