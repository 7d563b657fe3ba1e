"""The operands that integers are divided by, also in callees."""

from __future__ import annotations

from irls.analysis.memory.memory import Memory
from irls.analysis.memory.roots import Roots
from irls.analysis.scalar.linear import unknown
from irls.dialects import calls
from irls.ir.graph import Operation, Use

SIGNED = ("div", "rem")
_DIVIDING = frozenset({*SIGNED, "unsigned-div", "unsigned-rem"})


def divisors(memory: Memory) -> list[Use]:
    """Not under a mask, where the lanes with a zero may be off, nor for the elements of nothing."""
    found: list[Use] = []
    for node in memory.values.cfg.nodes:
        for op in node.operations:
            if (details := op.model.memory) is None:
                continue
            if details.arithmetic in _DIVIDING:
                found += op.operands[1:2]
            elif details.divisor is not None:
                found += op.group(details.divisor)
    found = [use for use in found if not _may_be_skipped(use.op)]
    for op, summary in memory.accesses.calls.items():
        if summary.divisors:
            found += (use for n, use in enumerate(calls.arguments(op)) if n in summary.divisors)
    return found


def _may_be_skipped(op: Operation) -> bool:
    if (parent := op.parent) is None:
        return False
    is_empty = any(0 in (use.value.type.dimensions or ()) for use in parent.operands)
    return is_empty or parent.operand("mask") is not None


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
