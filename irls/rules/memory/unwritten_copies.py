"""Copies of a buffer that nothing wrote, to where the caller sees them."""

from __future__ import annotations

from collections.abc import Iterator

from irls.analysis.body import Body
from irls.analysis.budget import Answer
from irls.analysis.memory.accesses import Access, payload_argument
from irls.analysis.memory.aliasing import STEPS_TO_COMPARE, WRITES
from irls.analysis.memory.memory import Memory
from irls.analysis.memory.summaries import memory_of
from irls.analysis.pointers.naming import name_of
from irls.analysis.scalar.linear import ZERO
from irls.dialects.tensors.tables import is_among
from irls.ir.graph import Use, Value
from irls.ir.models.memory import NO_DETAILS
from irls.rules.memory.bounds import overruns
from irls.rules.memory.reporting import by_callee, provenance, quoted, report
from irls.rules.rule import Finding, Related
from irls.text.cancellation import checkpoint


def unwritten_copies(body: Body, reported: set[Value]) -> Iterator[Finding]:
    """Only the first read of each object is looked at, unless the object is `reported`."""
    memory = memory_of(body)
    for source, accesses in memory.aliasing.by_object.items():
        if source in reported or source.type.is_plain:
            continue
        if not memory.allocations.starts_undefined(source):
            continue
        read = next((one for one in accesses if one.kind == "read"), None)
        if read is None or not read.certain or memory.aliasing.objects(read) != [source]:
            continue
        checkpoint()
        write = next(
            (one for one in _writes_of(memory, read) if _is_seen(memory, one, source)), None
        )
        if write is None or not _is_wholly_unwritten(memory, read, source):
            continue
        if read in body.analysis(overruns) or read in memory.lifetimes.dangling:
            continue
        (target,) = memory.aliasing.objects(write)
        message = (
            f"{quoted(source)} is copied{by_callee(read.op)} to {quoted(name_of(target))}, "
            "which the caller sees, but nothing has initialized it"
        )
        related = provenance(memory, [source], read.use) + provenance(memory, [target], write.use)
        if write.op is not read.op:
            related.append(Related(write.op.span, "what was read is stored here"))
        yield from report(memory, "uninitialized-read", False, read.op, message, related)


def _is_wholly_unwritten(memory: Memory, read: Access, source: Value) -> bool:
    anywhere = Access("read", read.use)
    anywhere.address = read.address
    return memory.definedness.is_unwritten(anywhere, source)


def _writes_of(memory: Memory, read: Access) -> Iterator[Access]:
    """The writes that put what is read somewhere else, unchanged."""
    op, by_op = read.op, memory.aliasing.by_op
    details = memory.values.callees.model_of(op).memory or NO_DETAILS
    outputs = [one for one in by_op[op] if one.kind == "write"]
    element = payload_argument(read.use) if details.structured else read.value
    if details.copy or (details.structured and element is None and _only_moves(read.use)):
        yield from outputs
        return
    for use in memory.values.budget.some(element.uses if element else ()):
        if details.structured and use.op.parent is op and use.op.model.terminator:
            yield from outputs[use.index : use.index + 1]
        elif use.op.model.calls is None:
            stores = by_op.get(use.op, ())
            yield from (one for one in stores if one.kind == "write" and one.value is element)


def _only_moves(use: Use) -> bool:
    table = use.op.model.tensors
    return len(use.op.operands) == 2 and not (table and is_among(use, table.computes))


def _is_seen(memory: Memory, write: Access, source: Value) -> bool:
    """Whether what is written is left for the caller."""
    aliasing, cfg = memory.aliasing, memory.values.cfg
    objects = aliasing.objects(write)
    if len(objects) != 1 or objects[0] is source or aliasing.targets(write).vague:
        return False
    if not write.certain or (write.extent is not None and write.extent.size == ZERO):
        return False
    target, storage = objects[0], memory.allocations.storage(objects[0])
    others = [one for one in aliasing.by_object.get(target, ()) if one is not write]
    # One that is returned only if a loop does not run is just that loop's initial value.
    is_returned = storage == "heap" and any(
        one.kind == "return" and aliasing.objects(one) == objects for one in others
    )
    if storage not in ("global", "argument") and not is_returned:
        return False
    if memory.values.views.buffer(source) is None and not _is_meant(memory, write, source, target):
        return False
    overwritten = (
        one.kind in WRITES
        and (is_returned or cfg.reaches(write.op, one.op) is not Answer.NO)
        and (is_returned or aliasing.may_meet(write, one, target))
        for one in others
    )
    return memory.values.budget.any(overwritten, STEPS_TO_COMPARE) is Answer.NO


def _is_meant(memory: Memory, write: Access, source: Value, target: Value) -> bool:
    """Compilers copy padding, empty variants and spare capacity out of unwritten memory.

    So behind a plain pointer, all of a heap object must be copied, or all of a global replaced.
    """
    allocations, extent = memory.allocations, write.extent
    if extent is None or extent.size.terms or not write.exact:
        return False
    if allocations.storage(target) == "global":
        return extent.size == allocations.size(target)
    is_heap = allocations.storage(source) == "heap" and allocations.storage(target) == "argument"
    return is_heap and extent.size == allocations.size(source)
