"""The pointers that must point to something whenever their operations run."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal, NamedTuple

from irls.analysis.body import Body
from irls.analysis.memory.access import Access
from irls.analysis.memory.memory import Memory
from irls.analysis.memory.summaries import memory_of
from irls.analysis.pointers.objects import Address
from irls.dialects import calls
from irls.dialects.callees import pick
from irls.dialects.demands import allows_null
from irls.ir.graph import Operation, Use, ValueKind
from irls.ir.models.memory import NO_DETAILS
from irls.text.cancellation import checkpoint

VERBS = {"read": "read", "write": "written", "call": "called", "use": "dereferenced"}


class Dereference(NamedTuple):
    kind: Literal["read", "write", "call", "use"]
    use: Use
    address: Address
    access: Access | None = None


def candidates(body: Body) -> list[Dereference]:
    """`happens` says which of them are certain. It costs more, so ask it last."""
    memory = memory_of(body)
    found = [
        Dereference(one.kind, one.use, one.address, one)
        for one in memory.accesses.all
        if one.kind in ("read", "write") and one.certain
    ]
    for node in memory.values.cfg.nodes:
        checkpoint()
        for op in node.operations:
            if op.model.calls is not None or (op.model.memory and op.model.memory.dereferences):
                found += _without_access(memory, op)
    return found


def _without_access(memory: Memory, op: Operation) -> Iterator[Dereference]:
    address = memory.origins.address
    if calls.callee(op) is None and (use := calls.callee_operand(op)) is not None:
        yield Dereference("call", use, address(use.value))
    details = memory.values.callees.model_of(op).memory
    for use in pick(op, *details.dereferences) if details and details.dereferences else ():
        yield Dereference("use", use, address(use.value))
    summary = memory.accesses.calls.get(op)
    if summary is None or not summary.from_body:
        return
    # What a callee does to a literal is none of the caller's accesses.
    for number, use in enumerate(calls.arguments(op)):
        if use.value.kind is ValueKind.CONSTANT and not use.value.op and use.value.type.is_pointer:
            for effect in summary.effects:
                if (
                    effect.parameter == number
                    and effect.certain
                    and effect.kind in ("read", "write")
                ):
                    access = Access(effect.kind, use, effect.offset, effect.extent, effect.exact)
                    memory.aliasing.locate([access])
                    yield Dereference(effect.kind, use, access.address, access)


def happens(memory: Memory, one: Dereference) -> bool:
    """Whether at least one byte is touched."""
    access, op, values = one.access, one.use.op, memory.values
    if access is None:
        return True
    size = access.extent.size.known if access.exact and access.extent else None
    if (summary := memory.accesses.calls.get(op)) is not None:
        header = values.callees.header(op)
        if header is not None and allows_null(header, values.context):
            return False
        # A callee that may exit may do so because it has checked the pointer.
        return summary.from_body and not summary.may_exit and size is not None and size > 0
    model = values.callees.model_of(op)
    details = model.memory or NO_DETAILS
    if one.use not in pick(op, *model.reads, *model.writes):
        return False
    if details.length is not None:
        return bool(size)
    if op.model.calls is None or details.string is not None or details.partial:
        return size != 0
    # Any integer that a library function takes may be a length of zero.
    numbers = (use.value for use in calls.arguments(op) if use.value.type.is_integer)
    return all(values.evaluator.of(number).known for number in numbers)
