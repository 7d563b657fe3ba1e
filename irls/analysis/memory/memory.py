"""All that is known of a unit's memory. Its summary, the rules and the features share it."""

from __future__ import annotations

from functools import cached_property

from irls.analysis.body import Body, Summarizer
from irls.analysis.budget import Budget
from irls.analysis.memory.accesses import Accesses
from irls.analysis.memory.aliasing import Aliasing
from irls.analysis.memory.branches import Branches, asserts
from irls.analysis.memory.deciding import Deciding
from irls.analysis.memory.definedness import Definedness
from irls.analysis.memory.effects import Summary
from irls.analysis.memory.foregone import Foregone
from irls.analysis.memory.lifetimes import Lifetimes
from irls.analysis.memory.origins import Stored
from irls.analysis.memory.reaching import Reach
from irls.analysis.pointers.values import Values
from irls.dialects import calls
from irls.ir.graph import Operation, Value

_STEPS_OF_A_ROUND = 10
"""For each operation. Pruning one path can decide another branch, in the next round."""


class Memory:
    def __init__(self, values: Values, summarizer: Summarizer[Summary]) -> None:
        self.is_settled = True
        """False if paths that cannot run may be left, so that nothing may be reported."""
        self.values = values
        self.accesses = Accesses(values, summarizer)
        stored: dict[Value, Stored] = {}
        self.aliasing = Aliasing(self.values, self.accesses, stored)
        self.reach = Reach(self.aliasing)
        # Each round sees through one more level of pointers to pointers.
        while (found := self.reach.stored_pointers(stored)) and values.budget.affords(
            len(self.accesses.all), 5
        ):
            stored = stored | found
            self.aliasing = Aliasing(self.values, self.accesses, stored)
            self.reach = Reach(self.aliasing)
        found_there = ((read, self.reach.latest(read)) for read in self.accesses.reads_to_free)
        if freed := {
            read: one.values[0] for read, one in found_there if one and len(one.values) == 1
        }:
            self.accesses.add_frees(freed)
            self.aliasing = Aliasing(self.values, self.accesses, stored)
            self.reach = Reach(self.aliasing)
        self.origins = self.aliasing.origins
        self.allocations = self.aliasing.allocations
        self.branches = Branches(self.aliasing)
        values.inductions.exits = [
            *(op for op, summary in self.accesses.calls.items() if _may_exit(values, op, summary)),
            *(op for ops in self.branches.deciders.values() for op in ops if asserts(op)),
        ]

    @cached_property
    def lifetimes(self) -> Lifetimes:
        return Lifetimes(self.aliasing)

    @cached_property
    def foregone(self) -> Foregone:
        return Foregone(self.aliasing, self.branches)

    @cached_property
    def definedness(self) -> Definedness:
        return Definedness(self.aliasing)


def pruned(body: Body, memory: Memory, summarizer: Summarizer[Summary]) -> Memory:
    """The same, on only the paths that can run."""
    count = len(body.graph.operations)
    rounds = Budget.for_operations(count)
    while True:
        before = memory.values.cfg.pruning
        pruning = before.joined(Deciding(memory.aliasing, memory.reach, memory.branches).pruning())
        if pruning == before:
            return memory
        if not rounds.spend(_STEPS_OF_A_ROUND * count):
            memory.is_settled, body.budget.ran_out = False, True
            return memory
        body.budget.renew()
        memory = Memory(Values(body, pruning), summarizer)


def _may_exit(values: Values, call: Operation, summary: Summary) -> bool:
    """A function that is only declared is taken to return, but a callback may be any here."""
    if summary.from_body:
        return summary.may_exit
    name = calls.callee(call)
    return name is None or bool((symbol := values.context.symbol(name, call)) and symbol.has_body)
