"""Accesses through dangling pointers, each with the frees or the lifetime ends that came first."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from irls.analysis.body import Body
from irls.analysis.budget import Answer
from irls.analysis.memory.accesses import Access
from irls.analysis.memory.memory import Memory
from irls.analysis.memory.poison import is_load_used
from irls.analysis.memory.summaries import memory_of
from irls.analysis.scalar.linear import ZERO
from irls.ir.graph import Operation, Value
from irls.rules.memory.inline_buffers import InlineBuffers
from irls.rules.memory.reporting import by_callee, is_told_apart, provenance, quoted, report
from irls.rules.rule import Finding, Related
from irls.text.cancellation import checkpoint

_RELEASES_TOLD = 4

VERBS = {
    "read": "read",
    "write": "written",
    "return": "returned",
    "unknown": "used",
    "free": "freed",
}


class Fault(NamedTuple):
    access: Access
    releases: list[Access]
    certain: bool
    next_iteration: bool
    """The release is that of an earlier iteration of a loop."""
    speculative: bool = False
    """It certainly loads poison, but a condition may drop that."""

    @property
    def rule(self) -> str:
        if self.releases[0].kind == "end":
            return "use-after-scope"
        return "double-free" if self.access.kind == "free" else "use-after-free"


def faults(body: Body, rule: str) -> list[Fault]:
    if not memory_of(body).lifetimes.dangling:
        return []
    return [fault for fault in body.analysis(_faults) if fault.rule == rule]


def uses_after(body: Body, rule: str, certainly: str, maybe: str) -> Iterator[Finding]:
    for fault in faults(body, rule):
        access = fault.access
        action = (
            f"{'is' if access.certain else 'may be'} {VERBS[access.kind]}{by_callee(access.op)}"
        )
        state = certainly if fault.certain or fault.speculative or not access.certain else maybe
        yield from told(body, fault, f"{quoted(access.use.value)} {action} after {state}")


def told(body: Body, fault: Fault, message: str) -> list[Finding]:
    memory, access = memory_of(body), fault.access
    released = {one for release in fault.releases for one in memory.aliasing.objects(release)}
    objects = [one for one in memory.aliasing.objects(access) if one in released]
    related = provenance(memory, objects, access.use)
    for release in fault.releases[:_RELEASES_TOLD]:
        what = "its lifetime ends here"
        if release.kind == "free":
            what = f"{'freed' if release.certain else 'may be freed'} here{by_callee(release.op)}"
        related.append(
            Related(release.op.span, what + ", in an earlier iteration" * fault.next_iteration)
        )
    since = memory.values.cfg.node_of[fault.releases[0].op.index]
    return report(memory, fault.rule, fault.certain, access.op, message, related, since=since)


def _faults(body: Body) -> list[Fault]:
    """A release is reported with the first access after it, and with a certain one if any is."""
    memory = memory_of(body)
    cfg, kept = memory.values.cfg, dict[tuple[Operation, str], list[Fault]]()
    for fault in sorted(_explained(memory), key=lambda fault: not fault.certain):
        earlier = kept.setdefault((fault.releases[0].op, fault.rule), [])
        repeats = body.budget.any(
            not fault.certain
            or one.access.op is fault.access.op
            or cfg.precedes(one.access.op, fault.access.op)
            for one in reversed(earlier)
        )
        if repeats is Answer.NO:
            earlier.append(fault)
    return [fault for group in kept.values() for fault in group]


def _explained(memory: Memory) -> Iterator[Fault]:
    lifetimes, cfg, conditions = memory.lifetimes, memory.values.cfg, memory.values.conditions
    by_object: dict[Value, list[Access]] = {}
    for release in lifetimes.releases:
        for one in memory.aliasing.objects(release):
            by_object.setdefault(one, []).append(release)
    budget, inline_buffers = memory.values.budget, InlineBuffers(memory)
    for access, always in lifetimes.dangling.items():
        checkpoint()
        if access.extent is not None and access.extent.size == ZERO:
            continue
        if not always and (fault := _past_inline_buffer(memory, inline_buffers, access)):
            yield fault
            continue
        if not always and (not access.certain or is_told_apart(memory, access)):
            continue
        objects = memory.aliasing.objects(access)
        candidates = dict.fromkeys(
            budget.some(one for each in objects for one in by_object.get(each, ()))
        )
        releases = [one for one in candidates if _comes_first(memory, one, access)] or [
            one
            for one in candidates
            if cfg.reaches(one.op, access.op) is Answer.YES
            if always
            or (
                conditions.exclude(one.op, access.op) is Answer.NO
                and not _tracks_owner(memory, one)
                and not lifetimes.is_doubtful(one)
            )
        ]
        releases = [one for one in releases if not _is_excused(memory, one, access)]
        if not releases or (releases[0].kind == "end" and access.kind in ("return", "free")):
            continue
        used = is_load_used(memory.values, access) if releases[0].kind == "end" else Answer.YES
        if used is Answer.NO or (used is Answer.UNKNOWN and not always):
            continue
        inevitable = not always and any(_is_inevitable(memory, one, access) for one in releases)
        certain = (always or inevitable) and access.certain
        later = all(_position(memory, one) >= _position(memory, access) for one in releases)
        obscure = any(cfg.is_obscure(one.op, access.op) for one in releases)
        certain = certain and not obscure
        speculative = certain and used is Answer.UNKNOWN
        yield Fault(
            access, releases, certain and not speculative, later and not always, speculative
        )


def _past_inline_buffer(memory: Memory, buffers: InlineBuffers, access: Access) -> Fault | None:
    releases = buffers.before(access)
    if not releases or _is_excused(memory, releases[0], access):
        return None
    either_way = len(releases) == 2 and not memory.values.cfg.is_obscure(releases[0].op, access.op)
    if not (either_way or access.certain):
        return None
    return Fault(access, releases, either_way and access.certain, False)


def _is_excused(memory: Memory, release: Access, access: Access) -> bool:
    detours, details = memory.values.detours, release.op.model.memory
    if release.op is access.op and release.use is not access.use and details and details.frees_if:
        return True  # It compares its buffers, and frees each allocation once.
    if _is_queued(release) and _is_queued(access) and access.kind != "free":
        return True  # Their fences put them in order, and their places do not.
    if detours.launch_around(release.op) and detours.may_overtake(access.op, release.op):
        return True
    if _may_be_moved_from(memory, access) and not _comes_first(memory, release, access):
        return True
    if _may_be_replaced(memory, release, access):
        return True
    return memory.branches.is_under_own_state(access.op, release.op)


def _is_queued(access: Access) -> bool:
    timeline = access.op.model.timeline
    return timeline is not None and timeline.adds_to is not None


def _may_be_replaced(memory: Memory, release: Access, access: Access) -> bool:
    """Whether its pointer is loaded from a place that may get another on the way from the free."""
    base, cfg = access.address.base, memory.values.cfg
    if not isinstance(base, Value) or base not in memory.accesses.stored:
        return False
    if release.op is access.op or cfg.precedes(release.op, access.op):
        return False
    freed, choices = set(memory.aliasing.objects(release)), memory.accesses.stored[base].values
    return any(freed.isdisjoint(memory.origins.of(one).objects) for one in choices)


def _may_be_moved_from(memory: Memory, access: Access) -> bool:
    """Whether its pointer is loaded from a place that is set to null on some path, as an owner's
    is when it hands the memory on. Which stores go with which frees is not known.
    """
    base = access.address.base
    if not isinstance(base, Value) or base not in memory.accesses.stored:
        return False
    # A descriptor holds null as a view of it.
    pointers = (
        pointer
        for one in memory.origins.choices(base) or ()
        for pointer in (one, memory.origins.address(one).base)
    )
    return any(memory.values.evaluator.of(one) == ZERO for one in pointers)


def _tracks_owner(memory: Memory, release: Access) -> bool:
    """Whether a conditional free may rest on a comparison of addresses, as deallocation's do."""
    if memory.values.conditions.any_at(release.op, bool) is Answer.NO:
        return False
    takes_address = memory.values.budget.any(
        access.op.model.pure and access.op.model.captures
        for one in memory.aliasing.objects(release)
        for access in memory.aliasing.by_object.get(one, ())
    )
    return takes_address is not Answer.NO or is_told_apart(memory, release)


def _comes_first(memory: Memory, release: Access, access: Access) -> bool:
    if not release.certain or memory.lifetimes.root(release) is not memory.lifetimes.root(access):
        return False
    if release.op is access.op:
        return release.use is not access.use
    return memory.values.cfg.precedes(release.op, access.op)


def _position(memory: Memory, access: Access) -> tuple[int, int]:
    node = memory.values.cfg.node_of[access.op.index]
    return node.number if node else -1, access.op.index


def _is_inevitable(memory: Memory, release: Access, access: Access) -> bool:
    """Whether one condition decides both, or a loop that runs twice does both each time."""
    values, root = memory.values, memory.lifetimes.root(access)
    first, second = (values.cfg.node_of[one.op.index] for one in (release, access))
    if not (release.certain and first and second) or memory.lifetimes.root(release) is not root:
        return False
    if memory.lifetimes.reallocates(release):
        return False
    made = values.mem2reg.definition(root)
    if values.conditions.implies(access.op, release.op) is Answer.YES:
        alive = made is not None and made[0].number >= first.number
        return release.kind == "free" and not release.op.results and not alive
    for counter in values.inductions.around(first):
        trips = [values.inductions.trips(counter, node) for node in (first, second)]
        if all(count and (count.known or 0) > 1 for count in trips):
            return made is None or made[0].number < counter.header.number
    return False
