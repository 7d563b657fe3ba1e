"""The operands that integers are divided by, also in callees."""

from __future__ import annotations

from irls.analysis.memory.memory import Memory
from irls.analysis.memory.roots import Roots
from irls.analysis.scalar.linear import unknown
from irls.dialects import calls
from irls.ir.graph import Use

SIGNED = ("div", "rem")
_DIVIDING = frozenset({*SIGNED, "unsigned-div", "unsigned-rem"})


def divisors(memory: Memory) -> list[Use]:
    """Not under a mask, where the lanes with a zero may be the ones that are off."""
    found: list[Use] = []
    for node in memory.values.cfg.nodes:
        for op in node.operations:
            if (details := op.model.memory) is None:
                continue
            if details.arithmetic in _DIVIDING:
                found += op.operands[1:2]
            elif details.divisor is not None:
                found += op.group(details.divisor)
    found = [use for use in found if not (use.op.parent and use.op.parent.operand("mask"))]
    for op, summary in memory.accesses.calls.items():
        if summary.divisors:
            found += (use for n, use in enumerate(calls.arguments(op)) if n in summary.divisors)
    return found


def dividing_parameters(memory: Memory, roots: Roots) -> frozenset[int]:
    """Those that every call which returns divides by."""
    values = memory.values
    numbers = {unknown(one): one for one in roots.parameters if one.type.is_integer}
    found = set()
    for use in divisors(memory) if numbers else ():
        parameter, node = (
            numbers.get(values.evaluator.of(use.value)),
            values.cfg.node_of[use.op.index],
        )
        if parameter is not None and node and values.cfg.dominates(node, roots.returning):
            found.add(parameter.index)
    return frozenset(found)
