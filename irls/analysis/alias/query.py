"""The alias query: what the addresses do, what the metadata claims, and what follows from both."""

from __future__ import annotations

from functools import cached_property
from typing import NamedTuple

from irls.analysis.alias.cases import by_cases
from irls.analysis.alias.claims import Claims
from irls.analysis.alias.distances import compare_offsets
from irls.analysis.alias.locations import (
    Location,
    Subject,
    locations,
    own_locations,
    reaches_elsewhere,
)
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
from irls.analysis.cfg.graph import Cfg, Node
from irls.analysis.memory.aliasing import STEPS_TO_COMPARE
from irls.analysis.memory.summaries import memory_as_written
from irls.analysis.paths.paths import Paths
from irls.ir.graph import Operation
from irls.ir.models.memory import NO_DETAILS


class AliasAnswer(NamedTuple):
    result: Result
    addresses: Result
    """What is so whatever the metadata and the attributes promise."""
    reasons: tuple[Reason, ...]


def weighed(verdict: Verdict, promised: list[Reason]) -> AliasAnswer:
    """A promise decides only what the addresses leave open."""
    addresses = "may" if verdict.rests_on_claims else verdict.result
    if promised and addresses in OVERLAPPING:
        message = "the addresses overlap, although the IR promises that they do not"
        promised.append(Reason("conflict", message, promised[0].places))
    elif promised and verdict.result == "may":
        return AliasAnswer("no", addresses, tuple(promised))
    return AliasAnswer(verdict.result, addresses, (*verdict.reasons, *promised))


class _Side(NamedTuple):
    subject: Subject
    locations: list[Location]
    roams: bool
    """It also accesses memory that its operands do not point into."""


class AliasQuery:
    """As in LLVM, a name has one value throughout a query: it is about one iteration of a loop."""

    def __init__(self, body: Body) -> None:
        self.memory = memory_as_written(body)
        self.claims = Claims(body.context.alias)
        self._paths = body.analysis(Paths)
        self._objects = ObjectReasons(self.memory, self._paths)

    def accesses_memory(self, op: Operation) -> bool:
        return bool(locations(self.memory, op)) or reaches_elsewhere(self.memory, op)

    def is_access(self, op: Operation) -> bool:
        """Not counting the operations in its regions."""
        accesses = self.memory.accesses
        roams = op in accesses.writes_elsewhere or op in accesses.reads_elsewhere
        return roams or bool(own_locations(self.memory, op))

    def writes(self, op: Operation) -> bool:
        """Not counting the operations in its regions."""
        own = own_locations(self.memory, op)
        return op in self.memory.accesses.writes_elsewhere or any(one.writes for one in own)

    def ask(self, first: Subject, second: Subject) -> AliasAnswer:
        sides = [
            _Side(one, locations(self.memory, one), reaches_elsewhere(self.memory, one))
            for one in (first, second)
        ]
        return self._answer(sides[0], sides[1], in_step=True)

    def clobbers(self, write: Operation, read: Operation) -> AliasAnswer:
        """Whether what one writes, also in an earlier iteration, may be what the other reads."""
        memory, cfg = self.memory, self.memory.values.cfg
        written = [one for one in own_locations(memory, write) if one.writes]
        node = None if memory.values.detours.is_resumed(write) else cfg.node_of[write.index]
        return self._answer(
            _Side(write, written, write in memory.accesses.writes_elsewhere),
            _Side(read, own_locations(memory, read), read in memory.accesses.reads_elsewhere),
            in_step=node is not None and not _may_repeat(cfg, node),
        )

    def _answer(self, first: _Side, second: _Side, in_step: bool) -> AliasAnswer:
        verdict, promised = self._by_addresses(first, second, in_step), list[Reason]()
        if isinstance(first.subject, Operation) and isinstance(second.subject, Operation):
            promised = self.claims.of(first.subject, second.subject)
            if not in_step and self._renews_scopes:
                promised = [reason for reason in promised if reason.kind != "scope"]
        return weighed(verdict, promised)

    @cached_property
    def _renews_scopes(self) -> bool:
        """The scopes of a call that was inlined into a loop hold only within one iteration."""
        values = self.memory.values
        return any(
            (values.callees.model_of(op).memory or NO_DETAILS).declares_scopes
            for node in values.cfg.nodes
            if _may_repeat(values.cfg, node)
            for op in node.operations
        )

    def _by_addresses(self, first: _Side, second: _Side, in_step: bool) -> Verdict:
        pairs = len(first.locations) * len(second.locations)
        if not self.memory.values.budget.affords(pairs, STEPS_TO_COMPARE):
            return GAVE_UP
        compare = self._compare if in_step else self._compare_across_iterations
        verdicts = [compare(one, other) for one in first.locations for other in second.locations]
        for side, other in ((first, second), (second, first)):
            if side.roams and isinstance(op := side.subject, Operation):
                verdicts += (self._objects.compare_with_rest(one, op) for one in other.locations)
        if first.roams and second.roams:
            message = "both may access memory that their operands do not point into"
            places = first.subject.span, second.subject.span
            verdicts.append(because("may", "unknown-call", message, *places))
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
            return compare_offsets(self.memory, self._paths, first, second)
        return self._objects.compare(first, second)

    def _compare_across_iterations(self, first: Location, second: Location) -> Verdict:
        """What overlaps in one iteration still does. What does not may do so across two."""
        verdict = self._compare(first, second)
        if verdict.result != "no" or self._is_fixed(first) or self._is_fixed(second):
            return verdict
        return self._objects.compare(first, second)

    def _is_fixed(self, location: Location) -> bool:
        """Whether its address is the same each time."""
        values, (base, offset, _) = self.memory.values, location.address
        place = values.mem2reg.definition(base)
        return not offset.terms and (place is None or not _may_repeat(values.cfg, place[0]))


def _may_repeat(cfg: Cfg, node: Node) -> bool:
    return node.within is not None or cfg.in_one_cycle(node, node)
