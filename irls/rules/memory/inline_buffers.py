"""Frees that are skipped only for a buffer inside the owner, as that of a short `std::string` is.

The pointer dangles either way once the owner is gone, though no one release is on every path.
"""

from __future__ import annotations

from typing import NamedTuple

from irls.analysis.budget import Answer
from irls.analysis.cfg.graph import Node
from irls.analysis.memory.accesses import Access
from irls.analysis.memory.memory import Memory
from irls.analysis.scalar.linear import Linear
from irls.analysis.scalar.mem2reg import Merge, Term
from irls.ir.graph import Value


class _Skip(NamedTuple):
    free: Access
    test: Node
    owner: Term


class InlineBuffers:
    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self._skips: dict[Term, list[_Skip]] = {}
        self._releases: dict[Term, list[Access]] = {}
        lifetimes = memory.lifetimes
        for release in lifetimes.releases:
            if release.certain and not lifetimes.reallocates(release):
                root = lifetimes.root(release)
                self._releases.setdefault(root, []).append(release)
                if release.kind == "free" and (skip := self._skip(release, root)):
                    self._skips.setdefault(root, []).append(skip)

    def before(self, access: Access) -> list[Access]:
        """Such a free, if its test is on every path to an access, and then the owner's release,
        if that is too. Without the latter, nothing may come between that could test again.
        """
        memory, cfg = self._memory, self._memory.values.cfg
        budget, node = memory.values.budget, cfg.node_of[access.op.index]
        for free, test, owner in budget.some(self._skips.get(memory.lifetimes.root(access), ())):
            if node is None or node is test or not cfg.dominates(test, node):
                continue
            if free.op is access.op or cfg.reaches(free.op, access.op) is not Answer.YES:
                continue
            for release in budget.some(self._releases.get(owner, ())):
                is_later = cfg.precedes(test.operations[-1], release.op)
                if is_later and cfg.precedes(release.op, access.op):
                    return [free, release]
            if budget.any(memory.branches.guards(access.op, test)) is Answer.NO:
                return [free]
        return []

    def _skip(self, free: Access, root: Term) -> _Skip | None:
        memory = self._memory
        node = memory.values.cfg.node_of[free.op.index]
        if node is None or len(node.predecessors) != 1:
            return None
        test = node.predecessors[0]
        holds = memory.values.conditions.on_edge(test, node)
        if holds is None or holds.relation != "ne":
            return None
        sides = [self._root_of(holds.left), self._root_of(holds.right)]
        owner = next((one for one in sides if one is not root), None)
        if root not in sides or owner is None:
            return None
        return _Skip(free, test, owner) if self._is_owner(owner, root) else None

    def _root_of(self, pointer: Linear) -> Term | None:
        if len(pointer.terms) != 1:
            return None
        ((term, factor),) = pointer.terms
        if factor != 1 or not isinstance(term, Value | Merge):
            return None
        origins = self._memory.origins
        return origins.root(origins.address(term).base)

    def _is_owner(self, owner: Term, pointer: Term) -> bool:
        """Any other object may be a second name for the same memory, which is freed later."""
        memory = self._memory
        if isinstance(owner, Value) and memory.allocations.storage(owner) == "stack":
            return True
        read = memory.forwarding.read_of(pointer) if isinstance(pointer, Value) else None
        return read is not None and memory.lifetimes.root(read) is owner
