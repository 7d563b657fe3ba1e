"""A unit's dependence graph, apart from the edges through memory.

Its points are finer than lines, so that one result of a loop does not bring in the others:

- an `Operation` runs, on the operands that it does not merely hand on;
- a `Use` is an operand that a branch, a yield, a return or a loop hands on;
- a `Block` is entered;
- a `Value` is defined.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import Literal, NamedTuple

from irls.analysis.body import Body
from irls.analysis.cfg.control import ControlDependence
from irls.analysis.walk import closure
from irls.dialects.flow import exits, region_edges
from irls.ir.graph import Block, Operation, Region, Use, Value, ValueKind
from irls.text.cancellation import checkpoint


class Outcome(NamedTuple):
    """What an operation makes of its regions, where its model does not say how."""

    op: Operation


class Access(NamedTuple):
    """What an operation finds in memory, or leaves there."""

    op: Operation
    writes: bool


Point = Value | Operation | Use | Block | Outcome | Access
EdgeKind = Literal["data", "control", "memory", "call"]
Link = tuple[Point, EdgeKind]
_NOT_NAMED = (ValueKind.CONSTANT, ValueKind.UNDEFINED)


class Dependences:
    def __init__(self, body: Body) -> None:
        self._graph = body.graph
        self._budget = body.budget
        self._controls: dict[Region, ControlDependence] = {}
        self._incoming: dict[Value, dict[Use, None]] = defaultdict(dict)
        self._handed_on: set[Use] = set()
        for op in body.graph.operations:
            if not op.index & 1023:
                checkpoint()
            if op.successors or op.model.flow or op.model.returns:
                self._read_flow(op)
            # These come before memory, which can do with coarser answers if the budget runs out.
            for region in (region for region in op.regions if len(region.blocks) > 1):
                self.control(region)

    @property
    def complete(self) -> bool:
        return all(control.complete for control in self._controls.values())

    def control(self, region: Region) -> ControlDependence:
        if region not in self._controls:
            self._controls[region] = ControlDependence(region, self._budget)
        return self._controls[region]

    def sources(self, point: Point) -> Iterator[Link]:
        """What the point depends on."""
        if isinstance(point, Value):
            return self._of_value(point)
        if isinstance(point, Operation):
            return self._of_operation(point)
        if isinstance(point, Use):
            return self._of_use(point)
        if isinstance(point, Block):
            return self._of_block(point)
        if isinstance(point, Outcome):
            return _of_outcome(point.op)
        return iter([(outcome(point.op), "data")] if point.writes else [])

    def dependents(self, point: Point) -> list[Point]:
        return self._dependents.get(point, [])

    @cached_property
    def _dependents(self) -> dict[Point, list[Point]]:
        dependents: dict[Point, list[Point]] = defaultdict(list)
        for count, point in enumerate(self._points()):
            if not count & 255:
                checkpoint()
            for source, _ in self.sources(point):
                dependents[source].append(point)
        return dependents

    def _points(self) -> Iterator[Point]:
        yield from self._graph.values
        for op in self._graph.operations:
            yield op
            yield from (use for use in op.operands if use in self._handed_on)
            if _touches_memory(op):
                yield Access(op, writes=True)
            if op.regions:
                yield Outcome(op)
                yield from (block for region in op.regions for block in region.blocks)

    def _read_flow(self, op: Operation) -> None:
        passes = [(edge.operands, edge.inputs) for edge in region_edges(op)]
        branches = op.successors if op.model.branch else ()
        for uses, values in (*passes, *((e.operands, e.block.arguments) for e in branches)):
            for use, value in zip(uses, values, strict=False):
                if use is not None:
                    self._incoming[value][use] = None
                    self._handed_on.add(use)
        if is_return(op):
            self._handed_on.update(op.operands)

    def _of_value(self, value: Value) -> Iterator[Link]:
        incoming, block = self._incoming.get(value, ()), value.block
        yield from ((use, "data") for use in incoming)
        if value.op is not None:
            yield (value.op if incoming else outcome(value.op)), "data"
        elif block is not None and block.index:
            for edge in block.predecessors:
                if not edge.op.model.branch:
                    yield edge.op, "data"
        elif block is not None and not incoming and (owner := _governor(block)) is not None:
            yield (Outcome(owner) if _may_be_carried(value, block, owner) else owner), "data"

    def _of_operation(self, op: Operation) -> Iterator[Link]:
        for use in op.operands:
            if use not in self._handed_on:
                yield from ((value, "data") for value in _named_values(use.value))
        if op.block is not None and op.block.region.op is not None:
            yield op.block, "control"
        if _touches_memory(op):
            yield Access(op, writes=False), "memory"
        if op.model.loop and op.model.flow:
            # Such a terminator decides whether the loop goes on.
            for end in (end for region in op.regions for end in exits(region)):
                if not end.regions and not self._handed_on.issuperset(end.operands):
                    yield end, "control"

    def _of_use(self, use: Use) -> Iterator[Link]:
        yield from ((value, "data") for value in _named_values(use.value))
        if use in self._handed_on:
            yield use.op, "control"

    def _of_block(self, block: Block) -> Iterator[Link]:
        if len(block.region.blocks) > 1:
            yield from ((op, "control") for op in self.control(block.region).deciders(block))
        if (owner := _governor(block)) is not None:
            yield owner, "control"


def outcome(op: Operation) -> Point:
    return Outcome(op) if op.regions else op


def is_return(op: Operation) -> bool:
    """Whether it hands its operands to a function's caller."""
    return op.model.returns and op.parent is not None and op.parent.model.function


def _touches_memory(op: Operation) -> bool:
    return not (op.model.pure or op.model.function or op.model.symbol_table)


def _governor(block: Block) -> Operation | None:
    """The operation that decides when the block's region runs. A definition decides nothing."""
    owner = block.region.op
    if owner is None or owner.model.function or owner.model.symbol_table:
        return None
    return owner if owner.symbol is None or owner.operands else None


def _may_be_carried(argument: Value, block: Block, owner: Operation) -> bool:
    """Whether a region's argument may hold what the region yielded the time before."""
    model = owner.model
    if model.flow:
        return False
    accumulators = len(owner.group(*model.destinations))
    return not model.known or model.loop or argument.index >= len(block.arguments) - accumulators


def _of_outcome(op: Operation) -> Iterator[Link]:
    yield op, "data"
    model = op.model
    # These give their results by what their regions do, not only by what those yield.
    acts = not model.known or model.terminator or model.graph
    for block in (block for region in op.regions for block in region.blocks):
        for inner in block.operations if acts else block.operations[-1:]:
            if not inner.results and not inner.successors:
                yield outcome(inner), "data"


def _named_values(value: Value) -> list[Value]:
    """The value itself, or the globals in a constant."""
    if value.kind not in _NOT_NAMED:
        return [value]
    parts = closure(
        [value],
        lambda one: (
            [use.value for use in one.op.operands] if one.op and one.kind in _NOT_NAMED else ()
        ),
    )
    return [one for one in parts if one.kind not in _NOT_NAMED]
