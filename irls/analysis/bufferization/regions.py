"""How often an operation's regions run, as far as bufferization can tell."""

from __future__ import annotations

from irls.dialects.constants import constant_integer, mixed_list
from irls.dialects.flow import region_edges
from irls.dialects.tensors.tables import is_like, table_of
from irls.ir.graph import Operation, Use, Value


def _constant(op: Operation, role: str) -> int | None:
    use = op.operand(role)
    return constant_integer(use.value) if use else None


def may_not_run(loop: Operation) -> bool:
    lower, upper = _constant(loop, "lowerBound"), _constant(loop, "upperBound")
    return lower is None or upper is None or upper <= lower


def repeats(op: Operation) -> bool:
    """Upstream knows no loops but those that it can bufferize."""
    table = table_of(op.model)
    if table is None or not op.model.loop:
        return False
    return table.like != "parallel-loop" or _has_several_threads(op)


def is_parallel(op: Operation) -> bool:
    return is_like(op, "parallel-loop") and _has_several_threads(op)


def _has_several_threads(op: Operation) -> bool:
    uppers = mixed_list(op, "staticUpperBound", "dynamicUpperBound")
    if uppers is None:
        return True
    lowers = mixed_list(op, "staticLowerBound", "dynamicLowerBound") or [0] * len(uppers)
    steps = mixed_list(op, "staticStep", "dynamicStep") or [1] * len(uppers)
    for bounds in zip(lowers, uppers, steps, strict=False):
        lower, upper, step = (b if isinstance(b, int) else constant_integer(b) for b in bounds)
        if lower is None or upper is None or step is None or lower + step < upper:
            return True
    return False


def has_exclusive_regions(op: Operation) -> bool:
    """Whether running one of its regions rules out the others."""
    edges = op.model.flow
    return bool(edges) and all("parent" in (edge.source, edge.target) for edge in edges)


def initial_operands(loop: Operation) -> dict[Value, Use]:
    """What each argument of a loop's first region holds when that region first runs."""
    if is_like(loop, "parallel-loop") and loop.regions and loop.regions[0].blocks:
        shared = reversed(loop.group(*loop.model.destinations))
        return dict(zip(reversed(loop.regions[0].blocks[0].arguments), shared, strict=False))
    entries = (edge for edge in region_edges(loop) if edge.source is None and edge.target)
    return {v: use for edge in entries for v, use in zip(edge.inputs, edge.operands, strict=False)}
