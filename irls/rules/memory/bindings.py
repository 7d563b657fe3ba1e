"""Holds a launch and its kernel to the part of each buffer that is bound, and to its access."""

from __future__ import annotations

from collections.abc import Iterator

from irls.analysis.memory.access import Access
from irls.analysis.memory.launching import Bound
from irls.analysis.memory.memory import Memory
from irls.analysis.pointers.naming import spell_bytes
from irls.analysis.scalar.extents import Extent
from irls.rules.memory.reporting import by_callee, provenance, quoted, report
from irls.rules.rule import Finding


def beyond_bindings(memory: Memory) -> Iterator[tuple[Access, str]]:
    """A part that its buffer does not have, or an access that the part does not hold."""
    for bound in memory.accesses.bindings:
        if bound.length is None:
            continue
        whole = Access("read", bound.use, bound.start, Extent(bound.length), exact=True)
        memory.aliasing.locate([whole, *bound.accesses])
        if (message := _past_the_buffer(memory, bound, whole)) is not None:
            yield whole, message
        for access in bound.accesses:
            if (message := _past_the_binding(bound, access)) is not None:
                yield access, message


def _past_the_buffer(memory: Memory, bound: Bound, whole: Access) -> str | None:
    if bound.length is None or bound.length.known == 0:
        return None
    excess = [bound.start.plus(bound.length).minus(bound.size).known] if bound.size else []
    base, offset, _ = whole.address
    for target in memory.aliasing.objects(whole):
        if target is base and (size := memory.allocations.size(target)):
            excess.append(offset.plus(bound.length).minus(size).known)
    most = max(filter(None, excess), default=0)
    if most <= 0:
        return None
    return f"the binding of {quoted(bound.use.value)} reaches {spell_bytes(most)} past its end"


def _past_the_binding(bound: Bound, access: Access) -> str | None:
    bounds = access.extent.bounds if access.extent and access.exact and access.certain else None
    start, length = access.shift.minus(bound.start).known, bound.length and bound.length.known
    if bounds is None or start is None or length is None or bounds[0] == bounds[1]:
        return None
    if start + bounds[1] <= length:
        return None
    verb = "read" if access.kind == "read" else "written"
    slot = "slot " if bound.use.value.type.is_integer else ""
    return (
        f"{slot}{quoted(bound.use.value)} is {verb}{by_callee(access.op)} at bytes "
        f"{start + bounds[0]} to {start + bounds[1] - 1} of its binding, "
        f"which has {spell_bytes(length)}"
    )


def written_read_only(memory: Memory) -> Iterator[Finding]:
    for bound in memory.accesses.bindings:
        writes = [one for one in bound.accesses if one.kind == "write"]
        if bound.is_read_only and writes:
            op, certain = bound.use.op, any(one.certain for one in writes)
            message = (
                f"{quoted(bound.use.value)} is bound read-only, but "
                f"{'is' if certain else 'may be'} written{by_callee(op)}"
            )
            related = provenance(memory, memory.origins.of(bound.use.value).objects, bound.use)
            yield from report(memory, "write-to-constant", certain, op, message, related)
