"""The type tag of each access, also of one that a callee makes on its argument."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from typing import NamedTuple

from irls.analysis.body import Body, Summarizer
from irls.analysis.budget import Answer
from irls.analysis.memory.access import Access
from irls.analysis.memory.aliasing import WRITES
from irls.analysis.memory.effects import Summary
from irls.analysis.memory.memory import Memory
from irls.analysis.memory.poison import is_load_used, may_be_dropped
from irls.analysis.memory.summaries import memory_of
from irls.analysis.pointers.values import Values
from irls.dialects import calls, flow
from irls.dialects.type_tags import Stated, TypeTags, spelled_tag
from irls.ir.graph import Operation, Value

_MOST_ACCESSES = 24
"""Nothing is said of a callee that makes more."""


class Tagged(NamedTuple):
    parameter: int
    offset: int
    size: int
    tag: Stated


class TagSummary(NamedTuple):
    writes: tuple[Tagged, ...] = ()
    """The function leaves these bytes with this type."""
    reads: tuple[Tagged, ...] = ()
    """It reads what its caller left there."""
    pairs: tuple[tuple[Tagged, Tagged], ...] = ()
    """A write, and a later read through another parameter under a disjoint tag."""


class AccessTags(TypeTags):
    def __init__(self, memory: Memory) -> None:
        super().__init__(memory.values.context.alias)
        self._memory = memory
        self._summaries: dict[Operation, TagSummary] = {}

    def key(self, access: Access) -> Hashable:
        """Accesses with one key have one tag. None for one that has none. It reads nothing."""
        if not (access.exact and access.certain) or access.indirect:
            return None
        summary = self._memory.accesses.calls.get(access.op)
        if summary is None or not summary.from_body:
            return spelled_tag(access.op)
        if not is_small(summary):
            return None
        return calls.callee(access.op), access.use.index, access.kind, access.shift

    def of(self, access: Access) -> Stated | None:
        if not isinstance(self.key(access), tuple):
            return None if access.indirect else self.stated(access.op)
        summary, passed = self.in_callee(access.op), calls.arguments(access.op)
        if access.use not in passed or access.extent is None or access.extent.repeats:
            return None
        place = passed.index(access.use), access.shift.known, access.extent.size.known
        known = summary.reads if access.kind == "read" else summary.writes
        return next((one.tag for one in known if one[:3] == place), None)

    def forbid(self, write: Access, read: Access) -> bool:
        stored = self.of(write)
        return stored is not None and self.forbid_reading(stored, self.of(read))

    def in_callee(self, call: Operation) -> TagSummary:
        if call not in self._summaries:
            name, context = calls.callee(call), self._memory.values.context
            found = context.summary(_SUMMARIZER, name, call) if name else None
            self._summaries[call] = found or TagSummary()
        return self._summaries[call]


def is_small(summary: Summary) -> bool:
    """Only such a callee is worth reading again for its tags: a getter, a setter, a swap."""
    return summary.from_body and not summary.writes_elsewhere and len(summary.effects) <= 4


def is_needed(values: Values, read: Access) -> bool:
    """An optimizer may load each member of a union ahead of the test that picks one."""
    return is_load_used(values, read) is not Answer.NO and not may_be_dropped(values, read.op)


def _summarize(body: Body) -> TagSummary:
    memory = memory_of(body)
    tags, aliasing, cfg = TypeTags(body.context.alias), memory.aliasing, memory.values.cfg
    promoted = memory.values.mem2reg.promoted
    accesses = [one for one in memory.accesses.all if one.address.base not in promoted]
    if len(accesses) > _MOST_ACCESSES or memory.accesses.changing_elsewhere() or not cfg.returns:
        return TagSummary()
    places = dict(_on_parameters(memory, tags, accesses))
    stores = [one for one in accesses if one.kind in WRITES]
    writes, reads, pairs = [], [], []
    for access, place in places.items():
        meeting = [one for one in stores if aliasing.may_alias(access, one)]
        if access.kind == "write":
            later = (one for one in meeting if cfg.reaches(access.op, one.op) is not Answer.NO)
            if all(tags.stated(one.op) == place.tag for one in later):
                writes.append(place)
            continue
        earlier = [one for one in meeting if cfg.reaches(one.op, access.op) is not Answer.NO]
        if not earlier:
            reads.append(place)
        wrong = [one for one in earlier if tags.forbid_reading(tags.stated(one.op), place.tag)]
        retyping = [one.op for one in earlier if one not in wrong]
        pairs += [
            (places[one], place)
            for one in wrong
            if one in places
            and places[one].parameter != place.parameter
            and cfg.precedes(one.op, access.op)
            and all(cfg.reaches(one.op, op) is Answer.NO for op in retyping)
        ]
    return TagSummary(tuple(writes), tuple(reads), tuple(pairs))


def _on_parameters(
    memory: Memory, tags: TypeTags, accesses: list[Access]
) -> Iterator[tuple[Access, Tagged]]:
    """Those that happen in every call that returns."""
    cfg = memory.values.cfg
    last = cfg.common_dominator(cfg.returns)
    for access in accesses:
        (base, offset, _), node = access.address, cfg.node_of[access.op.index]
        if not (isinstance(base, Value) and flow.is_function_argument(base)) or offset.terms:
            continue
        if not (access.exact and access.certain and node and cfg.dominates(node, last)):
            continue
        tag, size = tags.stated(access.op), access.extent.size.known if access.extent else None
        if tag and size and (access.kind == "write" or is_needed(memory.values, access)):
            yield access, Tagged(base.index, offset.constant, size, tag)


_SUMMARIZER: Summarizer[TagSummary] = Summarizer(_summarize, TagSummary(), "none")
