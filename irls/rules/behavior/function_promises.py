"""Finds what a function's body does although its own attributes say that it does not."""

from __future__ import annotations

from collections.abc import Iterator

from irls.analysis.body import Body
from irls.analysis.budget import Answer
from irls.analysis.memory.access import Access
from irls.analysis.memory.aliasing import ESCAPES, WRITES
from irls.analysis.memory.memory import Memory
from irls.analysis.memory.poison import is_load_used
from irls.analysis.memory.summaries import memory_of
from irls.analysis.pointers.inner import Inner
from irls.analysis.pointers.naming import name_of
from irls.analysis.scalar.linear import ZERO
from irls.analysis.scalar.mem2reg import Term
from irls.dialects import calls
from irls.dialects.promises import (
    FunctionEffects,
    function_attributes,
    function_effects,
    is_volatile,
    promises,
)
from irls.ir.graph import Value
from irls.ir.types import Pointer
from irls.rules.behavior.passed_values import Breach
from irls.rules.memory.dead_paths import DeadPaths
from irls.rules.memory.reporting import by_callee, is_sure, may_be_ruled_out, provenance, quoted
from irls.rules.rule import Related

_UNREADABLE = frozenset({"writeonly", "readnone"})
_RESERVED = "__"
"""Profilers and sanitizers keep their state under such names, and leave attributes as they are."""


def broken_promises(body: Body) -> Iterator[Breach]:
    function = body.graph.function
    if function is None or not function.regions or not function.regions[0].blocks:
        return
    memory, stated = memory_of(body), function_attributes(function, body.context)
    effects, words = function_effects(stated), promises(function)
    parameters = function.regions[0].blocks[0].arguments
    found: list[Iterator[Breach]] = []
    is_limited = (effects.on_arguments, effects.on_other_memory) != ("readwrite", "readwrite")
    if is_limited or any(not _UNREADABLE.isdisjoint(one) for one in words.parameters):
        found.append(_forbidden_accesses(memory, effects))
    if uncaptured := {one for one in parameters if "nocapture" in words.of(one.index)}:
        found.append(_captures(memory, uncaptured))
    if "noreturn" in effects.returning:
        found.append(_returns(memory))
    if stated.get("nofree") is not None:
        found.append(_frees(memory))
    for op, message, related in (one for kind in found for one in kind):
        if not body.analysis(DeadPaths).is_marked(op):
            yield Breach(op, message, [*related, Related(function.symbol_span, "promised here")])


def _forbidden_accesses(memory: Memory, effects: FunctionEffects) -> Iterator[Breach]:
    for target, accesses in memory.aliasing.by_object.items():
        for kind in ("write", "read"):
            if (promise := _forbidding(memory, effects, target, kind)) is None:
                continue
            # Reading back what it wrote is not seen from outside.
            if kind == "read" and any(one.kind in WRITES for one in accesses):
                continue
            for access in accesses:
                if access.kind == kind and _is_breach(memory, effects, access):
                    verb = "written" if kind == "write" else "read"
                    what = quoted(name_of(target))
                    if memory.allocations.storage(target) != "global":
                        what = f"the memory of {what}"
                    message = f"{what} is {verb}{by_callee(access.op)}, but {promise}"
                    yield Breach(access.op, message, provenance(memory, [target], access.use))
                    break


def _forbidding(memory: Memory, effects: FunctionEffects, target: Value, kind: str) -> str | None:
    """The promise that keeps the function from reading or writing an object."""
    allocations = memory.allocations
    storage = allocations.storage(target)
    if storage == "argument":
        words = allocations.promises(target)
        # Writing through a `readonly` argument, or to a constant, is `write-to-constant`.
        if "byval" in words or (kind == "write" and words & {"readonly", "readnone"}):
            return None
        if kind == "read" and (unreadable := words & _UNREADABLE):
            return f"it is `{min(unreadable)}`"
        if kind not in effects.on_arguments:
            return f"the function promises not to {kind} the memory of its arguments"
        return None
    if kind in effects.on_other_memory:
        return None
    if storage == "global":
        if calls.plain_name(name_of(target)).startswith(_RESERVED):
            return None
        symbol = allocations.symbol(target)
        is_variable = symbol is not None and not (symbol.model.function or symbol.has("constant"))
        if not is_variable or memory.forwarding.initializers.fixed(target):
            return None
    elif kind == "read" or storage != "unknown" or not _is_foreign(memory, effects, target):
        return None
    if kind in effects.on_arguments:
        return f"the function promises to {kind} only the memory of its arguments"
    return f"the function promises not to {kind} it"


def _is_foreign(memory: Memory, effects: FunctionEffects, target: Value) -> bool:
    """Whether it is a loaded pointer that cannot be a copy of one that the function may use."""
    is_loaded = isinstance(target, Inner) or (target.op is not None and bool(target.op.model.reads))
    storage = memory.allocations.storage
    allowed = ("stack", "heap", *(["argument"] if "write" in effects.on_arguments else []))
    kept = (
        one.kind in ESCAPES and storage(other) in allowed
        for other, accesses in memory.aliasing.by_object.items()
        for one in accesses
    )
    return is_loaded and memory.values.budget.any(kept) is Answer.NO


def _is_breach(memory: Memory, effects: FunctionEffects, access: Access) -> bool:
    summary, pointer = memory.accesses.calls.get(access.op), access.use.value.type
    if not is_sure(memory, access) or (summary is not None and not summary.from_body):
        return False
    if access.extent is not None and access.extent.size == ZERO:
        return False
    objects = memory.aliasing.objects(access)
    if not all(_forbidding(memory, effects, one, access.kind) for one in objects):
        return False
    if access.kind == "read":
        # Memory that never changes may always be read. Another address space may be such.
        is_fixed = "!invariant.load" in access.op.form.attributes or access.op.has("invariant")
        if is_fixed or (isinstance(pointer, Pointer) and pointer.space):
            return False
        if is_load_used(memory.values, access) is not Answer.YES:
            return False
    return access.address.base in objects or not may_be_ruled_out(memory, access, True)


def _captures(memory: Memory, uncaptured: set[Value]) -> Iterator[Breach]:
    parameter: Term
    for access in memory.accesses.all:
        if access.kind == "return" and access.address.base in uncaptured:
            parameter, action = access.address.base, "returned"
        elif access.kind == "write" and access.value and access.value.type.is_pointer:
            parameter = memory.origins.address(access.value).base
            if parameter not in uncaptured or (place := _lasting_place(memory, access)) is None:
                continue
            action = f"stored in {quoted(name_of(place))}{by_callee(access.op)}"
        else:
            continue
        assert isinstance(parameter, Value)
        message = f"{quoted(parameter)} is {action}, but the function promises not to capture it"
        yield Breach(access.op, message, [])


def _lasting_place(memory: Memory, write: Access) -> Value | None:
    """The object that it writes, if the caller then finds the value there."""
    place, allocations = write.address.base, memory.allocations
    if not (isinstance(place, Value) and write.certain) or "!captures" in write.op.form.attributes:
        return None
    if allocations.storage(place) not in ("global", "argument"):
        return None
    if "byval" in allocations.promises(place):
        return None
    cfg = memory.values.cfg
    replaced = (
        one.kind in WRITES
        and one is not write
        and memory.aliasing.may_alias(write, one)
        and cfg.reaches(write.op, one.op) is not Answer.NO
        for one in memory.aliasing.by_object.get(place, ())
    )
    return place if memory.values.budget.any(replaced) is Answer.NO else None


def _returns(memory: Memory) -> Iterator[Breach]:
    """A callee that is only declared, or a volatile store, may be what keeps the promise."""
    cfg, summaries = memory.values.cfg, memory.accesses.calls
    may_end = [
        *memory.values.inductions.exits,
        *memory.accesses.writes_elsewhere,
        *(op for op, summary in summaries.items() if not summary.from_body),
        *(one.op for one in memory.accesses.all if is_volatile(one.op)),
    ]
    for node in cfg.returns:
        for op in (op for op in node.operations[-1:] if op.model.returns):
            earlier = (cfg.reaches(one, op) is not Answer.NO for one in may_end)
            if memory.values.budget.any(earlier) is Answer.NO:
                yield Breach(op, "the function returns, but it is `noreturn`", [])


def _frees(memory: Memory) -> Iterator[Breach]:
    for access in memory.accesses.all:
        base = access.address.base
        if access.kind != "free" or not access.certain or not isinstance(base, Value):
            continue
        if memory.allocations.storage(base) == "argument":
            message = f"{quoted(base)} is freed{by_callee(access.op)}, but the function is `nofree`"
            yield Breach(access.op, message, provenance(memory, [base], access.use))
