"""All that is known of a unit's memory. Its summary, the rules and the features share it."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property

from irls.analysis.body import Body
from irls.analysis.budget import Budget
from irls.analysis.cfg.pruning import UNPRUNED, Pruning
from irls.analysis.memory.access import Stored
from irls.analysis.memory.accesses import Accesses
from irls.analysis.memory.aliasing import Aliasing
from irls.analysis.memory.branches import Branches, asserts
from irls.analysis.memory.call_sites import Summarizers
from irls.analysis.memory.deciding import Deciding
from irls.analysis.memory.definedness import Definedness
from irls.analysis.memory.effects import Summary
from irls.analysis.memory.foregone import Foregone
from irls.analysis.memory.forwarding import Forwarding
from irls.analysis.memory.lifetimes import Lifetimes
from irls.analysis.memory.ownership import Ownership
from irls.analysis.memory.reaching import Reach
from irls.analysis.memory.strings import Strings
from irls.analysis.memory.targets import close_call
from irls.analysis.pointers.values import Values
from irls.dialects import calls
from irls.ir.graph import Operation, Value
from irls.text.cancellation import checkpoint

_STEPS_OF_A_ROUND = 10
"""For each operation. Pruning one path can decide another branch, in the next round."""


class Memory:
    def __init__(
        self, values: Values, summarizers: Summarizers, given: Mapping[Value, str] = {}
    ) -> None:
        """`given` has the parameters that are known to be the address of a symbol."""
        self.is_settled = True
        """False if paths that cannot run may be left, so that nothing may be reported."""
        self.values = values
        self.given = given
        self.accesses = Accesses(values, summarizers)
        for parameter, name in given.items():
            symbol = values.global_named(name, values.graph.operations[0])
            self.accesses.stored[parameter] = Stored([symbol], True)
        self.aliasing = Aliasing(values, self.accesses)
        self.reach = Reach(self.aliasing)
        self.forwarding = Forwarding(self.aliasing, self.reach)
        while self._follow_pointers() and values.budget.affords(len(self.accesses.all), 5):
            pass
        self.origins = self.aliasing.origins
        self.allocations = self.aliasing.allocations
        self.branches = Branches(self.aliasing)
        values.inductions.exits = [
            *(op for op, summary in self.accesses.calls.items() if _may_exit(values, op, summary)),
            *(op for ops in self.branches.deciders.values() for op in ops if asserts(op)),
        ]

    def _follow_pointers(self) -> bool:
        """One pass over loads and open calls. Returns whether another may find more."""
        forwarding, accesses = self.forwarding, self.accesses
        forwarding.may_find_more = closed = False
        found = forwarding.retry_parts()
        for op in list(accesses.transfers):
            if op in accesses.open_calls:
                closed |= close_call(self.aliasing, op)
            found |= forwarding.visit(op)
            checkpoint()
        if found or closed:
            self.aliasing.refresh()
            self.reach.forget()
        return closed or (found and (forwarding.may_find_more or bool(accesses.open_calls)))

    @cached_property
    def lifetimes(self) -> Lifetimes:
        return Lifetimes(self.aliasing)

    @cached_property
    def ownership(self) -> Ownership:
        return Ownership(self.aliasing)

    @cached_property
    def foregone(self) -> Foregone:
        return Foregone(self.aliasing, self.branches)

    @cached_property
    def strings(self) -> Strings:
        return Strings(self.aliasing, self.reach, self.forwarding.initializers)

    @cached_property
    def definedness(self) -> Definedness:
        return Definedness(self.aliasing)


def memory_under(
    body: Body, pruning: Pruning, summarizers: Summarizers, given: Mapping[Value, str] = {}
) -> Memory:
    """It is made anew if a call turns out to return twice, since loads then see later stores."""
    values = body.analysis(Values) if pruning is UNPRUNED else Values(body, pruning)
    memory = Memory(values, summarizers, given)
    resumed = frozenset(op for op, one in memory.accesses.calls.items() if one.returns_twice)
    if resumed <= pruning.resumed:
        return memory
    body.budget.renew()
    return Memory(Values(body, pruning.joined(Pruning(resumed=resumed))), summarizers, given)


def pruned(body: Body, memory: Memory, summarizers: Summarizers) -> Memory:
    """The same, on only the paths that can run."""
    count = len(body.graph.operations)
    rounds = Budget.for_operations(count)
    while True:
        before = memory.values.cfg.pruning
        pruning = before.joined(
            Deciding(memory.aliasing, memory.forwarding, memory.branches).pruning()
        )
        if pruning == before:
            return memory
        if not rounds.spend(_STEPS_OF_A_ROUND * count):
            memory.is_settled, body.budget.ran_out = False, True
            return memory
        body.budget.renew()
        memory = memory_under(body, pruning, summarizers, memory.given)


def _may_exit(values: Values, call: Operation, summary: Summary) -> bool:
    """A function that is only declared is taken to return, but a callback may be any here."""
    if summary.from_body:
        return summary.may_exit
    name = calls.callee(call)
    return name is None or bool((symbol := values.context.symbol(name, call)) and symbol.has_body)
