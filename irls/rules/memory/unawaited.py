"""Frees and accesses that come before the wait for asynchronous work, for the two rules."""

from __future__ import annotations

from collections.abc import Iterator

from irls.analysis.asynchrony.hazards import Hazard, hazards
from irls.analysis.body import Body
from irls.analysis.memory.memory import Memory
from irls.analysis.memory.summaries import memory_of
from irls.ir.graph import Operation
from irls.rules.memory.dangling import VERBS
from irls.rules.memory.reporting import by_callee, provenance, quoted, report
from irls.rules.rule import Finding, Related

_DOING = {"read": "reading", "write": "writing", "free": "freeing"}


def early_frees(body: Body) -> Iterator[Finding]:
    found = [one for one in body.analysis(hazards) if one.access.kind == "free"]
    return _findings(body, "use-after-free", found)


def unordered_accesses(body: Body) -> Iterator[Finding]:
    found = [one for one in body.analysis(hazards) if one.access.kind != "free"]
    return _findings(body, "parallel-race", found)


def _findings(body: Body, rule: str, found: list[Hazard]) -> Iterator[Finding]:
    """One missing wait is one fault for each buffer, at the first place that needs it."""
    places: set[Operation] = set()
    causes: set[object] = set()
    for hazard in sorted(found, key=lambda one: (not one.certain, one.next_iteration)):
        memory, op = memory_of(body), hazard.access.op
        cause = hazard.use.op, memory.origins.root(hazard.access.address.base)
        if op in places:
            causes.add(cause)
        elif cause not in causes and (told := _told(memory, rule, hazard)):
            places.add(op)
            causes.add(cause)
            yield from told


def _told(memory: Memory, rule: str, hazard: Hazard) -> list[Finding]:
    work, use, access, certain, next_iteration = hazard
    if not certain and memory.branches.is_under_own_state(access.op, work):
        return []
    related = provenance(memory, memory.aliasing.objects(access), use.use, access.use)
    started = "the work starts here" + ", in an earlier iteration" * next_iteration
    related.append(Related(work.name_span, started))
    if use.op is not work:
        verb = VERBS.get(use.kind, "used")
        related.append(Related(use.op.span, f"{verb} here{by_callee(use.op)}"))
    message = (
        f"{quoted(access.use.value)} is {VERBS[access.kind]}{by_callee(access.op)} while "
        f"{quoted(work.name)} may still be {_DOING.get(use.kind, 'using')} it"
        + ": nothing waits for that first"
        * certain
    )
    return report(memory, rule, certain, access.op, message, related)
