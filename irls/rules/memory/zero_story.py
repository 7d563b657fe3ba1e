"""The places that tell how a value came to be null or zero."""

from __future__ import annotations

from irls.analysis.memory.memory import Memory
from irls.analysis.memory.zeros import Zero
from irls.analysis.walk import closure
from irls.dialects.callees import pick_one
from irls.ir.graph import Value
from irls.rules.memory.reporting import quoted
from irls.rules.rule import Related

_PLACES_TOLD = 3


def zero_story(memory: Memory, value: Value, zero: Zero, word: str = "null") -> list[Related]:
    if zero.test is not None:
        return [Related(zero.test.span, f"this branch has found it to be {word}")]
    mem2reg, source = memory.values.mem2reg, closure([value], _viewed)[-1]
    if source.op is not None and source.op in mem2reg.contents:
        stores = mem2reg.stores(source.op)[0]
        stores = [use for use in stores if use.value in zero.sources] or stores
        return [Related(use.op.span, f"{word} is stored here") for use in stores[:_PLACES_TOLD]]
    if named := [one for one in zero.sources if one.slot >= 0]:
        return [Related(one.span, f"{quoted(one)} is {word}") for one in named[:_PLACES_TOLD]]
    return [Related(source.span, f"{quoted(source)} gets {word} here")] if source.slot >= 0 else []


def _viewed(value: Value) -> list[Value]:
    use = pick_one(value.op, value.op.model.views) if value.op else None
    return [use.value] if use else []
