"""The alias query: what the addresses do, what the metadata claims, and what follows from both."""

from __future__ import annotations

from typing import NamedTuple

from irls.analysis.alias.cases import by_cases
from irls.analysis.alias.claims import Claims
from irls.analysis.alias.distances import compare_offsets
from irls.analysis.alias.locations import Location, Subject, locations, reaches_elsewhere
from irls.analysis.alias.objects import ObjectReasons
from irls.analysis.alias.verdict import (
    GAVE_UP,
    OVERLAPPING,
    Reason,
    Result,
    Verdict,
    because,
    of_parts,
)
from irls.analysis.body import Body
from irls.analysis.memory.aliasing import STEPS_TO_COMPARE
from irls.analysis.memory.summaries import memory_as_written
from irls.ir.graph import Operation


class AliasAnswer(NamedTuple):
    result: Result
    addresses: Result
    """What is so whatever the metadata and the attributes promise."""
    reasons: tuple[Reason, ...]

    @property
    def is_claimed_apart(self) -> bool:
        return any(reason.is_claim for reason in self.reasons)


class AliasQuery:
    """As in LLVM, a name has one value throughout a query: it is about one iteration of a loop."""

    def __init__(self, body: Body) -> None:
        self.memory = memory_as_written(body)
        self.claims = Claims(body.context.alias)
        self._objects = ObjectReasons(self.memory)

    def accesses_memory(self, op: Operation) -> bool:
        return bool(locations(self.memory, op)) or reaches_elsewhere(self.memory, op)

    def ask(self, first: Subject, second: Subject) -> AliasAnswer:
        verdict, promised = self._by_addresses(first, second), list[Reason]()
        if isinstance(first, Operation) and isinstance(second, Operation):
            promised = [reason for one in self.claims.of(first, second) for reason in one.reasons]
        addresses = "may" if verdict.rests_on_claims else verdict.result
        if promised and addresses in OVERLAPPING:
            message = "the addresses overlap, although the metadata says that they do not"
            promised.append(Reason("conflict", message, promised[0].places))
        elif promised and verdict.result == "may":
            return AliasAnswer("no", addresses, tuple(promised))
        return AliasAnswer(verdict.result, addresses, (*verdict.reasons, *promised))

    def _by_addresses(self, first: Subject, second: Subject) -> Verdict:
        memory = self.memory
        ours, theirs = locations(memory, first), locations(memory, second)
        if not memory.values.budget.affords(len(ours) * len(theirs), STEPS_TO_COMPARE):
            return GAVE_UP
        verdicts = [self._compare(one, other) for one in ours for other in theirs]
        roaming = [
            (op, others)
            for op, others in ((first, theirs), (second, ours))
            if isinstance(op, Operation) and reaches_elsewhere(memory, op)
        ]
        for op, others in roaming:
            verdicts += (self._objects.compare_with_rest(one, op) for one in others)
        if len(roaming) == 2:
            message = "both may access memory that their operands do not point into"
            verdicts.append(because("may", "unknown-call", message, first.span, second.span))
        return (
            of_parts(verdicts) if verdicts else because("no", "no-access", "one accesses nothing")
        )

    def _compare(self, first: Location, second: Location) -> Verdict:
        verdict = self._compare_as_they_are(first, second)
        if verdict.result == "may" or verdict.rests_on_claims:
            refined = by_cases(self.memory, (first, second), self._compare_as_they_are)
            if refined is not None and (verdict.result == "may" or refined.result != "may"):
                return refined
        return verdict

    def _compare_as_they_are(self, first: Location, second: Location) -> Verdict:
        if first.address.base is second.address.base:
            return compare_offsets(self.memory, first, second)
        return self._objects.compare(first, second)
