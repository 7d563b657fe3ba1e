"""tbaa-violation: memory is read under a type tag that is disjoint from the one that wrote it."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from typing import NamedTuple

from irls.analysis.body import Body
from irls.analysis.budget import Answer
from irls.analysis.cfg.graph import Node
from irls.analysis.memory.accesses import Access
from irls.analysis.memory.aliasing import STEPS_TO_COMPARE, WRITES
from irls.analysis.memory.effects import Kind
from irls.analysis.memory.memory import Memory
from irls.analysis.memory.summaries import memory_of
from irls.analysis.memory.sweeps import swept
from irls.analysis.memory.tagged import AccessTags, Tagged, is_needed, is_small
from irls.analysis.scalar.extents import Extent
from irls.analysis.scalar.linear import Linear
from irls.dialects import calls
from irls.dialects.type_tags import Stated, spelled_tag
from irls.ir.graph import Operation, Use, Value
from irls.rules.memory.reporting import by_callee, provenance, quoted, report
from irls.rules.rule import Example, Finding, Related, Rule
from irls.syntax.language import Language

_CELL = 8
_CELLS_INDEXED = 32
"""Accesses are paired up by the cells that they touch, of which only the first so many count."""


class _Clash(NamedTuple):
    write: Access
    read: Access
    certain: bool


def _check(body: Body) -> Iterator[Finding]:
    memory = memory_of(body)
    tags = AccessTags(memory)
    reported: set[Hashable] = set()
    clashes = [*_in_slots(memory, tags), *_in_memory(memory, tags)]
    for clash in sorted(clashes, key=lambda clash: not clash.certain):
        write, read, _ = clash
        # One wrong tag is one fault, however many reads rest on it.
        promise = memory.origins.root(read.address.base), tags.of(write), tags.of(read)
        if promise in reported or _is_excused(memory, write, read):
            continue
        if found := _found(memory, tags, clash, *promise[1:]):
            reported.add(promise)
            yield from found
    yield from _in_calls(memory, tags)


def _in_calls(memory: Memory, tags: AccessTags) -> Iterator[Finding]:
    """A callee writes through one argument and then reads through another, which overlap."""
    for call, summary in memory.accesses.calls.items():
        if not (is_small(summary) and any(one.kind == "write" for one in summary.effects)):
            continue
        passed = calls.arguments(call)
        pointers = [use.value for use in passed if use.value.type.is_pointer]
        if len({memory.origins.address(one).base for one in pointers}) == len(pointers):
            continue
        for stored, loaded in tags.in_callee(call).pairs:
            if max(stored.parameter, loaded.parameter) >= len(passed):
                continue
            write, read = _at(passed, "write", stored), _at(passed, "read", loaded)
            memory.aliasing.locate([write, read])
            if memory.aliasing.overlap(write, read):
                yield from _found(memory, tags, _Clash(write, read, True), stored.tag, loaded.tag)
                break


def _at(passed: list[Use], kind: Kind, place: Tagged) -> Access:
    use = passed[place.parameter]
    return Access(kind, use, Linear(place.offset), Extent(Linear(place.size)), exact=True)


def _in_slots(memory: Memory, tags: AccessTags) -> Iterator[_Clash]:
    """In the stack slots that are put in SSA form, whose accesses no list has."""
    mem2reg = memory.values.mem2reg
    for slot in sorted(mem2reg.promoted, key=lambda slot: slot.op.index if slot.op else -1):
        if len({spelled_tag(use.op) for use in slot.uses} - {None}) < 2:
            continue
        for use in (one for one in slot.uses if one.op in mem2reg.contents):
            stores, _ = mem2reg.stores(use.op)
            if not memory.values.budget.affords(len(stores)):
                return
            loaded = tags.stated(use.op)
            wrong = [one.op for one in stores if tags.forbid_reading(tags.stated(one.op), loaded)]
            for store in wrong[:1]:
                target = next(one for one in store.operands if one.value is slot)
                write, read = Access("write", target), Access("read", use)
                memory.aliasing.locate([write, read])
                yield _Clash(write, read, len(wrong) == len(stores))


def _in_memory(memory: Memory, tags: AccessTags) -> Iterator[_Clash]:
    if not any(spelled_tag(one.op) for one in memory.accesses.all):
        return
    tagged = [(one, tag) for one in memory.accesses.all if (tag := tags.key(one))]
    if len({tag for _, tag in tagged}) < 2:
        return
    # Metadata and callees are only read where two tags are seen on the same bytes.
    written: dict[Hashable, dict[Hashable, Access]] = {}
    for access, tag in tagged:
        for cell in _cells(memory, access) if access.kind == "write" else ():
            written.setdefault(cell, {}).setdefault(tag, access)
    for access, tag in tagged:
        if access.kind != "read" or not written:
            continue
        clashes = (
            other != tag
            and write.op is not access.op
            and not (isinstance(other, tuple) and isinstance(tag, tuple))
            and memory.aliasing.may_alias(write, access, in_step=True)
            and tags.forbid(write, access)
            for cell in _cells(memory, access)
            for other, write in written.get(cell, {}).items()
        )
        suspect = memory.values.budget.any(clashes, STEPS_TO_COMPARE)
        if suspect is Answer.YES and (clash := _last_write(memory, tags, access)):
            yield clash


def _cells(memory: Memory, access: Access) -> set[Hashable]:
    base, origins = access.address.base, memory.origins
    root, shift = origins.root(base), 0
    if root is not base and isinstance(root, Value):
        offsets = origins.of_base(base).objects.get(root)
        if offsets is not None and offsets.single is not None:
            base, shift = root, offsets.single
    found: set[Hashable] = set()
    for one in {access, swept(memory.values, access)[0]}:
        start = one.address.offset.plus(Linear(shift))
        low, high = (one.extent.bounds if one.extent else None) or (0, 1)
        cells = range((start.constant + low) // _CELL, (start.constant + high - 1) // _CELL + 1)
        found.update((base, start.terms, cell) for cell in cells[:_CELLS_INDEXED])
    return found


def _last_write(memory: Memory, tags: AccessTags, read: Access) -> _Clash | None:
    """A write under a disjoint tag, after which nothing can have given the bytes another type."""
    aliasing, cfg = memory.aliasing, memory.values.cfg
    is_private = memory.reach.is_private(read)
    wrong: list[tuple[Access, Node]] = []
    retyping: list[Operation] = []

    def ends_at(op: Operation, in_step: bool, returned: bool) -> Answer:
        if not memory.values.budget.spend(STEPS_TO_COMPARE):
            return Answer.UNKNOWN
        own = (one for one in aliasing.by_op.get(op, ()) if one.kind in WRITES)
        writes = [one for one in own if aliasing.may_alias(read, one, in_step)]
        clobbers = op in memory.accesses.writes_elsewhere or op in memory.accesses.acquires
        if (clobbers and not is_private) or not all(tags.forbid(one, read) for one in writes):
            retyping.append(op)
            return Answer.YES
        for write in writes:
            if write.certain and (start := _overlap_from(memory, write, read, in_step)):
                wrong.append((write, start))
                return Answer.YES
        return Answer.NO

    if memory.reach.back_from(read, ends_at) is Answer.UNKNOWN or not wrong:
        return None
    node = cfg.node_of[read.op.index]
    assert node is not None
    for write, start in wrong:
        is_looped = start is not cfg.node_of[write.op.index]
        if cfg.dominates(start, node) if is_looped else cfg.precedes(write.op, read.op):
            # The way past a loop that writes every element leads to what came before that loop.
            later = (cfg.reaches(write.op, op) is not Answer.NO for op in retyping)
            return None if any(later) else _Clash(write, read, True)
    # Which write goes with which read is what the tag of a union records.
    return None if retyping else _Clash(wrong[0][0], read, False)


def _overlap_from(memory: Memory, write: Access, read: Access, in_step: bool) -> Node | None:
    """The node from which on the write is sure to cover a byte of the read."""
    values, cfg = memory.values, memory.values.cfg
    first, second = cfg.node_of[write.op.index], cfg.node_of[read.op.index]
    assert first is not None
    assert second is not None
    if in_step and memory.aliasing.overlap(write, read):
        return first
    if cfg.in_one_cycle(first, second):
        return None
    (whole, start), (sought, _) = swept(values, write), swept(values, read)
    if not (whole.extent and sought.extent and memory.aliasing.overlap(whole, sought)):
        return None
    may_be_empty = whole.extent.size.terms and whole.extent != sought.extent
    return None if may_be_empty else start


def _is_excused(memory: Memory, write: Access, read: Access) -> bool:
    values, aliasing, cfg = memory.values, memory.aliasing, memory.values.cfg
    if read.op not in memory.accesses.calls and not is_needed(values, read):
        return True
    if cfg.is_obscure(write.op, read.op) or memory.branches.is_under_own_state(read.op, write.op):
        return True
    is_reused = values.budget.any(
        one.kind in ("start", "end", "free")
        and cfg.reaches(write.op, one.op, read.op) is not Answer.NO
        and cfg.reaches(one.op, read.op, write.op) is not Answer.NO
        for target in aliasing.objects(read)
        for one in aliasing.by_object.get(target, ())
    )
    return is_reused is not Answer.NO


def _found(
    memory: Memory, tags: AccessTags, clash: _Clash, *stated: Stated | None
) -> list[Finding]:
    write, read, certain = clash
    stored, loaded = (" and ".join(tags.names_in(one)) for one in stated)
    related = provenance(memory, memory.aliasing.objects(read), write.use, read.use)
    related.append(Related(write.op.span, f"written as {stored} here{by_callee(write.op)}"))
    message = (
        f"{quoted(read.use.value)} is read{by_callee(read.op)} as {loaded}, but "
        f"{'was' if certain else 'may have been'} written as {stored}, "
        "and the type tags say that those never overlap"
    )
    return report(memory, "tbaa-violation", certain, read.op, message, related)


_TAGS = """
!0 = !{!"root"}
!1 = !{!"float", !0, i64 0}
!2 = !{!"int", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
"""

RULE = Rule(
    name="tbaa-violation",
    severity="warning",
    summary="Memory is read under a type tag that is disjoint from the one that wrote it",
    explanation="""\
`!tbaa` (`tbaa` in the llvm dialect) lets optimizations move a load past a store whose tag is
disjoint, by type or by the path through a struct. It is a warning if a load certainly reads bytes
that such a store wrote, and information if it does so on some path.

A store may change the type of memory, as placement new and the members of a union do. So a store
is never reported, and nor is a load if anything since the store may have written the bytes under
another tag or none, or if their lifetime has begun anew. A load whose value a condition may drop is
taken to be speculated.

Either access may be in a small function that is called directly, on its argument. If both are in
one, through two arguments that overlap, the call is reported.
""",
    examples=(
        Example(
            Language.LLVM,
            bad="""\
define i32 @bits(ptr %p, float %x) {
  store float %x, ptr %p, !tbaa !3
  %v = load i32, ptr %p, !tbaa !4
  ret i32 %v
}
"""
            + _TAGS,
            good="""\
define i32 @bits(ptr %p, float %x) {
  store float %x, ptr %p, !tbaa !3
  %f = load float, ptr %p, !tbaa !3
  %v = bitcast float %f to i32
  ret i32 %v
}
"""
            + _TAGS,
        ),
    ),
    check=_check,
)
