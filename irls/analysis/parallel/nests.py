"""The loops and the conditions around an operation, which say in which iterations it runs."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from irls.analysis.budget import Answer
from irls.analysis.cfg.graph import Node
from irls.analysis.cfg.trips import Mapped, Stated, Tightest, is_inclusive, stated_bounds
from irls.analysis.parallel.formulas import computed, expression, truth
from irls.analysis.parallel.grids import Grid, axes_named, grid_of, parallel_of, role_of
from irls.analysis.pointers.values import Values
from irls.analysis.scalar.comparison import Comparison
from irls.analysis.scalar.linear import ZERO, Linear
from irls.analysis.walk import Stop, walk
from irls.dialects.callees import pick_one
from irls.dialects.switches import case_values
from irls.ir.attributes import AffineSet, Applied, Binary
from irls.ir.graph import Block, Operation, Region, Value

_ONE = Linear(1)
_DEPTH_KEPT = 24
_ASSERTIONS_KEPT = 64
_RELATIONS = {">=": "ge", "<=": "le", "==": "eq"}


class Counter(NamedTuple):
    term: Hashable
    start: Linear
    step: Linear


@dataclass(frozen=True, eq=False)
class Dimension:
    """Its iterations are numbered from 0, whatever values its counters take."""

    op: Operation | None
    """None for a loop of blocks."""
    counters: tuple[Counter, ...]
    """The first runs up to `end`."""
    end: Linear

    @property
    def bounds(self) -> tuple[Linear, ...]:
        return self.end, *(part for one in self.counters for part in (one.start, one.step))


class Obstacle(NamedTuple):
    """Nothing says when the operations in this block run."""

    block: Block


class Guard(NamedTuple):
    holds: Linear
    """It is other than zero."""
    block: Block
    is_asserted: bool = False
    """No branch tests it: the program is not meant to run with it false."""


Layer = Dimension | Guard | Obstacle


class Nests:
    def __init__(self, values: Values) -> None:
        self._values = values
        self._evaluator = values.evaluator
        self._own: dict[Block, tuple[list[Layer], Block | None]] = {}
        self._asserted: dict[Block, list[Guard]] = {}
        self._dimensions: dict[Operation, list[Dimension] | None] = {}

    def around(self, op: Operation, within: Operation | None = None) -> list[Layer] | None:
        """Outermost first, from those of `within` on. None if there are too many."""
        layers: list[Layer] = []
        block, steps, depth = op.block, 0, 0
        while block is not None:
            if block not in self._own:
                self._own[block] = self._of_block(block)
            own, outer = self._own[block]
            layers[:0] = [*own, *self._assertions(block)]
            depth += len(own)
            steps += 1
            if depth > _DEPTH_KEPT or steps > 8 * _DEPTH_KEPT:
                return None
            if len(layers) - depth > _ASSERTIONS_KEPT:
                return None
            block = None if not block.index and block.region.op is within else outer
        return layers

    def _assertions(self, block: Block) -> list[Guard]:
        if block not in self._asserted:
            found = self._asserted[block] = []
            for op in block.operations:
                details = None if op.results else self._values.callees.model_of(op).memory
                use = details and (pick_one(op, details.asserts) or pick_one(op, details.assumes))
                if use and len(found) <= _ASSERTIONS_KEPT:
                    found.append(Guard(truth(self._evaluator.comparison(use.value)), block, True))
        return self._asserted[block]

    def dimensions(self, op: Operation) -> list[Dimension] | None:
        """Those of a counted loop, a grid or a team."""
        if op not in self._dimensions:
            self._dimensions[op] = self._find_dimensions(op)
        return self._dimensions[op]

    def _find_dimensions(self, op: Operation) -> list[Dimension] | None:
        if (grid := grid_of(op)) is not None:
            return self._of_grid(op, grid)
        if role_of(op) == "team":
            return [Dimension(op, (Counter(op, ZERO, _ONE),), self._team_size(op))]
        stated = stated_bounds(op, self._values.context.alias)
        arguments = op.regions[0].blocks[0].arguments if op.regions and op.regions[0].blocks else []
        found = []
        for counter, bounds in zip(arguments, stated, strict=False):
            start, end, step = map(self._bound, bounds)
            if start is None or end is None or step is None:
                return None
            if is_inclusive(op) and step.constant < 0:
                end = end.minus(Linear(2))  # It was stated for a loop that counts up.
            carried = self._stepping(arguments[1:]) if len(stated) == 1 and op.model.flow else []
            found.append(Dimension(op, (Counter(counter, start, step), *carried), end))
        return found or None

    def _of_grid(self, op: Operation, grid: Grid) -> list[Dimension]:
        """A kernel that never asks for its `y` or `z` is meant for one, if the count is open."""
        inside = self._values.graph.operations[op.index + 1 : op.last + 1]
        asking = (one for one in inside if parallel_of(one).index in ("thread", "group", "global"))
        named = {axis for one in asking for axis in axes_named(self._values, one, grid)}
        found = []
        for place, axis in (*enumerate(grid.groups), *enumerate(grid.threads)):
            size = self._evaluator.of(axis.size)
            is_spare = place and size.terms and not axis.number.uses and axis not in named
            counter = Counter(axis.number, ZERO, _ONE)
            found.append(Dimension(op, (counter,), _ONE if is_spare else size))
        return found

    def _team_size(self, op: Operation) -> Linear:
        """Two threads are enough for any race, since none of them knows its number."""
        table, of = parallel_of(op), self._evaluator.of
        limits = [of(use.value).known for use in op.group(*table.threads)]
        condition = pick_one(op, table.condition)
        is_alone = 1 in limits or (condition is not None and of(condition.value).known == 0)
        return Linear(1 if is_alone else 2)

    def _bound(self, bound: Stated) -> Linear | None:
        if isinstance(bound, Tightest):
            choices = map(self._mapped, bound.choices)
            return computed(min if bound.is_end else max, choices)
        if isinstance(bound, Mapped):
            return self._mapped(bound)
        return None if bound is None else self._evaluator.of(bound)

    def _mapped(self, bound: Mapped) -> Linear:
        return expression(bound.expression, list(map(self._evaluator.of, bound.operands)))

    def _stepping(self, terms: Iterable[Hashable]) -> list[Counter]:
        inductions = ((term, self._values.inductions.of(term)) for term in terms)
        return [Counter(term, one.start, Linear(one.step)) for term, one in inductions if one]

    def _of_block(self, block: Block) -> tuple[list[Layer], Block | None]:
        """What it adds, and to which block."""
        owner = block.region.op
        if not block.index:
            if owner is None or owner.model.function:
                return [], None
            layers = self._of_region(owner, block.region)
            return [Obstacle(block)] if layers is None else layers, owner.block
        cfg = self._values.cfg
        node = cfg.first.get(block)
        above = cfg.dominator(node) if node and node.number > 0 else None
        outer = above.operations[-1].block if above and above.operations else None
        if node is None or above is None or outer is None or outer.region is not block.region:
            return [Obstacle(block)], block.region.blocks[0]
        layers = self._of_branch(above, node, block)
        return [Obstacle(block)] if layers is None else layers, outer

    def _of_branch(self, above: Node, node: Node, block: Block) -> list[Layer] | None:
        values, layers = self._values, list[Layer]()
        entries = [one for one in node.predecessors if 0 <= one.number < node.number]
        if entries == [above] and len(above.successors) > 1:
            if not (facts := values.conditions.facts_on(above, node)):
                return None
            if not self._leaves_loop(above, node):
                layers += (Guard(truth(holds), block) for holds in facts)
        elif not self._always_follows(above, node):
            return None
        if any(one.number >= node.number for one in node.predecessors):
            if (dimension := self._of_header(node, block)) is None:
                return None
            layers.append(dimension)
        return layers

    def _leaves_loop(self, test: Node, target: Node) -> bool:
        """Whether it is the only exit of a counted loop, and so is taken in the end."""
        cfg = self._values.cfg
        return any(
            one.test is test and one.passes and not cfg.dominates(target, one.latch)
            for one in self._values.inductions.around(test)
            if target is not one.header
        )

    def _always_follows(self, above: Node, node: Node) -> bool:
        cfg = self._values.cfg

        def visit(one: Node) -> Iterable[Node] | Stop:
            if one is node:
                return ()
            is_lost = not one.successors or one is above or not cfg.dominates(above, one)
            return Stop.INTERRUPT if is_lost else one.successors

        return walk(above.successors, visit, self._values.budget) is Answer.NO

    def _of_header(self, header: Node, block: Block) -> Dimension | None:
        terms = [*block.arguments, *self._values.mem2reg.merges.get(header, ())]
        for induction in filter(None, map(self._values.inductions.of, terms)):
            if induction.passes is not None:
                # The header runs once more than the test is passed.
                number = Counter(header, ZERO, _ONE)
                end = computed(max, (_ONE, induction.passes.plus(_ONE)))
                return Dimension(None, (number, *self._stepping(terms)), end)
        return None

    def _of_region(self, op: Operation, region: Region) -> list[Layer] | None:
        details, role, block = op.model.memory, role_of(op), region.blocks[0]
        if role in ("grid", "team") or (details and details.bounds):
            dimensions = self.dimensions(op)
            return None if dimensions is None else [*dimensions]
        if role in ("worksharing", "single", "exclusive", "wrapper") or _is_only_a_mask(op):
            return []
        if (holds := self._condition(op, region)) is not None:
            return [Guard(holds, block)]
        is_plain = len(op.regions) == 1 and not op.model.loop
        edges = {(edge.source, edge.target) for edge in op.model.flow}
        runs_once = is_plain and edges == {("parent", 0), (0, "parent")}
        return [] if runs_once and not (details and details.asynchronous) else None

    def _condition(self, op: Operation, region: Region) -> Linear | None:
        details, of = op.model.memory, self._evaluator.of
        if details is not None and (use := pick_one(op, details.condition)):
            holds = self._evaluator.comparison(use.value)
            return truth(holds.negated() if region.index else holds)
        if details is not None and details.cases and op.operands:
            cases = case_values(op, details.cases)
            if len(cases) != len(op.regions):
                return None
            case, others = cases[region.index], [one for one in cases if one is not None]
            return computed(
                lambda found: found[0] not in others if case is None else found[0] == case,
                [of(op.operands[0].value)],
            )
        stated = op.attribute("condition", self._values.context.alias) if op.model.flow else None
        while isinstance(stated, Applied):
            stated = stated.head
        if not isinstance(stated, AffineSet):
            return None
        operands, facts = [of(use.value) for use in op.operands], [_ONE]
        for constraint in stated.constraints:
            if not isinstance(constraint, Binary) or constraint.operator not in _RELATIONS:
                return None
            left, right = (expression(one, operands) for one in (constraint.left, constraint.right))
            facts.append(truth(Comparison(_RELATIONS[constraint.operator], left, right)))
        return _ONE.minus(computed(min, facts)) if region.index else computed(min, facts)


def _is_only_a_mask(op: Operation) -> bool:
    return op.operand("mask") is not None and len(op.regions) == 1 and op.model.recursive_effects


def counter_name(dimension: Dimension) -> str | None:
    term = dimension.counters[0].term
    return term.name if isinstance(term, Value) and term.slot >= 0 else None
