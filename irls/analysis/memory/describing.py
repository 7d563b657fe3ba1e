"""Describes one access in terms of the function's parameters."""

from __future__ import annotations

from functools import cached_property

from irls.analysis.budget import Answer
from irls.analysis.cfg.graph import Node
from irls.analysis.memory.access import Access
from irls.analysis.memory.effects import Effect
from irls.analysis.memory.memory import Memory
from irls.analysis.memory.results import Result
from irls.analysis.memory.roots import Roots
from irls.analysis.pointers.slices import may_be_packed
from irls.analysis.scalar.extents import Extent
from irls.analysis.scalar.linear import ZERO, Linear, unknown
from irls.analysis.scalar.offsets import Spread
from irls.dialects.launches import start_of
from irls.dialects.promises import function_attributes
from irls.ir.graph import Value

EFFECTS_KEPT = 8
"""For each root and kind. More become one that may be anywhere among them."""


class Describing:
    def __init__(self, memory: Memory, roots: Roots, result: Result, recursive: bool) -> None:
        self._memory = memory
        self._roots = roots
        self._made = result.made
        self._recursive = recursive
        self._cfg = memory.values.cfg
        self._spreads: dict[object, int] = {}
        self._returning = roots.returning
        self.may_exit = bool(self._cfg.dead_ends or memory.values.inductions.exits)
        self.throwing = [op for op, summary in memory.accesses.calls.items() if summary.throws]
        function, context = memory.values.graph.function, memory.values.context
        if self.throwing and function and function_attributes(function, context).get("nounwind"):
            self.throwing = []

    def happens(self, access: Access, target: Value) -> bool:
        """Whether it is certainly to this object, in every call that returns."""
        node = self._cfg.node_of[access.op.index]
        if node is None or not access.certain or access.address.base is not target:
            return False
        return self._cfg.dominates(node, self._returning)

    def effect(self, access: Access, target: Value, untouched: bool = False) -> Effect:
        memory, (base, offset, _), extent = self._memory, access.address, access.extent
        node, number = self._cfg.node_of[access.op.index], self._roots.numbers[target]
        assert node is not None
        alone = True
        if base is not target:
            targets = memory.aliasing.targets(access)
            alone, start = len(targets.objects) == 1 and not targets.vague, targets.objects[target]
            moving = Linear(start.low) if start.single is not None else unknown(Spread(start, base))
            offset = offset.plus(moving)
        exact = access.exact and alone
        if (
            self._recursive
            and access.op in memory.accesses.calls
            and (offset != access.shift or offset.terms)
        ):
            extent = None  # The offset would grow with every round.
        if extent is not None and (offset.terms or extent.size.terms):
            if exact and access not in self._roots.moved:
                offset, extent, node = memory.values.inductions.swept(offset, extent, node)
            size = self._roots.in_parameters(extent.size)
            if size is None or (self._recursive and size.terms):
                size = unknown(self._spread(extent.size))
            offset, extent = self._outside(offset), Extent(size, extent.repeats)
        last = self._made[1] if self._made and self._made[0] is target else self._returning
        certain = access.certain and alone and self._cfg.dominates(node, last)
        if access.kind == "write" or access in self._roots.moved:
            certain = certain and not self._roots.ordering.may_be_caught(access.op)
        varies = extent is not None and bool(offset.terms or extent.size.terms)
        if extent is None:
            offset, exact = ZERO, False
        elif certain and varies:
            certain = self._precedes_exits(access, node)
        is_checked = access.is_checked
        if number < 0:
            # A check of a loaded pointer's bounds is against a limit in memory.
            is_loaded = self._roots.inner[~number].kind == "loaded"
            is_checked |= self.may_exit if is_loaded else not _has_parameter(offset, extent)
        is_guarded = self.is_guarded(access)
        computes = certain and untouched and access.kind == "read" and not is_guarded
        effect = Effect(number, access.kind, offset, extent, exact, certain)
        return effect._replace(
            computes=computes and self._computes(access),
            is_checked=is_checked,
            is_guarded=is_guarded,
        )

    def in_binding(self, effect: Effect, part: Value) -> Effect:
        """From the start of the binding that a kernel's buffer is a part of."""
        if may_be_packed(part.type):
            return effect._replace(offset=ZERO, extent=None, exact=False)
        if effect.extent is None or (start := start_of(part)) is None:
            return effect
        shift = self._outside(self._memory.values.evaluator.of(start))
        return effect._replace(offset=effect.offset.plus(shift))

    def is_guarded(self, access: Access) -> bool:
        if access.is_guarded or not self.throwing:
            return access.is_guarded
        precedes = self._cfg.precedes
        sooner = (op is not access.op and not precedes(access.op, op) for op in self.throwing)
        return self._memory.values.budget.any(sooner) is not Answer.NO

    def _computes(self, read: Access) -> bool:
        need, node_of = self._memory.definedness.need_of_read(read), self._cfg.node_of
        is_computed = need is not None and need[0] == "computes"
        return bool(need and is_computed and node_of[need[1].index] is node_of[read.op.index])

    @cached_property
    def _aborting(self) -> Node:
        return self._cfg.common_dominator(self._cfg.dead_ends)

    def _precedes_exits(self, access: Access, node: Node) -> bool:
        """A path that aborts may be there to check the index."""
        cfg, values = self._cfg, self._memory.values
        if cfg.dead_ends and not cfg.dominates(node, self._aborting):
            return False
        earlier = (
            op is not access.op and cfg.reaches(op, access.op) is not Answer.NO
            for op in values.inductions.exits
        )
        return values.budget.any(earlier) is Answer.NO

    def _outside(self, number: Linear) -> Linear:
        """In terms of the parameters, and of one spread for all else."""
        parameters = self._roots.parameters
        rest = Linear(0, frozenset(term for term in number.terms if term[0] not in parameters))
        known = self._roots.in_parameters(number.minus(rest)) or ZERO
        return known.plus(unknown(self._spread(rest))) if rest.terms else known

    def _spread(self, number: Linear) -> Spread:
        identity = self._spreads.setdefault(number, len(self._spreads))
        return Spread(
            self._memory.values.inductions.values(number), 0 if self._recursive else identity
        )


def _has_parameter(offset: Linear, extent: Extent | None) -> bool:
    terms = offset.terms | extent.size.terms if extent else ()
    return any(isinstance(term, int) for term, _ in terms)


def hull(effect: Effect, accesses: list[Access], target: Value) -> Effect:
    """Narrows an effect to the bytes from the first to the last of some accesses, if known."""
    ends: list[int] = []
    for access in accesses:
        base, offset, _ = access.address
        bounds = access.extent.bounds if access.extent else None
        if base is not target or offset.terms or bounds is None:
            return effect
        ends += (offset.constant + bound for bound in bounds)
    return effect._replace(offset=Linear(min(ends)), extent=Extent(Linear(max(ends) - min(ends))))
