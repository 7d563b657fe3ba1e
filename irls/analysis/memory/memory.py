"""All that is known of a unit's memory. Its summary, the rules and the features share it."""

from __future__ import annotations

from functools import cached_property

from irls.analysis.body import Body, Summarizer
from irls.analysis.memory.accesses import Accesses
from irls.analysis.memory.aliasing import Aliasing
from irls.analysis.memory.definedness import Definedness
from irls.analysis.memory.effects import Summary
from irls.analysis.memory.lifetimes import Lifetimes
from irls.analysis.memory.origins import Stored
from irls.analysis.memory.reaching import Reach
from irls.analysis.pointers.values import Values
from irls.ir.graph import Value


class Memory:
    def __init__(self, body: Body, summarizer: Summarizer[Summary]) -> None:
        self.values = body.analysis(Values)
        self.accesses = Accesses(self.values, summarizer)
        stored: dict[Value, Stored] = {}
        self.aliasing = Aliasing(self.values, self.accesses, stored)
        self.reach = Reach(self.aliasing)
        # Each round sees through one more level of pointers to pointers.
        while (found := self.reach.stored_pointers(stored)) and body.budget.affords(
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

    @cached_property
    def lifetimes(self) -> Lifetimes:
        return Lifetimes(self.aliasing)

    @cached_property
    def definedness(self) -> Definedness:
        return Definedness(self.aliasing)
