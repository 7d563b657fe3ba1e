"""The places that tell how a value came to be null or zero."""

from __future__ import annotations

from irls.analysis.memory.memory import Memory
from irls.analysis.memory.zeros import Zero
from irls.analysis.walk import closure
from irls.dialects.callees import pick_one
from irls.ir.graph import Operation, Value
from irls.rules.memory.reporting import quoted
from irls.rules.rule import Related

_PLACES_TOLD = 3


def zero_story(memory: Memory, value: Value, zero: Zero, word: str = "null") -> list[Related]:
    if zero.test is not None:
        return [Related(zero.test.span, f"this branch has found it to be {word}")]
    mem2reg, source = memory.values.mem2reg, _source(value)
    if source.op is not None and source.op in mem2reg.contents:
        stores = mem2reg.stores(source.op)[0]
        stores = [use for use in stores if use.value in zero.sources] or stores
        return [Related(use.op.span, f"{word} is stored here") for use in stores[:_PLACES_TOLD]]
    if named := [one for one in zero.sources if one.slot >= 0]:
        return [Related(one.span, f"{quoted(one)} is {word}") for one in named[:_PLACES_TOLD]]
    return [Related(source.span, f"{quoted(source)} gets {word} here")] if source.slot >= 0 else []


def zeroing_store(memory: Memory, value: Value, zero: Zero) -> Operation | None:
    """The store of the constant itself to the place that the value is then loaded from."""
    values, source = memory.values, _source(value)
    if (load := source.op) is None:
        return None
    if load in values.mem2reg.contents:
        stores = [use.op for use in values.mem2reg.stores(load)[0] if use.value in zero.sources]
    elif read := memory.forwarding.read_of(source):
        stores = [
            one.op
            for target in memory.aliasing.objects(read)
            for one in values.budget.some(memory.aliasing.by_object.get(target, ()))
            if one.kind == "write" and one.value in zero.sources
            if one.address[:2] == read.address[:2] and one.op not in memory.accesses.calls
        ]
    else:
        return None
    return next((one for one in stores if values.cfg.precedes(one, load)), None)


def _source(value: Value) -> Value:
    return closure([value], _viewed)[-1]


def _viewed(value: Value) -> list[Value]:
    use = pick_one(value.op, value.op.model.views) if value.op else None
    return [use.value] if use else []
